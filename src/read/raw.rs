//! A file's columns, before it is settled which is the class and what the untyped ones hold.

use super::Source;
use super::cells::{Cells, Fault};
use crate::data::{Column, Kind};
use crate::error::{Error, Result, printable, quoted};

pub(super) struct RawTable<'a> {
    pub source: &'a Source,
    pub columns: Vec<RawColumn>,
    /// Whether the file names its columns.
    pub named: bool,
    /// The byte at which each row starts.
    pub row_starts: Vec<u32>,
    pub weights: Option<Vec<f64>>,
    /// What separates cells, for a delimited file.
    pub delimiter: Option<u8>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(super) struct RawColumn {
    pub name: String,
    /// The header has no name for it, as for a data frame's index.
    pub is_unnamed: bool,
    /// What a KEEL file says of it. Any other file's columns are all inputs.
    pub is_input: bool,
    pub is_output: bool,
    /// The byte at which its name stands or, in a data frame, its place.
    pub declared_at: usize,
    pub values: RawValues,
}

#[derive(Clone)]
pub(super) enum RawValues {
    /// Text whose type is still to be found.
    Untyped(Cells),
    /// An ARFF `string` column: for each row, the byte at which its value starts.
    Strings(Column),
    Typed(Kind, Column),
    /// A data frame's column that has no values that treegen knows. The text goes on from the column's name to say why.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    Unreadable(String),
}

impl RawColumn {
    pub fn refuse_unreadable(&self) -> Result<()> {
        let RawValues::Unreadable(reason) = &self.values else { return Ok(()) };
        Err(Error::data(format!("column {} {}", quoted(&self.name), printable(reason)))
            .help("make it a column of numbers, text, booleans or dates"))
    }
}

impl RawTable<'_> {
    pub fn row_count(&self) -> usize {
        self.row_starts.len()
    }

    /// Points an error at the column's name.
    pub fn at_name(&self, error: Error, declared_at: usize, name: &str) -> Error {
        if self.source.data_frame.is_some() {
            return error;
        }
        self.source.locate(error, self.find(declared_at, name))
    }

    /// Points an error at the cell at fault.
    pub fn at_cell(&self, fault: Fault) -> Error {
        if self.source.data_frame.is_some() {
            return fault.error.in_row(self.source.earlier() + fault.row);
        }
        self.source.locate(fault.error, self.find(self.row_starts[fault.row] as usize, &fault.cell))
    }

    /// Where `cell` stands as a whole word on the line that starts at `start`; else that whole line.
    fn find(&self, start: usize, cell: &str) -> std::ops::Range<usize> {
        let line = self.source.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let in_word = |c: char| c.is_alphanumeric() || c == '.';
        let stands_alone =
            |&(at, _): &(usize, &str)| !line[..at].ends_with(in_word) && !line[at + cell.len()..].starts_with(in_word);
        match line.match_indices(cell).find(stands_alone) {
            Some((at, _)) if !cell.is_empty() => start + at..start + at + cell.len(),
            _ => start..start + line.len(),
        }
    }
}
