//! Excel's formats, through `calamine`.

use std::io::Cursor;

use calamine::{Data, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use rustc_hash::FxHashSet;

use super::Workbook;
use super::cells::{Cell, SheetCells, unreadable};
use crate::error::Result;
use crate::read::sheet::Stored;

const DAY_MILLIS: f64 = 86_400_000.0;

pub(super) fn open(bytes: &[u8]) -> Result<Sheets<Cursor<&[u8]>>> {
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)
}

impl Workbook for Sheets<Cursor<&[u8]>> {
    fn sheets(&self) -> Vec<(String, bool)> {
        let is_shown =
            |sheet: &calamine::Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
        self.sheets_metadata().iter().map(|sheet| (sheet.name.clone(), is_shown(sheet))).collect()
    }

    fn sheet_cells(&mut self, sheet: usize) -> Result<SheetCells> {
        let name = self.sheets_metadata()[sheet].name.clone();
        let mut sheet_cells = SheetCells::default();
        let merges = match self {
            Self::Xlsx(workbook) => {
                read_xlsx(workbook, &name, &mut sheet_cells)?;
                workbook.merge_cells_by_sheet_name(&name).map_err(unreadable)?
            }
            Self::Xlsb(workbook) => {
                let is_1904 = workbook.has_1904_epoch();
                let mut reader = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
                while let Some(found) = reader.next_cell().map_err(unreadable)? {
                    let cell = cell(&found.get_value().clone().into(), None, is_1904);
                    cell.map_or(Ok(()), |cell| sheet_cells.put(found.get_position(), cell))?;
                }
                drop(reader);
                workbook.merge_cells_by_sheet_name(&name).map_err(unreadable)?
            }
            Self::Xls(workbook) => {
                let range = workbook.worksheet_range(&name).map_err(unreadable)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    let cell = cell(data, None, workbook.has_1904_epoch());
                    cell.map_or(Ok(()), |cell| sheet_cells.put((top + row as u32, left + column as u32), cell))?;
                }
                workbook.merge_cells_by_sheet_name(&name).map_err(unreadable)?
            }
            Self::Ods(_) => unreachable!("a workbook with content.xml goes to its own reader"),
        };
        for Dimensions { start, end } in merges {
            sheet_cells.merge(start.0..=end.0, start.1..=end.1);
        }
        Ok(sheet_cells)
    }
}

fn read_xlsx(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, sheet_cells: &mut SheetCells) -> Result<()> {
    let is_1904 = workbook.has_1904_epoch();
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let shows_date =
        |style: &calamine::Style| style.number_format.as_ref().map(|format| shows_date(&format.format_code));
    let styles = reader.styles().iter().map(shows_date).collect::<Vec<_>>();
    let mut without_value = FxHashSet::default();
    while let Some((found, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let data = found.get_value().clone().into();
        if data == Data::Empty {
            without_value.insert(found.get_position());
        } else if let Some(cell) = cell(&data, styles.get(style).copied().flatten(), is_1904) {
            sheet_cells.put(found.get_position(), cell)?;
        }
    }
    drop(reader);
    if !without_value.is_empty() {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(found) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
            if found.formula.is_some() && without_value.contains(&found.pos) {
                sheet_cells.put(found.pos, Cell::typed(Stored::Unsaved))?;
            }
        }
    }
    Ok(())
}

/// Whether the number format of a date or a time shows more than the time.
fn shows_date(format: &str) -> bool {
    let code: String = format.split(['"', '[', ']']).step_by(2).collect::<String>().to_ascii_lowercase();
    code.contains(['d', 'y']) || !code.contains(['h', 's', ':'])
}

/// `shows_date` is what the cell's format says, where that is known.
fn cell(data: &Data, shows_date: Option<bool>, is_1904: bool) -> Option<Cell> {
    match data {
        Data::Empty => None,
        Data::String(text) => Cell::text(text),
        &Data::Bool(is_true) => Cell::truth(is_true),
        &Data::Int(value) => Some(Cell::typed(Stored::Number(value as f64))),
        &Data::Float(value) => Some(Cell::typed(Stored::Number(value))),
        Data::DateTime(serial) => Some(Cell::typed(date_or_time(serial, shows_date, is_1904))),
        Data::DateTimeIso(text) => Cell::date(text),
        Data::DurationIso(text) => Cell::duration(text),
        Data::Error(error) => Some(Cell::error(&error.to_string())),
    }
}

fn date_or_time(serial: &ExcelDateTime, shows_date: Option<bool>, is_1904: bool) -> Stored {
    /// A time that is this many days long is a date of which only the time is shown.
    const LONGEST_TIME_DAYS: f64 = 366.0;
    let days = serial.as_f64();
    let is_time = shows_date.map_or(days.abs() < 2.0, |shows_date| !shows_date && days.abs() < LONGEST_TIME_DAYS);
    if serial.is_duration() || is_time {
        return Stored::Time((days * DAY_MILLIS).round());
    }
    let day_of_1970 = match days {
        _ if is_1904 => 24_107.0,
        // Excel counts a 29 February 1900, so the days before it are one off.
        1.0..60.0 => 25_568.0,
        _ => 25_569.0,
    };
    Stored::Date(((days - day_of_1970) * DAY_MILLIS).round())
}
