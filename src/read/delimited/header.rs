//! Where the table starts below its titles, and whether its first row names the columns.

use rustc_hash::FxHashSet;

use super::dialect::{Dialect, commonest};
use super::ragged;
use super::records::{Record, Records};
use crate::data::Schema;
use crate::error::{Error, Result, counted};
use crate::options::ReadOptions;
use crate::read::Source;
use crate::read::cells::{Markers, looks_like_date, looks_like_number};

pub(super) struct Layout {
    pub names: Option<Vec<String>>,
    pub width: usize,
    /// The byte at which the header, or else the first row, starts.
    pub start: usize,
    pub data_start: usize,
    /// Whether a row that equals the header is a second header, as in files joined end to end.
    pub may_repeat: bool,
    pub note: Option<String>,
}

#[derive(PartialEq, Clone, Copy)]
enum Verdict {
    Names,
    Data,
    Unclear,
}

/// How a row's cells compare with the cells below them.
#[derive(Default)]
struct Votes {
    words_over_numbers: usize,
    numbers_over_numbers: usize,
    new_words: usize,
    repeated_words: usize,
    counts_columns: bool,
}

impl Votes {
    fn of<'a>(cells: impl Iterator<Item = &'a str>, below: &[Record], markers: &Markers) -> Self {
        let is_value = |cell: &str| looks_like_number(cell) || looks_like_date(cell);
        let (mut votes, mut numbers) = (Self::default(), Vec::new());
        for (index, cell) in cells.enumerate().filter(|(_, cell)| !markers.is_missing(cell)) {
            let column = || below.iter().map(|record| record.get(index)).filter(|cell| !markers.is_missing(cell));
            let (first, values) = (column().take(40).count(), column().take(40).filter(|cell| is_value(cell)).count());
            let repeats = column().any(|other| other == cell);
            numbers.extend(cell.parse::<f64>());
            match (is_value(cell), first > 0 && 10 * values >= 9 * first) {
                (true, true) => votes.numbers_over_numbers += 1,
                (false, true) if !repeats => votes.words_over_numbers += 1,
                _ if repeats => votes.repeated_words += 1,
                // Below free text, every cell is new.
                _ if first > 4 && column().take(40).collect::<FxHashSet<_>>().len() == first => {}
                _ => votes.new_words += 1,
            }
        }
        votes.counts_columns =
            numbers.len() > 2 && numbers.iter().enumerate().all(|(index, &number)| number == index as f64);
        votes
    }

    fn verdict(&self) -> Verdict {
        let for_data = self.numbers_over_numbers + self.repeated_words;
        match (self.words_over_numbers, self.new_words) {
            // pandas numbers the columns that have no name.
            (_, _) if self.counts_columns && self.repeated_words == 0 => Verdict::Names,
            // Perhaps a row of data with one mistyped number.
            (1, 0) if for_data > 1 => Verdict::Unclear,
            (1.., _) => Verdict::Names,
            (0, 0) if for_data > 0 => Verdict::Data,
            (0, new) if for_data == 0 || (self.numbers_over_numbers == 0 && new > 2 * for_data) => Verdict::Names,
            (0, new) if self.repeated_words > new || (self.repeated_words == new && self.numbers_over_numbers > 0) => {
                Verdict::Data
            }
            _ => Verdict::Unclear,
        }
    }
}

struct Finder<'a> {
    source: &'a Source,
    sample: Vec<Record>,
    markers: Markers,
    /// The model's column names in lower case, for a second file.
    known_names: FxHashSet<String>,
    known_labels: FxHashSet<&'a str>,
}

