//! Cutting nested tests into functions that every compiler takes, and takes quickly.

use super::nodes::NestedNode;
use crate::lower::target::FunctionSize;

/// Deeper nesting overflows some parsers, and is past reading anyway.
const MOST_LEVELS: usize = 16;

#[derive(Clone, Copy)]
struct Extent {
    size: usize,
    levels: usize,
}

/// Which nodes start a function of their own, and the size of what is left around the last node.
/// It works upwards, so that a cut always sets a large piece apart and no function is a stub.
pub(super) fn choose(nodes: &[NestedNode], limit: &FunctionSize) -> (Vec<bool>, usize) {
    let mut extents = Vec::<Extent>::with_capacity(nodes.len());
    let mut uses = vec![0; nodes.len()];
    let mut is_cut = vec![false; nodes.len()];
    for node in nodes {
        let (mut size, own_levels, mut next) = match *node {
            NestedNode::If { comparison: None, then, otherwise, .. } => {
                (limit.missing_check, usize::from(!matches!(nodes[then], NestedNode::Blend(_))), vec![then, otherwise])
            }
            NestedNode::If { comparison: Some(comparison), then, otherwise, .. } => {
                (limit.comparison + comparison.if_missing.map_or(0, |_| limit.missing_check), 1, vec![then, otherwise])
            }
            NestedNode::Match { ref arms, .. } => {
                let categories: usize = arms.iter().map(|arm| arm.categories.len()).sum();
                (limit.switch + categories * limit.switch_category, 1, arms.iter().map(|arm| arm.then).collect())
            }
            NestedNode::Answer { .. } => (limit.leaf, 0, Vec::new()),
            NestedNode::Blend(_) => (limit.missing_check / 2, 0, Vec::new()),
        };
        next.sort_by_key(|&next| extents[next].size);
        let mut levels = 0;
        let mut calls = next.len();
        for next in next {
            let extent = extents[next];
            uses[next] += 1;
            calls -= 1;
            let is_too_much =
                size + extent.size + calls * limit.leaf > limit.most || extent.levels + own_levels > MOST_LEVELS;
            // An arm that is spread over two matches must not be written twice.
            is_cut[next] |= extent.levels > 0 && (is_too_much || uses[next] > 1);
            size += if is_cut[next] { limit.leaf } else { extent.size };
            levels = levels.max(if is_cut[next] { 0 } else { extent.levels });
        }
        extents.push(Extent { size, levels: levels + own_levels });
    }
    (is_cut, extents.last().map_or(0, |extent| extent.size))
}
