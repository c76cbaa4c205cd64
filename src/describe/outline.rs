//! One tree as the views show it: an entry per branch, with the words for its test and its answer.

use super::rules::categories_left;
use super::words;
use crate::describe::words::amount;
use crate::error::printable;
use crate::model::{Counts, IfMissing, Leaf, Model, Node, NodeId, Split, Test, Tree};

/// Past this, categories that no row had share one entry even where J48 gives each its own.
const MOST_ENTRIES_SPELT_OUT: usize = 2_000_000;

pub(crate) struct Outline<'a> {
    pub model: &'a Model,
    pub tree: &'a Tree,
    /// In preorder.
    pub entries: Vec<Entry<'a>>,
    /// The training rows of each class at each node, or nothing.
    counts: Vec<Counts>,
    /// The significant digits of a leaf's value.
    digits: usize,
}

pub(crate) struct Entry<'a> {
    pub node: NodeId,
    pub depth: usize,
    /// `None` for the root.
    pub arrival: Option<Arrival<'a>>,
    pub children: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Arrival<'a> {
    /// The entry of the split.
    pub parent: usize,
    pub split: &'a Split,
    pub branch: usize,
    /// The one category that this entry stands for, of a split with a branch per category.
    pub category: Option<u32>,
}

impl<'a> Outline<'a> {
    /// With `spells_out`, each category that no row had gets an entry of its own, as in J48.
    pub fn new(model: &'a Model, tree: &'a Tree, spells_out: bool) -> Self {
        let spells_out = spells_out && model.node_count() <= MOST_ENTRIES_SPELT_OUT;
        let mut entries = Vec::<Entry>::new();
        let mut pending = vec![None::<Arrival>];
        while let Some(arrival) = pending.pop() {
            let id = entries.len();
            let node = arrival.map_or(0, |arrival| arrival.split.children[arrival.branch]);
            let depth = arrival.map_or(0, |arrival| entries[arrival.parent].depth + 1);
            if let Some(arrival) = arrival {
                entries[arrival.parent].children.push(id);
            }
            entries.push(Entry { node, depth, arrival, children: Vec::new() });
            let Some(split) = tree[node].split() else { continue };
            let by = |branch: usize, category: Option<u32>| Some(Arrival { parent: id, split, branch, category });
            let Test::EachOf(listed) = &split.test else {
                pending.extend([by(1, None), by(0, None)]);
                continue;
            };
            let rest_is_a_leaf = split.children.get(listed.len()).is_none_or(|&rest| tree[rest].split().is_none());
            if spells_out && rest_is_a_leaf {
                for category in (0..model.attribute(split.feature).category_count() as u32).rev() {
                    pending.push(by(split.test.branch(category.into()).unwrap_or(0), Some(category)));
                }
            } else {
                for branch in (0..split.children.len()).rev() {
                    pending.push(by(branch, listed.get(branch).copied()));
                }
            }
        }
        let counts = model.class_counts().unwrap_or_default();
        Self { model, tree, entries, counts, digits: words::digits_to_tell_apart(leaf_values(model, tree)) }
    }

