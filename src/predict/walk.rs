//! Walks through binned trees that go in step: many rows through one tree, or one row through all trees.

use std::ops::Range;

use super::Rows;
use super::leaves::FlatLeaves;
use super::quantise::quantise;
use crate::layout::bins::{BinnedTrees, WalkNode};
use crate::model::Model;

/// A large tree needs rows enough to pay for fetching it.
pub(super) const BLOCK: usize = 2048;

/// Adds all trees to the sums of a block, which lie row after row.
pub(super) fn add_to_block(
    model: &Model,
    trees: &BinnedTrees,
    leaves: &FlatLeaves,
    rows: Rows,
    block: Range<usize>,
    sums: &mut [f64],
) {
    let width = trees.quantisers.len();
    let mut bins = vec![0; block.len() * width];
    let mut reached = vec![0; block.len()];
    quantise(model, &trees.quantisers, rows, block, |quantiser, row, bin| bins[row * width + quantiser] = bin);
    for (&root, &steps) in trees.roots.iter().zip(&trees.common_steps) {
        reached.fill(root as u32);
        walk(&trees.nodes, &mut reached, steps, &bins, width);
        if trees.has_longer_paths {
            finish(&trees.nodes, &mut reached, &bins, width);
        }
        for (&node, sums) in reached.iter().zip(sums.chunks_exact_mut(model.ensemble.score_count())) {
            leaves.add(&model.ensemble, trees.nodes[node as usize].leaf as usize, sums);
        }
    }
}

/// The same for one row.
pub(super) fn add_to_row(
    model: &Model,
    trees: &BinnedTrees,
    leaves: &FlatLeaves,
    rows: Rows,
    row: usize,
    sums: &mut [f64],
) {
    /// The nodes that these trees reach stay in the nearest cache from one step to the next.
    const TREES_AT_ONCE: usize = 64;
    let mut bins = vec![0; trees.quantisers.len()];
    quantise(model, &trees.quantisers, rows, row..row + 1, |quantiser, _, bin| bins[quantiser] = bin);
    let mut lanes = [0; TREES_AT_ONCE];
    for (roots, steps) in trees.roots.chunks(TREES_AT_ONCE).zip(trees.common_steps.chunks(TREES_AT_ONCE)) {
        let reached = &mut lanes[..roots.len()];
        for (node, &root) in reached.iter_mut().zip(roots) {
            *node = root as u32;
        }
        let mean_steps = steps.iter().sum::<usize>().div_ceil(steps.len());
        walk(&trees.nodes, reached, mean_steps, &bins, 0);
        if trees.has_longer_paths || steps.iter().any(|&steps| steps > mean_steps) {
            finish(&trees.nodes, reached, &bins, 0);
        }
        for &node in &*reached {
            leaves.add(&model.ensemble, trees.nodes[node as usize].leaf as usize, sums);
        }
    }
}

/// Moves every lane on by some steps. The bins of the lanes lie `stride` apart.
#[inline(always)]
fn walk(nodes: &[WalkNode], reached: &mut [u32], steps: usize, bins: &[u32], stride: usize) {
    for _ in 0..steps {
        for (lane, node) in reached.iter_mut().enumerate() {
            *node = next_node(nodes, *node, bins, lane * stride);
        }
    }
}

/// Takes the lanes on to their leaves, and drops each from the list when it is there.
#[inline(always)]
fn finish(nodes: &[WalkNode], reached: &mut [u32], bins: &[u32], stride: usize) {
    let mut walking: Vec<_> = (0..reached.len()).collect();
    while !walking.is_empty() {
        let mut left = 0;
        for turn in 0..walking.len() {
            let lane = walking[turn];
            let between = next_node(nodes, reached[lane], bins, lane * stride);
            let node = next_node(nodes, between, bins, lane * stride);
            reached[lane] = node;
            walking[left] = lane;
            left += usize::from(nodes[node as usize].next != node);
        }
        walking.truncate(left);
    }
}

#[inline(always)]
fn next_node(nodes: &[WalkNode], node: u32, bins: &[u32], first_bin: usize) -> u32 {
    let WalkNode { test, next, .. } = nodes[node as usize];
    next + u32::from(bins[first_bin + test.quantiser as usize] & test.mask > test.bound)
}
