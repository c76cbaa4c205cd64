//! The model's answer for a row. This is the reference: generated code does the same arithmetic in the same order.

use super::{Leaf, Model, Node, NodeId, Split, Tree};
use crate::options::Missing;

/// A model's answer for one row.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// An index into [`Schema::labels`](crate::Schema::labels); 0 for a model of a value.
    pub label: usize,
    /// The probability of each label; empty for a model of a value.
    pub probabilities: Vec<f64>,
    /// The number that a model of a value predicts.
    pub value: Option<f64>,
}

/// What the deciding function of generated code returns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Label(usize),
    Value(f64),
}

impl Answer {
    /// The label's index, or the value.
    pub fn number(self) -> f64 {
        match self {
            Self::Label(label) => label as f64,
            Self::Value(value) => value,
        }
    }
}

/// A model with a rule for missing values. Rows are functions from a feature to its raw value.
#[derive(Clone, Copy)]
pub(crate) struct Predictor<'a> {
    pub model: &'a Model,
    pub missing: Missing,
}

impl Leaf {
    /// Visits each score that it adds to, with the amount. Shares are of their whole and `added_rows` more.
    #[inline]
    pub(super) fn for_each_amount(
        &self,
        adds_to: usize,
        weight: f64,
        added_rows: f64,
        mut visit: impl FnMut(usize, f64),
    ) {
        match self {
            Self::Scalar(value) => visit(adds_to, weight * value),
            Self::Shares { parts, whole } => {
                let unit = weight / (whole + added_rows);
                parts.iter().for_each(|&(score, part)| visit(score as usize, unit * part));
            }
        }
    }
}