    pub fn split(&self, entry: &Entry) -> Option<&'a Split> {
        self.tree[entry.node].split()
    }

    pub fn counts(&self, entry: &Entry) -> Option<&Counts> {
        self.counts.get(entry.node)
    }

    /// The training rows that reached an entry, where they are known.
    pub fn total(&self, entry: &Entry) -> Option<f64> {
        let model = self.model;
        if model.predicts_value() && !model.is_ensemble() && model.origin.rows > 0 {
            return self.tree.cover(entry.node);
        }
        self.counts(entry).map(Counts::total)
    }

    /// The label that a leaf of a model's only tree answers.
    pub fn label(&self, entry: &Entry) -> Option<usize> {
        let Node::Leaf(leaf) = &self.tree[entry.node] else { return None };
        let is_label = !self.model.is_ensemble() && !self.model.predicts_value();
        is_label.then(|| self.model.leaf_answer(leaf).number() as usize)
    }

    /// What a leaf answers, or adds to the scores; or the feature that a split tests.
    pub fn title(&self, entry: &Entry) -> String {
        let model = self.model;
        let class = &self.model.schema.class;
        let score = |score: usize| {
            let count = model.scores_per_member();
            if count > 1 { format!(" for {}", words::label(class, score % count)) } else { String::new() }
        };
        match (&self.tree[entry.node], self.label(entry)) {
            (Node::Split(split), _) => self.feature(split),
            (_, Some(label)) => words::label(class, label),
            (Node::Leaf(leaf), _) if !model.is_ensemble() => {
                words::rounded(model.leaf_answer(leaf).number(), self.digits)
            }
            (Node::Leaf(Leaf::Scalar(value)), _) => words::rounded(*value, self.digits) + &score(self.tree.adds_to()),
            (Node::Leaf(Leaf::Shares { parts, whole }), _) => parts
                .iter()
                .map(|&(index, part)| words::rounded(part / whole, self.digits) + &score(index as usize))
                .collect::<Vec<_>>()
                .join(", "),
        }
    }

    pub fn feature(&self, split: &Split) -> String {
        printable(&self.model.attribute(split.feature).name)
    }

    /// What follows the feature's name on the way to an entry: `<= 0.6`, `= red`. Unless it `is_plain`, it is
    /// in J48's form, where dates are numbers.
    pub fn outcome(&self, arrival: Arrival, is_plain: bool) -> String {
        let model = self.model;
        let Arrival { split, branch, category, .. } = arrival;
        let attribute = model.attribute(split.feature);
        let number =
            |value| if is_plain { words::value(model, split.feature, value) } else { model.number().text(value) };
        // J48 writes `!=` for the rest of a test of one category.
        let is_as_j48 = !is_plain && split.test.categories().is_some_and(|categories| categories.len() == 1);
        let outcome = match (category, categories_left(self, arrival).filter(|_| !is_as_j48)) {
            (Some(category), _) => words::category_set(attribute, &[category], true),
            (None, Some(categories)) => words::category_set(attribute, &categories, true),
            (None, None) => words::outcome(attribute, &split.test, branch, number),
        };
        let takes_missing = split.missing == IfMissing::Branch(branch) && !(split.test == Test::IsKnown && branch == 1);
        outcome + if takes_missing { " or missing" } else { "" }
    }

    /// The feature and the outcome, or nothing for the root.
    pub fn condition(&self, entry: &Entry, is_plain: bool) -> Option<String> {
        entry.arrival.map(|arrival| format!("{} {}", self.feature(arrival.split), self.outcome(arrival, is_plain)))
    }

    /// `47 of 48 rows` for a leaf, `48 rows` for a split, and nothing where the rows are not known.
    pub fn rows(&self, entry: &Entry) -> String {
        let counts = self.counts(entry).filter(|counts| !counts.is_empty());
        let right = counts.zip(self.label(entry)).map(|(counts, label)| counts.of(label));
        self.total(entry).map(|total| amount(right, total, self.model.origin.is_weighted)).unwrap_or_default()
    }

    /// `setosa: 50, virginica: 1`
    pub fn class_counts(&self, entry: &Entry) -> String {
        self.counts(entry).map(|counts| words::class_counts(&self.model.schema.class, counts)).unwrap_or_default()
    }
}

/// The numbers that the leaves of a regression model show.
fn leaf_values(model: &Model, tree: &Tree) -> Vec<f64> {
    if !model.predicts_value() {
        return Vec::new();
    }
    let value = |leaf: &Leaf| match leaf {
        _ if !model.is_ensemble() => model.leaf_answer(leaf).number(),
        Leaf::Scalar(value) => *value,
        Leaf::Shares { parts, whole } => parts.first().map_or(0.0, |part| part.1 / whole),
    };
    tree.leaves().map(|(_, leaf)| value(leaf)).collect()
}
