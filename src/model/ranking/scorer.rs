//! The sums of a block of a table's rows, by their ranks.

use std::ops::Range;

use super::{Ladder, Ranking, Rungs, Step, SweptSplit};
use crate::data::Table;
use crate::model::{Predictor, Test};

/// A ranking with all that its walks end in, laid out flat.
pub(in crate::model) struct Scorer<'a> {
    predictor: Predictor<'a>,
    ranking: Ranking,
    /// For each ladder, the largest value that fails each of its thresholds.
    limits: Vec<Vec<f64>>,
    sweep: Option<Vec<Vec<SweptSplit>>>,
    /// The scores that the leaves add to, and how much.
    amounts: Vec<(usize, f64)>,
    /// Where each leaf's amounts start.
    first_amounts: Vec<usize>,
}

impl Step {
    #[inline]
    fn taken(&self, ranks: &[u32]) -> u32 {
        self.next + u32::from(ranks[self.test.ladder as usize] & self.test.mask > self.test.bound)
    }
}

fn limits(ladder: &Ladder) -> Vec<f64> {
    let Rungs::Thresholds(tests) = &ladder.rungs else { return Vec::new() };
    let limit =
        |test: &Test| if let Test::Below(threshold) = test { Some(threshold.next_down()) } else { test.threshold() };
    tests.iter().filter_map(limit).collect()
}

impl<'a> Scorer<'a> {
    pub fn of(predictor: Predictor<'a>) -> Option<Self> {
        let ranking = Ranking::of(predictor.model)?;
        let mut amounts = Vec::new();
        let mut first_amounts = vec![0];
        for tree in predictor.model.trees() {
            for (_, leaf) in tree.leaves() {
                leaf.for_each_amount(tree.adds_to(), 1.0, 0.0, |score, amount| amounts.push((score, amount)));
                first_amounts.push(amounts.len());
            }
        }
        let limits = ranking.ladders.iter().map(limits).collect();
        let sweep = ranking.sweep(predictor.model);
        Some(Self { predictor, ranking, limits, sweep, amounts, first_amounts })
    }

    /// A sweep keeps its ranks in the nearest cache. A large tree needs rows enough to pay for fetching it.
    pub fn rows_per_block(&self) -> usize {
        if self.sweep.is_some() { 512 } else { 2048 }
    }

    /// The sums of all trees, row after row.
    pub fn sums(&self, table: &Table, rows: Range<usize>) -> Vec<f64> {
        let ranking = &self.ranking;
        let count = rows.len();
        let width = ranking.ladders.len();
        let mut sums = self.predictor.model.scoring.base.repeat(count);
        if let Some(sweep) = &self.sweep {
            let mut ranks = vec![0; width * count];
            let mut leaves = vec![0; count];
            self.rank(table, rows, |ladder, row, rank| ranks[ladder * count + row] = rank as u8);
            for (splits, first) in sweep.iter().zip(&ranking.first_leaves) {
                sweep_tree(splits, &ranks, &mut leaves);
                self.add_leaves(leaves.iter().map(|&leaf| first + usize::from(leaf)), &mut sums);
            }
        } else {
            let mut ranks = vec![0; count * width];
            let mut places = vec![0; count];
            self.rank(table, rows, |ladder, row, rank| ranks[row * width + ladder] = rank);
            for tree in 0..ranking.roots.len() {
                self.walk_tree(tree, &ranks, &mut places);
                self.add_leaves(places.iter().map(|&place| ranking.steps[place as usize].leaf as usize), &mut sums);
            }
        }
        sums
    }

    /// Gives `keep` each ladder's number, each row's place in the block, and its rank.
    fn rank(&self, table: &Table, rows: Range<usize>, mut keep: impl FnMut(usize, usize, u32)) {
        let numbers = &self.predictor.model.numbers;
        for (number, (ladder, limits)) in self.ranking.ladders.iter().zip(&self.limits).enumerate() {
            for row in rows.clone() {
                let feature = ladder.feature;
                let raw = table.columns[ladder.feature].get(row);
                let rank = match &ladder.rungs {
                    Rungs::Labels(ranks) => self.predictor.label(feature, raw).map(|label| ranks[label].into()),
                    Rungs::Thresholds(_) => Some(numbers.tested(feature, raw))
                        .filter(|value| !value.is_nan())
                        .map(|value| limits.partition_point(|&limit| value > limit) as u32),
                };
                keep(number, row - rows.start, rank.unwrap_or(ladder.missing));
            }
        }
    }

    /// Adds one leaf per row.
    fn add_leaves(&self, leaves: impl Iterator<Item = usize>, sums: &mut [f64]) {
        let model = self.predictor.model;
        let rows = leaves.zip(sums.chunks_exact_mut(model.scoring.base.len()));
        let add = |sums: &mut [f64], (score, amount): (usize, f64)| model.scoring.add(&mut sums[score], amount);
        if model.has_scalar_leaves() {
            return rows.for_each(|(leaf, sums)| add(sums, self.amounts[leaf]));
        }
        for (leaf, sums) in rows {
            self.amounts[self.first_amounts[leaf]..self.first_amounts[leaf + 1]]
                .iter()
                .for_each(|&amount| add(sums, amount));
        }
    }

    /// Finds the step at which each row ends.
    fn walk_tree(&self, tree: usize, ranks: &[u32], places: &mut [u32]) {
        let width = self.ranking.ladders.len();
        let steps = &self.ranking.steps[..];
        places.fill(self.ranking.roots[tree] as u32);
        for _ in 0..self.ranking.paces[tree] {
            for (place, ranks) in places.iter_mut().zip(ranks.chunks_exact(width)) {
                *place = steps[*place as usize].taken(ranks);
            }
        }
        let mut walking = Vec::from_iter(0..if self.ranking.has_stragglers { places.len() } else { 0 });
        while !walking.is_empty() {
            let mut left = 0;
            for turn in 0..walking.len() {
                let row = walking[turn];
                let ranks = &ranks[row * width..][..width];
                places[row] = steps[steps[places[row] as usize].taken(ranks) as usize].taken(ranks);
                walking[left] = row;
                left += usize::from(steps[places[row] as usize].next != places[row]);
            }
            walking.truncate(left);
        }
    }
}

/// Finds the leaf that each row reaches. The ranks lie ladder after ladder.
fn sweep_tree(splits: &[SweptSplit], ranks: &[u8], leaves: &mut [u8]) {
    leaves.fill(0);
    for &SweptSplit { test, leftmost, skipped } in splits {
        let column = &ranks[test.ladder as usize * leaves.len()..];
        let mask = test.mask as u8;
        let bound = test.bound as u8;
        for (leaf, &rank) in leaves.iter_mut().zip(column) {
            *leaf += u8::from((*leaf == leftmost) & (rank & mask > bound)) * skipped;
        }
    }
}