pub(super) fn find(
    source: &Source,
    text: &[u8],
    dialect: &Dialect,
    options: &ReadOptions,
    schema: Option<&Schema>,
) -> Result<Layout> {
    let attributes = schema.into_iter().flat_map(|schema| schema.features.iter().chain([&schema.class]));
    let finder = Finder {
        source,
        sample: Records::new(text, dialect.start, dialect.delimiter).sample(),
        markers: Markers::new(&options.na, options.only_na),
        known_labels: attributes
            .clone()
            .flat_map(|attribute| attribute.labels().unwrap_or_default())
            .map(String::as_str)
            .collect(),
        known_names: attributes.map(|attribute| attribute.name.to_lowercase()).collect(),
    };
    let first =
        finder.below_titles().ok_or_else(|| Error::data("the file is empty").help("a table needs rows of data"))?;
    let row = &finder.sample[first];
    let comment = dialect.last_comment.clone().filter(|_| first == 0).and_then(|span| {
        let mut cells = Records::new(&text[..span.end], span.start, dialect.delimiter).sample().pop()?;
        if cells.len() == row.len() + 1 || cells.get(0) != "#" {
            let after_hash = span.start + source.text[span.clone()].find('#')? + 1;
            cells = Records::new(&text[..span.end], after_hash, dialect.delimiter).sample().pop()?;
        }
        (cells.len() == row.len()).then_some(cells)
    });
    let verdict = finder.judge(row, first + 1);
    let is_tight = |comment: &&Record| !source.text[comment.span.clone()].starts_with(char::is_whitespace);
    if let Some(comment) = comment.as_ref().filter(is_tight).filter(|_| verdict != Verdict::Names)
        && finder.judge(comment, 0) != Verdict::Names
    {
        let error = Error::data("this line could be a comment or a row of data");
        return Err(
            source.locate(error.help("put a space after the `#`, or quotes around the cell"), comment.span.clone())
        );
    }

    match (verdict, comment.filter(|names| finder.judge(names, 0) == Verdict::Names)) {
        _ if options.no_header => Ok(finder.without_header(first)),
        (Verdict::Data | Verdict::Unclear, Some(names)) => Ok(finder.with_header(&names, 0, row.span.start)),
        _ if options.header => Ok(finder.with_header(row, 0, row.span.end)),
        (Verdict::Names, _) => finder.check_one_header(first).map(|()| finder.with_header(row, 0, row.span.end)),
        (Verdict::Data, _) => finder.below_short_header(first).unwrap_or_else(|| Ok(finder.without_header(first))),
        (Verdict::Unclear, _) => finder.below_short_header(first).unwrap_or_else(|| {
            let error = Error::data("this row could be the columns' names or a row of data");
            Err(source.locate(error.help("say `--header` or `--no-header`"), row.span.clone()))
        }),
    }
}

