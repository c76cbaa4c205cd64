//! What separates the cells, and where the comments above the table end.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::records::{Record, Records, SPACES, tidy_quotes};
use crate::error::{Error, Result, quoted};
use crate::options::ReadOptions;
use crate::read::cells::looks_like_number;
use crate::read::lines::end_of_line;
use crate::read::{Source, Wanted};

/// The delimiter of a file with one column, since no text holds it.
const UNIT_SEPARATOR: u8 = 0x1f;

pub(in crate::read) struct TextDialect {
    pub delimiter: u8,
    /// Some programs end each row with `;`.
    has_row_ends: bool,
    /// The first byte after any `sep=` line and comments.
    pub start: usize,
    /// The last comment, which may be the header.
    pub last_comment: Option<Range<usize>>,
}

impl TextDialect {
    /// Where to cut these lines so that the rows from `start` on are whole: not within a quotation, and before any
    /// empty lines, which belong with the row below them.
    pub fn end_of_whole_rows(&self, lines: &str, start: usize) -> usize {
        let mut end = lines.len();
        while let Err(open) = tidy_quotes(&lines[..end], start, self.delimiter) {
            end = lines[..open].rfind(['\n', '\r']).map_or(0, |at| at + 1).max(start);
        }
        match lines[..end].trim_end_matches(['\n', '\r']).len() {
            0 => 0,
            filled => end_of_line(&lines[..end], filled),
        }
    }

    /// Any `;` at the ends of the rows become spaces, so that no line moves.
    pub fn without_row_ends<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.has_row_ends {
            return text.into();
        }
        let blanked = |line: &'a str| {
            let (row, ending) = line.split_at(line.trim_end_matches([';', ' ', '\t', '\n', '\r']).len());
            row.to_owned() + &ending.replace(';', " ")
        };
        text.split_inclusive(['\n', '\r']).map(blanked).collect()
    }
}

fn rows_end_in_semicolons(text: &str) -> bool {
    // The first line may be a header without one.
    let mut rows =
        text.split(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty()).skip(1).take(1000).peekable();
    rows.peek().is_some() && rows.all(|row| row.ends_with(';'))
}

pub(in crate::read) fn find(source: &Source, options: &ReadOptions, wanted: Option<&Wanted>) -> Result<TextDialect> {
    let given = options.delimiter.as_deref().map(|text| {
        parse_delimiter(text).ok_or_else(|| {
            Error::usage(format!("{} cannot be a delimiter", quoted(text)))
                .help("give one ASCII character, `tab` or `space`")
        })
    });
    let mut delimiter = if source.sheet.is_some() { Some(b',') } else { given.transpose()? };
    let lines = || source.text.split_inclusive(['\n', '\r']);
    // `#ff0000` and `#N/A` are cells. So `#` with no space after it starts a comment only if no later row starts so.
    let is_tight = |line: &str| line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let mut rows =
        lines().take(2000).filter(|line| !line.trim().is_empty()).skip_while(|line| line.starts_with('#')).peekable();
    let hash_starts_cells = rows.peek().is_none() || rows.any(is_tight);
    let is_comment =
        |line: &str| line.starts_with('#') && !line.starts_with("#N/A") && !(hash_starts_cells && is_tight(line));

    let mut start = 0;
    let mut last_comment = None;
    for line in lines() {
        let bare = line.trim_end_matches(['\n', '\r']).trim_matches('"');
        if let Some(named) = bare.strip_prefix("sep=").or(bare.strip_prefix("SEP=")).and_then(parse_delimiter) {
            delimiter = delimiter.or(Some(named));
        } else if is_comment(line.trim_start()) {
            last_comment = Some(start..start + line.len());
        } else if !line.trim().is_empty() {
            break;
        }
        start += line.len();
    }
    // Below a header that is one of the model's names, commas are decimal marks or text.
    let first_line = source.text[start..].split(['\n', '\r']).next().unwrap_or_default().trim().trim_matches('"');
    if wanted.is_some_and(|wanted| wanted.schema.features.iter().any(|feature| feature.name == first_line)) {
        delimiter = delimiter.or(Some(UNIT_SEPARATOR));
    }
    let trained_with = || wanted?.notation.delimiter.as_deref().and_then(parse_delimiter);
    let delimiter = delimiter.or_else(|| guess(&source.text[start..], trained_with())).unwrap_or(b',');
    let has_row_ends = delimiter != b';' && rows_end_in_semicolons(&source.text[start..]);
    Ok(TextDialect { delimiter, has_row_ends, start, last_comment })
}

