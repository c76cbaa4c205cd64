//! The rows below the header, less the lines among and after them that are not data.

use rustc_hash::FxHashSet;

use super::header::Layout;
use super::records::{Record, Records};
use crate::error::{Error, Result, counted, quoted};
use crate::read::Source;
use crate::read::cells::{Cells, looks_like_date, looks_like_number};
use crate::read::raw::RawTable;

const TOTALS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];

pub(super) fn read(table: &mut RawTable, mut records: Records, layout: &Layout) -> Result<Vec<Cells>> {
    let (source, mut columns): (_, Vec<Cells>) = (table.source, (0..layout.width).map(|_| Cells::default()).collect());
    let names =
        layout.names.as_deref().filter(|names| names.len() > 1 && !names.iter().all(|name| looks_like_number(name)));
    let name_set: FxHashSet<_> = names.unwrap_or_default().iter().map(String::as_str).collect();
    let (mut record, mut headers, mut comments, mut end) = (Record::default(), 0, 0, layout.data_start);
    while records.read(&mut record) {
        let (filled_to, line) = (record.filled_to(), &source.text[record.span.clone()]);
        // With one column, an empty line is all that a row with no value leaves, unless it is quoted.
        if layout.width == 1 {
            table.empty_rows += source.text[end.saturating_sub(1)..record.span.start]
                .replace("\r\n", "\n")
                .matches(['\n', '\r'])
                .count()
                .saturating_sub(1);
            end = record.span.end;
        }
        if filled_to == 0 && !(layout.width == 1 && line.starts_with('"')) {
            table.empty_rows += usize::from(record.len() > 1);
            continue;
        } else if line.starts_with("# ") {
            comments += usize::from(record.len() == layout.width);
            continue;
        }
        source.check_decoded(record.span.clone())?;
        if record.len() < layout.width || filled_to > layout.width {
            return Err(ragged(source, &record, layout.width));
        }
        let cells = || record.cells().take(layout.width);
        if cells().all(|cell| name_set.contains(cell)) && cells().collect::<FxHashSet<_>>() == name_set {
            if !cells().eq(names.unwrap_or_default()) {
                let error = Error::data("this row is the header again, with the columns in another order");
                return Err(source.locate(error.help("give all rows the same order of columns"), record.span.clone()));
            }
            headers += 1;
            continue;
        }
        table.row_starts.push(record.span.start as u32);
        columns.iter_mut().zip(record.cells()).for_each(|(column, cell)| column.push(cell));
    }
    for (count, what) in [(headers, "repeating the header"), (comments, "starting with `# `")] {
        table.notes.extend((count > 0).then(|| format!("left out {} {what}", counted(count, "row"))));
    }
    Ok(columns)
}

/// Drops rows at the end that hold totals, or only a remark in the first cell.
pub(super) fn drop_footers(table: &mut RawTable, columns: &mut [Cells]) {
    for _ in 0..10 {
        let Some(last) = table.row_count().checked_sub(1).filter(|&last| last > 1) else { return };
        let filled = || columns.iter().filter(|column| !column.get(last).is_empty());
        let is_word = |column: &&Cells| !looks_like_number(column.get(last)) && !looks_like_date(column.get(last));
        let mut words = filled().filter(is_word);
        let (Some(column), None) = (words.next(), words.next()) else { return };
        let word = column.get(last);
        let is_total = TOTALS.iter().any(|total| word.trim_end_matches(':').eq_ignore_ascii_case(total));
        let is_remark = filled().count() == 1 && !columns[0].get(last).is_empty();
        if !(is_total || is_remark) || column.iter().take(last).any(|other| other == word) {
            return;
        }
        table.notes.push(format!("left out the row with {} at the end of the table", quoted(word)));
        table.row_starts.pop();
        columns.iter_mut().for_each(Cells::pop);
    }
}

pub(super) fn ragged(source: &Source, record: &Record, width: usize) -> Error {
    let is_short = record.len() < width;
    let cells = counted(if is_short { record.len() } else { record.filled_to() }, "cell");
    let help = if is_short {
        "give every row a cell for each column, empty if it is missing; remove any text below the table"
    } else {
        "name every column that has values, and put cells that hold the delimiter in double quotes"
    };
    let error = Error::data(format!("this row has {cells}, but the table has {}", counted(width, "column")));
    source.locate(error.help(help), record.span.clone())
}
