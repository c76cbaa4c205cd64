//! The model's answer for a row. This is the reference: generated code does the same arithmetic in the same order.
//!
//! A row is a function from a feature to its raw value.

use super::{Leaf, Model, Node, NodeId, Split, Test, Tree};

/// A model's answer for one row.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// An index into [`Schema::labels`](crate::Schema::labels); 0 for regression.
    pub label: usize,
    /// The probability of each label; empty for regression.
    pub probabilities: Vec<f64>,
    /// The number that a regression model predicts.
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

impl Leaf {
    /// Visits each score that it adds to, with the amount. Shares are of their whole and `added_rows` more.
    #[inline]
    pub(crate) fn for_each_amount(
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
                for &(score, part) in parts {
                    visit(score as usize, unit * part);
                }
            }
        }
    }
}

impl Model {
    /// The answer for one row, which has one value per feature: a number in the data's own units,
    /// a category's index, or NaN for missing. It is what generated code answers for the same row.
    /// For many rows, a [`Predictor`](crate::Predictor) is several times faster.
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
        let row = |feature: usize| row[feature];
        self.prediction_of(&self.scores(&row), &row)
    }

    /// The branch that a row takes, unless the tested value is missing.
    #[inline]
    pub(crate) fn branch(&self, split: &Split, row: &impl Fn(usize) -> f64) -> Option<usize> {
        self.branch_of(split.feature, &split.test, self.value_of(split.feature, row))
    }

    /// The same for a feature's raw value.
    #[inline]
    pub(super) fn branch_of(&self, feature: usize, test: &Test, value: f64) -> Option<usize> {
        if test.categories().is_none() {
            return test.branch(self.input(feature).tested(value));
        }
        test.branch(self.category(feature, value)? as f64)
    }

    /// The category that a raw value stands for, unless it is missing.
    #[inline]
    pub(crate) fn category(&self, feature: usize, value: f64) -> Option<usize> {
        self.inputs[feature].category(value, self.schema.features[feature].category_count())
    }

    /// Whether the splits take a raw value for missing.
    pub(crate) fn is_missing(&self, feature: usize, value: f64) -> bool {
        if self.schema.features[feature].is_nominal() {
            return self.category(feature, value).is_none();
        }
        self.inputs[feature].tested(value).is_nan()
    }

    /// Follows the row from `node` to a leaf, or to a split that must blend.
    #[inline]
    pub(crate) fn descend(&self, tree: &Tree, mut node: NodeId, row: &impl Fn(usize) -> f64) -> NodeId {
        while let Some(split) = tree[node].split()
            && let Some(branch) = self.branch(split, row).or_else(|| split.missing_branch(self.missing))
        {
            node = split.children[branch];
        }
        node
    }

    /// Adds the leaves that the row reaches from `start`. `prior` is Laplace's correction, or 0.
    pub(crate) fn add_tree(
        &self,
        tree: &Tree,
        start: NodeId,
        row: &impl Fn(usize) -> f64,
        prior: f64,
        sums: &mut [f64],
    ) {
        let mut next = Some((start, 1.0));
        let mut pending = Vec::new();
        while let Some((start, weight)) = next {
            match &tree[self.descend(tree, start, row)] {
                Node::Leaf(leaf) => self.add_leaf(tree, leaf, weight, prior, sums),
                Node::Split(split) => {
                    let weights = split.blend_weights();
                    let total: f64 = weights.iter().sum();
                    let weighted = |branch: usize| (split.children[branch], weight * (weights[branch] / total));
                    // The heaviest branch is summed last, so that generated code can loop in place of recursing.
                    let heaviest = split.default_branch();
                    pending.push(weighted(heaviest));
                    for branch in (0..weights.len()).rev() {
                        if branch != heaviest && weights[branch] > 0.0 {
                            pending.push(weighted(branch));
                        }
                    }
                }
            }
            next = pending.pop();
        }
    }

    #[inline]
    fn add_leaf(&self, tree: &Tree, leaf: &Leaf, weight: f64, prior: f64, sums: &mut [f64]) {
        let added_rows = prior * sums.len() as f64;
        leaf.for_each_amount(tree.adds_to, weight, added_rows, |score, amount| {
            self.ensemble.add(&mut sums[score], amount)
        });
        if let Leaf::Shares { whole, .. } = leaf
            && prior > 0.0
        {
            for sum in sums {
                *sum += weight / (whole + added_rows) * prior;
            }
        }
    }

    /// Laplace's correction to the scores that decide. It changes no label, except where a threshold looks at the
    /// probabilities.
    pub(crate) fn deciding_prior(&self) -> f64 {
        f64::from(self.ensemble.laplace && self.output.label_rule.cutoff().is_some())
    }

    /// The scores that decide.
    pub(crate) fn scores(&self, row: &impl Fn(usize) -> f64) -> Vec<f64> {
        self.scores_with_prior(row, self.deciding_prior())
    }

    fn scores_with_prior(&self, row: &impl Fn(usize) -> f64, prior: f64) -> Vec<f64> {
        let mut sums = self.ensemble.base.clone();
        for tree in self.trees() {
            self.add_tree(tree, 0, row, prior, &mut sums);
        }
        self.ensemble.divide(&mut sums);
        sums
    }

    pub(crate) fn answer(&self, row: &impl Fn(usize) -> f64) -> Answer {
        self.answer_of(&self.scores(row))
    }

    pub(crate) fn answer_of(&self, scores: &[f64]) -> Answer {
        if self.predicts_value() {
            Answer::Value(self.output.value(scores))
        } else {
            Answer::Label(self.output.label(scores))
        }
    }

    /// The answer of a model with one tree for the rows that reach one of its leaves.
    pub(crate) fn leaf_answer(&self, leaf: &Leaf) -> Answer {
        let rule = self.output.label_rule;
        // A leaf holds few of what may be thousands of labels, and one with no share cannot take the lead.
        if let Leaf::Shares { parts, whole } = leaf
            && self.ensemble.score_count() > 1
            && self.output.follows_leading_score()
            && parts.iter().all(|&(_, part)| part > 0.0)
            && self.ensemble.is_plain_tree()
        {
            let mut best_label = 0;
            let mut best_share = 0.0;
            for &(label, part) in parts {
                let share = 1.0 / whole * part;
                if label == 0 || rule.prefers(share, best_share) {
                    best_label = label as usize;
                    best_share = share;
                }
            }
            return Answer::Label(best_label);
        }
        let mut sums = self.ensemble.base.clone();
        self.add_leaf(&self.trees()[0], leaf, 1.0, self.deciding_prior(), &mut sums);
        self.ensemble.divide(&mut sums);
        self.answer_of(&sums)
    }

    /// Writes the probabilities of a row whose scores are known.
    pub(crate) fn write_probabilities(&self, scores: &[f64], row: &impl Fn(usize) -> f64, probabilities: &mut [f64]) {
        if self.ensemble.laplace {
            self.output.write_probabilities(&self.scores_with_prior(row, 1.0), probabilities);
        } else {
            self.output.write_probabilities(scores, probabilities);
        }
    }

    /// The prediction for a row whose scores are known.
    pub(crate) fn prediction_of(&self, scores: &[f64], row: &impl Fn(usize) -> f64) -> Prediction {
        match self.answer_of(scores) {
            Answer::Value(value) => Prediction { label: 0, probabilities: Vec::new(), value: Some(value) },
            Answer::Label(label) => {
                let mut probabilities = vec![0.0; self.schema.labels().len()];
                self.write_probabilities(scores, row, &mut probabilities);
                Prediction { label, probabilities, value: None }
            }
        }
    }
}
