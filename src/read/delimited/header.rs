//! Where the table starts below its titles, and whether its first row names the columns.

use rustc_hash::FxHashSet;

use super::comparison::{RowEvidence, RowKind};
use super::dialect::{TextDialect, commonest};
use super::frame::Frame;
use super::records::{Record, Records, ragged};
use crate::data::{Schema, boolean_number};
use crate::error::{Error, Result, counted};
use crate::options::ReadOptions;
use crate::read::Source;
use crate::read::cells::{MissingSpellings, looks_like_date, looks_like_number};

/// The rows that may describe the columns between their names and the data.
const MOST_DESCRIPTIONS: usize = 5;

struct HeaderFinder<'a> {
    source: &'a Source,
    sample: Vec<Record>,
    markers: MissingSpellings,
    /// The model's column names in lower case, for a second file.
    known_names: FxHashSet<String>,
    known_categories: FxHashSet<&'a str>,
    known_width: usize,
}

pub(super) fn find(
    source: &Source,
    text: &[u8],
    dialect: &TextDialect,
    options: &ReadOptions,
    schema: Option<&Schema>,
) -> Result<Frame> {
    let attributes = schema.into_iter().flat_map(|schema| schema.features.iter().chain([&schema.class]));
    let finder = HeaderFinder {
        source,
        sample: Records::new(text, dialect.start, dialect.delimiter).sample(),
        markers: MissingSpellings::new(&options.na, options.only_na),
        known_categories: attributes
            .clone()
            .flat_map(|attribute| attribute.categories().unwrap_or_default())
            .map(String::as_str)
            .collect(),
        known_width: schema.map_or(0, Schema::width),
        known_names: attributes.map(|attribute| attribute.name.to_lowercase()).collect(),
    };
    let first = finder.below_titles().ok_or_else(|| match finder.sample.first() {
        None => Error::data("the file is empty").help("a table needs rows of data"),
        Some(row) => {
            let error = Error::data("the file's lines do not form a table, and it is no model that treegen reads");
            source.locate(error.help("give every row the same number of cells"), row.span.clone())
        }
    })?;
    let row = &finder.sample[first];
    let comment = dialect.last_comment.clone().and_then(|span| {
        if first > 0 {
            return None;
        }
        let mut cells = Records::new(&text[..span.end], span.start, dialect.delimiter).sample().pop()?;
        if cells.len() == row.len() + 1 || cells.get(0) != "#" {
            let after_hash = span.start + source.text[span.clone()].find('#')? + 1;
            cells = Records::new(&text[..span.end], after_hash, dialect.delimiter).sample().pop()?;
        }
        (cells.len() == row.len()).then_some(cells)
    });
    let row_kind = finder.judge(row, first + 1);
    let is_tight = |comment: &&Record| !source.text[comment.span.clone()].starts_with(char::is_whitespace);
    if let Some(comment) = comment.as_ref().filter(is_tight)
        && row_kind != RowKind::Names
        && finder.judge(comment, 0) != RowKind::Names
    {
        let error = Error::data("this line could be a comment or a row of data");
        return Err(
            source.locate(error.help("put a space after the `#`, or quotes around the cell"), comment.span.clone())
        );
    }

    match (row_kind, comment.filter(|names| finder.judge(names, 0) == RowKind::Names)) {
        _ if options.no_header => Ok(finder.without_header(first)),
        (RowKind::Data | RowKind::Unclear, Some(names)) => finder.below_header(&names, first, row.span.start),
        _ if options.header => finder.below_header(row, first + 1, row.span.end),
        (RowKind::Names, _) => finder.below_header(row, first + 1, row.span.end),
        (RowKind::Data, _) => finder.below_short_header(first).unwrap_or_else(|| Ok(finder.without_header(first))),
        (RowKind::Unclear, _) => finder.below_short_header(first).unwrap_or_else(|| {
            let error = Error::data("this row could be the columns' names or a row of data");
            Err(source.locate(error.help("say `--header` or `--no-header`"), row.span.clone()))
        }),
    }
}

