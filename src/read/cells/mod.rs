//! Cells of text, and what they spell: numbers, dates, labels and missing values.

mod dates;
mod guess;
mod labels;
mod markers;
mod marks;
mod numbers;

pub(super) use dates::{arff_date, date_format, from_java_pattern, looks_like_date};
pub(super) use guess::Guess;
pub(super) use labels::LetterCase;
pub(super) use markers::Markers;
pub(super) use marks::{Marks, shown_mark};
pub(super) use numbers::{arff_number, check_weight, looks_like_number, short_decimal};

use crate::error::Error;

/// One column's text, packed.
#[derive(Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<u32>,
}

impl Cells {
    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
    }

    pub fn pop(&mut self) {
        self.ends.pop();
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn contains(&self, byte: u8) -> bool {
        memchr::memchr(byte, self.text.as_bytes()).is_some()
    }

    #[inline]
    pub fn get(&self, row: usize) -> &str {
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        &self.text[start as usize..self.ends[row] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }
}

/// An error in one cell.
pub(super) struct Fault {
    pub row: usize,
    pub cell: String,
    pub error: Error,
}

/// A column of text with what is needed to read it.
#[derive(Clone, Copy)]
pub(super) struct TextColumn<'a> {
    pub name: &'a str,
    pub cells: &'a Cells,
    pub markers: &'a Markers,
    pub marks: Marks,
}

impl<'a> TextColumn<'a> {
    /// The cells that are not missing, with their rows.
    fn present(&self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.cells.iter().enumerate().filter(|(_, cell)| !self.markers.is_missing(cell))
    }

    /// Converts each cell that is not missing.
    fn convert(&self, convert: impl Fn(&str) -> Result<f64, Error>) -> Result<Vec<f64>, Fault> {
        let mut values = vec![f64::NAN; self.cells.len()];
        for (row, cell) in self.present() {
            values[row] = convert(cell).map_err(|error| self.fault(row, error))?;
        }
        Ok(values)
    }

    fn fault(&self, row: usize, error: Error) -> Fault {
        Fault { row, cell: self.cells.get(row).to_owned(), error }
    }
}
