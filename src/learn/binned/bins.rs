//! A feature's values as bins, so that a test is a set of bins.

use std::collections::BTreeSet;

use crate::learn::Levels;
use crate::learn::sample::{Entry, MISSING};
use crate::model::{Numbers, Test};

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
pub(in crate::learn) struct BinTest {
    pub feature: usize,
    /// The bins that take the first branch.
    pub bins: BinSet,
}

impl BinTest {
    #[inline(always)]
    pub fn branch(&self, bin: u8) -> usize {
        !self.bins.contains(bin) as usize
    }
}

/// Where a feature is cut into bins.
pub(in crate::learn) struct Cuts<'a> {
    /// The most thresholds or labels, up to `Cuts::MOST`.
    pub most: usize,
    /// Where a feature has more values than that, this many cuts lie at even steps through the rows.
    pub even: usize,
    /// Thresholds that get the remaining cuts, the most wanted first.
    pub wanted: &'a [f64],
}

impl Cuts<'_> {
    /// With a bin for the rest and one for missing values, this fills a byte.
    pub const MOST: usize = 254;
}

pub(in crate::learn) struct Feature {
    /// Its place in the table.
    pub index: usize,
    /// 0 for a number.
    label_count: usize,
    /// Each bin's upper threshold or its label. One more bin takes the rest, and a last one missing values.
    edges: Vec<f64>,
    /// For a number, the table's values on each side of each threshold.
    gaps: Vec<[f64; 2]>,
}

/// A test of bins as a test of the table's own values.
pub(in crate::learn) struct RealTest {
    pub test: Test,
    /// Whether its first branch is the second of the test of bins.
    pub is_swapped: bool,
    pub missing_branch: usize,
}

impl Feature {
    /// `entries` are the column's, in order of value, for a table of `rows`.
    pub fn new(index: usize, label_count: usize, levels: &Levels, entries: &[u64], rows: usize, cuts: &Cuts) -> Self {
        let runs = entries.chunk_by(|a, b| Entry(*a).rank() == Entry(*b).rank());
        let mut runs: Vec<_> =
            runs.map(|run| (Entry(run[0]).rank(), run.len())).filter(|run| run.0 != MISSING).collect();
        if let Some(rank) = levels.omitted.filter(|_| entries.len() < rows) {
            runs.insert(runs.partition_point(|run| run.0 < rank), (rank, rows - entries.len()));
        }
        if levels.is_nominal {
            runs.sort_by_key(|run| std::cmp::Reverse(run.1));
            let labels: BTreeSet<_> = runs.iter().take(cuts.most).map(|run| run.0).collect();
            return Self { index, label_count, edges: labels.into_iter().map(f64::from).collect(), gaps: Vec::new() };
        }
        let mut ends = even_ends(&runs, if runs.len() <= cuts.most + 1 { cuts.most } else { cuts.even });
        for &threshold in cuts.wanted {
            let end = runs.partition_point(|run| levels.value(run.0) <= threshold);
            if ends.len() < cuts.most && (1..runs.len()).contains(&end) {
                ends.insert(end);
            }
        }
        let sides = || ends.iter().map(|&end| [runs[end - 1].0, runs[end].0]);
        Self {
            index,
            label_count,
            edges: sides().map(|[below, above]| levels.threshold(below, above, true)).collect(),
            gaps: sides().map(|sides| sides.map(|rank| levels.value(rank))).collect(),
        }
    }

    pub fn is_nominal(&self) -> bool {
        self.label_count > 0
    }

    pub fn gaps(&self) -> &[[f64; 2]] {
        &self.gaps
    }

    /// The bin of missing values, which is also how many others there are.
    #[inline(always)]
    pub fn missing_bin(&self) -> usize {
        self.edges.len() + 1
    }

    pub fn bin(&self, value: f64) -> u8 {
        let at = self.edges.partition_point(|&edge| edge < value);
        (match self.edges.get(at) {
            _ if value.is_nan() => self.missing_bin(),
            Some(&label) if self.is_nominal() && label != value => self.edges.len(),
            _ => at,
        }) as u8
    }

    /// The numbers up to and including a bin.
    pub fn up_to(&self, last_bin: usize, with_missing: bool) -> BinSet {
        BinSet::below(last_bin + 1).with(self.missing_bin(), with_missing)
    }

    /// Which threshold a test of a number has, unless every known value goes one way.
    pub fn edge_of(&self, bins: BinSet) -> Option<usize> {
        let end = (0..self.missing_bin()).find(|&bin| !bins.contains(bin as u8))?;
        end.checked_sub(1).filter(|_| !self.is_nominal())
    }

    /// Whether a 32-bit float cannot tell the values on the two sides of a test apart.
    pub fn needs_f64(&self, bins: BinSet) -> bool {
        self.edge_of(bins).is_some_and(|edge| self.gaps[edge][1] as f32 <= self.edges[edge] as f32)
    }

    pub fn real_test(&self, bins: BinSet, numbers: &Numbers) -> RealTest {
        let takes_first = |bin: usize| bins.contains(bin as u8);
        let (test, is_swapped) = if self.is_nominal() {
            // The labels that no bin names go with the side that is not listed.
            let is_swapped = takes_first(self.edges.len());
            let listed = self.edges.iter().enumerate().filter(|&(bin, _)| takes_first(bin) != is_swapped);
            match listed.map(|(_, &label)| label as u32).collect::<Vec<_>>() {
                none if none.is_empty() => (Test::OneOf((0..self.label_count as u32).collect()), !is_swapped),
                labels => (Test::OneOf(labels), is_swapped),
            }
        } else {
            let threshold = |edge: usize| Test::AtMost(numbers.round_down(self.index, self.edges[edge]));
            (self.edge_of(bins).map_or(Test::IsKnown, threshold), !takes_first(0))
        };
        RealTest { test, is_swapped, missing_branch: usize::from(takes_first(self.missing_bin()) == is_swapped) }
    }
}

/// Up to `count` places between runs, with about as many rows between each two. A heavy run has a bin to itself.
fn even_ends(runs: &[(u32, usize)], count: usize) -> BTreeSet<usize> {
    if runs.len() <= count + 1 {
        return (1..runs.len()).collect();
    }
    let total: usize = runs.iter().map(|run| run.1).sum();
    let is_heavy = |run: &(u32, usize)| run.1 * (count + 1) >= total;
    let mut light_rows: usize = runs.iter().filter(|run| !is_heavy(run)).map(|run| run.1).sum();
    let mut light_bins = (count + 1).saturating_sub(runs.iter().filter(|run| is_heavy(run)).count());
    let (mut ends, mut held) = (BTreeSet::new(), 0);
    for (at, pair) in runs.windows(2).enumerate() {
        held += if is_heavy(&pair[0]) { 0 } else { pair[0].1 };
        if (is_heavy(&pair[0]) || is_heavy(&pair[1]) || held * light_bins >= light_rows) && ends.len() < count {
            ends.insert(at + 1);
            (light_rows, light_bins) = (light_rows - held, light_bins.saturating_sub(usize::from(held > 0)));
            held = 0;
        }
    }
    ends
}
