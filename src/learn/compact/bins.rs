//! The table in small integers: each value is a bin, so a test is a set of bins and fits in one word.

use crate::learn::grow::Grower;
use crate::learn::{Impurity, growth_order};
use crate::model::{CountedTree, Test};

/// The last bin is for missing values.
pub(super) const MISSING_BIN: u8 = 63;
/// Cuts at even steps through the rows; the other bins go to the thresholds of a greedy tree.
const EVEN_CUTS: usize = 31;
const MOST_FEATURES: usize = 128;
/// Rarer classes count as one, which no leaf may answer.
const MOST_CLASSES: usize = 255;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct BinTest {
    pub feature: usize,
    /// The bins that take the first branch.
    pub bins: u64,
}

impl BinTest {
    #[inline]
    pub fn branch(self, row: &[u8]) -> usize {
        (!self.bins >> row[self.feature] & 1) as usize
    }
}

pub(super) struct Feature {
    /// Its place in the table.
    pub index: usize,
    pub is_nominal: bool,
    /// Each bin's upper threshold or its label. One more bin takes the rest.
    edges: Vec<f64>,
}

impl Feature {
    /// Without the missing bin.
    pub fn bin_count(&self) -> usize {
        self.edges.len() + 1
    }

    fn bin(&self, value: f64) -> u8 {
        let at = self.edges.partition_point(|&edge| edge < value);
        match self.edges.get(at) {
            _ if value.is_nan() => MISSING_BIN,
            Some(&label) if self.is_nominal && label != value => self.edges.len() as u8,
            _ => at as u8,
        }
    }

    /// The test on the table's own values, and whether its branches are the other way round.
    pub fn real_test(&self, bins: u64) -> Option<(Test, bool)> {
        let takes_first = |bin: usize| bins >> bin & 1 == 1;
        if !self.is_nominal {
            return Some((Test::AtMost(*self.edges.get((bins.trailing_ones() as usize).checked_sub(1)?)?), false));
        }
        let is_swapped = takes_first(self.edges.len());
        let listed = self
            .edges
            .iter()
            .enumerate()
            .filter(|&(bin, _)| takes_first(bin) != is_swapped)
            .map(|(_, &label)| label as u32);
        Some((Test::OneOf(listed.collect()), is_swapped))
    }
}

/// Rows with whole weights, so that histograms can be subtracted exactly.
#[derive(Clone, Default)]
pub(super) struct BinnedRows {
    pub width: usize,
    pub bins: Vec<u8>,
    pub classes: Vec<u8>,
    pub weights: Vec<i32>,
}

