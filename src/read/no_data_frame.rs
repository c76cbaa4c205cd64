//! What stands for `data_frame` in a build without the `parquet` feature.

use super::Source;
use super::file::RandomAccess;
use super::raw::RawTable;
use crate::data::Column;
use crate::error::{Error, Result};

/// Nothing can make one.
pub(crate) struct DataFrame {
    pub(super) is_named: bool,
    pub(super) is_file: bool,
    never: std::convert::Infallible,
}

pub(super) enum ParquetParts {}

fn lacking_reader() -> Error {
    Error::data("this is a Parquet file, and treegen was built without its Parquet reader")
        .help("turn on the `parquet` feature of the treegen crate that you depend on, or save the table as CSV")
}

pub(super) fn read_parquet(_: Vec<u8>) -> Result<DataFrame> {
    Err(lacking_reader())
}

impl ParquetParts {
    pub fn new(_: RandomAccess, _: usize, _: &dyn Fn(&[&str]) -> Vec<bool>) -> Result<Self> {
        Err(lacking_reader())
    }

    pub fn next(&mut self) -> Result<Option<(DataFrame, usize)>> {
        match *self {}
    }
}

impl DataFrame {
    pub(super) fn names(&self) -> Vec<&str> {
        match self.never {}
    }

    pub(super) fn exact_spellings(&self, _: usize) -> Option<Vec<String>> {
        match self.never {}
    }

    pub(super) fn codes(&self, _: usize) -> Option<Column> {
        match self.never {}
    }

    pub(super) fn raw_table<'a>(&self, _: &'a Source, _: &[bool], _: bool) -> RawTable<'a> {
        match self.never {}
    }
}
