//! One sheet of a workbook: its rows as CSV, in which titles and the header are found as in any
//! export, and the type of each cell.

mod cells;
mod excel;
mod open_document;

use std::io::Cursor;

use super::sheet::Sheet;
use super::skipped::SkippedLines;
use crate::data::limits;
use crate::error::{Error, Result, listed, quoted, suggest};
use cells::SheetCells;

/// A workbook in any format.
trait Workbook {
    /// Each sheet's name, and whether it is one that is read unasked: visible, and not a chart.
    fn sheets(&self) -> Vec<(String, bool)>;
    fn sheet_cells(&mut self, sheet: usize) -> Result<SheetCells>;
}

pub(super) fn read(bytes: &[u8], wanted: Option<&str>, skipped: &SkippedLines) -> Result<(String, Sheet)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok();
    if let Some(archive) = &mut archive {
        let sizes = (0..archive.len()).filter_map(|index| archive.by_index_raw(index).ok().map(|file| file.size()));
        limits::UNPACKED_BYTES.check(usize::try_from(sizes.fold(0, u64::saturating_add)).unwrap_or(usize::MAX))?;
        let names: Vec<_> = archive.file_names().flatten().collect();
        if !names.iter().any(|name| name == "content.xml" || name.starts_with("xl/")) {
            return Err(Error::data(format!("this is a ZIP archive of {}, and no workbook", listed(names)))
                .help("unpack a table first, or save a model as its library does or with `joblib.dump`"));
        }
    }
    let sheet_cells = match archive.as_mut().and_then(|archive| archive.by_name("content.xml").ok()) {
        Some(content) => choose_sheet(open_document::open(content)?, wanted)?,
        None => choose_sheet(excel::open(bytes)?, wanted)?,
    };
    sheet_cells.into_sheet(skipped)
}

fn choose_sheet(mut workbook: impl Workbook, wanted: Option<&str>) -> Result<SheetCells> {
    let sheets = workbook.sheets();
    if let Some(wanted) = wanted {
        let by_name = sheets.iter().position(|(name, _)| name.to_lowercase() == wanted.to_lowercase());
        let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < sheets.len());
        let index = by_name.or_else(by_number).ok_or_else(|| {
            Error::usage(format!("the workbook has no sheet {}", quoted(wanted)))
                .help(suggest(wanted, sheets.iter().map(|(name, _)| name.as_str())))
        })?;
        return workbook.sheet_cells(index);
    }
    let mut in_use = Vec::new();
    let mut chosen = SheetCells::default();
    for (index, (name, _)) in sheets.iter().enumerate().filter(|(_, (_, is_shown))| *is_shown) {
        let sheet_cells = workbook.sheet_cells(index)?;
        if !sheet_cells.is_empty() {
            in_use.push(name);
            chosen = sheet_cells;
        }
    }
    if in_use.len() > 1 {
        let error = Error::data(format!("the workbook has several sheets: {}", listed(in_use)));
        return Err(error.help("choose one with `--sheet`"));
    }
    Ok(chosen)
}
