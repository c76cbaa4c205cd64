//! A table's rows as bins.

use rayon::prelude::*;

use super::cuts::SortedColumn;
use super::{BinSetTest, BinnedFeature, Cuts, NodeTest, WideColumn};
use crate::data::Table;
use crate::learn::sample::RankedRow;
use crate::learn::sorted;

/// The sum of whole weights that leaves 32 bits room for made-up rows.
const TOTAL_WEIGHT: f64 = 2e8;
/// The most whole weight that a row of mean weight gets.
const FINEST_WEIGHT: f64 = 1024.0;
const ROWS_PER_TASK: usize = 2048;
const BATCH: usize = u64::BITS as usize;

/// The first `width` features have a byte in every row. The others are mostly 0, and are listed where they are not.
#[derive(Clone, Default)]
pub(in crate::learn) struct BinnedRows {
    pub width: usize,
    dense: Vec<u8>,
    /// The same by feature, or nothing for rows that were pushed.
    columns: Vec<Vec<u8>>,
    /// For each row, where its part of `listed` ends.
    ends: Vec<usize>,
    /// A feature and its bin, in rising order within each row.
    listed: Vec<(u32, u8)>,
    /// The bin of 0, for each feature past `width`.
    zero_bins: Vec<u8>,
    /// The columns that have no bins, and are not among the features.
    pub wide: Vec<WideColumn>,
}

impl BinnedRows {
    #[inline(always)]
    pub fn row(&self, row: u32) -> &[u8] {
        let start = row as usize * self.width;
        &self.dense[start..start + self.width]
    }

    pub(super) fn column(&self, feature: usize) -> Option<&[u8]> {
        self.columns.get(feature).map(Vec::as_slice)
    }

    pub(super) fn listed(&self, row: u32) -> &[(u32, u8)] {
        let row = row as usize;
        &self.listed[if row == 0 { 0 } else { self.ends[row - 1] }..self.ends[row]]
    }

    pub(super) fn zero_bin(&self, feature: usize) -> u8 {
        self.zero_bins[feature - self.width]
    }

    #[inline(always)]
    fn bin(&self, row: u32, feature: usize) -> u8 {
        if feature < self.width {
            return self.dense[row as usize * self.width + feature];
        }
        let listed = self.listed(row);
        listed
            .binary_search_by_key(&(feature as u32), |entry| entry.0)
            .map_or(self.zero_bin(feature), |at| listed[at].1)
    }

    /// Puts the rows that take the first branch in front, keeping their order, and returns how many they are.
    /// `spare` then starts with the others.
    pub fn partition(&self, rows: &mut [u32], test: &BinSetTest, spare: &mut Vec<u32>) -> usize {
        match self.columns.get(test.feature) {
            Some(column) => partition_by(rows, spare, |row| test.bins.contains(column[row as usize])),
            None => partition_by(rows, spare, |row| test.bins.contains(self.bin(row, test.feature))),
        }
    }

    /// The same for either kind of test.
    pub(super) fn partition_at_node(&self, rows: &mut [u32], test: &NodeTest, spare: &mut Vec<u32>) -> usize {
        match test {
            NodeTest::Bins(test) => self.partition(rows, test, spare),
            NodeTest::Wide(test) => partition_by(rows, spare, self.wide[test.column].passes(test)),
        }
    }

    /// Gives each row another bin of a feature that has a byte in every row.
    pub fn replace_column(&mut self, feature: usize, bins: Vec<u8>) {
        for (cell, &bin) in self.dense[feature..].iter_mut().step_by(self.width).zip(&bins) {
            *cell = bin;
        }
        self.columns[feature] = bins;
    }
}

