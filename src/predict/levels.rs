//! Many rows advance through a tree a level at a time, with no branch on their values. That is several times faster
//! than mispredicting one's way down row by row. What is not a plain threshold is left to the reference predictor.

use std::ops::Range;

use super::Rows;
use crate::model::{Model, NodeId, Test, Tree};

/// The most rows that advance together.
pub(super) const BLOCK: usize = 512;

/// A tree's nodes, by their own numbers.
pub(super) struct LevelWalk(Vec<FlatNode>);

/// A node that compares a raw value with a threshold; any other node has `is_threshold` off.
#[derive(Clone, Copy, Default)]
struct FlatNode {
    threshold: f64,
    children: [u32; 2],
    feature: u32,
    is_threshold: bool,
}

impl LevelWalk {
    /// The model has [raw thresholds](crate::passes::with_raw_thresholds).
    pub fn new(model: &Model, tree: &Tree) -> Self {
        let mut nodes = vec![FlatNode::default(); tree.len()];
        for (id, split) in tree.splits() {
            if let Test::AtMost(threshold) = split.test
                && model.lookup(split.feature).is_none()
                && model.inputs[split.feature].missing_marker.is_none()
            {
                let children = [split.children[0] as u32, split.children[1] as u32];
                nodes[id] = FlatNode { threshold, children, feature: split.feature as u32, is_threshold: true };
            }
        }
        Self(nodes)
    }

    /// The node at which each row of a block meets a leaf, a missing value or another kind of test.
    pub fn advance(&self, rows: Rows, block: Range<usize>) -> impl Iterator<Item = NodeId> + use<> {
        let nodes = &self.0[..];
        let mut reached = [0u32; BLOCK];
        let mut active: [u16; BLOCK] = std::array::from_fn(|row| row as u16);
        let mut active_count = if nodes[0].is_threshold { block.len() } else { 0 };
        while active_count > 0 {
            for index in 0..std::mem::take(&mut active_count) {
                let row = usize::from(active[index]);
                let node = &nodes[reached[row] as usize];
                let value = rows.get(block.start + row, node.feature as usize);
                if !value.is_nan() {
                    reached[row] = node.children[usize::from(value > node.threshold)];
                    active[active_count] = row as u16;
                    active_count += usize::from(nodes[reached[row] as usize].is_threshold);
                }
            }
        }
        reached.into_iter().map(|node| node as NodeId)
    }
}
