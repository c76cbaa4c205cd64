//! SHAP values for one row by itself. [`crate::layout::shap`] explains the method.
//!
//! One row gives a walk too little work between its turns, so that mispredicting them takes most of the time. Here a
//! tree is two plain loops over its splits, level by level: one down and one up. The points fill the vector's lanes.

use std::ops::Range;

use super::shap_block::lanes_of;
use crate::layout::bins::MaskedTest;
use crate::layout::shap::{ShapTree, ShapTrees};

const POINTS: usize = 4;
type Lanes = [f64; POINTS];

/// A tree's nodes, numbered level by level. The children of the split at place `n` are nodes `2n + 1` and `2n + 2`.
pub(super) struct LevelledTree {
    splits: Vec<LevelledSplit>,
    /// Each leaf's node and value.
    leaves: Vec<(usize, f64)>,
    points: Range<usize>,
}

struct LevelledSplit {
    test: MaskedTest,
    node: u32,
    group: u32,
    /// Here each node has a flag, after those of the groups.
    earlier_flag: u32,
    first_share: f64,
    earlier_share: f64,
}

/// A node as the walk in preorder meets it.
struct Met {
    level: usize,
    content: Content,
}

enum Content {
    /// Its place among all splits.
    Split(usize),
    Leaf(f64),
}

impl LevelledTree {
    pub fn new(shap: &ShapTrees, tree: &ShapTree) -> Self {
        let mut met = Vec::new();
        let mut next_split = tree.first_split;
        let mut level = 0;
        for leaf in &shap.leaves[tree.leaves.clone()] {
            for _ in 0..leaf.entered {
                met.push(Met { level, content: Content::Split(next_split) });
                next_split += 1;
                level += 1;
            }
            met.push(Met { level, content: Content::Leaf(leaf.value) });
            level -= leaf.finished as usize;
        }
        let mut by_level: Vec<_> = (0..met.len()).collect();
        by_level.sort_by_key(|&place| met[place].level);
        let mut nodes = vec![0; met.len()];
        for (node, place) in by_level.into_iter().enumerate() {
            nodes[place] = node;
        }

        let first_branch_flag = shap.first_branch_flag();
        let mut path = Vec::new();
        let mut splits = Vec::new();
        let mut leaves = Vec::new();
        for (Met { level, content }, node) in met.into_iter().zip(nodes) {
            path.truncate(level);
            path.push(node);
            let split = match content {
                Content::Split(place) => shap.splits[place],
                Content::Leaf(value) => {
                    leaves.push((node, value));
                    continue;
                }
            };
            let earlier_flag = match (split.earlier_flag as usize).checked_sub(first_branch_flag) {
                Some(branch) => (first_branch_flag + path[branch / 2 + 1]) as u32,
                None => split.earlier_flag,
            };
            splits.push(LevelledSplit {
                test: split.test,
                node: node as u32,
                group: split.group,
                earlier_flag,
                first_share: split.first_share,
                earlier_share: split.earlier_share,
            });
        }
        splits.sort_by_key(|split| split.node);
        Self { splits, leaves, points: tree.points.clone() }
    }

    pub fn split_count(&self) -> usize {
        self.splits.len()
    }
}

/// What the way down leaves at a split for the way up.
#[derive(Clone, Copy, Default)]
struct Descent {
    first_chance: Lanes,
    /// What the group gets per unit of difference between the branches' means.
    gain: Lanes,
}

pub(super) struct RowWalk {
    pub bins: Vec<u32>,
    pub flags: Vec<u32>,
    /// The values so far of each group.
    pub sums: Vec<Lanes>,
    first_branch_flag: usize,
    /// For each node: on the way down the chance of reaching it, and on the way up the mean of its leaves.
    nodes: Vec<Lanes>,
    descents: Vec<Descent>,
}

impl RowWalk {
    pub fn new(shap: &ShapTrees, quantiser_count: usize, most_splits: usize) -> Self {
        let node_count = 2 * most_splits + 1;
        Self {
            bins: vec![0; quantiser_count],
            flags: vec![1; shap.first_branch_flag() + node_count],
            sums: vec![Lanes::default(); shap.groups.len()],
            first_branch_flag: shap.first_branch_flag(),
            nodes: vec![Lanes::default(); node_count],
            descents: vec![Descent::default(); most_splits],
        }
    }

    #[inline(always)]
    pub fn add_tree(&mut self, shap: &ShapTrees, tree: &LevelledTree) {
        for some_points in shap.points[tree.points.clone()].chunks(POINTS) {
            let (places, weights) = lanes_of(some_points);
            self.descend(tree, places, weights);
            for &(node, value) in &tree.leaves {
                self.nodes[node] = [value; POINTS];
            }
            self.ascend(tree);
        }
    }

    #[inline(always)]
    fn descend(&mut self, tree: &LevelledTree, places: Lanes, weights: Lanes) {
        let bins = &self.bins[..];
        let flags = &mut self.flags[..];
        let nodes = &mut self.nodes[..];
        nodes[0] = [1.0; POINTS];
        for (place, (split, kept)) in tree.splits.iter().zip(&mut self.descents).enumerate() {
            let &LevelledSplit { test, first_share, earlier_share, .. } = split;
            let first_child = 2 * place + 1;
            let follows = flags[split.earlier_flag as usize];
            let takes_first = follows & u32::from(bins[test.quantiser as usize] & test.mask <= test.bound);
            flags[self.first_branch_flag + first_child..][..2].copy_from_slice(&[takes_first, follows - takes_first]);
            let pull = f64::from(takes_first) - f64::from(follows) * first_share;

            let reach = nodes[split.node as usize];
            let mut descent = Descent::default();
            let mut children = [Lanes::default(); 2];
            for point in 0..POINTS {
                let inverse = 1.0 / (earlier_share * (1.0 - places[point]) + places[point]);
                let pulled = pull * inverse;
                let first_chance = first_share + pulled * places[point];
                descent.first_chance[point] = first_chance;
                descent.gain[point] = weights[point] * earlier_share * inverse * pulled * reach[point];
                children[0][point] = reach[point] * first_chance;
                children[1][point] = reach[point] * (1.0 - first_chance);
            }
            *kept = descent;
            nodes[first_child..][..2].copy_from_slice(&children);
        }
    }

    #[inline(always)]
    fn ascend(&mut self, tree: &LevelledTree) {
        let nodes = &mut self.nodes[..];
        let all_sums = &mut self.sums[..];
        for (place, (split, &descent)) in tree.splits.iter().zip(&self.descents).enumerate().rev() {
            let mut mean = nodes[2 * place + 2];
            let first = nodes[2 * place + 1];
            let mut sums = all_sums[split.group as usize];
            for point in 0..POINTS {
                let difference = first[point] - mean[point];
                sums[point] += descent.gain[point] * difference;
                mean[point] += descent.first_chance[point] * difference;
            }
            all_sums[split.group as usize] = sums;
            nodes[split.node as usize] = mean;
        }
    }
}
