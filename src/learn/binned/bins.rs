//! A feature's values as bins, so that a test is a set of bins.

use super::cuts::{Cuts, Ends, SortedColumn};
use crate::data::Table;
use crate::model::{FeatureInput, Test};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::learn) struct BinSet([u64; 4]);

impl BinSet {
    /// The bins below `end`.
    pub fn below(end: usize) -> Self {
        Self(
            [0, 64, 128, 192]
                .map(|start| u64::MAX.checked_shr(64 - end.saturating_sub(start).min(64) as u32).unwrap_or(0)),
        )
    }

    #[inline(always)]
    pub fn contains(&self, bin: u8) -> bool {
        self.0[(bin >> 6) as usize] >> (bin & 63) & 1 == 1
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(word, bits)| {
            let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * word + rest.trailing_zeros() as usize)
        })
    }

    /// The lowest bin that it lacks.
    fn first_absent(&self) -> Option<usize> {
        let word = self.0.iter().position(|&bits| bits != u64::MAX)?;
        Some(64 * word + self.0[word].trailing_ones() as usize)
    }

    pub fn with(mut self, bin: usize, is_member: bool) -> Self {
        self.0[bin >> 6] |= u64::from(is_member) << (bin & 63);
        self
    }
}

impl FromIterator<usize> for BinSet {
    fn from_iter<I: IntoIterator<Item = usize>>(bins: I) -> Self {
        bins.into_iter().fold(Self::default(), |set, bin| set.with(bin, true))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::learn) struct BinSetTest {
    pub feature: usize,
    /// The bins that take the first branch.
    pub bins: BinSet,
}

impl BinSetTest {
    #[inline(always)]
    pub fn branch(&self, bin: u8) -> usize {
        !self.bins.contains(bin) as usize
    }
}

pub(in crate::learn) struct BinnedFeature {
    /// Its place in the table.
    pub index: usize,
    /// The bin of each category. Empty for a number.
    category_bins: Vec<u8>,
    /// For a number, each bin's upper threshold. One more bin takes the rest, and a last one missing values.
    edges: Vec<f64>,
    neighbours: Vec<EdgeNeighbours>,
    missing_bin: usize,
}

/// The table's values on each side of a threshold.
#[derive(Clone, Copy)]
pub(in crate::learn) struct EdgeNeighbours {
    pub below: f64,
    pub above: f64,
    /// Whether the target changes at this very place.
    pub is_sharp: bool,
}

/// A test of bins as a test of the table's own values.
pub(in crate::learn) struct RealTest {
    pub test: Test,
    /// Whether its first branch is the second of the test of bins.
    pub is_swapped: bool,
    pub default_branch: usize,
}

impl BinnedFeature {
    pub(super) fn of_numbers(index: usize, column: &SortedColumn, cuts: &Cuts, table: &Table) -> Self {
        let mut edges = Vec::new();
        let mut neighbours = Vec::new();
        let Ends { all, sharp } = cuts.ends(column, table);
        for end in all {
            let [below, above] = [column.runs[end - 1].rank, column.runs[end].rank];
            edges.push(column.levels.threshold(below, above, true));
            let [below, above] = [below, above].map(|rank| column.levels.value(rank));
            neighbours.push(EdgeNeighbours { below, above, is_sharp: sharp.contains(&end) });
        }
        Self { index, category_bins: Vec::new(), missing_bin: edges.len() + 1, edges, neighbours }
    }

    /// Gives a bin to each of the `most` commonest categories, and one to the rest.
    pub(super) fn of_categories(index: usize, category_count: usize, column: &SortedColumn, most: usize) -> Self {
        let mut runs = column.runs.clone();
        runs.sort_by_key(|run| std::cmp::Reverse(run.rows));
        runs.truncate(most);
        runs.sort_by_key(|run| run.rank);
        let mut category_bins = vec![runs.len() as u8; category_count];
        for (bin, run) in runs.iter().enumerate() {
            category_bins[run.rank as usize] = bin as u8;
        }
        Self::of_category_bins(index, category_bins, runs.len())
    }

    /// `last_bin` takes the categories that no row has.
    pub fn of_category_bins(index: usize, category_bins: Vec<u8>, last_bin: usize) -> Self {
        Self { index, category_bins, edges: Vec::new(), neighbours: Vec::new(), missing_bin: last_bin + 1 }
    }

    pub fn is_nominal(&self) -> bool {
        !self.category_bins.is_empty()
    }

    pub fn neighbours(&self) -> &[EdgeNeighbours] {
        &self.neighbours
    }

    /// The bin of missing values, which is also how many others there are.
    #[inline(always)]
    pub fn missing_bin(&self) -> usize {
        self.missing_bin
    }

    pub fn bin(&self, value: f64) -> u8 {
        if value.is_nan() {
            self.missing_bin as u8
        } else if self.is_nominal() {
            self.category_bins[value as usize]
        } else {
            self.edges.partition_point(|&edge| edge < value) as u8
        }
    }

    /// The numbers up to and including a bin.
    pub fn up_to(&self, last_bin: usize, with_missing: bool) -> BinSet {
        BinSet::below(last_bin + 1).with(self.missing_bin(), with_missing)
    }

    /// Which threshold a test of a number has, unless every known value goes one way.
    pub fn edge_of(&self, bins: BinSet) -> Option<usize> {
        let end = bins.first_absent().filter(|&bin| bin < self.missing_bin())?;
        if self.is_nominal() { None } else { end.checked_sub(1) }
    }

    /// Whether a 32-bit float cannot tell the values on the two sides of a test apart.
    pub fn needs_f64(&self, bins: BinSet) -> bool {
        self.edge_of(bins).is_some_and(|edge| self.neighbours[edge].above as f32 <= self.edges[edge] as f32)
    }

    pub fn real_test(&self, bins: BinSet, input: &FeatureInput) -> RealTest {
        let takes_first = |bin: usize| bins.contains(bin as u8);
        let (test, is_swapped) = if self.is_nominal() {
            // The categories that no bin names go with the side that is not listed.
            let is_swapped = takes_first(self.missing_bin - 1);
            let categories = 0..self.category_bins.len() as u32;
            let listed = categories
                .clone()
                .filter(|&category| bins.contains(self.category_bins[category as usize]) != is_swapped);
            match listed.collect::<Vec<_>>() {
                none if none.is_empty() => (Test::OneOf(categories.collect()), !is_swapped),
                listed => (Test::OneOf(listed), is_swapped),
            }
        } else {
            let threshold = |edge: usize| Test::AtMost(input.round_down(self.edges[edge]));
            (self.edge_of(bins).map_or(Test::IsKnown, threshold), !takes_first(0))
        };
        RealTest { test, is_swapped, default_branch: usize::from(takes_first(self.missing_bin()) == is_swapped) }
    }
}
