//! The rows at one node, in each feature's order. A split divides the orders; nothing is sorted again.

use rayon::prelude::*;

use super::Levels;
use crate::data::{NO_CLASS, Table};
use crate::learn::Spread;
use crate::model::{Counts, Test};

/// The rank of a missing value, which sorts last, and the branch of a row that has one.
pub(super) const MISSING: u32 = u32::MAX;
/// Below this many entries, handing work to another thread costs more than it saves.
pub(super) const WORTH_SHARING: usize = 20_000;
/// A split is lopsided if one side has this many times the rows of the other.
const LOPSIDED: u32 = 64;
const ABSENT: u32 = u32::MAX;

/// A value's rank and its row. Rows are numbered within their node, so look-ups stay in the cache.
#[derive(Clone, Copy)]
pub(super) struct RankedRow(pub u64);

impl RankedRow {
    #[inline(always)]
    pub fn new(rank: u32, row: u32) -> Self {
        Self((rank as u64) << 32 | row as u64)
    }

    #[inline(always)]
    pub fn rank(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Where one feature's entries lie. One spare slot follows them, for writes that need no branch.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub feature: u32,
    pub start: usize,
    pub len: usize,
}

/// Each list's entries, and `spare` slots after them.
pub(super) fn carve<'a>(mut entries: &'a mut [u64], lists: &[List], spare: usize) -> Vec<&'a mut [u64]> {
    let mut passed = 0;
    let part = |list: &List| {
        let (part, rest) = std::mem::take(&mut entries)[list.start - passed..].split_at_mut(list.len + spare);
        entries = rest;
        passed = list.start + list.len + spare;
        part
    };
    lists.iter().map(part).collect()
}

#[derive(Clone, Default)]
pub(super) struct Sample {
    /// Each row's index into `class_ids`.
    pub classes: Vec<u16>,
    /// `None` where every row weighs 1.
    pub weights: Option<Vec<f64>>,
    /// For a regression tree: each row's value, and their spread. All rows then have one class.
    pub values: Vec<f64>,
    pub spread: Spread,
    /// The table's number for each class that is present, and its weight here.
    pub class_ids: Vec<u32>,
    pub totals: Vec<f64>,
    /// The features that still vary.
    pub lists: Vec<List>,
    entries: Vec<u64>,
}

