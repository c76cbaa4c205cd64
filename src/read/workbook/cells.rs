//! The cells that a sheet uses, held one by one so that a far cell costs no more than a near one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::data::{date_text, limits, time_text};
use crate::error::{Error, Result};
use crate::read::cells::iso_date;
use crate::read::sheet::{Sheet, SheetRow, Stored};
use crate::read::skipped::SkippedLines;

pub(super) fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::data(format!("cannot read the workbook: {error}")).help("save it as xlsx, ods or CSV, without a password")
}

#[derive(Clone)]
pub(super) struct Cell {
    stored: Stored,
    /// Only for text and errors.
    text: Option<Rc<str>>,
}

impl Cell {
    pub fn typed(stored: Stored) -> Self {
        Self { stored, text: None }
    }

    pub fn text(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self { stored: Stored::Text, text: Some(text.into()) })
    }

    pub fn truth(is_true: bool) -> Option<Self> {
        Self::text(if is_true { "TRUE" } else { "FALSE" })
    }

    pub fn error(text: &str) -> Self {
        Self { stored: Stored::Error, text: Some(text.into()) }
    }

    /// An ISO 8601 date, which stays text if it is none.
    pub fn date(text: &str) -> Option<Self> {
        iso_date(text).map(|millis| Self::typed(Stored::Date(millis))).or_else(|| Self::text(text))
    }

    /// An ISO 8601 duration, likewise.
    pub fn duration(text: &str) -> Option<Self> {
        let days = jiff::SpanRelativeTo::days_are_24_hours();
        let millis = text.parse::<jiff::Span>().and_then(|span| span.total((jiff::Unit::Millisecond, days)));
        millis.map(|millis| Self::typed(Stored::Time(millis.round()))).ok().or_else(|| Self::text(text))
    }

    fn shown(&self) -> String {
        match self.stored {
            Stored::Number(value) => value.to_string(),
            Stored::Date(millis) => date_text(millis),
            Stored::Time(millis) => time_text(millis),
            Stored::Unsaved => "=…".to_owned(),
            Stored::Text | Stored::Error | Stored::Covered => self.text.as_deref().unwrap_or_default().to_owned(),
        }
    }
}

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct SheetCells {
    cells: BTreeMap<(u32, u32), Cell>,
    merges: Vec<[RangeInclusive<u32>; 2]>,
}

impl SheetCells {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn put(&mut self, place: (u32, u32), cell: Cell) -> Result<()> {
        limits::SHEET_ROWS.check(place.0 as usize + 1)?;
        self.cells.insert(place, cell);
        limits::SHEET_CELLS.check(self.cells.len())
    }

    pub fn merge(&mut self, rows: RangeInclusive<u32>, columns: RangeInclusive<u32>) {
        self.merges.push([rows, columns]);
    }

    /// The rows from the first used to the last, with only the columns that hold something.
    pub fn into_sheet(mut self, skipped: &SkippedLines) -> Result<(String, Sheet)> {
        let (Some(&(first_row, _)), Some(&(last_row, _))) = (self.cells.keys().next(), self.cells.keys().next_back())
        else {
            return Ok(Default::default());
        };
        skipped.check_within(last_row as usize + 1)?;
        let is_kept = |row: &u32| !skipped.contains(*row as usize + 1);
        let mut columns: Vec<u32> = self.cells.keys().filter(|(row, _)| is_kept(row)).map(|place| place.1).collect();
        columns.sort_unstable();
        columns.dedup();
        self.fill_merges(last_row, &columns)?;

        let mut sheet = Sheet::default();
        let mut area = 0;
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in (first_row..=last_row).filter(is_kept) {
            let start = writer.get_ref().len();
            sheet.rows.push(SheetRow { number: row as usize + 1, start, first_typed: sheet.typed.len() });
            let mut cells = self.cells.range((row, 0)..=(row, u32::MAX)).peekable();
            // Two empty cells stand for an empty row of any width.
            let mut texts = vec![String::new(); if cells.peek().is_some() { columns.len() } else { 2 }];
            for (&(_, column), cell) in cells {
                let Ok(index) = columns.binary_search(&column) else { continue };
                texts[index] = cell.shown();
                if cell.stored != Stored::Text {
                    sheet.typed.push((index, cell.stored));
                }
            }
            writer.write_record(&texts).map_err(unreadable)?;
            writer.flush().map_err(unreadable)?;
            area += texts.len();
            limits::SHEET_CELLS.check(area)?;
            limits::UNPACKED_BYTES.check(writer.get_ref().len())?;
        }
        Ok((String::from_utf8(writer.into_inner().map_err(unreadable)?).map_err(unreadable)?, sheet))
    }

    /// A merged cell stands for each cell that it covers. Those to its right are only marked, since
    /// a title that is merged across the table must not look like a full row.
    fn fill_merges(&mut self, last_row: u32, used_columns: &[u32]) -> Result<()> {
        let mut filled = 0;
        for [rows, columns] in std::mem::take(&mut self.merges) {
            let Some(cell) = self.cells.get(&(*rows.start(), *columns.start())).cloned() else { continue };
            let later = &used_columns[used_columns.partition_point(|column| column <= columns.start())..];
            let covered = &later[..later.partition_point(|column| column <= columns.end())];
            for row in *rows.start()..=last_row.min(*rows.end()) {
                filled += 1 + covered.len();
                limits::SHEET_CELLS.check(filled)?;
                self.put((row, *columns.start()), cell.clone())?;
                for &column in covered.iter() {
                    self.put((row, column), Cell::typed(Stored::Covered))?;
                }
            }
        }
        Ok(())
    }
}
