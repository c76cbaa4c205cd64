//! Whether a row is names, data or neither, going by how its cells compare with those below.

use rustc_hash::{FxHashMap, FxHashSet};

use super::records::Record;
use crate::read::cells::{MissingSpellings, looks_like_date, looks_like_number};

/// The cells of a column that tell what it holds.
const SAMPLE: usize = 40;
/// Fewer cells than this can all differ, or all repeat, by chance.
const TELLING_CELLS: usize = 5;

#[derive(PartialEq, Clone, Copy)]
pub(super) enum RowKind {
    Names,
    Data,
    Unclear,
}

/// What one cell says about its row.
#[derive(PartialEq, Clone, Copy)]
enum Sign {
    /// A number or a date above a column of those: data, or a year used as a name.
    Value,
    /// A word that comes again below: data, or a column named after one of its categories.
    KnownWord,
    /// A word above a column of numbers or dates: a name, or a typing mistake.
    WordAboveValues,
    /// A new word above a column whose categories all come again and again: a name, or a rare category.
    Stranger,
    /// A new word above any other categories.
    NewWord,
}

pub(super) struct RowEvidence {
    /// One per cell, less the missing cells and those above free text, where every cell is new.
    signs: Vec<Sign>,
    /// The row is 0, 1, 2 and on.
    counts_columns: bool,
    last_comes_again: bool,
}

fn is_value(cell: &str) -> bool {
    looks_like_number(cell) || looks_like_date(cell)
}

fn sign(cell: &str, column: &[&str]) -> Option<Sign> {
    let first = &column[..column.len().min(SAMPLE)];
    let mut repeats = FxHashMap::<_, usize>::default();
    for cell in first.iter() {
        *repeats.entry(cell).or_default() += 1;
    }
    let is_nearly_all = |cells: usize| cells > 0 && 10 * cells >= 9 * first.len();
    let holds_values = is_nearly_all(first.iter().filter(|cell| is_value(cell)).count());
    match () {
        () if holds_values && is_value(cell) => Some(Sign::Value),
        () if column.contains(&cell) => Some(Sign::KnownWord),
        () if holds_values => Some(Sign::WordAboveValues),
        () if first.len() < TELLING_CELLS => Some(Sign::NewWord),
        () if repeats.len() == first.len() => None,
        () if is_nearly_all(repeats.values().filter(|&&cells| cells > 1).sum()) => Some(Sign::Stranger),
        () => Some(Sign::NewWord),
    }
}

/// A header that comes again, in files joined end to end, does not make its words data. Such copies are rare rows.
fn without_copies<'a>(row: &Record, below: &'a [Record]) -> Vec<&'a Record> {
    let own: FxHashSet<_> = row.cells().collect();
    let is_copy = |other: &&Record| {
        own.len() == row.len()
            && other.cells().all(|cell| own.contains(cell))
            && other.cells().collect::<FxHashSet<_>>() == own
    };
    let are_rare = 10 * below.iter().filter(is_copy).count() <= below.len();
    below.iter().filter(|other| !(are_rare && is_copy(other))).collect()
}

impl RowEvidence {
    pub fn of(row: &Record, below: &[Record], markers: &MissingSpellings) -> Self {
        let below = without_copies(row, below);
        let mut signs = Vec::new();
        let mut numbers = Vec::new();
        let mut last_comes_again = false;
        for (index, cell) in row.cells().enumerate().filter(|(_, cell)| !markers.is_missing(cell)) {
            let column: Vec<_> =
                below.iter().map(|record| record.get(index)).filter(|cell| !markers.is_missing(cell)).collect();
            signs.extend(sign(cell, &column));
            numbers.extend(cell.parse::<f64>());
            last_comes_again = column.contains(&cell);
        }
        let counts_columns =
            numbers.len() > 2 && numbers.iter().zip(0..).all(|(&number, index)| number == f64::from(index));
        Self { signs, counts_columns, last_comes_again }
    }

    fn count(&self, wanted: &[Sign]) -> usize {
        self.signs.iter().filter(|sign| wanted.contains(sign)).count()
    }

    /// The cells that could be their columns' own.
    pub fn fitting(&self) -> usize {
        self.count(&[Sign::Value, Sign::KnownWord])
    }

    /// Whether the first row of a table names its columns. The first rule that applies decides.
    pub fn row_kind(&self) -> RowKind {
        let values = self.count(&[Sign::Value]);
        let known = self.count(&[Sign::KnownWord]);
        let above_values = self.count(&[Sign::WordAboveValues]);
        let new = self.count(&[Sign::Stranger, Sign::NewWord]);
        let is_numbered = self.counts_columns && known == 0;
        let rules = [
            // pandas numbers columns that have no names, but 0,1,2 is also a row where 2 is a class.
            (is_numbered && self.last_comes_again, RowKind::Unclear),
            (is_numbered, RowKind::Names),
            // One word among cells that all fit may be a mistyped number.
            (above_values == 1 && new == 0 && values + known > 1, RowKind::Unclear),
            // Otherwise a word above numbers is a name.
            (above_values > 0, RowKind::Names),
            // Nothing fits.
            (values + known == 0, RowKind::Names),
            // Numbers fit, and any new words are outnumbered by known ones: rare categories.
            (values > 0 && known >= new, RowKind::Data),
            // With words alone, one kind must be far in the majority.
            (values == 0 && new > 2 * known, RowKind::Names),
            (values == 0 && known >= 4 * new, RowKind::Data),
        ];
        rules.into_iter().find(|&(applies, _)| applies).map_or(RowKind::Unclear, |(_, row_kind)| row_kind)
    }

    /// Whether a row below the names describes the columns, with their units, types or survey questions.
    /// In rows to predict, `trusts_categories` is off: a category may well be new there.
    pub fn describes_columns(&self, trusts_categories: bool) -> bool {
        let above_values = self.count(&[Sign::WordAboveValues]);
        let odd = above_values + if trusts_categories { self.count(&[Sign::Stranger]) } else { 0 };
        (above_values > 0 || odd > 1) && odd > 2 * self.fitting()
    }

    /// Whether the row has something new, and nothing that fits.
    pub fn is_foreign(&self) -> bool {
        self.fitting() == 0 && self.count(&[Sign::WordAboveValues, Sign::Stranger]) > 0
    }
}
