//! Comma-separated values. A list is a JSON array, and no text passes for a formula.

use super::Format;
use super::field::{Field, Values};
use anyhow::Result;
use rayon::prelude::*;
use rescuesim_record::output::as_text;
use std::io::Write;

const ROWS_PER_TASK: usize = 2048;

pub struct Csv<W>(W);

impl<W: Write> Csv<W> {
    pub fn new(mut file: W, fields: &[Field], has_units: bool) -> Result<Self> {
        let mut table = csv::Writer::from_writer(&mut file);
        table.write_record(fields.iter().map(|Field { name, unit, .. }| {
            let has_unit = has_units && !unit.is_empty();
            as_text(&if has_unit { format!("{name} ({unit})") } else { name.clone() })
        }))?;
        table.flush()?;
        drop(table);
        Ok(Self(file))
    }
}

impl<W: Write> Format for Csv<W> {
    fn write(&mut self, fields: &[Field]) -> Result<()> {
        let rows = (0..fields[0].rows()).into_par_iter().chunks(ROWS_PER_TASK);
        let pieces: Vec<_> = rows.map(|rows| lines(fields, &rows)).collect::<Result<_>>()?;
        Ok(pieces.iter().try_for_each(|piece| self.0.write_all(piece))?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

fn lines(fields: &[Field], rows: &[usize]) -> Result<Vec<u8>> {
    let (mut table, mut cell) = (csv::Writer::from_writer(Vec::new()), Vec::new());
    for &row in rows {
        for field in fields {
            cell.clear();
            let (span, is_list) = (field.span(row), field.list_ends.is_some());
            macro_rules! push {
                ($values:expr) => {
                    match is_list {
                        true => serde_json::to_writer(&mut cell, &$values[span])?,
                        false => serde_json::to_writer(&mut cell, &$values[row])?,
                    }
                };
            }
            match &field.values {
                Values::Whole(values) => push!(values),
                Values::Single(values) => push!(values),
                Values::Double(values) => push!(values),
                Values::Text(values) => cell.extend(as_text(str::from_utf8(&values[row])?).bytes()),
            }
            table.write_field(&cell)?;
        }
        table.write_record(None::<&[u8]>)?;
    }
    Ok(table.into_inner()?)
}
