//! Tables whose columns already have types, in Arrow's arrays: Parquet files, and the data frames of Python.

mod parquet;
mod spelling;
mod values;

pub(super) use parquet::{ParquetParts, read_parquet};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use rayon::prelude::*;

use super::Source;
use super::raw::{RawColumn, RawTable, RawValues};
use crate::data::{Column, limits};
use crate::error::{Error, Result, counted, quoted};
use values::Typing;

/// Columns of equal length.
#[derive(Debug)]
pub struct DataFrame {
    columns: Vec<DataFrameColumn>,
    row_count: usize,
    /// Without names, the columns are matched by their places.
    pub(super) is_named: bool,
    /// Whether it is a file, whose text and whole numbers are guessed at like those of any other file.
    pub(super) is_file: bool,
}

/// One column of a [`DataFrame`].
#[derive(Debug, Default)]
pub struct DataFrameColumn {
    /// Its name.
    pub name: String,
    /// Its values, in runs of rows. A column that nothing will read needs none.
    pub chunks: Vec<ArrayRef>,
    /// Whether it is one dictionary whose keys are the codes that other libraries train on, as in pandas.
    pub has_codes: bool,
}

impl DataFrame {
    /// With `is_named` off, the names are made up.
    pub fn new(mut columns: Vec<DataFrameColumn>, row_count: usize, is_named: bool) -> Result<Self> {
        limits::COLUMNS.check(columns.len())?;
        limits::FRAME_ROWS.check(row_count)?;
        for (place, column) in columns.iter_mut().enumerate() {
            if !is_named && column.name.is_empty() {
                column.name = format!("column_{}", place + 1);
            }
            let own_count: usize = column.chunks.iter().map(|chunk| chunk.len()).sum();
            if own_count != row_count && !column.chunks.is_empty() {
                let rows = counted(own_count, "row");
                return Err(Error::data(format!("column {} has {rows}, not {row_count}", quoted(&column.name))));
            }
        }
        Ok(Self { columns, row_count, is_named, is_file: false })
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// A column's text, where its type holds more than a model reads.
    pub(super) fn exact_spellings(&self, place: usize) -> Option<Vec<String>> {
        spelling::of_chunks(&self.columns[place].chunks)
    }

    /// The codes of a column that has them.
    pub(super) fn codes(&self, place: usize) -> Option<Column> {
        let DataFrameColumn { chunks, has_codes: true, .. } = &self.columns[place] else { return None };
        values::numbers(chunks.first()?.as_any_dictionary_opt()?.keys())
    }

    /// Only the columns that `is_read` get their values. A column's `declared_at` is its place.
    pub(super) fn raw_table<'a>(&self, source: &'a Source, is_read: &[bool], is_for_learning: bool) -> RawTable<'a> {
        let typing = match (is_for_learning, self.is_file) {
            (true, true) => Typing::Guessed,
            (true, false) => Typing::Sorted,
            (false, _) => Typing::AsItComes,
        };
        let raw_column = |(place, column): (usize, &DataFrameColumn)| RawColumn {
            name: column.name.clone(),
            is_unnamed: false,
            is_input: true,
            is_output: false,
            declared_at: place,
            values: if is_read[place] {
                values::of_chunks(&column.chunks, self.row_count, typing)
            } else {
                RawValues::Unreadable("was not read".to_owned())
            },
        };
        RawTable {
            source,
            columns: self.columns.par_iter().enumerate().map(raw_column).collect(),
            named: self.is_named,
            row_starts: vec![0; self.row_count],
            weights: None,
            delimiter: None,
            notes: Vec::new(),
        }
    }
}