#[inline(always)]
fn partition_by(rows: &mut [u32], spare: &mut Vec<u32>, passes: impl Fn(u32) -> bool) -> usize {
    if spare.len() < rows.len() {
        spare.resize(rows.len(), 0);
    }
    let size = rows.len();
    let spare = &mut spare[..];
    let mut firsts = 0;
    for start in (0..size).step_by(BATCH) {
        // With the loads done first, none has to wait until it is known where the row before it goes.
        let count = BATCH.min(size - start);
        let mut batch = [0; BATCH];
        batch[..count].copy_from_slice(&rows[start..start + count]);
        let mut goes_first = members(&batch[..count], &passes);
        let mut goes_second = !goes_first & u64::MAX >> (BATCH - count);
        let mut seconds = start - firsts;
        while goes_first != 0 {
            rows[firsts] = batch[goes_first.trailing_zeros() as usize % BATCH];
            goes_first &= goes_first - 1;
            firsts += 1;
        }
        while goes_second != 0 {
            spare[seconds] = batch[goes_second.trailing_zeros() as usize % BATCH];
            goes_second &= goes_second - 1;
            seconds += 1;
        }
    }
    rows[firsts..].copy_from_slice(&spare[..size - firsts]);
    firsts
}

/// A bit for each of up to 64 rows, which says whether it takes the first branch.
#[inline(always)]
fn members(rows: &[u32], passes: &impl Fn(u32) -> bool) -> u64 {
    let mut bits = 0;
    let mut at = rows.len();
    while at > 0 {
        at -= 1;
        bits = 2 * bits + passes(rows[at]) as u64;
    }
    bits
}

pub(in crate::learn) struct Binned {
    pub features: Vec<BinnedFeature>,
    pub rows: BinnedRows,
}

impl Binned {
    /// Bins the table's columns `indices`. Unless it `lists_sparse_columns`, every feature has a byte in every row.
    pub fn new<'a>(
        table: &Table,
        mut indices: Vec<usize>,
        lists_sparse_columns: bool,
        cuts: impl Fn(usize) -> Cuts<'a> + Sync,
    ) -> Self {
        let count = table.row_count();
        let is_listed = |index: usize| lists_sparse_columns && table.columns[index].is_sparse();
        indices.sort_by_key(|&index| (is_listed(index), index));
        let bin_column = |spare: &mut Vec<u64>, &index: &usize| {
            let column = &table.columns[index];
            let attribute = &table.schema.features[index];
            let mut entries = vec![0; column.stored().len()];
            let levels = sorted::rank(column, attribute.is_nominal(), &mut entries, spare);
            let sorted = SortedColumn::new(&levels, &entries, count);
            let feature = if attribute.is_nominal() {
                BinnedFeature::of_categories(index, attribute.category_count(), &sorted, cuts(index).most())
            } else {
                BinnedFeature::of_numbers(index, &sorted, &cuts(index), table)
            };
            if is_listed(index) {
                return (feature, Vec::new());
            }
            let mut bins = vec![feature.bin(0.0); count];
            let mut rest = &entries[..];
            while let Some(&first) = rest.first() {
                let bin_of = |entry: u64| feature.bin(levels.value(RankedRow(entry).rank()));
                // The categories that share the last bin lie among the others.
                let is_alike = |&entry: &u64| {
                    if levels.is_nominal {
                        RankedRow(entry).rank() == RankedRow(first).rank()
                    } else {
                        bin_of(entry) == bin_of(first)
                    }
                };
                let (run, later) = rest.split_at(rest.partition_point(is_alike));
                let bin = bin_of(first);
                for &entry in run.iter() {
                    bins[RankedRow(entry).row()] = bin;
                }
                rest = later;
            }
            (feature, bins)
        };
        let (features, columns): (Vec<_>, Vec<_>) = indices.par_iter().map_init(Vec::new, bin_column).unzip();
        let width = indices.partition_point(|&index| !is_listed(index));
        let mut rows = BinnedRows { width, dense: vec![0; width * count], ..BinnedRows::default() };
        rows.dense.par_chunks_mut((width * ROWS_PER_TASK).max(1)).enumerate().for_each(|(task, dense)| {
            for (feature, column) in columns[..width].iter().enumerate() {
                let cells = dense[feature..].iter_mut().step_by(width);
                for (cell, &bin) in cells.zip(&column[task * ROWS_PER_TASK..]) {
                    *cell = bin;
                }
            }
        });
        rows.columns = columns;
        rows.columns.truncate(width);
        if width < features.len() {
            let stored = || {
                let sparse = features.iter().enumerate().skip(width);
                sparse.flat_map(|(number, feature)| {
                    table.columns[feature.index].stored().map(move |cell| (number, feature, cell))
                })
            };
            rows.ends = vec![0; count];
            for (.., (row, _)) in stored() {
                rows.ends[row] += 1;
            }
            let total = rows.ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
            rows.listed = vec![(0, 0); total];
            for (number, feature, (row, value)) in stored() {
                rows.listed[rows.ends[row]] = (number as u32, feature.bin(value));
                rows.ends[row] += 1;
            }
            rows.zero_bins = features[width..].iter().map(|feature| feature.bin(0.0)).collect();
        }
        Self { features, rows }
    }

    /// Every column, with numbers cut as by `Cuts::Even`. One whose rows have more than `most` categories is wide.
    pub fn evenly(table: &Table, most: usize) -> Self {
        let (wide, narrow): (Vec<_>, _) =
            (0..table.columns.len()).partition(|&index| has_more_categories(table, index, most));
        let mut binned = Self::new(table, narrow, true, |_| Cuts::Even(most));
        binned.rows.wide = wide.into_iter().map(|index| WideColumn::new(table, index)).collect();
        binned
    }
}

