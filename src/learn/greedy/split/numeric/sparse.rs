//! The scan by entropy of a sparse column whose rows all weigh 1 and whose values repeat, as counts of words do.
//!
//! The rows of each value are only counted. Going from both ends towards 0, the omitted rows need no count at all.

use super::{Known, ThresholdScan};
use crate::learn::sample::RankedRow;

/// Moving one row is taken to cost as much as scoring this many classes at one cut.
const ROW_COST: usize = 16;

/// Memory that one scan leaves for the next.
#[derive(Default)]
pub(super) struct Runs {
    /// The rows of each class that lie beyond the cut, as seen from 0.
    outer: Vec<u32>,
    cuts: Vec<OuterCut>,
}

/// The cut between the rows of one value and the next value towards 0.
#[derive(Clone, Copy)]
struct OuterCut {
    rank: u32,
    outer_rows: usize,
    score: f64,
}

/// Whether scoring each cut from scratch is cheaper than moving the rows one by one.
pub(super) fn pays(known: &Known) -> bool {
    let Some(&first) = known.entries.first() else { return false };
    let last = known.entries[known.entries.len() - 1];
    let values = (RankedRow(last).rank() - RankedRow(first).rank()) as usize + 1;
    values * known.totals.len() <= ROW_COST * known.entries.len()
}

impl Runs {
    pub fn scan(
        &mut self,
        scan: &mut ThresholdScan,
        known: &Known,
        zero: u32,
        skips_close_values: bool,
        n_log_n: &[f64],
    ) {
        let is_negative = |&entry: &u64| RankedRow(entry).rank() < zero;
        // Counts are never negative, and then need no search.
        let has_negatives = known.entries.first().is_some_and(is_negative);
        let negatives = if has_negatives { known.entries.partition_point(is_negative) } else { 0 };
        let (below, above) = known.entries.split_at(negatives);
        let rows = known.row_count();
        let mut consider = |ranks, low: usize, score| {
            scan.consider(known, skips_close_values, ranks, (low as f64, (rows - low) as f64), score)
        };

        self.score_cuts(below.iter(), known, n_log_n);
        for (at, cut) in self.cuts.iter().enumerate() {
            consider((cut.rank, self.cuts.get(at + 1).map_or(zero, |next| next.rank)), cut.outer_rows, cut.score);
        }
        self.score_cuts(above.iter().rev(), known, n_log_n);
        for (at, cut) in self.cuts.iter().enumerate().rev() {
            consider(
                (self.cuts.get(at + 1).map_or(zero, |next| next.rank), cut.rank),
                rows - cut.outer_rows,
                cut.score,
            );
        }
    }

    /// `entries` start at the value that is furthest from 0.
    #[inline(always)]
    fn score_cuts<'a>(&mut self, entries: impl Iterator<Item = &'a u64>, known: &Known, n_log_n: &[f64]) {
        self.cuts.clear();
        self.outer.clear();
        self.outer.resize(known.totals.len(), 0);
        let classes = &known.sample.classes[..];
        let outer = &mut self.outer[..];
        let rows = known.row_count();
        let mut entries = entries.map(|&entry| RankedRow(entry)).peekable();
        let mut outer_rows = 0;
        while let Some(rank) = entries.peek().map(|entry| entry.rank()) {
            while let Some(entry) = entries.next_if(|entry| entry.rank() == rank) {
                outer[usize::from(classes[entry.row()])] += 1;
                outer_rows += 1;
            }
            let term =
                |(&outer, &total): (&u32, &f64)| n_log_n[outer as usize] + n_log_n[(total as u32 - outer) as usize];
            let terms: f64 = outer.iter().zip(&*known.totals).map(term).sum();
            let score = terms - (n_log_n[outer_rows] + n_log_n[rows - outer_rows]);
            self.cuts.push(OuterCut { rank, outer_rows, score });
        }
    }
}