impl BinnedRows {
    pub fn len(&self) -> usize {
        self.classes.len()
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[u8] {
        &self.bins[row as usize * self.width..][..self.width]
    }

    pub fn push(&mut self, bins: &[u8], class: u8, weight: i32) {
        self.bins.extend_from_slice(bins);
        self.classes.push(class);
        self.weights.push(weight);
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        let mut selected = Self { width: self.width, ..Self::default() };
        rows.iter()
            .for_each(|&row| selected.push(self.row(row), self.classes[row as usize], self.weights[row as usize]));
        selected
    }

    pub fn all(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    /// How many rows of equal weight would tell as much (Kish's effective sample size).
    pub fn effective_len(&self) -> usize {
        let squares: f64 = self.weights.iter().map(|&weight| f64::from(weight).powi(2)).sum();
        ((self.weight() as f64).powi(2) / squares).round() as usize
    }

    pub fn weight(&self) -> i64 {
        self.weights.iter().map(|&weight| i64::from(weight)).sum()
    }
}

pub(super) struct Binned {
    pub features: Vec<Feature>,
    /// The classes that a leaf may answer. Rows of any other have the next number.
    pub classes: usize,
    /// The whole weight that stands for a weight of 1 in the table.
    pub unit: f64,
    pub rows: BinnedRows,
    /// The table's number for each of those rows, rising.
    pub sources: Vec<u32>,
}

impl Binned {
    /// `greedy` is a tree of the same rows, whose tests show which features and thresholds matter.
    pub fn new(grower: &Grower, rows: &[u32], greedy: &CountedTree) -> Self {
        let table = grower.table;
        let rows: Vec<_> = rows.iter().map(|&row| row as usize).filter(|&row| table.weight(row) > 0.0).collect();
        let splits: Vec<_> = growth_order::best_first(greedy, Impurity::Gini, usize::MAX)
            .into_iter()
            .filter_map(|id| greedy[id].split.as_ref())
            .collect();
        let mut is_taken = vec![false; table.columns.len()];
        let by_use = splits.iter().map(|split| split.feature).chain(0..table.columns.len());
        let mut indices: Vec<_> =
            by_use.filter(|&index| !std::mem::replace(&mut is_taken[index], true)).take(MOST_FEATURES).collect();
        indices.sort_unstable();
        let feature = |index: usize| {
            let (levels, values) = (&grower.levels[index], rows.iter().map(|&row| table.columns[index].get(row)));
            let mut values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
            values.sort_unstable_by(f64::total_cmp);
            let used = splits.iter().filter(|split| split.feature == index).filter_map(|split| match split.test {
                Test::AtMost(threshold) => Some(threshold),
                _ => None,
            });
            let edges = if levels.is_nominal { commonest_labels(&values) } else { thresholds(&values, used, levels) };
            Feature { index, is_nominal: levels.is_nominal, edges }
        };
        let features: Vec<_> = indices.into_iter().map(feature).collect();

        let mut classes: Vec<_> = greedy[0].counts.iter().collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        classes.truncate(MOST_CLASSES);
        let mut class_of = vec![classes.len() as u8; table.schema.labels().len()];
        classes.iter().enumerate().for_each(|(number, &(class, _))| class_of[class] = number as u8);

        // As fine as sums in 32 bits allow, with room for made-up rows.
        let unit = (2e8 / rows.len() as f64).clamp(1.0, 1024.0).floor() * rows.len() as f64 / greedy[0].counts.total();
        let mut binned = BinnedRows { width: features.len(), ..BinnedRows::default() };
        for &row in &rows {
            let bins: Vec<_> =
                features.iter().map(|feature| feature.bin(table.columns[feature.index].get(row))).collect();
            binned.push(
                &bins,
                class_of[table.classes[row] as usize],
                ((table.weight(row) * unit).round() as i32).max(1),
            );
        }
        Self {
            features,
            classes: classes.len(),
            unit,
            rows: binned,
            sources: rows.iter().map(|&row| row as u32).collect(),
        }
    }
}

fn commonest_labels(sorted: &[f64]) -> Vec<f64> {
    let mut runs: Vec<_> = sorted.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let mut labels: Vec<_> = runs.iter().take(usize::from(MISSING_BIN) - 1).map(|run| run[0]).collect();
    labels.sort_by(f64::total_cmp);
    labels
}

fn thresholds(sorted: &[f64], used: impl Iterator<Item = f64>, levels: &crate::learn::Levels) -> Vec<f64> {
    let most = usize::from(MISSING_BIN) - 1;
    let mut distinct = sorted.to_vec();
    distinct.dedup();
    let every = distinct.iter().copied().take(if distinct.len() <= most + 1 { most } else { 0 });
    let even = (1..=EVEN_CUTS).filter_map(|cut| sorted.get(cut * sorted.len() / (EVEN_CUTS + 1)).copied());
    let mut ranks = std::collections::BTreeSet::new();
    for value in every.chain(even).chain(used).filter(|value| sorted.last().is_some_and(|last| value < last)) {
        if ranks.len() < most {
            ranks.insert(levels.count_up_to(value) as u32);
        }
    }
    ranks.into_iter().map(|above| levels.threshold(above - 1, above, true)).collect()
}