/// Whether a column's rows have more than `most` different categories.
pub(in crate::learn) fn has_more_categories(table: &Table, index: usize, most: usize) -> bool {
    let mut is_seen = vec![false; table.schema.features[index].category_count()];
    if is_seen.len() <= most {
        return false;
    }
    let stored = table.columns[index].parts().1;
    // A sparse column omits its first category.
    is_seen[0] = stored.len() < table.row_count();
    for &category in stored.iter().filter(|category| !category.is_nan()) {
        is_seen[category as usize] = true;
    }
    is_seen.into_iter().filter(|&is_seen| is_seen).count() > most
}

/// Rows with classes and whole weights, so that histograms can be subtracted exactly.
#[derive(Clone, Default)]
pub(in crate::learn) struct ClassRows {
    pub bins: BinnedRows,
    pub classes: Vec<u16>,
    pub weights: Vec<i32>,
}

impl ClassRows {
    /// Also returns the whole weight that stands for a weight of 1 in the table.
    pub fn new(table: &Table, bins: BinnedRows, classes: Vec<u16>) -> (Self, f64) {
        let count = table.row_count();
        let total = (0..table.row_count()).map(|row| table.weight(row)).sum::<f64>();
        let unit = (TOTAL_WEIGHT / count as f64).clamp(1.0, FINEST_WEIGHT).floor() * count as f64 / total;
        let weights = (0..count).map(|row| ((table.weight(row) * unit).round() as i32).max(1)).collect();
        (Self { bins, classes, weights }, unit)
    }

    pub fn len(&self) -> usize {
        self.classes.len()
    }

    /// For rows that list no feature.
    pub fn push(&mut self, bins: &[u8], class: u16, weight: i32) {
        self.bins.columns.clear();
        self.bins.dense.extend_from_slice(bins);
        self.classes.push(class);
        self.weights.push(weight);
    }

    /// For rows that list no feature.
    pub fn select(&self, rows: &[u32]) -> Self {
        let mut selected =
            Self { bins: BinnedRows { width: self.bins.width, ..BinnedRows::default() }, ..Self::default() };
        for &row in rows.iter() {
            selected.push(self.bins.row(row), self.classes[row as usize], self.weights[row as usize]);
        }
        selected
    }

    pub fn all(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    pub fn weight(&self) -> i64 {
        self.weights.iter().map(|&weight| i64::from(weight)).sum()
    }

    /// How many rows of equal weight would tell as much (Kish's effective sample size).
    pub fn effective_len(&self) -> usize {
        let squares: f64 = self.weights.iter().map(|&weight| f64::from(weight).powi(2)).sum();
        ((self.weight() as f64).powi(2) / squares).round() as usize
    }
}
