//! One sheet of a workbook as CSV, so that it is read exactly as its export would be.

use std::io::Cursor;

use calamine::{Data, Dimensions, Range, Reader, SheetVisible, Sheets};

use crate::data::limits;
use crate::error::{Error, Result, listed, quoted, suggest};

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::data(format!("cannot read the workbook: {error}")).help("save it as xlsx, ods or CSV, without a password")
}

/// The text, and where each of the sheet's rows starts in it.
pub(super) fn sheet_as_csv(bytes: &[u8], sheet: Option<&str>) -> Result<(String, Vec<usize>)> {
    if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        let sizes = (0..archive.len()).filter_map(|index| archive.by_index_raw(index).ok().map(|file| file.size()));
        limits::UNPACKED_BYTES.check(usize::try_from(sizes.fold(0, u64::saturating_add)).unwrap_or(usize::MAX))?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    let cells = if let Some(sheet) = sheet {
        let by_name = names.iter().find(|name| name.to_lowercase() == sheet.to_lowercase());
        let name = by_name.or_else(|| names.get(sheet.parse::<usize>().ok()?.checked_sub(1)?)).ok_or_else(|| {
            Error::usage(format!("the workbook has no sheet {}", quoted(sheet)))
                .help(suggest(sheet, names.iter().map(String::as_str)))
        })?;
        cells_of(&mut workbook, name)?
    } else {
        let mut tables = Vec::new();
        for sheet in workbook.sheets_metadata().to_vec() {
            if sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet {
                let cells = cells_of(&mut workbook, &sheet.name)?;
                tables.extend((!cells.is_empty()).then_some((sheet.name, cells)));
            }
        }
        if tables.len() > 1 {
            let names = listed(tables.iter().map(|(name, _)| name));
            return Err(
                Error::data(format!("the workbook has several sheets: {names}")).help("choose one with `--sheet`")
            );
        }
        tables.pop().map(|(_, cells)| cells).unwrap_or_default()
    };

    let mut starts = vec![0; cells.start().map_or(1, |(row, _)| row as usize)];
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in cells.rows() {
        starts.push(writer.get_ref().len());
        writer.write_record(row.iter().map(cell_text)).map_err(unreadable)?;
        writer.flush().map_err(unreadable)?;
        limits::UNPACKED_BYTES.check(writer.get_ref().len())?;
    }
    Ok((String::from_utf8(writer.into_inner().map_err(unreadable)?).map_err(unreadable)?, starts))
}

/// A cell that is merged down a column stands for each of its rows.
fn cells_of(workbook: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Range<Data>> {
    let mut cells = workbook.worksheet_range(sheet).map_err(unreadable)?;
    if let (Sheets::Xlsx(workbook), Some((last_row, _))) = (workbook, cells.end()) {
        for Dimensions { start, end } in workbook.merge_cells_by_sheet_name(sheet).map_err(unreadable)? {
            if let Some(value) = cells.get_value(start).filter(|_| start.1 == end.1).cloned() {
                (start.0..=end.0.min(last_row)).for_each(|row| cells.set_value((row, start.1), value.clone()));
            }
        }
    }
    Ok(cells)
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::Bool(value) => value.to_string().to_uppercase(),
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            if time.as_f64() < 1.0 { clock } else { format!("{year:04}-{month:02}-{day:02}T{clock}") }
        }
        Data::DateTime(duration) => (duration.as_f64() * 86_400_000.0).round().to_string(),
        Data::DurationIso(text) => {
            text.parse::<jiff::SignedDuration>().map_or_else(|_| text.clone(), |time| time.as_millis().to_string())
        }
        other => other.to_string(),
    }
}