fn parse_delimiter(text: &str) -> Option<u8> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Some(b'\t'),
        b"space" | b"spaces" | b"whitespace" => Some(SPACES),
        b"comma" => Some(b','),
        b"semicolon" => Some(b';'),
        b"pipe" => Some(b'|'),
        &[byte] if byte.is_ascii() && !matches!(byte, b'"' | b'\n' | b'\r') => Some(byte),
        _ => None,
    }
}

/// The commonest of `lengths`, and the larger of two that are as common.
pub(super) fn commonest(lengths: impl Iterator<Item = usize>) -> usize {
    let mut counts = FxHashMap::default();
    for length in lengths {
        *counts.entry(length).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(length, count)| (count, length)).map_or(0, |(length, _)| length)
}

/// How well a delimiter splits the first rows.
struct Fit {
    /// The rows that have the commonest number of cells.
    rows: usize,
    /// Whether every row after the first such one has it too.
    is_even: bool,
    /// The other delimiters that it leaves inside cells, where they are not part of a number.
    leftovers: usize,
}

fn fit(text: &str, delimiter: u8) -> Option<Fit> {
    let tidy = tidy_quotes(text, 0, delimiter).unwrap_or(text.as_bytes().into());
    let sample = Records::new(&tidy, 0, delimiter).sample();
    let width = commonest(sample.iter().map(Record::len).filter(|&length| length > 1));
    // A `;` that only ends each row separates nothing.
    if sample.iter().all(|record| record.filled_to() < 2) && delimiter == b';' {
        return None;
    }
    // Spaces also stand inside the cells of other dialects, where they leave the real delimiters behind.
    let is_clean = |record: &Record| {
        let is_quoted = text[record.span.clone()].contains('"');
        let is_plain = |cell: &str| !cell.contains([',', ';', '|']) || looks_like_number(cell) && !cell.ends_with(',');
        let is_in_quotes = |cell: &str| is_quoted && text[record.span.clone()].contains(&format!("\"{cell}\""));
        delimiter != SPACES || record.cells().take(100).all(|cell| is_plain(cell) || is_in_quotes(cell))
    };
    let fits: Vec<_> =
        sample.iter().map(|record| record.len() == width && is_clean(record)).skip_while(|fits| !fits).collect();
    let rows = fits.iter().filter(|&&fits| fits).count();
    let words = sample.iter().take(20).flat_map(Record::cells).filter(|cell| !looks_like_number(cell));
    // Text seldom holds a tab, so a tab that splits the rows as well as anything does is the delimiter.
    let leftovers = if delimiter == b'\t' {
        0
    } else {
        words.map(|cell| cell.trim_end_matches(';').matches([',', ';', '|']).count()).sum()
    };
    (rows > 0).then_some(Fit { rows, is_even: rows == fits.len(), leftovers })
}

fn guess(text: &str, trained_with: Option<u8>) -> Option<u8> {
    // Short enough that every delimiter's sample covers all of it, so their counts compare.
    let lines = text.split_inclusive(['\n', '\r']).take(1000).enumerate();
    let text =
        &text[..lines.fold(0, |end, (index, line)| if index < 8 || end < 80_000 { end + line.len() } else { end })];
    // Commas come last, since they are also decimal marks.
    let delimiters = trained_with.into_iter().chain([b'\t', b';', b'|', SPACES, b',']);
    let mut fits: Vec<_> = delimiters.filter_map(|delimiter| Some((delimiter, fit(text, delimiter)?))).collect();
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).count();
    if fits.iter().any(|(delimiter, fit)| *delimiter == b'\t' && fit.is_even && 2 * fit.rows > lines) {
        fits.retain(|(delimiter, _)| *delimiter != SPACES);
    }
    // One column whose name has a space is not two.
    fits.retain(|(delimiter, fit)| *delimiter != SPACES || 2 * fit.rows > lines);
    let rank =
        |(delimiter, fit): &(u8, Fit)| (fit.rows, Some(*delimiter) == trained_with, std::cmp::Reverse(fit.leftovers));
    fits.into_iter().rev().max_by_key(rank).map(|(delimiter, _)| delimiter)
}
