//! The nodes that nested tests are written from: a tree with equal branches merged, and each missing value checked once.

use rustc_hash::FxHashMap;

use super::Outcomes;
use crate::lower::ir::{Arm, Type};
use crate::lower::lowering::Lowering;
use crate::math::EPSILON;
use crate::model::{LabelRule, Leaf, Model, Node, NodeId, Split, Test, Tree};

pub(super) type NestedId = usize;

/// A wider match goes on in a second one, so that functions can be cut between them.
const MOST_CATEGORIES_PER_MATCH: usize = 200;
/// A last arm with more categories than this does not list them.
const MOST_CATEGORIES_SPELT_OUT: usize = 3;
/// Up to this size a tree keeps its printed order; above it the likelier branch comes first.
const MOST_NODES_IN_PRINTED_ORDER: usize = 31;

#[derive(Clone)]
pub(super) enum NestedNode {
    /// `support` is how many of the training rows that get here have this label, and how many there are.
    Answer { outcome: f64, support: Option<(f64, f64)> },
    /// A missing value follows every branch of this split.
    Blend(NodeId),
    /// With no comparison, it asks whether the feature is missing.
    If { feature: usize, comparison: Option<ThresholdTest>, then: NestedId, otherwise: NestedId },
    /// The last arm takes whatever the others do not.
    Match { feature: usize, arms: Vec<Arm<NestedId>> },
}

#[derive(Clone, Copy)]
pub(super) struct ThresholdTest {
    /// As the code stores it.
    pub threshold: f64,
    /// Whether it holds for the second branch.
    pub is_upper: bool,
    /// Whether the threshold itself belongs to the second branch.
    pub is_strict: bool,
    /// Its outcome for a value that may be missing.
    pub if_missing: Option<bool>,
}

impl ThresholdTest {
    pub fn holds_for(self, number: f64) -> bool {
        let is_lower = if self.is_strict { number < self.threshold } else { number <= self.threshold };
        is_lower != self.is_upper
    }
}

struct NodeBuilder<'a> {
    lowering: &'a Lowering<'a>,
    tree: &'a Tree,
    checks_categories: bool,
    nodes: Vec<NestedNode>,
    /// The node of each node that is done.
    node_of: Vec<NestedId>,
}

/// Each node comes after those that it leads to, so the last is the first to run.
/// If `checks_categories`, every test of categories is kept, and a value that is none of them is treated as a blend.
pub(super) fn of_tree(
    lowering: &Lowering,
    tree: &Tree,
    outcomes: &Outcomes,
    checks_categories: bool,
) -> Vec<NestedNode> {
    let model = lowering.model;
    let is_known = known_features(lowering.model, tree);
    let mut builder = NodeBuilder {
        lowering,
        tree,
        checks_categories,
        nodes: Vec::with_capacity(2 * tree.len()),
        node_of: vec![0; tree.len()],
    };
    let gives_labels = (outcomes.expression)(0.0).ty() == Type::Label;
    let class_counts = if gives_labels { model.class_counts() } else { None };
    // The one outcome that a node gives for every row, blends included.
    let mut sole: Vec<Option<f64>> = vec![None; tree.len()];
    for id in (0..tree.len()).rev() {
        let counts = class_counts.as_ref().map(|counts| &counts[id]);
        let answer = |outcome: f64| NestedNode::Answer {
            outcome,
            support: counts.map(|counts| (counts.of(outcome as usize), counts.total())),
        };
        let node = match &tree[id] {
            Node::Leaf(leaf) => {
                let outcome = (outcomes.of_leaf)(id, leaf);
                sole[id] = (!lowering.blends() || wins_any_blend(model, leaf, outcome as u32)).then_some(outcome);
                answer(outcome)
            }
            Node::Split(split) => {
                let first = sole[split.children[0]];
                if !builder.is_checked(split) && split.children.iter().all(|&child| sole[child] == first) {
                    sole[id] = first;
                }
                match sole[id] {
                    Some(outcome) => answer(outcome),
                    None => builder.test(id, split, is_known[id]),
                }
            }
        };
        builder.node_of[id] = builder.push(node);
    }
    builder.nodes
}