impl Predictor<'_> {
    /// The branch that a raw value takes, unless it is missing.
    #[inline]
    pub fn branch(&self, split: &Split, value: f64) -> Option<usize> {
        if split.test.labels().is_none() {
            return split.test.branch(self.model.numbers.tested(split.feature, value));
        }
        split.test.branch(self.label(split.feature, value)? as f64)
    }

    /// The label of a nominal feature that a raw value stands for, unless it is missing.
    #[inline]
    pub fn label(&self, feature: usize, value: f64) -> Option<usize> {
        let count = self.model.schema.features[feature].label_count();
        super::label_of(value, count, || self.model.numbers.has_other_label(feature))
    }

    /// Follows the row from `node` to a leaf, or to a test that must blend.
    #[inline]
    pub fn descend(&self, tree: &Tree, mut node: NodeId, row: &impl Fn(usize) -> f64) -> NodeId {
        while let Some(split) = tree[node].split()
            && let Some(branch) = self.branch(split, row(split.feature)).or_else(|| split.missing_branch(self.missing))
        {
            node = split.children[branch];
        }
        node
    }

    /// Adds the leaves that the row reaches from `start`. `prior` is Laplace's correction, or 0.
    pub fn add_tree(&self, tree: &Tree, start: NodeId, row: &impl Fn(usize) -> f64, prior: f64, sums: &mut [f64]) {
        let mut next = Some((start, 1.0));
        let mut pending = Vec::new();
        while let Some((start, weight)) = next {
            match &tree[self.descend(tree, start, row)] {
                Node::Leaf(leaf) => self.add_leaf(tree, leaf, weight, prior, sums),
                Node::Split(split) => {
                    // The heaviest branch is summed last, so that generated code can loop in place of recursing.
                    let weights = split.blend_weights();
                    let heaviest = split.main_branch();
                    let total: f64 = weights.iter().sum();
                    let lighter =
                        (0..weights.len()).rev().filter(|&branch| branch != heaviest && weights[branch] > 0.0);
                    pending.extend(
                        [heaviest]
                            .into_iter()
                            .chain(lighter)
                            .map(|branch| (split.children[branch], weight * (weights[branch] / total))),
                    );
                }
            }
            next = pending.pop();
        }
    }

    #[inline]
    fn add_leaf(&self, tree: &Tree, leaf: &Leaf, weight: f64, prior: f64, sums: &mut [f64]) {
        let scoring = &self.model.scoring;
        let added_rows = prior * sums.len() as f64;
        leaf.for_each_amount(tree.adds_to, weight, added_rows, |score, amount| scoring.add(&mut sums[score], amount));
        if let Leaf::Shares { whole, .. } = leaf
            && prior > 0.0
        {
            sums.iter_mut().for_each(|sum| *sum += weight / (whole + added_rows) * prior);
        }
    }

    pub fn scores(&self, row: &impl Fn(usize) -> f64, prior: f64) -> Vec<f64> {
        let mut sums = self.model.scoring.base.clone();
        self.model.trees().iter().for_each(|tree| self.add_tree(tree, 0, row, prior, &mut sums));
        self.model.scoring.divide(&mut sums);
        sums
    }

    pub fn answer_of(&self, scores: &[f64]) -> Answer {
        let scoring = &self.model.scoring;
        if self.model.predicts_value() {
            Answer::Value(scoring.value(scores))
        } else {
            Answer::Label(scoring.label_rule.choose(scores))
        }
    }

    pub fn answer(&self, row: &impl Fn(usize) -> f64) -> Answer {
        self.answer_of(&self.scores(row, 0.0))
    }

    /// The answer of a model with one tree for the rows that reach one of its leaves.
    pub fn leaf_answer(&self, tree: &Tree, leaf: &Leaf) -> Answer {
        let scoring = &self.model.scoring;
        let rule = self.model.scoring.label_rule;
        // A leaf holds few of what may be thousands of labels, and one with no share cannot take the lead.
        if let Leaf::Shares { parts, whole } = leaf
            && scoring.base.len() > 1
            && parts.iter().all(|part| part.1 > 0.0)
            && scoring.keeps_leaves()
        {
            let shares = parts.iter().map(|&(label, part)| (label as usize, 1.0 / whole * part));
            return Answer::Label(
                shares
                    .fold(
                        (0, 0.0),
                        |best, later| if later.0 == 0 || rule.prefers(later.1, best.1) { later } else { best },
                    )
                    .0,
            );
        }
        let mut sums = scoring.base.clone();
        self.add_leaf(tree, leaf, 1.0, 0.0, &mut sums);
        scoring.divide(&mut sums);
        self.answer_of(&sums)
    }

    pub fn predict(&self, row: impl Fn(usize) -> f64) -> Prediction {
        self.prediction_of(self.scores(&row, 0.0), row)
    }

    /// The prediction for a row whose scores are known.
    pub(super) fn prediction_of(&self, scores: Vec<f64>, row: impl Fn(usize) -> f64) -> Prediction {
        let scoring = &self.model.scoring;
        match self.answer_of(&scores) {
            Answer::Value(value) => Prediction { label: 0, probabilities: Vec::new(), value: Some(value) },
            Answer::Label(label) => {
                let scores = if scoring.laplace { self.scores(&row, 1.0) } else { scores };
                Prediction { label, probabilities: scoring.probabilities(scores), value: None }
            }
        }
    }
}

impl Model {
    pub(crate) fn predictor(&self) -> Predictor<'_> {
        Predictor { model: self, missing: self.missing }
    }

    /// The answer for one row, which has one value per feature: a number in the data's own units,
    /// a label's index, or NaN for missing. It is what generated code answers for the same row.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let model = Model::fit(&Table::read("examples/iris.arff", &Options::new())?, &Options::new())?;
    /// let answer = model.predict(&[5.1, 3.5, f64::NAN, 0.2]);
    /// assert_eq!(model.schema().labels()[answer.label], "Iris-setosa");
    /// assert_eq!(answer.probabilities, [1.0, 0.0, 0.0]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `row` does not have one value per feature.
    pub fn predict(&self, row: &[f64]) -> Prediction {
        assert_eq!(row.len(), self.schema.features.len(), "a row needs one value per feature");
        self.predictor().predict(|feature| row[feature])
    }
}
