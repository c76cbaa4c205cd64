//! The tree as nested tests: equal branches merged, and each missing value checked once.

use rustc_hash::FxHashMap;

use crate::options::Missing;
use crate::tolerance::EPSILON;
use crate::tree::{Counts, Model, NodeId, Split, Test};

pub(in crate::emit) type StepId = usize;

/// A wider match goes on in a second one, so that functions can be cut between them.
const MOST_LABELS_A_MATCH: usize = 200;
/// A last arm with more labels than this does not list them.
const MOST_LABELS_SPELT_OUT: usize = 3;
/// Up to this size a tree keeps its printed order; above it the likelier branch comes first.
const MOST_NODES_IN_PRINTED_ORDER: usize = 31;

#[derive(Clone)]
pub(in crate::emit) enum Step {
    /// A label, with how many of the training rows that get here have it.
    Answer {
        label: usize,
        right: f64,
        rows: f64,
    },
    /// The most probable label once the branches of missing values are blended.
    Blend,
    Call(usize),
    If {
        condition: Condition,
        then: StepId,
        otherwise: StepId,
    },
    /// The last arm takes whatever the others do not.
    Match {
        feature: usize,
        arms: Vec<Arm>,
    },
}

#[derive(Clone, Copy)]
pub(in crate::emit) enum Condition {
    IsMissing(usize),
    /// `threshold` is as the code stores it. `if_missing` is the outcome for a value that may be missing.
    Compare {
        feature: usize,
        threshold: f64,
        above: bool,
        if_missing: Option<bool>,
    },
}

/// What a comparison needs beside it to give the right outcome for a missing value.
pub(in crate::emit) enum Guard {
    None,
    OrMissing,
    AndKnown,
}

impl Guard {
    /// `bare` is what the bare comparison gives for a missing value, if that can be relied on.
    pub fn new(if_missing: Option<bool>, bare: Option<bool>) -> Self {
        match if_missing.filter(|&wanted| Some(wanted) != bare) {
            None => Self::None,
            Some(true) => Self::OrMissing,
            Some(false) => Self::AndKnown,
        }
    }
}

/// An arm that lists nothing is a wildcard.
#[derive(Clone)]
pub(in crate::emit) struct Arm {
    pub labels: Vec<usize>,
    pub missing: bool,
    pub step: StepId,
}

impl Step {
    pub fn next_steps(&mut self) -> Vec<&mut StepId> {
        match self {
            Self::If { then, otherwise, .. } => vec![then, otherwise],
            Self::Match { arms, .. } => arms.iter_mut().map(|arm| &mut arm.step).collect(),
            _ => Vec::new(),
        }
    }
}

struct Builder<'a> {
    model: &'a Model,
    missing: Missing,
    steps: Vec<Step>,
    /// The step of each node that is done.
    step_of: Vec<StepId>,
}

/// Each step comes after those that it leads to, so the last is the first to run.
pub(super) fn build(model: &Model, missing: Missing) -> Vec<Step> {
    let tree = &model.tree;
    let (counts, is_known) = (tree.answering_counts(), known_features(model, missing));
    let mut builder =
        Builder { model, missing, steps: Vec::with_capacity(2 * tree.len()), step_of: vec![0; tree.len()] };
    // The one label that a node answers for every row, blends included.
    let mut sole: Vec<Option<usize>> = vec![None; tree.len()];
    for id in (0..tree.len()).rev() {
        let answer = |label| Step::Answer { label, right: tree[id].counts.of(label), rows: tree[id].counts.total() };
        let step = match &tree[id].split {
            None => {
                sole[id] = Some(counts[id].label())
                    .filter(|&label| missing == Missing::Heaviest || wins_any_blend(counts[id], label));
                answer(counts[id].label())
            }
            Some(split) => {
                sole[id] = sole[split.children[0]]
                    .filter(|&label| split.children.iter().all(|&child| sole[child] == Some(label)));
                sole[id].map_or_else(|| builder.test(split, is_known[id]), answer)
            }
        };
        builder.step_of[id] = builder.push(step);
    }
    builder.steps
}

/// Whether the label leads by so much that rounding in a blend of such leaves cannot unseat it.
fn wins_any_blend(counts: &Counts, label: usize) -> bool {
    let (own, margin) = (counts.of(label), 4.0 * EPSILON * counts.total());
    counts.iter().all(|(other, count)| own - count > margin || (other >= label && count <= own))
}