impl Sample {
    /// Every row of the table. Those with no class must be divided off before growing.
    pub fn whole(table: &Table, entries: Vec<u64>, lists: Vec<List>) -> Self {
        let classes = table.classes.iter().map(|&class| if class == NO_CLASS { 0 } else { class as u16 }).collect();
        let class_ids = (0..table.schema.labels().len().max(1) as u32).collect();
        Self {
            classes,
            weights: table.weights.clone(),
            values: table.values.clone(),
            class_ids,
            lists,
            entries,
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.classes.len()
    }

    pub fn is_large(&self) -> bool {
        self.lists.iter().map(|list| list.len).sum::<usize>() > WORTH_SHARING
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub fn entries(&self, list: &List) -> &[u64] {
        &self.entries[list.start..list.start + list.len]
    }

    /// Keeps only the given rows, and makes the sample ready to split.
    pub fn keep(self, rows: &[u32]) -> Self {
        let mut kept = self;
        if rows.len() < kept.len() {
            let mut is_kept = vec![false; kept.len()];
            for &row in rows.iter() {
                is_kept[row as usize] = true;
            }
            [kept, _] = kept.divide(|row| [is_kept[row], false]);
        }
        kept.settle();
        kept
    }

    /// Counts the classes, and drops the classes and features that can no longer matter.
    pub fn settle(&mut self) {
        self.weights.take_if(|weights| weights.iter().all(|&weight| weight == 1.0));
        let mut totals = vec![0.0; self.class_ids.len()];
        for (row, &class) in self.classes.iter().enumerate() {
            totals[usize::from(class)] += self.weight(row);
        }
        if totals.contains(&0.0) && totals.iter().any(|&total| total > 0.0) {
            let present: Vec<_> = (0..totals.len()).filter(|&class| totals[class] > 0.0).collect();
            let mut renumbered = vec![0; totals.len()];
            for (new, &old) in present.iter().enumerate() {
                renumbered[old] = new as u16;
            }
            for class in &mut self.classes {
                *class = renumbered[usize::from(*class)];
            }
            self.class_ids = present.iter().map(|&class| self.class_ids[class]).collect();
            totals.retain(|&total| total > 0.0);
        }
        self.totals = totals;
        self.spread = Spread::of(self.values.iter().enumerate().map(|(row, &value)| (self.weight(row), value)));
        let entries = &self.entries;
        let rows = self.classes.len();
        let rank = |at: usize| RankedRow(entries[at]).rank();
        self.lists.retain(|list| {
            list.len > 0
                && rank(list.start) != MISSING
                && (list.len < rows || rank(list.start) != rank(list.start + list.len - 1))
        });
    }

    pub fn counts(&self) -> Counts {
        Counts(
            self.class_ids.iter().copied().zip(self.totals.iter().copied()).filter(|&(_, total)| total > 0.0).collect(),
        )
    }

    /// Each row's branch under a test of the list's feature.
    pub fn branches(&self, list: &List, levels: &Levels, test: &Test) -> Vec<u32> {
        let first_above = match test {
            &Test::AtMost(threshold) => Some(levels.count_up_to(threshold) as u32),
            _ => None,
        };
        let branch = |rank: u32| match first_above {
            _ if rank == MISSING => MISSING,
            Some(first_above) => u32::from(rank >= first_above),
            None => test.branch(levels.value(rank)).map_or(MISSING, |branch| branch as u32),
        };
        let mut branches = vec![levels.omitted.map_or(0, branch); self.len()];
        for &entry in self.entries(list) {
            branches[RankedRow(entry).row()] = branch(RankedRow(entry).rank());
        }
        branches
    }

    /// Two samples, in which `sides` says whether each row takes part; they still need to `settle`.
    /// The larger keeps this sample's memory.
    pub fn divide(mut self, sides: impl Fn(usize) -> [bool; 2]) -> [Self; 2] {
        let mut sizes = [0u32; 2];
        let number = |row| {
            let [first, second] = sides(row);
            let numbers = [if first { sizes[0] } else { ABSENT }, if second { sizes[1] } else { ABSENT }];
            sizes = [sizes[0] + u32::from(first), sizes[1] + u32::from(second)];
            numbers
        };
        let mut numbers: Vec<[u32; 2]> = (0..self.len()).map(number).collect();
        let swapped = sizes[1] > sizes[0];
        if swapped {
            for numbers in numbers.iter_mut() {
                numbers.swap(0, 1);
            }
            sizes.swap(0, 1);
        }

        let [mut larger, mut smaller] = [0, 1].map(|side| Self {
            classes: pick(&self.classes, &numbers, side, sizes[side]),
            weights: self.weights.as_ref().map(|weights| pick(weights, &numbers, side, sizes[side])),
            values: if self.values.is_empty() { Vec::new() } else { pick(&self.values, &numbers, side, sizes[side]) },
            class_ids: self.class_ids.clone(),
            ..Self::default()
        });
        let mut total = 0;
        let room = |list: &List| {
            let room = List { start: total, len: list.len.min(sizes[1] as usize), ..*list };
            total += room.len + 1;
            room
        };
        smaller.lists = self.lists.iter().map(room).collect();
        smaller.entries = vec![0; total];

        let is_large = self.is_large();
        let from = carve(&mut self.entries, &self.lists, 0);
        let to = carve(&mut smaller.entries, &smaller.lists, 1);
        let is_lopsided = sizes[1] < sizes[0] / LOPSIDED && numbers.iter().all(|numbers| numbers.contains(&ABSENT));
        let kept_numbers: Option<Vec<_>> = is_lopsided.then(|| numbers.iter().map(|numbers| numbers[0]).collect());
        let part = |(from, to): (&mut [u64], &mut [u64])| match &kept_numbers {
            Some(kept_numbers) => partition_few(from, to, kept_numbers, &numbers),
            None => partition(from, to, &numbers),
        };
        let lengths: Vec<_> = if is_large {
            from.into_par_iter().zip(to).map(part).collect()
        } else {
            from.into_iter().zip(to).map(part).collect()
        };
        for ((kept, moved), lengths) in self.lists.iter_mut().zip(&mut smaller.lists).zip(lengths) {
            (kept.len, moved.len) = lengths;
        }
        larger.lists = self.lists;
        larger.entries = self.entries;
        if swapped { [smaller, larger] } else { [larger, smaller] }
    }
}

/// The items of the rows that are on `side`.
fn pick<T: Copy + Default>(items: &[T], numbers: &[[u32; 2]], side: usize, size: u32) -> Vec<T> {
    let mut picked = vec![T::default(); size as usize + 1];
    for (&item, numbers) in items.iter().zip(numbers) {
        picked[numbers[side].min(size) as usize] = item;
    }
    picked.pop();
    picked
}

/// Renumbers the entries, keeping the first side's in `from` and moving the second's to `to`.
/// Each is written to both, and only the count says whether it stays: there is nothing to mispredict.
fn partition(from: &mut [u64], to: &mut [u64], numbers: &[[u32; 2]]) -> (usize, usize) {
    let mut at = 0;
    let mut kept = 0;
    let mut moved = 0;
    // Unoptimised, as in a macro, a plain loop is several times faster than an iterator.
    while at < from.len() {
        let entry = from[at];
        let [first, second] = numbers[entry as u32 as usize];
        let rank = entry & !0xffff_ffff;
        from[kept] = rank | first as u64;
        to[moved] = rank | second as u64;
        kept += (first != ABSENT) as usize;
        moved += (second != ABSENT) as usize;
        at += 1;
    }
    (kept, moved)
}

/// The same where few rows move and none is on both sides, as in the long chains that trees on text have.
/// The branch is then well predicted, and `kept_numbers` take half the cache that `numbers` do.
fn partition_few(from: &mut [u64], to: &mut [u64], kept_numbers: &[u32], numbers: &[[u32; 2]]) -> (usize, usize) {
    let mut at = 0;
    let mut kept = 0;
    let mut moved = 0;
    while at < from.len() {
        let entry = from[at];
        let rank = entry & !0xffff_ffff;
        let row = entry as u32 as usize;
        if kept_numbers[row] != ABSENT {
            from[kept] = rank | kept_numbers[row] as u64;
            kept += 1;
        } else if numbers[row][1] != ABSENT {
            to[moved] = rank | numbers[row][1] as u64;
            moved += 1;
        }
        at += 1;
    }
    (kept, moved)
}
