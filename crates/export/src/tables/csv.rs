//! Comma-separated values. A list is a JSON array, and no text passes for a formula.

use super::Format;
use super::field::{Field, Values};
use anyhow::Result;
use rayon::prelude::*;
use rescuesim_record::output::as_text;
use std::{io::Write, ops::Range};

const ROWS_PER_TASK: usize = 2048;

pub struct Csv<W>(W);

impl<W: Write> Csv<W> {
    pub fn new(mut file: W, fields: &[Field], has_units: bool) -> Result<Self> {
        let mut line = Vec::new();
        for Field { name, unit, .. } in fields {
            let has_unit = has_units && !unit.is_empty();
            push_text(&if has_unit { format!("{name} ({unit})") } else { name.clone() }, &mut line);
            line.push(b',');
        }
        end_line(&mut line);
        file.write_all(&line)?;
        Ok(Self(file))
    }
}

impl<W: Write> Format for Csv<W> {
    fn write(&mut self, fields: &[Field]) -> Result<()> {
        let rows = fields[0].rows();
        let firsts = (0..rows).into_par_iter().step_by(ROWS_PER_TASK);
        let pieces = firsts.map(|first| lines(fields, first..rows.min(first + ROWS_PER_TASK)));
        let pieces: Vec<_> = pieces.collect::<Result<_>>()?;
        Ok(pieces.iter().try_for_each(|piece| self.0.write_all(piece))?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

/// Not by the `csv` crate, which would search every number for quotes.
fn lines(fields: &[Field], rows: Range<usize>) -> Result<Vec<u8>> {
    let (mut text, mut cells_above) = (Vec::new(), vec![0..0; fields.len()]);
    for row in rows.clone() {
        for (field, above) in fields.iter().zip(&mut cells_above) {
            let start = text.len();
            // Most cells repeat the one above, and a copy is much quicker.
            if row > rows.start && field.repeats_at(row) {
                text.extend_from_within(above.clone());
            } else {
                push_cell(field, row, &mut text)?;
                text.push(b',');
            }
            *above = start..text.len();
        }
        end_line(&mut text);
    }
    Ok(text)
}

fn push_cell(field: &Field, row: usize, text: &mut Vec<u8>) -> Result<()> {
    macro_rules! push {
        ($values:expr) => {
            if field.list_ends.is_some() {
                text.push(b'"');
                serde_json::to_writer(&mut *text, &$values[field.span(row)])?;
                text.push(b'"');
            } else {
                serde_json::to_writer(text, &$values[row])?;
            }
        };
    }
    match &field.values {
        Values::Whole(values) => push!(values),
        Values::Single(values) => push!(values),
        Values::Double(values) => push!(values),
        Values::Text(values) => push_text(str::from_utf8(&values[row])?, text),
    }
    Ok(())
}

/// In many countries a spreadsheet also starts a new cell at a semicolon or a tab.
fn push_text(words: &str, text: &mut Vec<u8>) {
    let words = as_text(words);
    match words.contains(['"', ',', ';', '\t', '\r', '\n']) {
        true => text.extend(format!("\"{}\"", words.replace('"', "\"\"")).bytes()),
        false => text.extend(words.bytes()),
    }
}

/// In place of the last comma.
fn end_line(text: &mut Vec<u8>) {
    text.pop();
    text.push(b'\n');
}
