//! CSV, TSV and plain columns.

mod comparison;
mod dialect;
mod frame;
mod header;
mod padded;
mod records;
mod rows;

use std::borrow::Cow;

use super::cells::Cells;
use super::raw::{RawColumn, RawTable, RawValues};
use super::{Source, Wanted};
use crate::data::limits;
use crate::error::{Error, Result};
use crate::options::ReadOptions;
use dialect::TextDialect;
pub(super) use dialect::find as find_dialect;
use frame::Frame;
use padded::PaddedCategories;
use records::Records;
pub(super) use records::trim;

/// What becomes of the spaces around a cell.
#[derive(Clone, Copy)]
pub(super) enum Padding {
    /// Unless they are part of one of the model's categories.
    Trimmed,
    Kept,
}

/// How a file's cells are separated, and where its table stands.
pub(super) struct TextLayout {
    pub dialect: TextDialect,
    frame: Frame,
}

impl TextLayout {
    /// The bytes above the rows, with all of the last line break.
    pub fn header_length(&self, text: &str) -> usize {
        let start = self.frame.data_start;
        start + usize::from(text[..start].ends_with('\r') && text[start..].starts_with('\n'))
    }
}

pub(super) fn find_layout(
    source: &Source,
    dialect: TextDialect,
    options: &ReadOptions,
    wanted: Option<&Wanted>,
) -> Result<TextLayout> {
    let text = dialect.without_row_ends(&source.text);
    let frame = find_frame(source, &tidied(source, &text, &dialect)?, &dialect, options, wanted)?;
    Ok(TextLayout { dialect, frame })
}

fn tidied<'a>(source: &Source, text: &'a str, dialect: &TextDialect) -> Result<Cow<'a, [u8]>> {
    records::tidy_quotes(text, dialect.start, dialect.delimiter).map_err(|at| {
        let error = Error::data("this quotation never closes")
            .help("close it; a quote mark inside a quoted cell is written twice");
        source.locate(error, at..at + 1)
    })
}

fn find_frame(
    source: &Source,
    text: &[u8],
    dialect: &TextDialect,
    options: &ReadOptions,
    wanted: Option<&Wanted>,
) -> Result<Frame> {
    let frame = header::find(source, text, dialect, options, wanted.map(|wanted| &**wanted.schema))?;
    limits::COLUMNS.check(frame.width).map_err(|error| source.locate(error, frame.start..frame.start))?;
    source.check_decoded(frame.start..frame.data_start)?;
    Ok(frame)
}

/// `wanted` is what a model needs of these rows, if they are not the training table.
pub(super) fn read<'a>(
    source: &'a Source,
    options: &ReadOptions,
    wanted: Option<&Wanted>,
    padding: Padding,
) -> Result<RawTable<'a>> {
    let schema = wanted.map(|wanted| &**wanted.schema);
    let known = source.part.as_ref().and_then(|part| part.layout.as_deref());
    let dialect = match known {
        Some(layout) => &layout.dialect,
        None => &find_dialect(source, options, wanted)?,
    };
    let text = dialect.without_row_ends(&source.text);
    let text = tidied(source, &text, dialect)?;
    let frame = match known {
        Some(layout) => &layout.frame,
        None => &find_frame(source, &text, dialect, options, wanted)?,
    };

    let mut table = RawTable {
        source,
        columns: Vec::new(),
        named: frame.names.is_some(),
        row_starts: Vec::new(),
        weights: None,
        delimiter: Some(dialect.delimiter),
        notes: frame.note.iter().cloned().collect(),
    };
    let answers_each_row = wanted.is_some_and(|wanted| !wanted.is_for_learning);
    let padded = match (padding, schema) {
        (Padding::Kept, _) => PaddedCategories::any(frame),
        (Padding::Trimmed, Some(schema)) => PaddedCategories::new(schema, frame),
        (Padding::Trimmed, None) => PaddedCategories::default(),
    };
    let records = Records::new(&text, frame.data_start, dialect.delimiter);
    let mut cells = rows::read(&mut table, records, frame, answers_each_row, &padded)?;
    if !answers_each_row && source.part.is_none() {
        rows::drop_footers(&mut table, &mut cells);
    }
    let is_by_position = schema.is_some() && !table.named;
    name_columns(&mut table, cells, frame, is_by_position);
    Ok(table)
}

fn name_columns(table: &mut RawTable, cells: Vec<Cells>, frame: &Frame, keeps_blanks: bool) {
    for (index, cells) in cells.into_iter().enumerate() {
        let name = frame.names.as_ref().map_or("", |names| &names[index]);
        if name.is_empty() && cells.is_blank() && !keeps_blanks {
            continue;
        }
        let place = table.columns.len() + 1;
        table.columns.push(RawColumn {
            // pandas gives the second spelling to an index that went through it twice.
            is_unnamed: table.named && ((name.is_empty() && place == 1) || name.starts_with("Unnamed: 0")),
            is_input: true,
            is_output: false,
            name: if name.is_empty() { format!("column_{place}") } else { name.to_owned() },
            declared_at: frame.start,
            values: RawValues::Untyped(cells),
        });
    }
}
