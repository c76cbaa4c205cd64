//! Cutting nested tests into functions that every compiler takes, and takes quickly.

use super::steps::Step;
use crate::lower::target::FunctionSize;

/// Deeper nesting overflows some parsers, and is past reading anyway.
const MOST_LEVELS: usize = 16;

#[derive(Clone, Copy)]
struct Extent {
    size: usize,
    levels: usize,
}

/// Which steps start a function of their own, and the size of what is left around the last step.
/// It works upwards, so that a cut always sets a large piece apart and no function is a stub.
pub(super) fn choose(steps: &[Step], limit: &FunctionSize) -> (Vec<bool>, usize) {
    let mut extents = Vec::<Extent>::with_capacity(steps.len());
    let mut uses = vec![0; steps.len()];
    let mut is_cut = vec![false; steps.len()];
    for step in steps {
        let (mut size, own_levels, mut next) = match *step {
            Step::If { comparison: None, then, otherwise, .. } => {
                (limit.missing_check, usize::from(!matches!(steps[then], Step::Blend(_))), vec![then, otherwise])
            }
            Step::If { comparison: Some(comparison), then, otherwise, .. } => {
                (limit.comparison + comparison.if_missing.map_or(0, |_| limit.missing_check), 1, vec![then, otherwise])
            }
            Step::Match { ref arms, .. } => {
                let labels: usize = arms.iter().map(|arm| arm.labels.len()).sum();
                (limit.switch + labels * limit.switch_label, 1, arms.iter().map(|arm| arm.then).collect())
            }
            Step::Answer { .. } => (limit.leaf, 0, Vec::new()),
            Step::Blend(_) => (limit.missing_check / 2, 0, Vec::new()),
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
