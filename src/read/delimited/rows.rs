//! The rows below the header, less the lines among and after them that are not data.

use rustc_hash::FxHashSet;

use super::frame::Frame;
use super::padded::PaddedCategories;
use super::records::{Record, Records, ragged};
use crate::error::{Error, Result, quoted};
use crate::read::Source;
use crate::read::cells::{Cells, looks_like_date, looks_like_number};
use crate::read::parts::RowNote;
use crate::read::raw::RawTable;
use crate::read::sheet::Stored;

const TOTALS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];
const MOST_FOOTERS: usize = 10;

/// With `keeps_empty_rows`, a row of empty cells above another row stays, so that answers line up with the file.
pub(super) fn read(
    table: &mut RawTable,
    mut records: Records,
    frame: &Frame,
    keeps_empty_rows: bool,
    padded: &PaddedCategories,
) -> Result<Vec<Cells>> {
    let source = table.source;
    let mut columns = vec![Cells::default(); frame.width];
    let names =
        frame.names.as_deref().filter(|names| names.len() > 1 && !names.iter().all(|name| looks_like_number(name)));
    let name_set: FxHashSet<_> = names.unwrap_or_default().iter().map(String::as_str).collect();
    let mut record = Record::default();
    let mut headers = 0;
    let mut comments = 0;
    // A part may also be read just for the spellings in it, which must not count its rows twice.
    let part = source.part.as_ref().filter(|_| keeps_empty_rows);
    let mut earlier_empty_rows = part.map_or(0, |part| part.carried().empty_rows);
    let mut empty_rows = Vec::new();
    let mut end = frame.data_start;
    while records.read(&mut record) {
        let filled_to = record.filled_to();
        let line = &source.text[record.span.clone()];
        // With one column, an empty line is all that a row with no value leaves, unless it is quoted.
        if frame.width == 1 {
            let between =
                source.text.as_bytes()[end.saturating_sub(1)..record.span.start].chunk_by(|a, b| [*a, *b] == *b"\r\n");
            empty_rows.extend(std::iter::repeat_n(end, between.count().saturating_sub(1)));
            end = record.span.end;
        }
        let is_quoted_blank = frame.width == 1 && line.starts_with('"');
        if filled_to == 0 && !is_quoted_blank {
            if record.len() > 1 || frame.width == 1 {
                empty_rows.push(record.span.start);
            }
            continue;
        } else if line.starts_with("# ") {
            comments += usize::from(record.len() == frame.width);
            continue;
        }
        if record.len() < frame.width || filled_to > frame.width {
            return Err(ragged(source, &record, frame.width));
        }
        let cells = || record.cells().take(frame.width);
        if cells().all(|cell| name_set.contains(cell)) && cells().collect::<FxHashSet<_>>() == name_set {
            if !cells().eq(names.unwrap_or_default()) {
                let error = Error::data("this row is the header again, with the columns in another order");
                return Err(source.locate(error.help("give all rows the same order of columns"), record.span.clone()));
            }
            headers += 1;
            continue;
        }
        if !keeps_empty_rows {
            empty_rows.clear();
        }
        let earlier_starts = std::iter::repeat_n(frame.data_start, std::mem::take(&mut earlier_empty_rows));
        for start in earlier_starts.chain(empty_rows.drain(..)) {
            table.row_starts.push(start as u32);
            for column in columns.iter_mut() {
                column.push("");
            }
        }
        table.row_starts.push(record.span.start as u32);
        for (column, cell) in columns.iter_mut().zip(record.cells()) {
            column.push(cell);
        }
        padded.restore(&record, &mut columns);
        add_types(source, &record, &mut columns);
        columns[frame.width - 1].may_be_cut =
            record.len() == frame.width && line.ends_with(|c: char| c != '"' && !c.is_whitespace());
    }
    for (rows, after) in [(headers, " repeating the header"), (comments, " starting with `# `")] {
        let note = RowNote { before: "left out ", rows, after: after.to_owned() };
        table.notes.extend(if part.is_some() { source.noted(note) } else { note.text() });
    }
    match part {
        Some(part) => part.carried().empty_rows = earlier_empty_rows + empty_rows.len(),
        None if keeps_empty_rows => table.notes.extend(RowNote::of_last_empty_rows(empty_rows.len()).text()),
        None => {}
    }
    Ok(columns)
}

/// Gives the row that was just pushed the types that its sheet holds.
fn add_types(source: &Source, record: &Record, columns: &mut [Cells]) {
    let Some(sheet) = &source.sheet else { return };
    for &(index, stored) in sheet.typed_in(sheet.row_at(record.span.start)) {
        let (Stored::Covered, Some(([.., left], [column, ..]))) = (stored, columns.split_at_mut_checked(index)) else {
            if let Some(column) = columns.get_mut(index) {
                column.set_last(stored);
            }
            continue;
        };
        // A cell that is all there is in its row is a remark, however wide.
        if record.filled() > 1 {
            let row = left.len() - 1;
            column.pop();
            column.push(left.get(row));
            column.set_last(left.stored(row));
        }
    }
}

/// Drops rows at the end that hold totals, or only a remark in the first cell.
pub(super) fn drop_footers(table: &mut RawTable, columns: &mut [Cells]) {
    for _ in 0..MOST_FOOTERS {
        let Some(last) = table.row_count().checked_sub(1).filter(|&last| last > 1) else { return };
        let filled = || columns.iter().filter(|column| !column.get(last).is_empty());
        let is_word = |column: &&Cells| {
            column.stored(last) == Stored::Text
                && !looks_like_number(column.get(last))
                && !looks_like_date(column.get(last))
        };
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
        for column in columns.iter_mut() {
            column.pop();
        }
    }
}
