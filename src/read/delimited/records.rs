//! Lines split into trimmed cells.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Error, counted};
use crate::read::Source;

/// The delimiter that stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

#[derive(Default, Clone)]
pub(super) struct Record {
    fields: csv::StringRecord,
    pub span: Range<usize>,
}

impl Record {
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.fields.iter().map(trim)
    }

    /// The cell, or an empty one past the end.
    pub fn get(&self, index: usize) -> &str {
        self.fields.get(index).map_or("", trim)
    }

    /// The cell with any spaces around it.
    pub fn untrimmed(&self, index: usize) -> &str {
        self.fields.get(index).unwrap_or_default()
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The length without empty cells at the end.
    pub fn filled_to(&self) -> usize {
        self.len() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }
}

#[inline]
pub(in crate::read) fn trim(cell: &str) -> &str {
    if let [b'('..=b'z', .., b'('..=b'z'] | [b'('..=b'z'] = cell.as_bytes() {
        return cell;
    }
    let cell = cell.trim();
    // Weka's CSV files quote with apostrophes.
    cell.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(cell)
}

pub(super) struct Records<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a [u8],
    start: usize,
    delimiter: u8,
}

impl<'a> Records<'a> {
    /// The records of `text`, which `tidy_quotes` has been over, from the byte `start`.
    pub fn new(text: &'a [u8], start: usize, delimiter: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(&text[start..]);
        Self { reader, text, start, delimiter }
    }

    pub fn read(&mut self, record: &mut Record) -> bool {
        let from = self.start + self.reader.position().byte() as usize;
        // The text is valid UTF-8 in memory and rows may differ in length, so nothing can fail.
        if !self.reader.read_record(&mut record.fields).unwrap_or(false) {
            return false;
        }
        let to = self.start + self.reader.position().byte() as usize;
        record.span = from + self.text[from..to].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count()..to;
        if self.delimiter == SPACES {
            record.fields = record.fields.iter().filter(|field| !field.is_empty()).collect();
        }
        true
    }

    /// The first rows that are not empty: enough to tell the layout from.
    pub fn sample(mut self) -> Vec<Record> {
        let mut sample = Vec::new();
        let mut record = Record::default();
        let mut cells = 0;
        while (sample.len() < 8 || (sample.len() < 2000 && cells < 100_000)) && self.read(&mut record) {
            if record.filled() > 0 {
                cells += record.len();
                sample.push(record.clone());
            }
        }
        sample
    }
}

/// The error of a row that does not have `width` cells.
pub(super) fn ragged(source: &Source, record: &Record, width: usize) -> Error {
    let is_short = record.len() < width;
    let cells = counted(if is_short { record.len() } else { record.filled_to() }, "cell");
    let help = if is_short {
        let line = source.line_at(record.span.start);
        format!(
            "give every row one cell per column, empty if it is missing; if this line is not data, say `--skip-lines {line}`"
        )
    } else {
        "name every column that has values, and put cells that hold the delimiter in double quotes".to_owned()
    };
    let error = Error::data(format!("this row has {cells}, but the table has {}", counted(width, "column")));
    source.locate(error.help(help), record.span.clone())
}

/// Readies the text for the `csv` crate without moving any line: an opening quote goes in front of
/// its cell's padding, where the crate looks for it, and for `SPACES` tabs become spaces.
/// The crate lets an open quotation swallow the rows after it, so that is refused here, by its byte.
pub(super) fn tidy_quotes(text: &str, start: usize, delimiter: u8) -> Result<Cow<'_, [u8]>, usize> {
    let bytes = text.as_bytes();
    let mut tidy = Cow::Borrowed(bytes);
    let is_blank = |byte: &&u8| matches!(**byte, b' ' | b'\t');
    let is_padding = |byte: &&u8| is_blank(byte) && **byte != delimiter && delimiter != SPACES;
    let is_edge =
        |byte: &u8| *byte == delimiter || matches!(byte, b'\n' | b'\r') || (delimiter == SPACES && *byte == b'\t');
    let next_quote = |from: usize| memchr::memchr(b'"', &bytes[from..]).map(|at| from + at);
    let untab = |tidy: &mut Cow<[u8]>, span: Range<usize>| {
        for at in memchr::memchr_iter(b'\t', &bytes[span.clone()]).take_while(|_| delimiter == SPACES) {
            tidy.to_mut()[span.start + at] = b' ';
        }
    };
    let mut at = start;
    while let Some(open) = next_quote(at) {
        untab(&mut tidy, at..open);
        let cell = open - bytes[at..open].iter().rev().take_while(is_padding).count();
        at = open + 1;
        if cell > start && !is_edge(&bytes[cell - 1]) {
            continue;
        }
        loop {
            at = next_quote(at).ok_or(open)? + 1;
            if bytes.get(at) != Some(&b'"') {
                break;
            }
            at += 1;
        }
        let ends_cell = bytes[at..].iter().find(|byte| !is_padding(byte)).is_none_or(is_edge);
        if !ends_cell && memchr::memchr2(b'\n', b'\r', &bytes[open..at]).is_some() {
            return Err(open);
        }
        if cell < open {
            tidy.to_mut().swap(cell, open);
        }
    }
    untab(&mut tidy, at..bytes.len());
    Ok(tidy)
}
