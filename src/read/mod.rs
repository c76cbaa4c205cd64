//! From files to tables: bytes → text → raw columns → a schema and its values.

mod against;
mod arff;
mod assemble;
mod cells;
mod condition;
mod convert;
mod converted;
#[cfg_attr(not(feature = "parquet"), path = "no_data_frame.rs")]
mod data_frame;
mod delimited;
mod distinct;
mod encoding;
mod file;
mod formats;
mod like;
mod lines;
mod matched;
mod parts;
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
#[cfg(feature = "parquet")]
pub use data_frame::{DataFrame, DataFrameColumn};
pub(crate) use file::{FileStream, LoadedFile};
pub(crate) use formats::is_parquet;
pub(crate) use parts::Parts;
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

/// The same for a data frame whose rows may have weights.
#[cfg(feature = "parquet")]
pub(crate) fn frame_table(source: &Source, weights: Option<Vec<f64>>, options: &ReadOptions) -> Result<Table> {
    let mut raw = raw_table(source, options, None)?;
    if weights.as_ref().is_some_and(|weights| weights.len() != raw.row_count()) {
        return Err(Error::data("there must be one weight per row"));
    }
    for (row, &weight) in weights.iter().flatten().enumerate() {
        cells::check_weight(weight).map_err(|error| error.in_row(row))?;
    }
    raw.weights = weights;
    let is_named = raw.named;
    let mut table = assemble::table(raw, options)?;
    table.notation.features_are_unnamed = !is_named;
    Ok(table)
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
    let raw = match &source.data_frame {
        Some(frame) => {
            let is_read: Vec<_> = (0..).zip(frame.names()).map(|(place, name)| is_wanted(place, name)).collect();
            frame.raw_table(source, &is_read, false)
        }
        None => padded_table(source, options, None, Padding::Kept).map_err(|error| error.in_file(&source.path))?,
    };
    Ok(spelt::columns(&raw, options, is_wanted))
}

fn raw_table<'a>(source: &'a Source, options: &ReadOptions, wanted: Option<&Wanted>) -> Result<RawTable<'a>> {
    padded_table(source, options, wanted, Padding::Trimmed)
}

fn check_options(options: &ReadOptions, is_for_model: bool) -> Result<()> {
    for (first, second, both) in [
        ("header", "no-header", options.header && options.no_header),
        ("merge-case", "keep-case", options.merge_case && options.keep_case),
    ] {
        if both {
            return Err(Error::usage(format!("`--{first}` and `--{second}` contradict each other")));
        }
    }
    if is_for_model {
        Ok(())
    } else if options.labels.is_some() {
        Err(Error::usage("`--labels` is for another library's model, and a table has its own labels"))
    } else if options.data.is_some() {
        Err(Error::usage("`--data` is for another library's model, and a table has its own names"))
    } else if options.missing_value.is_some() {
        Err(Error::usage("`--missing-value` is for another library's model").help("for a table, say `--na`"))
    } else {
        Ok(())
    }
}

fn padded_table<'a>(
    source: &'a Source,
    options: &ReadOptions,
    wanted: Option<&Wanted>,
    padding: Padding,
) -> Result<RawTable<'a>> {
    check_options(options, wanted.is_some())?;
    source.refuse_saved_model()?;
    let raw = if let Some(frame) = &source.data_frame {
        let names = frame.names();
        let is_read = wanted.map_or(vec![true; names.len()], |wanted| wanted.used(&names, frame.is_named));
        frame.raw_table(source, &is_read, wanted.is_none())
    } else if arff::is_arff(source) {
        arff::read(source, |names| {
            wanted.map_or_else(|| roles::ignored(names, 0, options), |wanted| Ok(wanted.unneeded(names)))
        })?
    } else {
        delimited::read(source, options, wanted, padding)?
    };
    // A program may well have no rows to predict.
    let may_be_empty = source.part.is_some() || wanted.is_some() && source.is_in_memory();
    if raw.row_starts.is_empty() && !may_be_empty {
        return Err(no_rows());
    }
    Ok(raw)
}

pub(crate) fn no_rows() -> Error {
    Error::data("the table has no rows").help("add rows of data below the header")
}
