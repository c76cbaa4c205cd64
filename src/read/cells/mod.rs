//! Cells of text, and what they spell: numbers, dates, categories and missing values.

mod categories;
mod class;
mod dates;
mod guess;
mod markers;
mod marks;
mod numbers;

pub(super) use categories::LetterCase;
#[cfg(feature = "workbooks")]
pub(super) use dates::iso_date;
pub(super) use dates::{DateReader, given_date_format, looks_like_date};
pub(super) use guess::{Guess, Hints};
pub(super) use markers::MissingSpellings;
pub(super) use marks::{Marks, shown_mark};
pub(super) use numbers::{arff_number, check_weight, infinite, looks_like_number, short_decimal};

use super::sheet::Stored;
use crate::error::{Error, quoted};

/// More distinct values than this are measurements or names, rather than codes.
const FEW_CODES: usize = 10;

/// One column's text, packed.
#[derive(Clone, Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<u32>,
    /// For a sheet, each row's type, up to the last that is not text.
    types: Vec<Stored>,
    /// The last cell runs to the end of a file that has no final line break.
    pub may_be_cut: bool,
}

impl Cells {
    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
    }

    /// Says what the cell that was just pushed holds.
    pub fn set_last(&mut self, stored: Stored) {
        self.types.resize(self.len() - 1, Stored::Text);
        self.types.push(stored);
    }

    #[inline]
    pub fn stored(&self, row: usize) -> Stored {
        self.types.get(row).copied().unwrap_or(Stored::Text)
    }

    fn has_times(&self) -> bool {
        self.types.iter().any(|stored| matches!(stored, Stored::Time(_)))
    }

    pub fn pop(&mut self) {
        self.may_be_cut = false;
        self.ends.pop();
        self.types.truncate(self.len());
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether `part` may stand in some cell.
    pub fn contains(&self, part: &str) -> bool {
        memchr::memmem::find(self.text.as_bytes(), part.as_bytes()).is_some()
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
    pub markers: &'a MissingSpellings,
    pub marks: Marks,
    /// The encoding that failed to decode some of the file's bytes.
    pub undecoded: Option<&'static encoding_rs::Encoding>,
}

impl<'a> TextColumn<'a> {
    /// The cells that are not missing, with their rows.
    fn present(&self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.cells.iter().enumerate().filter(|(_, cell)| !self.markers.is_missing(cell))
    }

    /// Refuses a cell that holds no value at all. It matters only in a column that is used.
    pub fn check_cells(&self) -> Result<(), Fault> {
        if self.cells.types.is_empty() && self.undecoded.is_none() {
            return Ok(());
        }
        let name = quoted(self.name);
        let fault = |(row, cell): (usize, &str)| {
            let error = match self.cells.stored(row) {
                Stored::Error => Error::data(format!("a formula in column {name} gives the error {}", quoted(cell)))
                    .help("correct it, or name the error with `--na` if it means missing"),
                Stored::Unsaved => Error::data(format!("a formula in column {name} was saved without its value"))
                    .help("open the workbook in a spreadsheet and save it again"),
                _ => match self.undecoded {
                    Some(encoding) if cell.contains('\u{fffd}') => super::encoding::not_decoded(encoding),
                    _ => return None,
                },
            };
            Some(self.fault(row, error))
        };
        self.present().find_map(fault).map_or(Ok(()), Err)
    }

    /// Converts each cell that is not missing.
    fn convert(&self, convert: impl Fn(&str, Stored) -> Result<f64, Error>) -> Result<Vec<f64>, Fault> {
        let mut values = vec![f64::NAN; self.cells.len()];
        for (row, value) in values.iter_mut().enumerate() {
            let cell = self.cells.get(row);
            if !self.markers.is_missing(cell) {
                *value = convert(cell, self.cells.stored(row)).map_err(|error| self.fault(row, error))?;
            }
        }
        Ok(values)
    }

    fn fault(&self, row: usize, error: Error) -> Fault {
        Fault { row, cell: self.cells.get(row).to_owned(), error }
    }
}
