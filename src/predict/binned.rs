//! Adding up an ensemble for a block of rows, by their bins.

use std::ops::Range;

use super::Rows;
use super::lookups::look_up;
use crate::layout::bins::{BinEdges, BinnedTrees, Quantiser, Sweep, SweptSplit, WalkNode};
use crate::math::with_widest_vectors;
use crate::model::Model;

/// A sweep keeps its bins in the nearest cache.
const ROWS_PER_SWEEP: usize = 512;
/// A large tree needs rows enough to pay for fetching it.
const ROWS_PER_WALK: usize = 2048;

/// Binned trees with their leaves laid out flat.
pub(super) struct BinnedScorer {
    trees: BinnedTrees,
    sweep: Option<Sweep>,
    /// The scores that the leaves add to, and how much.
    amounts: Vec<(usize, f64)>,
    /// Where each leaf's amounts start.
    first_amounts: Vec<usize>,
    has_scalar_leaves: bool,
}

impl BinnedScorer {
    /// The model has [raw thresholds](crate::passes::with_raw_thresholds).
    pub fn of(model: &Model) -> Option<Self> {
        let trees = BinnedTrees::of(model)?;
        let mut amounts = Vec::new();
        let mut first_amounts = vec![0];
        for tree in model.trees() {
            for (_, leaf) in tree.leaves() {
                leaf.for_each_amount(tree.adds_to(), 1.0, 0.0, |score, amount| amounts.push((score, amount)));
                first_amounts.push(amounts.len());
            }
        }
        let has_scalar_leaves = model.ensemble.has_scalar_leaves();
        Some(Self { sweep: trees.sweep(model), trees, amounts, first_amounts, has_scalar_leaves })
    }

    pub fn rows_per_block(&self) -> usize {
        if self.sweep.is_some() { ROWS_PER_SWEEP } else { ROWS_PER_WALK }
    }

    /// Adds all trees to the sums of a block, which lie row after row.
    pub fn add_trees(&self, model: &Model, rows: Rows, block: Range<usize>, sums: &mut [f64]) {
        let trees = &self.trees;
        let count = block.len();
        let width = trees.quantisers.len();
        if let Some(sweep) = &self.sweep {
            let mut bins = vec![0; width * count];
            let mut leaves = vec![0; count];
            let own = &trees.quantisers[..trees.first_lookup()];
            quantise(model, own, rows, block.clone(), |quantiser, row, bin| bins[quantiser * count + row] = bin as u8);
            look_up(model, trees, rows, block, &mut bins);
            for (splits, first) in sweep.trees.iter().zip(&trees.first_leaves) {
                with_widest_vectors(
                    #[inline(always)]
                    || sweep_tree(splits, sweep.is_symmetric, &bins, &mut leaves),
                );
                self.add_leaves(model, leaves.iter().map(|&leaf| first + usize::from(leaf)), sums);
            }
        } else {
            let mut bins = vec![0; count * width];
            let mut reached = vec![0; count];
            quantise(model, &trees.quantisers, rows, block, |quantiser, row, bin| bins[row * width + quantiser] = bin);
            for tree in 0..trees.roots.len() {
                self.walk_tree(tree, &bins, &mut reached);
                self.add_leaves(model, reached.iter().map(|&node| trees.nodes[node as usize].leaf as usize), sums);
            }
        }
    }

    /// Adds one leaf per row.
    fn add_leaves(&self, model: &Model, leaves: impl Iterator<Item = usize>, sums: &mut [f64]) {
        let ensemble = &*model.ensemble;
        let rows = leaves.zip(sums.chunks_exact_mut(ensemble.score_count()));
        if self.has_scalar_leaves {
            for (leaf, sums) in rows {
                let (score, amount) = self.amounts[leaf];
                ensemble.add(&mut sums[score], amount);
            }
            return;
        }
        for (leaf, sums) in rows {
            for &(score, amount) in &self.amounts[self.first_amounts[leaf]..self.first_amounts[leaf + 1]] {
                ensemble.add(&mut sums[score], amount);
            }
        }
    }

    /// Finds the node at which each row ends. The bins lie row after row.
    fn walk_tree(&self, tree: usize, bins: &[u32], reached: &mut [u32]) {
        let width = self.trees.quantisers.len();
        let nodes = &self.trees.nodes[..];
        reached.fill(self.trees.roots[tree] as u32);
        for _ in 0..self.trees.common_steps[tree] {
            for (node, bins) in reached.iter_mut().zip(bins.chunks_exact(width)) {
                *node = next_node(nodes, *node, bins);
            }
        }
        if !self.trees.has_longer_paths {
            return;
        }
        let mut walking: Vec<_> = (0..reached.len()).collect();
        while !walking.is_empty() {
            let mut left = 0;
            for turn in 0..walking.len() {
                let row = walking[turn];
                let bins = &bins[row * width..][..width];
                reached[row] = next_node(nodes, next_node(nodes, reached[row], bins), bins);
                walking[left] = row;
                left += usize::from(nodes[reached[row] as usize].next != reached[row]);
            }
            walking.truncate(left);
        }
    }
}

/// Gives `keep` each quantiser's number, each row's place in the block, and its bin.
pub(super) fn quantise(
    model: &Model,
    quantisers: &[Quantiser],
    rows: Rows,
    block: Range<usize>,
    mut keep: impl FnMut(usize, usize, u32),
) {
    for (number, quantiser) in quantisers.iter().enumerate() {
        let input = model.input(quantiser.feature);
        for row in block.clone() {
            let value = || rows.get(row, quantiser.feature);
            let bin = match &quantiser.edges {
                BinEdges::Categories(bins) => input.category(value(), bins.len()).map(|found| bins[found].into()),
                BinEdges::Thresholds(edges) => {
                    let value = input.tested(value());
                    (!value.is_nan()).then(|| edges.partition_point(|&edge| value > edge) as u32)
                }
                BinEdges::Lookup => Some(model.value_of(quantiser.feature, &rows.row(row)) as u32),
            };
            keep(number, row - block.start, bin.unwrap_or(quantiser.missing_bin));
        }
    }
}

#[inline]
fn next_node(nodes: &[WalkNode], node: u32, bins: &[u32]) -> u32 {
    let WalkNode { test, next, .. } = nodes[node as usize];
    next + u32::from(bins[test.quantiser as usize] & test.mask > test.bound)
}

/// Finds the leaf that each row reaches. The bins lie quantiser after quantiser.
#[inline(always)]
fn sweep_tree(splits: &[SweptSplit], is_symmetric: bool, bins: &[u8], leaves: &mut [u8]) {
    leaves.fill(0);
    for &SweptSplit { test, leftmost, skipped } in splits {
        let column = &bins[test.quantiser as usize * leaves.len()..];
        let mask = test.mask as u8;
        let bound = test.bound as u8;
        for (leaf, &bin) in leaves.iter_mut().zip(column) {
            *leaf += u8::from((is_symmetric | (*leaf == leftmost)) & (bin & mask > bound)) * skipped;
        }
    }
}