impl HeaderFinder<'_> {
    fn compare(&self, row: &Record, below: usize) -> RowEvidence {
        RowEvidence::of(row, &self.sample[below..], &self.markers)
    }

    /// A model's own names and categories decide where they can, since rows to predict may be few.
    fn judge(&self, row: &Record, below: usize) -> RowKind {
        let known = row.cells().filter(|cell| self.known_names.contains(&cell.to_lowercase())).count();
        if 2 * known > row.filled().min(self.known_names.len()) {
            return RowKind::Names;
        }
        if !self.known_names.is_empty()
            && let Some(row_kind) = self.judge_column_numbers(row, below)
        {
            return row_kind;
        }
        let is_value = |cell: &str| {
            self.known_categories.contains(cell)
                || boolean_number(cell).is_some()
                || self.markers.is_missing(cell)
                || looks_like_number(cell)
                || looks_like_date(cell)
        };
        match known {
            0 if !self.known_names.is_empty() && row.cells().all(is_value) => RowKind::Data,
            1.. if !row.cells().any(|cell| !cell.is_empty() && is_value(cell)) => RowKind::Names,
            _ => self.compare(row, below).row_kind(),
        }
    }

    /// pandas numbers the columns that have no names: `0,1,2`, after an empty cell if it writes its index.
    fn judge_column_numbers(&self, row: &Record, below: usize) -> Option<RowKind> {
        let first = usize::from(row.get(0).is_empty());
        let count = row.len() - first;
        if !(0..count).all(|number| row.get(first + number) == number.to_string()) {
            return None;
        }
        // It writes a float as `1.0`, so a bare `1` above floats is not one of them.
        let holds_floats = |column: usize| {
            let mut cells = self.sample[below..].iter().map(|row| row.get(column)).filter(|cell| !cell.is_empty());
            cells.clone().next().is_some() && cells.all(|cell| cell.contains('.'))
        };
        if (first..row.len()).any(holds_floats) {
            return Some(RowKind::Names);
        }
        (count > 1).then_some(RowKind::Unclear)
    }

    /// The first row that is as wide and nearly as full as the table's rows.
    fn below_titles(&self) -> Option<usize> {
        let wide = || {
            self.sample
                .iter()
                .filter(|record| record.filled() > 1 || self.sample.iter().take(20).all(|other| other.len() == 1))
        };
        let width = commonest(wide().map(Record::len));
        let filled = commonest(wide().map(Record::filled));
        let filled_to = commonest(wide().map(Record::filled_to));
        let in_table = |record: &Record| {
            (record.len() == width || record.filled_to() == filled_to) && 2 * record.filled() > filled
        };
        let first = self.sample.iter().position(in_table)?;
        // Titles may have several cells themselves. Then the real header is fuller than each, or stands apart.
        let is_header = |&next: &usize| {
            let titles = &self.sample[first..next];
            let row = &self.sample[next];
            let names_an_index = |title: &Record| title.get(0).is_empty() && title.filled() + 1 == row.filled();
            let is_fuller = titles.iter().all(|title| row.filled() > title.filled() && !names_an_index(title));
            let above = self.source.text[titles[titles.len() - 1].span.start..row.span.start].replace("\r\n", "\n");
            let stands_apart = above.matches(['\n', '\r']).count() > 1 && !above.contains('"');
            (is_fuller || stands_apart) && row.filled_to() >= filled_to && {
                let comparison = self.compare(row, next + 1);
                comparison.row_kind() == RowKind::Names && comparison.fitting() == 0
            }
        };
        Some((first + 1..self.sample.len().saturating_sub(4)).take(12).find(is_header).unwrap_or(first))
    }

    /// Rows of units, types or survey questions below the names would otherwise be learned as data.
    fn refuse_descriptions(&self, first: usize) -> Result<()> {
        let compare = |index: usize| self.compare(&self.sample[index], index + 1);
        let Some(row) = self.sample.get(first) else { return Ok(()) };
        if !compare(first).describes_columns(self.known_names.is_empty()) {
            return Ok(());
        }
        let more =
            (first + 1..self.sample.len()).take(MOST_DESCRIPTIONS).take_while(|&index| compare(index).is_foreign());
        let from = self.source.line_at(row.span.start);
        let to = self
            .source
            .line_at(self.sample[more.last().unwrap_or(first)].span.end.saturating_sub(1).max(row.span.start));
        let lines = if from == to { from.to_string() } else { format!("{from}-{to}") };
        let error = Error::data(
            "this row looks like a second header, of units, types or questions: it is unlike the rows below",
        );
        let help = format!("pass over it with `--skip-lines {lines}`; if it is data, move it further down");
        Err(self.source.locate(error.help(help), row.span.clone()))
    }

    /// The table below names that stand in `header`, from the row `first` on.
    fn below_header(&self, header: &Record, first: usize, data_start: usize) -> Result<Frame> {
        if self.sample.get(first).is_some_and(|row| !row.cells().eq(header.cells())) {
            self.refuse_descriptions(first)?;
        }
        Ok(self.with_header(header, 0, data_start))
    }

    /// Handles a header whose length is not the rows'. R leaves out the name of its row numbers.
    fn below_short_header(&self, first: usize) -> Option<Result<Frame>> {
        let above = &self.sample[first.checked_sub(1)?];
        let row = &self.sample[first];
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

    fn with_header(&self, header: &Record, unnamed: usize, data_start: usize) -> Frame {
        let names = std::iter::repeat_n("", unnamed).chain(header.cells().take(header.filled_to()));
        let names: Vec<_> = names.map(str::to_owned).collect();
        Frame { width: names.len(), names: Some(names), start: header.span.start, data_start, note: None }
    }

    fn without_header(&self, first: usize) -> Frame {
        // With no header to mark the start, a row above that has empty cells is data too.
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
        // In a second file, a column with no values still holds its place.
        let width = width.max(length.min(self.known_width));
        let note = (first > 0)
            .then(|| format!("took the first {} for a title, since the table has no header", counted(first, "line")));
        Frame { names: None, width, start, data_start: start, note }
    }
}
