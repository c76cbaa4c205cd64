//! From files to tables: bytes → text → raw columns → a schema and its values.

mod against;
mod arff;
mod assemble;
mod cells;
mod condition;
mod convert;
mod converted;
mod delimited;
mod file;
mod like;
mod raw;
mod renaming;
mod roles;
mod sheet;
mod skipped;
mod source;
mod spelt;
mod survey;
#[cfg(feature = "workbooks")]
mod workbook;

pub(crate) use against::{TargetColumn, Wanted};
pub(crate) use condition::keep_rows_where;
pub(crate) use file::LoadedFile;
pub(crate) use source::Source;

use crate::data::{SpeltColumn, Survey, Table};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::ReadOptions;
use delimited::Padding;
use raw::RawTable;

/// Reads a table to learn from.
pub(crate) fn table(source: &Source, options: &ReadOptions) -> Result<Table> {
    let table = raw_table(source, options, None).and_then(|raw| assemble::table(raw, options));
    table.map_err(|error| error.in_file(&source.path))
}

/// Reads a table to learn from, with the columns, categories and units of an earlier model.
pub(crate) fn table_like(source: &Source, options: &ReadOptions, model: &Model) -> Result<Table> {
    like::table(source, options, model).map_err(|error| error.in_file(&source.path))
}

/// Reads a table to say how each column is read.
pub(crate) fn survey(source: &Source, options: &ReadOptions) -> Result<Survey> {
    let survey = raw_table(source, options, None).and_then(|raw| survey::survey(raw, options));
    survey.map_err(|error| error.in_file(&source.path))
}

/// Reads more rows for a schema. No column's type is guessed.
pub(crate) fn rows(source: &Source, options: &ReadOptions, wanted: &Wanted) -> Result<Table> {
    let table = raw_table(source, options, Some(wanted)).and_then(|raw| against::table(raw, options, wanted));
    table.map_err(|error| error.in_file(&source.path))
}

/// Reads every column's name, and the cells of those that `is_wanted` picks by their places and names.
pub(crate) fn spelt_columns(
    source: &Source,
    options: &ReadOptions,
    is_wanted: &dyn Fn(usize, &str) -> bool,
) -> Result<Vec<SpeltColumn>> {
    let raw = padded_table(source, options, None, Padding::Kept).map_err(|error| error.in_file(&source.path))?;
    Ok(spelt::columns(&raw, options, is_wanted))
}

fn raw_table<'a>(source: &'a Source, options: &ReadOptions, wanted: Option<&Wanted>) -> Result<RawTable<'a>> {
    padded_table(source, options, wanted, Padding::Trimmed)
}

fn padded_table<'a>(
    source: &'a Source,
    options: &ReadOptions,
    wanted: Option<&Wanted>,
    padding: Padding,
) -> Result<RawTable<'a>> {
    for (first, second, both) in [
        ("header", "no-header", options.header && options.no_header),
        ("merge-case", "keep-case", options.merge_case && options.keep_case),
    ] {
        if both {
            return Err(Error::usage(format!("`--{first}` and `--{second}` contradict each other")));
        }
    }
    if options.labels.is_some() && wanted.is_none() {
        return Err(Error::usage("`--labels` is for another library's model, and a table has its own labels"));
    }
    if options.data.is_some() && wanted.is_none() {
        return Err(Error::usage("`--data` is for another library's model, and a table has its own names"));
    }
    if options.missing_value.is_some() && wanted.is_none() {
        return Err(Error::usage("`--missing-value` is for another library's model").help("for a table, say `--na`"));
    }
    if source.is_json() {
        return Err(
            Error::usage("this is a saved model, where a table of rows is needed").help("give the table itself")
        );
    }
    let raw = if arff::is_arff(source) {
        arff::read(source, |names| {
            wanted.map_or_else(|| roles::ignored(names, 0, options), |wanted| Ok(wanted.unneeded(names)))
        })?
    } else {
        delimited::read(source, options, wanted, padding)?
    };
    if raw.row_starts.is_empty() {
        return Err(Error::data("the table has no rows").help("add rows of data below the header"));
    }
    Ok(raw)
}
