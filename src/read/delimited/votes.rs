//! Whether a row is names or data, going by how its cells compare with those below.

use rustc_hash::FxHashSet;

use super::records::Record;
use crate::read::cells::{Markers, looks_like_date, looks_like_number};

#[derive(PartialEq, Clone, Copy)]
pub(super) enum Verdict {
    Names,
    Data,
    Unclear,
}

#[derive(Default)]
pub(super) struct Votes {
    pub words_over_numbers: usize,
    numbers_over_numbers: usize,
    new_words: usize,
    repeated_words: usize,
    /// The row is 0, 1, 2 and on, as pandas names columns; and whether its last cell comes again below.
    counts_columns: Option<bool>,
}

impl Votes {
    pub fn of(row: &Record, below: &[Record], markers: &Markers) -> Self {
        let is_value = |cell: &str| looks_like_number(cell) || looks_like_date(cell);
        // A header that comes again, in files joined end to end, does not make its words data.
        let own: FxHashSet<_> = row.cells().collect();
        let is_copy = |other: &&Record| {
            own.len() == row.len()
                && other.cells().all(|cell| own.contains(cell))
                && other.cells().collect::<FxHashSet<_>>() == own
        };
        let copies = below.iter().filter(is_copy).count();
        let below: Vec<_> = below.iter().filter(|other| 10 * copies > below.len() || !is_copy(other)).collect();

        let (mut votes, mut numbers, mut last_repeats) = (Self::default(), Vec::new(), false);
        for (index, cell) in row.cells().enumerate().filter(|(_, cell)| !markers.is_missing(cell)) {
            let column = || below.iter().map(|record| record.get(index)).filter(|cell| !markers.is_missing(cell));
            let (first, values) = (column().take(40).count(), column().take(40).filter(|cell| is_value(cell)).count());
            last_repeats = column().any(|other| other == cell);
            numbers.extend(cell.parse::<f64>());
            match (is_value(cell), first > 0 && 10 * values >= 9 * first) {
                (true, true) => votes.numbers_over_numbers += 1,
                _ if last_repeats => votes.repeated_words += 1,
                (false, true) => votes.words_over_numbers += 1,
                // Below free text, every cell is new.
                _ if first > 4 && column().take(40).collect::<FxHashSet<_>>().len() == first => {}
                _ => votes.new_words += 1,
            }
        }
        let counts = numbers.len() > 2 && numbers.iter().enumerate().all(|(index, &number)| number == index as f64);
        Self { counts_columns: counts.then_some(last_repeats), ..votes }
    }

    pub fn for_data(&self) -> usize {
        self.numbers_over_numbers + self.repeated_words
    }

    pub fn verdict(&self) -> Verdict {
        let for_data = self.for_data();
        match (self.words_over_numbers, self.new_words) {
            _ if self.counts_columns == Some(true) && self.repeated_words == 0 => Verdict::Unclear,
            _ if self.counts_columns.is_some() && self.repeated_words == 0 => Verdict::Names,
            // Perhaps a row of data with one mistyped number.
            (1, 0) if for_data > 1 => Verdict::Unclear,
            (1.., _) => Verdict::Names,
            (0, 0) if for_data > 0 => Verdict::Data,
            (0, new) if for_data == 0 || (self.numbers_over_numbers == 0 && new > 2 * for_data) => Verdict::Names,
            // A column may be named after one of its labels, so words alone must be far in the majority.
            (0, new) if self.repeated_words >= new * if self.numbers_over_numbers > 0 { 1 } else { 4 } => Verdict::Data,
            _ => Verdict::Unclear,
        }
    }
}
