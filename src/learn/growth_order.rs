//! A tree as if grown best first: at each step, the split that removes the most impurity.
//!
//! A node's test does not depend on when it is split, so the order can be read off the whole tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::descent::errors_as_leaves;
use super::{Impurity, Settings};
use crate::data::Table;
use crate::learn::CountedTree;
use crate::math::ordered_key;
use crate::model::NodeId;

/// The splits in order, passing over any that would make more than `most_leaves`.
pub(super) fn best_first(tree: &CountedTree, impurity: Impurity, most_leaves: usize) -> Vec<NodeId> {
    let cost = |id: &NodeId| impurity.of_node(&tree[*id]);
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

/// A tree's size after some splits, and the share of each table's rows that it then gets wrong.
pub(crate) struct GrowthPoint {
    pub leaves: usize,
    pub errors: [f64; 2],
}

pub(crate) fn growth_curve(tree: &CountedTree, settings: &Settings, tables: [&Table; 2]) -> Vec<GrowthPoint> {
    let errors = tables.map(|table| {
        let rows = table.labelled_rows();
        let weight = rows.iter().map(|&row| table.weight(row as usize)).sum::<f64>().max(f64::MIN_POSITIVE);
        errors_as_leaves(tree, table, &rows).into_iter().map(|errors| errors / weight).collect::<Vec<_>>()
    });
    let mut points = vec![GrowthPoint { leaves: 1, errors: [errors[0][0], errors[1][0]] }];
    for id in best_first(tree, settings.impurity, usize::MAX) {
        let last = &points[points.len() - 1];
        let children = tree[id].children();
        let after = |side: usize| {
            (last.errors[side] - errors[side][id] + children.iter().map(|&child| errors[side][child]).sum::<f64>())
                .max(0.0)
        };
        points.push(GrowthPoint { leaves: last.leaves + tree[id].added_leaves(), errors: [after(0), after(1)] });
    }
    points
}
