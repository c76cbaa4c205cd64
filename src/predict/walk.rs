//! Walks through binned trees that go in step: many rows through one tree, or one row through many trees.

use std::ops::Range;

use super::Rows;
use super::leaves::FlatLeaves;
use super::quantise::quantise;
use crate::layout::LANES;
use crate::layout::bins::{BinnedTrees, MaskedTest, WalkNode};
use crate::model::Model;

/// A large tree needs rows enough to pay for fetching it.
pub(super) const BLOCK: usize = 2048;

pub(super) struct Walker {
    /// One of each per node.
    nodes: Vec<CompactNode>,
    leaf_entries: Vec<u32>,
    /// For one row: the trees in groups of similar depth.
    groups: Vec<TreeGroup>,
    /// Each tree's place among the lanes of all groups.
    lanes: Vec<u32>,
}

/// A node in eight bytes. With sixteen, a deep forest took twice as long.
#[derive(Clone, Copy)]
struct CompactNode {
    /// Above the low byte, how far on its first child is, or 0 for a leaf. The low byte is the mask, whose sign extends.
    distance_and_mask: u32,
    quantiser: u16,
    bound: u16,
}

impl CompactNode {
    /// No level of a tree has 2²⁴ nodes, since a model has at most 20 million.
    fn of((number, node): (u32, &WalkNode)) -> Self {
        let MaskedTest { quantiser, mask, bound } = node.test;
        Self {
            distance_and_mask: (node.next - number) << 8 | mask & 0xff,
            quantiser: quantiser as u16,
            bound: bound as u16,
        }
    }

    fn distance(self) -> usize {
        (self.distance_and_mask >> 8) as usize
    }
}

struct TreeGroup {
    roots: [u32; LANES],
    steps: usize,
}

/// A walk that has not reached its leaf.
#[derive(Clone, Copy, Default)]
struct Unfinished {
    lane: u32,
    node: u32,
}

impl Walker {
    /// `None` if there are too many quantisers, which only a model with lookups can have.
    pub fn of(trees: &BinnedTrees, leaves: &FlatLeaves) -> Option<Self> {
        u16::try_from(trees.quantisers.len()).ok()?;
        let mut by_depth: Vec<_> = (0..trees.roots.len()).collect();
        by_depth.sort_by_key(|&tree| trees.common_steps[tree]);
        let mut lanes = vec![0; by_depth.len()];
        for (lane, &tree) in (0..).zip(&by_depth) {
            lanes[tree] = lane;
        }
        let group = |members: &[usize]| TreeGroup {
            // A lane that is left over walks the first tree again.
            roots: std::array::from_fn(|lane| trees.roots[*members.get(lane).unwrap_or(&members[0])] as u32),
            steps: trees.common_steps[members[members.len() - 1]],
        };
        Some(Self {
            nodes: (0..).zip(&trees.nodes).map(CompactNode::of).collect(),
            leaf_entries: trees.nodes.iter().map(|node| leaves.entry(node.leaf as usize)).collect(),
            groups: by_depth.chunks(LANES).map(group).collect(),
            lanes,
        })
    }

    /// Adds all trees to the sums of a block, which lie row after row.
    pub fn add_to_block(
        &self,
        model: &Model,
        trees: &BinnedTrees,
        leaves: &FlatLeaves,
        rows: Rows,
        block: Range<usize>,
        sums: &mut [f64],
    ) {
        let width = trees.quantisers.len();
        let mut reached = vec![[0; LANES]; block.len().div_ceil(LANES)];
        let mut bins = vec![0; reached.len() * LANES * width];
        let mut unfinished = vec![Unfinished::default(); reached.len() * LANES];
        quantise(model, &trees.quantisers, rows, block, |quantiser, row, bin| {
            bins[row * width + quantiser] = bin as u16
        });
        for (&root, &steps) in trees.roots.iter().zip(&trees.common_steps) {
            for (nodes, bins) in reached.iter_mut().zip(bins.chunks_exact(LANES * width)) {
                *nodes = self.walk([root as u32; LANES], steps, bins, width);
            }
            let reached = reached.as_flattened_mut();
            if trees.has_longer_paths {
                self.finish(reached, &mut unfinished, &bins, width);
            }
            for (&node, sums) in reached.iter().zip(sums.chunks_exact_mut(model.ensemble.score_count())) {
                leaves.add(&model.ensemble, self.leaf_entries[node as usize], sums);
            }
        }
    }

    /// The same for one row.
    pub fn add_to_row(
        &self,
        model: &Model,
        trees: &BinnedTrees,
        leaves: &FlatLeaves,
        rows: Rows,
        row: usize,
        sums: &mut [f64],
    ) {
        let mut bins = vec![0; trees.quantisers.len()];
        quantise(model, &trees.quantisers, rows, row..row + 1, |quantiser, _, bin| bins[quantiser] = bin as u16);
        let mut reached: Vec<_> =
            self.groups.iter().map(|group| self.walk(group.roots, group.steps, &bins, 0)).collect();
        let reached = reached.as_flattened_mut();
        if trees.has_longer_paths {
            self.finish(reached, &mut vec![Unfinished::default(); reached.len()], &bins, 0);
        }
        for &lane in &self.lanes {
            leaves.add(&model.ensemble, self.leaf_entries[reached[lane as usize] as usize], sums);
        }
    }

    /// Moves a few lanes on by some steps. Their bins lie `stride` apart.
    #[inline(always)]
    fn walk(&self, roots: [u32; LANES], steps: usize, bins: &[u16], stride: usize) -> [u32; LANES] {
        let all = &self.nodes[..];
        let mut nodes = roots.map(|root| root as usize);
        for _ in 0..steps {
            for (lane, node) in nodes.iter_mut().enumerate() {
                *node = next_node(all, *node, bins, lane * stride);
            }
        }
        nodes.map(|node| node as u32)
    }

    /// Takes the lanes on to their leaves. `list` is room for those that are not there yet.
    #[inline(always)]
    fn finish(&self, reached: &mut [u32], list: &mut [Unfinished], bins: &[u16], stride: usize) {
        let all = &self.nodes[..];
        let is_split = |node: u32| usize::from(all[node as usize].distance() != 0);
        let mut left = 0;
        for (lane, &node) in (0..).zip(&*reached) {
            list[left] = Unfinished { lane, node };
            left += is_split(node);
        }
        while left > 0 {
            // Were the list shortened in this loop, no step could start before the last had found its place.
            for walk in &mut list[..left] {
                let first_bin = walk.lane as usize * stride;
                walk.node = next_node(all, next_node(all, walk.node as usize, bins, first_bin), bins, first_bin) as u32;
            }
            for turn in 0..std::mem::take(&mut left) {
                let walk = list[turn];
                reached[walk.lane as usize] = walk.node;
                list[left] = walk;
                left += is_split(walk.node);
            }
        }
    }
}

#[inline(always)]
fn next_node(nodes: &[CompactNode], node: usize, bins: &[u16], first_bin: usize) -> usize {
    let own = nodes[node];
    let masked = bins[first_bin + usize::from(own.quantiser)] & own.distance_and_mask as i8 as u16;
    node + own.distance() + usize::from(masked > own.bound)
}
