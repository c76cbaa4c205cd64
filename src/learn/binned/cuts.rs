//! Where a column of numbers is cut into bins.

use std::collections::BTreeSet;

use super::sharp::sharp_ends;
use crate::data::Table;
use crate::learn::Levels;
use crate::learn::sample::{MISSING, RankedRow};

/// The most cuts that go where the target changes.
const MOST_SHARP: usize = 16;
/// A tail is cut until about this many rows are left in it.
const SHORTEST_TAIL: usize = 5;

/// The rows with one value.
#[derive(Clone, Copy)]
pub(super) struct RankRun {
    pub rank: u32,
    pub rows: usize,
}

pub(super) struct SortedColumn<'a> {
    pub levels: &'a Levels,
    /// The stored values, in rising order.
    pub entries: &'a [u64],
    /// Those of the known values, with the zeros that a sparse column omits.
    pub runs: Vec<RankRun>,
}

impl<'a> SortedColumn<'a> {
    pub fn new(levels: &'a Levels, entries: &'a [u64], rows: usize) -> Self {
        let runs = entries.chunk_by(|a, b| RankedRow(*a).rank() == RankedRow(*b).rank());
        let runs = runs.map(|run| RankRun { rank: RankedRow(run[0]).rank(), rows: run.len() });
        let mut runs: Vec<_> = runs.filter(|run| run.rank != MISSING).collect();
        if let Some(rank) = levels.omitted
            && entries.len() < rows
        {
            runs.insert(runs.partition_point(|run| run.rank < rank), RankRun { rank, rows: rows - entries.len() });
        }
        Self { levels, entries, runs }
    }
}

/// How a column is cut if it has too many values for each to get a bin.
pub(in crate::learn) enum Cuts<'a> {
    /// Up to this many cuts at even steps through the rows. More go into both tails, and where the target changes.
    Even(usize),
    /// `even` cuts at even steps, and then the `wanted` thresholds in their order, up to `most` in all.
    Guided { most: usize, even: usize, wanted: &'a [f64] },
}

/// Each cut, as the number of runs below it.
pub(super) struct Ends {
    pub all: BTreeSet<usize>,
    /// Those among them at which the target changes.
    pub sharp: BTreeSet<usize>,
}

impl Cuts<'_> {
    /// With a bin for the rest and one for missing values, this fills a byte.
    pub const MOST: usize = 254;

    /// The most categories that get a bin each.
    pub(super) fn most(&self) -> usize {
        match *self {
            Self::Even(most) | Self::Guided { most, .. } => most,
        }
    }

    pub(super) fn ends(&self, column: &SortedColumn, table: &Table) -> Ends {
        let runs = &column.runs[..];
        if runs.len() <= self.most() + 1 {
            return Ends { all: (1..runs.len()).collect(), sharp: BTreeSet::new() };
        }
        match *self {
            Self::Even(even) => {
                let mut all = tail_ends(runs, even);
                all.extend(even_ends(runs, even.min(Self::MOST - MOST_SHARP - all.len())));
                let sharp = sharp_ends(column, &all, table, MOST_SHARP);
                all.extend(&sharp);
                Ends { all, sharp }
            }
            Self::Guided { most, even, wanted } => {
                let mut all = even_ends(runs, even);
                for &threshold in wanted {
                    let end = runs.partition_point(|run| column.levels.value(run.rank) <= threshold);
                    if all.len() < most && (1..runs.len()).contains(&end) {
                        all.insert(end);
                    }
                }
                Ends { all, sharp: BTreeSet::new() }
            }
        }
    }
}

/// Places within the outermost of `count` even steps, each with a third fewer rows beyond it than the last.
/// In a skewed column those rows span most of the range.
fn tail_ends(runs: &[RankRun], count: usize) -> BTreeSet<usize> {
    let mut ends = BTreeSet::new();
    let less_a_third = |rows: usize| rows * 2 / 3;
    let mut tail = less_a_third(runs.iter().map(|run| run.rows).sum::<usize>() / (count + 1));
    while tail >= SHORTEST_TAIL {
        ends.insert(runs_within(runs.iter(), tail));
        ends.insert(runs.len() - runs_within(runs.iter().rev(), tail));
        tail = less_a_third(tail);
    }
    ends.retain(|end| (1..runs.len()).contains(end));
    ends
}

/// How many of the first runs hold at most `rows` together.
fn runs_within<'a>(runs: impl Iterator<Item = &'a RankRun>, rows: usize) -> usize {
    let mut held = 0;
    runs.take_while(|run| {
        held += run.rows;
        held <= rows
    })
    .count()
}

/// Up to `count` places between runs, with about as many rows between each two. A heavy run has a bin to itself.
fn even_ends(runs: &[RankRun], count: usize) -> BTreeSet<usize> {
    if runs.len() <= count + 1 {
        return (1..runs.len()).collect();
    }
    let total: usize = runs.iter().map(|run| run.rows).sum();
    let is_heavy = |run: &RankRun| run.rows * (count + 1) >= total;
    let mut light_rows: usize = runs.iter().filter(|run| !is_heavy(run)).map(|run| run.rows).sum();
    let mut light_bins = (count + 1).saturating_sub(runs.iter().filter(|run| is_heavy(run)).count());
    let mut ends = BTreeSet::new();
    let mut held = 0;
    for (at, pair) in runs.windows(2).enumerate() {
        held += if is_heavy(&pair[0]) { 0 } else { pair[0].rows };
        if (is_heavy(&pair[0]) || is_heavy(&pair[1]) || held * light_bins >= light_rows) && ends.len() < count {
            ends.insert(at + 1);
            light_rows -= held;
            light_bins = light_bins.saturating_sub(usize::from(held > 0));
            held = 0;
        }
    }
    ends
}
