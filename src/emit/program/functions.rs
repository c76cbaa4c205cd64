//! Cutting the steps into functions that every compiler takes, and takes quickly.

use super::{Step, StepId};

/// Deeper nesting overflows some parsers, and is past reading anyway.
const MOST_LEVELS: usize = 16;
/// In Java bytecode, roughly. HotSpot does not compile a method of over 8,000 bytes.
const MOST_BYTES: usize = 4500;
const CALL_BYTES: usize = 5;

pub(in crate::emit) struct Functions {
    pub steps: Vec<Step>,
    /// The first step of each function. The first function is `classify`, and each calls only later ones.
    pub starts: Vec<StepId>,
}

#[derive(Clone, Copy)]
struct Size {
    bytes: usize,
    levels: usize,
}

impl Functions {
    pub(super) fn new(mut steps: Vec<Step>) -> Self {
        let root = steps.len() - 1;
        let is_cut = choose_cuts(&mut steps);
        let (mut starts, mut call_of) = (vec![root], vec![None; steps.len()]);
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let mut step = std::mem::replace(&mut steps[id], Step::Blend);
            for next in step.next_steps() {
                if call_of[*next].is_none() {
                    pending.push(*next);
                    if is_cut[*next] {
                        call_of[*next] = Some(steps.len());
                        steps.push(Step::Call(starts.len()));
                        starts.push(*next);
                    }
                }
                *next = call_of[*next].unwrap_or(*next);
            }
            steps[id] = step;
        }
        Self { steps, starts }
    }

    /// Whether a step that can be reached blends.
    pub(super) fn blend(&self) -> bool {
        let mut pending = self.starts.clone();
        while let Some(id) = pending.pop() {
            match &self.steps[id] {
                Step::Blend => return true,
                Step::If { then, otherwise, .. } => pending.extend([otherwise, then]),
                Step::Match { arms, .. } => pending.extend(arms.iter().map(|arm| arm.step)),
                _ => {}
            }
        }
        false
    }

    /// Whether the function that starts here looks at its argument.
    pub fn reads_features(&self, start: StepId) -> bool {
        !matches!(self.steps[start], Step::Answer { .. })
    }
}

/// Works upwards, so that a cut always sets a large piece apart and no function is a stub.
fn choose_cuts(steps: &mut [Step]) -> Vec<bool> {
    let (mut sizes, mut uses) = (Vec::<Size>::with_capacity(steps.len()), vec![0; steps.len()]);
    let mut is_cut = vec![false; steps.len()];
    for step in steps {
        let (mut bytes, own_levels) = match step {
            Step::If { condition: super::Condition::IsMissing(_), .. } => (10, 0),
            Step::If { condition: super::Condition::Compare { if_missing: Some(_), .. }, .. } => (22, 1),
            Step::If { .. } => (12, 1),
            Step::Match { arms, .. } => (arms.iter().map(|arm| 10 * arm.labels.len()).sum::<usize>() + 40, 1),
            _ => (CALL_BYTES, 0),
        };
        let mut next: Vec<StepId> = step.next_steps().into_iter().map(|next| *next).collect();
        next.sort_by_key(|&next| sizes[next].bytes);
        let (mut levels, mut calls) = (0, next.len());
        for next in next {
            let size = sizes[next];
            uses[next] += 1;
            calls -= 1;
            let is_too_much =
                bytes + size.bytes + calls * CALL_BYTES > MOST_BYTES || size.levels + own_levels > MOST_LEVELS;
            // An arm that is spread over two matches must not be written twice.
            is_cut[next] |= size.levels > 0 && (is_too_much || uses[next] > 1);
            bytes += if is_cut[next] { CALL_BYTES } else { size.bytes };
            levels = levels.max(if is_cut[next] { 0 } else { size.levels });
        }
        sizes.push(Size { bytes, levels: levels + own_levels });
    }
    is_cut
}
