//! One column of a file, with the values of a batch.

use bytes::Bytes;
use std::ops::Range;

pub enum Values {
    Whole(Vec<i64>),
    Single(Vec<f32>),
    Double(Vec<f64>),
    /// Each is UTF-8.
    Text(Vec<Bytes>),
}

pub struct Field {
    pub name: String,
    pub unit: String,
    pub values: Values,
    /// If each row is a list: where each ends.
    pub list_ends: Option<Vec<usize>>,
}

impl Field {
    pub fn new(name: &str, unit: &str, values: Values) -> Self {
        Self { name: name.into(), unit: unit.into(), values, list_ends: None }
    }

    pub fn whole(name: &str, unit: &str) -> Self {
        Self::new(name, unit, Values::Whole(Vec::new()))
    }

    pub fn double(name: &str, unit: &str) -> Self {
        Self::new(name, unit, Values::Double(Vec::new()))
    }

    pub fn text(name: &str) -> Self {
        Self::new(name, "", Values::Text(Vec::new()))
    }

    /// Every type of the world fits an `f64` exactly.
    pub fn extend(&mut self, numbers: impl IntoIterator<Item = f64>) {
        let numbers = numbers.into_iter();
        match &mut self.values {
            Values::Whole(values) => values.extend(numbers.map(|number| number as i64)),
            Values::Single(values) => values.extend(numbers.map(|number| number as f32)),
            Values::Double(values) => values.extend(numbers),
            Values::Text(_) => unreachable!("`{}` holds text", self.name),
        }
    }

    pub fn push_text(&mut self, text: impl Into<Bytes>) {
        let Values::Text(values) = &mut self.values else {
            unreachable!("`{}` holds numbers", self.name)
        };
        values.push(text.into());
    }

    pub fn end_list(&mut self) {
        let end = self.value_count();
        self.list_ends.get_or_insert_default().push(end);
    }

    /// Which values are a row's.
    pub fn span(&self, row: usize) -> Range<usize> {
        match &self.list_ends {
            Some(ends) => row.checked_sub(1).map_or(0, |before| ends[before])..ends[row],
            None => row..row + 1,
        }
    }

    /// Whether a row holds the same single value as the one before.
    pub fn repeats_at(&self, row: usize) -> bool {
        match &self.values {
            _ if self.list_ends.is_some() => false,
            Values::Whole(values) => values[row] == values[row - 1],
            Values::Single(values) => values[row] == values[row - 1],
            Values::Double(values) => values[row] == values[row - 1],
            Values::Text(values) => values[row] == values[row - 1],
        }
    }

    pub fn rows(&self) -> usize {
        self.list_ends.as_ref().map_or(self.value_count(), Vec::len)
    }

    /// Roughly its memory, in numbers.
    pub fn weight(&self) -> usize {
        let each = if let Values::Text(_) = self.values { 8 } else { 1 };
        each * self.value_count().max(self.rows())
    }

    pub fn clear(&mut self) {
        self.list_ends.iter_mut().for_each(Vec::clear);
        match &mut self.values {
            Values::Whole(values) => values.clear(),
            Values::Single(values) => values.clear(),
            Values::Double(values) => values.clear(),
            Values::Text(values) => values.clear(),
        }
    }

    fn value_count(&self) -> usize {
        match &self.values {
            Values::Whole(values) => values.len(),
            Values::Single(values) => values.len(),
            Values::Double(values) => values.len(),
            Values::Text(values) => values.len(),
        }
    }
}
