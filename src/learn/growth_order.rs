//! A tree as if grown best first: at each step, the split that removes the most impurity.
//!
//! A node's test does not depend on when it is split, so the order can be read off the whole tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::CountedTree;
use crate::math::{Impurity, ordered_key};
use crate::model::NodeId;

/// The splits in order, passing over any that would make more than `most_leaves`.
pub(crate) fn best_first(tree: &CountedTree, impurity: Impurity, most_leaves: usize) -> Vec<NodeId> {
    let cost = |id: &NodeId| tree[*id].impurity(impurity);
    let waiting = |id: NodeId| {
        let saved = cost(&id) - tree[id].split.as_ref()?.children.iter().map(cost).sum::<f64>();
        Some((ordered_key(saved.max(0.0)), Reverse(id)))
    };
    let mut frontier = BinaryHeap::from_iter(waiting(0));
    let mut order = Vec::new();
    let mut leaves = 1;
    while let Some((_, Reverse(id))) = frontier.pop() {
        let children = tree[id].children();
        if tree[id].added_leaves() <= most_leaves - leaves {
            leaves += tree[id].added_leaves();
            order.push(id);
            frontier.extend(children.iter().filter_map(|&child| waiting(child)));
        }
    }
    order
}

pub(super) fn limit_leaves(tree: CountedTree, impurity: Impurity, most: usize) -> CountedTree {
    let mut is_kept = vec![false; tree.len()];
    for id in best_first(&tree, impurity, most) {
        is_kept[id] = true;
    }
    tree.cut(|id| !is_kept[id])
}
