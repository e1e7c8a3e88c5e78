//! A table that reads well in a terminal, and is Markdown too.

use std::fmt;

pub struct Table {
    title: &'static str,
    /// The headings come first.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(title: &'static str, headings: &[&[&str]]) -> Self {
        Self { title, rows: vec![headings.concat().into_iter().map(String::from).collect()] }
    }

    pub(crate) fn add(&mut self, cells: &[&[String]]) {
        self.rows.push(cells.concat());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = |column: usize| self.rows.iter().map(|row| row[column].len()).max();
        let widths = Vec::from_iter((0..self.rows[0].len()).filter_map(width));
        let rule = Vec::from_iter(widths.iter().map(|&width| "-".repeat(width)));
        writeln!(f, "{}\n", self.title)?;
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, "| {cell:<width$} "))?;
            writeln!(f, "|")?;
        }
        Ok(())
    }
}