/// Whether the label leads by so much that rounding in a blend of such leaves cannot unseat it.
fn wins_any_blend(model: &Model, leaf: &Leaf, label: u32) -> bool {
    let Leaf::Shares { parts, whole } = leaf else { return false };
    let own = parts.iter().find(|part| part.0 == label).map_or(0.0, |part| part.1);
    // Several times the lead that a label needs, which leaves room for any rounding.
    let margin = 4.0 * EPSILON * whole;
    let wins_ties =
        |other: u32| other == label || (other > label && model.output.label_rule == LabelRule::ClearlyLargest);
    model.output.follows_leading_score()
        && model.ensemble.score_count() == model.schema.labels().len()
        && own > margin
        && parts.iter().all(|&(other, part)| own - part > margin || (wins_ties(other) && part <= own))
}

/// For each split, whether the tests above it have shown that its feature is not missing.
fn known_features(model: &Model, tree: &Tree) -> Vec<bool> {
    let mut is_known = vec![false; tree.len()];
    let mut proofs = FxHashMap::<usize, usize>::default();
    // A node to enter with the feature that its branch proves, or that proof to drop again.
    let mut pending = vec![(Some(0), None)];
    while let Some((entered, proved)) = pending.pop() {
        let Some(id) = entered else {
            if let Some(feature) = proved {
                *proofs.entry(feature).or_default() -= 1;
            }
            continue;
        };
        let Some(split) = tree[id].split() else { continue };
        if let Some(feature) = proved {
            *proofs.entry(feature).or_default() += 1;
        }
        is_known[id] = proofs.get(&split.feature).is_some_and(|&proofs| proofs > 0);
        pending.push((None, proved));
        let missing = split.missing_branch(model.missing);
        for (branch, &child) in split.children.iter().enumerate() {
            // Only a row that has the value takes another branch than the default.
            let proved = if Some(branch) == missing { None } else { Some(split.feature) };
            pending.push((Some(child), proved));
        }
    }
    is_known
}