impl Finder<'_> {
    fn votes(&self, row: &Record, below: usize) -> Votes {
        Votes::of(row.cells(), &self.sample[below..], &self.markers)
    }

    fn judge(&self, row: &Record, below: usize) -> Verdict {
        let known = row.cells().filter(|cell| self.known_names.contains(&cell.to_lowercase())).count();
        if 2 * known > row.filled().min(self.known_names.len()) {
            return Verdict::Names;
        }
        let is_value = |cell: &str| {
            self.known_labels.contains(cell)
                || self.markers.is_missing(cell)
                || looks_like_number(cell)
                || looks_like_date(cell)
        };
        match known {
            0 if !self.known_names.is_empty() && row.cells().all(is_value) => Verdict::Data,
            1.. if !row.cells().any(|cell| !cell.is_empty() && is_value(cell)) => Verdict::Names,
            _ => self.votes(row, below).verdict(),
        }
    }

    /// The first row that is as wide and nearly as full as the table's rows.
    fn below_titles(&self) -> Option<usize> {
        let wide = || {
            self.sample
                .iter()
                .filter(|record| record.filled() > 1 || self.sample.iter().take(20).all(|other| other.len() == 1))
        };
        let (width, filled) = (commonest(wide().map(Record::len)), commonest(wide().map(Record::filled)));
        let filled_to = commonest(wide().map(Record::filled_to));
        let in_table = |record: &Record| {
            (record.len() == width || record.filled_to() == filled_to) && 2 * record.filled() > filled
        };
        let mut first = self.sample.iter().position(in_table)?;
        // A title may itself have several cells; then the real header is fuller, or stands apart.
        while let [title, next, _, ..] = &self.sample[first..] {
            let between = &self.source.text[title.span.end..next.span.start];
            let stands_apart = !between
                .strip_prefix('\n')
                .filter(|_| self.source.text[..title.span.end].ends_with('\r'))
                .unwrap_or(between)
                .is_empty();
            let names_an_index = title.get(0).is_empty() && title.filled() + 1 == next.filled();
            let is_fuller = next.filled() > title.filled() && !names_an_index;
            let votes = self.votes(next, first + 2);
            if !(is_fuller || stands_apart)
                || votes.verdict() != Verdict::Names
                || votes.numbers_over_numbers + votes.repeated_words > 0
                || self.sample.len() < first + 6
            {
                break;
            }
            first += 1;
        }
        Some(first)
    }

    /// A row of units below the names would otherwise turn every column of numbers into labels.
    fn check_one_header(&self, first: usize) -> Result<()> {
        let Some(second) = self.sample.get(first + 1).filter(|second| !second.cells().eq(self.sample[first].cells()))
        else {
            return Ok(());
        };
        let votes = self.votes(second, first + 2);
        if votes.words_over_numbers < 2 || votes.numbers_over_numbers > 0 || votes.repeated_words > 0 {
            return Ok(());
        }
        let error = Error::data("this row looks like a second header: it has words above columns of numbers");
        Err(self
            .source
            .locate(error.help("keep one row of names, or say `--header` if this row is data"), second.span.clone()))
    }

    /// Handles a header whose length is not the rows'. R leaves out the name of its row numbers.
    fn below_short_header(&self, first: usize) -> Option<Result<Layout>> {
        let (above, row) = (&self.sample[first.checked_sub(1)?], &self.sample[first]);
        if above.len() == row.len() || above.filled() < 2 || 2 * above.filled() <= row.filled() {
            return None;
        }
        let row_names = self.sample[first..].iter().map(|record| record.get(0)).collect::<FxHashSet<_>>();
        let is_quoted_or_counted = self.source.text[row.span.clone()].starts_with('"') || row.get(0) == "1";
        Some(if above.len() + 1 == row.len() && row_names.len() == self.sample.len() - first && is_quoted_or_counted {
            Ok(self.with_header(above, 1, above.span.end))
        } else if above.cells().any(looks_like_number) {
            Err(ragged(self.source, above, row.len()))
        } else {
            Err(ragged(self.source, row, above.filled_to()))
        })
    }

    fn with_header(&self, header: &Record, unnamed: usize, data_start: usize) -> Layout {
        let names = std::iter::repeat_n("", unnamed).chain(header.cells().take(header.filled_to()));
        let names: Vec<_> = names.map(str::to_owned).collect();
        let may_repeat = !names.iter().all(|name| looks_like_number(name)) && names.len() > 1;
        Layout { width: names.len(), names: Some(names), start: header.span.start, data_start, may_repeat, note: None }
    }

    fn without_header(&self, first: usize) -> Layout {
        // With no header to mark the start, a row above that has gaps is data too.
        let length = self.sample[first].len();
        let first =
            first - self.sample[..first].iter().rev().take_while(|row| row.len() == length && row.filled() > 1).count();
        let start = self.sample[first].span.start;
        let width = self.sample[first..]
            .iter()
            .filter(|row| row.len() == length)
            .map(Record::filled_to)
            .max()
            .unwrap_or(length);
        let note = (first > 0)
            .then(|| format!("took the first {} for a title, since the table has no header", counted(first, "line")));
        Layout { names: None, width, start, data_start: start, may_repeat: false, note }
    }
}