/// For each split, whether the tests above it have shown that its feature is not missing.
fn known_features(model: &Model, missing: Missing) -> Vec<bool> {
    let tree = &model.tree;
    let (mut is_known, mut proofs) = (vec![false; tree.len()], vec![0usize; model.schema.features.len()]);
    let (parents, mut path) = (tree.parents(), Vec::<(NodeId, Option<usize>)>::new());
    for (id, split) in tree.splits() {
        let (parent, branch) = parents[id];
        while path.last().is_some_and(|&(above, _)| above != parent) {
            path.pop().and_then(|(_, proved)| proved).into_iter().for_each(|feature| proofs[feature] -= 1);
        }
        let above = tree[parent].split.as_ref().filter(|_| id > 0);
        let proved = above
            .filter(|above| missing == Missing::Blend || branch != tree.heaviest_branch(above))
            .map(|above| above.feature);
        proved.into_iter().for_each(|feature| proofs[feature] += 1);
        path.push((id, proved));
        is_known[id] = proofs[split.feature] > 0;
    }
    is_known
}

impl Builder<'_> {
    fn push(&mut self, step: Step) -> StepId {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn test(&mut self, split: &Split, is_known: bool) -> Step {
        let (tree, feature) = (&self.model.tree, split.feature);
        let heaviest = tree.heaviest_branch(split);
        let follows = (!is_known && self.missing == Missing::Heaviest).then_some(heaviest);
        let blend = (!is_known && self.missing == Missing::Blend).then(|| self.push(Step::Blend));
        let Test::AtMost(threshold) = split.test else { return self.labels(split, follows, blend) };

        let first = if tree.len() > MOST_NODES_IN_PRINTED_ORDER { heaviest } else { 0 };
        let threshold = self.model.numbers.stored(feature, threshold);
        let condition = Condition::Compare {
            feature,
            threshold,
            above: first == 1,
            if_missing: follows.map(|branch| branch == first),
        };
        let compare = Step::If {
            condition,
            then: self.step_of[split.children[first]],
            otherwise: self.step_of[split.children[1 - first]],
        };
        match blend {
            Some(then) => Step::If { condition: Condition::IsMissing(feature), then, otherwise: self.push(compare) },
            None => compare,
        }
    }

    fn labels(&mut self, split: &Split, follows: Option<usize>, blend: Option<StepId>) -> Step {
        let (mut arms, mut arm_of_answer) = (Vec::<Arm>::new(), FxHashMap::default());
        let mut arm_of_branch = Vec::new();
        for &child in &split.children {
            let step = self.step_of[child];
            let arm = match self.steps[step] {
                Step::Answer { label, .. } => *arm_of_answer.entry(label).or_insert(arms.len()),
                _ => arms.len(),
            };
            arm_of_branch.push(arm);
            if arm == arms.len() {
                arms.push(Arm { labels: Vec::new(), missing: false, step });
            } else if let Ok([Step::Answer { right, rows, .. }, Step::Answer { right: more_right, rows: more, .. }]) =
                self.steps.get_disjoint_mut([arms[arm].step, step])
            {
                (*right, *rows) = (*right + *more_right, *rows + *more);
            }
        }
        for label in 0..self.model.schema.features[split.feature].label_count() {
            arms[arm_of_branch[split.test.branch(label as f64).unwrap_or(0)]].labels.push(label);
        }
        if let Some(branch) = follows {
            arms[arm_of_branch[branch]].missing = true;
        }
        arms.extend(blend.map(|step| Arm { labels: Vec::new(), missing: true, step }));
        arms.retain(|arm| arm.missing || !arm.labels.is_empty());

        let widest = (0..arms.len()).max_by_key(|&arm| arms[arm].labels.len()).unwrap_or(0);
        let takes_missing =
            arms.iter().position(|arm| arm.missing).filter(|_| arms[widest].labels.len() <= MOST_LABELS_SPELT_OUT);
        let mut last = arms.remove(takes_missing.unwrap_or(widest));
        if arms.is_empty() {
            return self.steps[last.step].clone();
        }
        if takes_missing.is_none() {
            (last.labels, last.missing) = (Vec::new(), false);
        }
        self.chain(split.feature, arms, last)
    }

    /// One match, or several in a row where the labels are many.
    fn chain(&mut self, feature: usize, arms: Vec<Arm>, mut last: Arm) -> Step {
        let (mut matches, mut room) = (vec![Vec::new()], MOST_LABELS_A_MATCH);
        for mut arm in arms {
            while arm.labels.len() > room {
                let later = arm.labels.split_off(room);
                let part = Arm { labels: std::mem::replace(&mut arm.labels, later), missing: false, step: arm.step };
                matches.last_mut().into_iter().filter(|_| room > 0).for_each(|arms| arms.push(part.clone()));
                matches.push(Vec::new());
                room = MOST_LABELS_A_MATCH;
            }
            room -= arm.labels.len();
            matches.last_mut().into_iter().for_each(|arms| arms.push(arm.clone()));
        }
        if matches.len() > 1 {
            (last.labels, last.missing) = (Vec::new(), false);
        }
        loop {
            let mut arms = matches.pop().unwrap_or_default();
            arms.push(last);
            if matches.is_empty() {
                return Step::Match { feature, arms };
            }
            last = Arm { labels: Vec::new(), missing: false, step: self.push(Step::Match { feature, arms }) };
        }
    }
}