impl NodeBuilder<'_> {
    fn push(&mut self, node: NestedNode) -> NestedId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn is_checked(&self, split: &Split) -> bool {
        self.checks_categories && split.test.categories().is_some()
    }

    fn test(&mut self, id: NodeId, split: &Split, is_known: bool) -> NestedNode {
        let model = self.lowering.model;
        let feature = split.feature;
        let missing = split.missing_branch(model.missing).filter(|_| !self.is_checked(split));
        let follows = missing.filter(|_| !is_known);
        let blend = (!is_known && missing.is_none()).then(|| self.push(NestedNode::Blend(id)));
        if split.test.categories().is_some() {
            return self.match_categories(split, follows, blend);
        }
        let children = [0, 1].map(|branch| self.node_of[split.children[branch]]);
        let Some(threshold) = split.test.threshold() else {
            return match blend.or(follows.filter(|&branch| branch == 1).map(|branch| children[branch])) {
                Some(then) => NestedNode::If { feature, comparison: None, then, otherwise: children[0] },
                None => self.nodes[children[0]].clone(),
            };
        };
        let blends = !split.blend_weights().is_empty();
        let is_large = self.tree.len() > MOST_NODES_IN_PRINTED_ORDER;
        let first = match follows {
            _ if blends && is_large => split.default_branch(),
            // With a missing value in the `else`, the comparison needs no check beside it.
            Some(branch) if !blends && self.lowering.target.missing_compares_false => 1 - branch,
            _ => 0,
        };
        let comparison = ThresholdTest {
            threshold: model.inputs[feature].stored(threshold),
            is_upper: first == 1,
            is_strict: matches!(split.test, Test::Below(_)),
            if_missing: follows.map(|branch| branch == first),
        };
        let compare =
            |otherwise| NestedNode::If { feature, comparison: Some(comparison), then: children[first], otherwise };
        let check = |then, otherwise| NestedNode::If { feature, comparison: None, then, otherwise };
        match blend {
            // Most rows then need no check at all.
            Some(blend) if is_large && self.lowering.missing_fails_comparisons(feature) => {
                compare(self.push(check(blend, children[1 - first])))
            }
            Some(blend) => check(blend, self.push(compare(children[1 - first]))),
            None => compare(children[1 - first]),
        }
    }

    /// One arm per distinct outcome or subtree, and the arm of each branch.
    fn merged_arms(&mut self, split: &Split) -> (Vec<Arm<NestedId>>, Vec<usize>) {
        let mut arms = Vec::<Arm<NestedId>>::new();
        let mut arm_of_outcome = FxHashMap::default();
        let mut arm_of_branch = Vec::new();
        for node in split.children.iter().map(|&child| self.node_of[child]) {
            let arm = match self.nodes[node] {
                NestedNode::Answer { outcome, .. } => *arm_of_outcome.entry(outcome.to_bits()).or_insert(arms.len()),
                _ => arms.len(),
            };
            arm_of_branch.push(arm);
            if arm == arms.len() {
                arms.push(Arm { categories: Vec::new(), missing: false, then: node });
            } else if let Ok(
                [NestedNode::Answer { support: Some(sum), .. }, NestedNode::Answer { support: Some(more), .. }],
            ) = self.nodes.get_disjoint_mut([arms[arm].then, node])
            {
                *sum = (sum.0 + more.0, sum.1 + more.1);
            }
        }
        (arms, arm_of_branch)
    }

    fn match_categories(&mut self, split: &Split, follows: Option<usize>, blend: Option<NestedId>) -> NestedNode {
        let (mut arms, arm_of_branch) = self.merged_arms(split);
        let listed = split.test.categories().unwrap_or_default();
        let count = self.lowering.model.schema.features[split.feature].category_count();
        // Once the rest are the most, their arm is sure to be the wildcard, and the others need not be gone through.
        let mut unlisted = (0..count as u32).filter(|category| listed.binary_search(category).is_err());
        let mut categories: Vec<_> = listed
            .iter()
            .copied()
            .chain(unlisted.by_ref().take(listed.len().max(MOST_CATEGORIES_SPELT_OUT) + 1))
            .collect();
        categories.sort_unstable();
        for category in categories {
            arms[arm_of_branch[split.test.branch(category.into()).unwrap_or(0)]].categories.push(category as usize);
        }
        if let Some(branch) = follows {
            arms[arm_of_branch[branch]].missing = true;
        }
        if let Some(then) = blend {
            arms.push(Arm { categories: Vec::new(), missing: true, then });
        }
        arms.retain(|arm| arm.missing || !arm.categories.is_empty());

        let widest = (0..arms.len()).max_by_key(|&arm| arms[arm].categories.len()).unwrap_or(0);
        let takes_missing = arms
            .iter()
            .position(|arm| arm.missing)
            .filter(|_| arms[widest].categories.len() <= MOST_CATEGORIES_SPELT_OUT);
        let mut last = arms.remove(takes_missing.unwrap_or(widest));
        if arms.is_empty() {
            return self.nodes[last.then].clone();
        }
        if takes_missing.is_none() {
            last.make_wildcard();
        }
        self.chain(split.feature, arms, last)
    }

    /// One match, or several in a row where the categories are many.
    fn chain(&mut self, feature: usize, arms: Vec<Arm<NestedId>>, mut last: Arm<NestedId>) -> NestedNode {
        let mut matches = Vec::new();
        let mut current = Vec::new();
        let mut room = MOST_CATEGORIES_PER_MATCH;
        for mut arm in arms {
            while arm.categories.len() > room {
                let categories: Vec<_> = arm.categories.drain(..room).collect();
                if room > 0 {
                    current.push(Arm { categories, missing: false, then: arm.then });
                }
                matches.push(std::mem::take(&mut current));
                room = MOST_CATEGORIES_PER_MATCH;
            }
            room -= arm.categories.len();
            current.push(arm);
        }
        if !matches.is_empty() {
            last.make_wildcard();
        }
        current.push(last);
        let mut node = NestedNode::Match { feature, arms: current };
        for mut arms in matches.into_iter().rev() {
            arms.push(Arm { categories: Vec::new(), missing: false, then: self.push(node) });
            node = NestedNode::Match { feature, arms };
        }
        node
    }
}
