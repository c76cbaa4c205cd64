//! The places in a column at which the target changes sharply, which even cuts would miss by a few rows.

use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Range;

use super::cuts::SortedColumn;
use crate::data::Table;
use crate::learn::sample::{MISSING, RankedRow};
use crate::math::{Impurity, ordered_key};

/// Twice the log-likelihood that a cut must gain. Noise reaches it in about one stretch of a thousand.
const LEAST_EVIDENCE: f64 = 18.0;

/// The best cut of a stretch of entries.
struct Change {
    /// The first entry above the cut.
    at: usize,
    /// The Gini impurity or the squared error that it removes.
    gain: f64,
    evidence: f64,
}

/// Up to `most` cuts, as the number of runs below each. They are looked for among the two bins beside each of `ends`.
pub(super) fn sharp_ends(column: &SortedColumn, ends: &BTreeSet<usize>, table: &Table, most: usize) -> BTreeSet<usize> {
    let entries_below = |rank: u32| column.entries.partition_point(|&entry| RankedRow(entry).rank() < rank);
    let mut bounds = vec![0];
    bounds.extend(ends.iter().map(|&end| entries_below(column.runs[end].rank)));
    bounds.push(entries_below(MISSING));

    let mut finder = ChangeFinder::new(&column.entries[..bounds[bounds.len() - 1]], table);
    let mut candidate = |stretch: Range<usize>| {
        let change = finder.best(stretch.clone()).filter(|change| change.evidence >= LEAST_EVIDENCE)?;
        Some((ordered_key(change.gain), change.at, stretch.start, stretch.end))
    };
    let mut waiting: BinaryHeap<_> = bounds.windows(3).filter_map(|bounds| candidate(bounds[0]..bounds[2])).collect();
    let mut sharp = BTreeSet::new();
    while sharp.len() < most
        && let Some((_, at, start, end)) = waiting.pop()
    {
        let rank = RankedRow(column.entries[at]).rank();
        sharp.insert(column.runs.partition_point(|run| run.rank < rank));
        waiting.extend(candidate(start..at));
        waiting.extend(candidate(at..end));
    }
    sharp
}

/// Rows count once, whatever their weight, since a weight adds no evidence.
struct ChangeFinder<'a> {
    entries: &'a [u64],
    /// The target of each entry. One of the two is empty.
    classes: Vec<u32>,
    values: Vec<f64>,
    /// The rows of each class below and above a cut. All are 0 between searches.
    below: Vec<f64>,
    above: Vec<f64>,
}

impl<'a> ChangeFinder<'a> {
    fn new(entries: &'a [u64], table: &Table) -> Self {
        let rows = entries.iter().map(|&entry| RankedRow(entry).row());
        let counts = vec![0.0; table.schema.labels().len()];
        let mut finder =
            Self { entries, classes: Vec::new(), values: Vec::new(), below: counts.clone(), above: counts };
        if table.schema.class.is_nominal() {
            finder.classes.extend(rows.map(|row| table.classes[row]));
        } else {
            finder.values.extend(rows.map(|row| table.values[row]));
        }
        finder
    }

    fn best(&mut self, stretch: Range<usize>) -> Option<Change> {
        if stretch.len() < 2 {
            None
        } else if self.values.is_empty() {
            self.best_for_classes(stretch)
        } else {
            self.best_for_values(stretch)
        }
    }

    fn may_cut(&self, at: usize) -> bool {
        RankedRow(self.entries[at - 1]).rank() != RankedRow(self.entries[at]).rank()
    }

    fn best_for_values(&self, stretch: Range<usize>) -> Option<Change> {
        let values = &self.values[stretch.clone()];
        let rows = values.len() as f64;
        let mean = values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / rows;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let mut sum = 0.0;
        let mut best = Change { at: 0, gain: 0.0, evidence: 0.0 };
        for count in 1..values.len() {
            sum += values[count - 1] - mean;
            let gain = sum * sum * rows / (count as f64 * (rows - count as f64));
            if gain > best.gain && self.may_cut(stretch.start + count) {
                best = Change { at: stretch.start + count, gain, ..best };
            }
        }
        // The two means and the place are fitted, so three rows prove nothing.
        best.evidence = (rows - 3.0) * libm::log(squares / (squares - best.gain).max(0.0));
        (best.gain > 0.0).then_some(best)
    }

    fn best_for_classes(&mut self, stretch: Range<usize>) -> Option<Change> {
        let classes = &self.classes[stretch.clone()];
        let rows = classes.len() as f64;
        let mut present = Vec::new();
        for &class in classes {
            if self.above[class as usize] == 0.0 {
                present.push(class as usize);
            }
            self.above[class as usize] += 1.0;
        }
        let entropy = |counts: &[f64]| Impurity::Entropy.of(present.iter().map(|&class| counts[class]));
        let undivided_entropy = entropy(&self.above);
        let mut squares_above: f64 = present.iter().map(|&class| self.above[class].powi(2)).sum();
        let mut squares_below = 0.0;
        let undivided = squares_above / rows;
        let mut best = Change { at: stretch.start, gain: 0.0, evidence: 0.0 };
        for count in 1..classes.len() {
            let class = classes[count - 1] as usize;
            squares_below += 2.0 * self.below[class] + 1.0;
            squares_above -= 2.0 * self.above[class] - 1.0;
            self.below[class] += 1.0;
            self.above[class] -= 1.0;
            let gain = squares_below / count as f64 + squares_above / (rows - count as f64) - undivided;
            if gain > best.gain && self.may_cut(stretch.start + count) {
                best = Change { at: stretch.start + count, gain, ..best };
            }
        }
        for &class in &classes[best.at - stretch.start..classes.len() - 1] {
            self.below[class as usize] -= 1.0;
            self.above[class as usize] += 1.0;
        }
        let bits = undivided_entropy - entropy(&self.below) - entropy(&self.above);
        // Each class past the second gains about 1 by chance, and seldom 2.
        best.evidence = 2.0 * std::f64::consts::LN_2 * bits - 2.0 * present.len().saturating_sub(2) as f64;
        for class in present {
            self.below[class] = 0.0;
            self.above[class] = 0.0;
        }
        (best.gain > 0.0).then_some(best)
    }
}
