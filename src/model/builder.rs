//! The one way to make a model, for learners, importers, saved files and callers alike.

use std::sync::Arc;

use rayon::prelude::*;

use super::tree::into_preorder;
use super::{LabelRule, Link, Model, Node, Numbers, Origin, Scoring, Tree, validate};
use crate::data::{Attribute, Kind, Notation, Schema};
use crate::error::{Error, Result};
use crate::options::{Missing, Number};

/// Builds a [`Model`] from its trees, and checks that it is sound.
///
/// Each score starts from its base, and each tree adds the leaf that a row reaches. The sums are divided,
/// and a [`Link`] turns them into probabilities or a value.
///
/// ```
/// use treegen::{IfMissing, Link, Model, Node, Test, Tree};
///
/// let stump = |threshold, low, high| {
///     Tree::new([Node::test(0, Test::Below(threshold), [1, 2], IfMissing::Branch(0)), Node::scalar(low), Node::scalar(high)])
/// };
/// let model = Model::builder("doors")
///     .numeric("width")
///     .labels("fits", ["no", "yes"])
///     .base([0.5])
///     .link(Link::Sigmoid(1.0))
///     .trees([stump(0.8, -2.0, 1.0), stump(1.2, 0.25, -3.0)])
///     .build()?;
/// assert_eq!([0.6, 0.9, 1.5].map(|width| model.predict(&[width]).label), [0, 1, 0]);
/// # Ok::<(), treegen::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct ModelBuilder {
    pub(crate) origin: Origin,
    pub(crate) schema: Arc<Schema>,
    pub(crate) notation: Notation,
    pub(crate) numbers: Numbers,
    /// With no base yet, there is one score per label.
    pub(crate) scoring: Scoring,
    pub(crate) missing: Missing,
    pub(crate) trees: Vec<Tree>,
}

impl Model {
    /// Starts a model of a value called `value`, with no features. The header of generated code gives
    /// `name` as its source.
    pub fn builder(name: impl Into<String>) -> ModelBuilder {
        let class = Attribute { name: "value".to_owned(), position: 0, kind: Kind::Numeric };
        let mut builder =
            ModelBuilder::of_schema(Arc::new(Schema { features: Vec::new(), class, left_out: Vec::new() }));
        builder.origin.table = name.into();
        builder
    }
}

fn nominal(labels: impl IntoIterator<Item: Into<String>>) -> Kind {
    Kind::Nominal { labels: labels.into_iter().map(Into::into).collect() }
}

impl ModelBuilder {
    pub(crate) fn of_schema(schema: Arc<Schema>) -> Self {
        let (origin, notation, numbers, missing, trees) = Default::default();
        Self { origin, schema, notation, numbers, scoring: Scoring::plain(0, LabelRule::Largest), missing, trees }
    }

    fn feature(mut self, name: String, kind: Kind) -> Self {
        let schema = Arc::make_mut(&mut self.schema);
        schema.features.push(Attribute { name, position: schema.features.len(), kind });
        schema.class.position = schema.features.len();
        self
    }

    fn class(mut self, name: String, kind: Kind) -> Self {
        let class = &mut Arc::make_mut(&mut self.schema).class;
        (class.name, class.kind) = (name, kind);
        self
    }

    /// Adds a feature of numbers.
    pub fn numeric(self, name: impl Into<String>) -> Self {
        self.feature(name.into(), Kind::Numeric)
    }

    /// Adds a feature of labels, which are numbered in the order given.
    pub fn nominal(self, name: impl Into<String>, labels: impl IntoIterator<Item: Into<String>>) -> Self {
        self.feature(name.into(), nominal(labels))
    }

    /// The model predicts one of these labels of the column `name`.
    pub fn labels(self, name: impl Into<String>, labels: impl IntoIterator<Item: Into<String>>) -> Self {
        self.class(name.into(), nominal(labels))
    }

    /// The model predicts the number `name`.
    pub fn value(self, name: impl Into<String>) -> Self {
        self.class(name.into(), Kind::Numeric)
    }

    /// Numbers are rounded to 32 bits before they are tested. Every threshold must be a 32-bit float.
    pub fn compare_as_f32(mut self) -> Self {
        self.numbers.kind = Number::F32;
        self
    }

    /// Scores are rounded to 32 bits after each addition. Every base and leaf must be a 32-bit float.
    pub fn sum_as_f32(mut self) -> Self {
        self.scoring.sum_as = Number::F32;
        self
    }

    /// A value of this feature within 1e-35 of 0 is missing, as with LightGBM's `zero_as_missing`.
    pub fn zero_is_missing(mut self, feature: usize) -> Self {
        if let Err(place) = self.numbers.zero_is_missing.binary_search(&feature) {
            self.numbers.zero_is_missing.insert(place, feature);
        }
        self
    }

    /// What each score starts from; by default 0, once per label. Two labels may have a single score.
    pub fn base(mut self, scores: impl IntoIterator<Item = f64>) -> Self {
        self.scoring.base = scores.into_iter().collect();
        self
    }

    /// Divides the sums, as a forest does by its number of trees.
    pub fn divided_by(mut self, divisor: f64) -> Self {
        self.scoring.divisor = divisor;
        self
    }

    /// How scores become probabilities or a value; by default they are left as they are.
    pub fn link(mut self, link: Link) -> Self {
        self.scoring.link = link;
        self
    }

    /// How scores choose a label; by default the largest, or for a single score whether it is above 0.
    pub fn label_rule(mut self, rule: LabelRule) -> Self {
        self.scoring.label_rule = rule;
        self
    }

    /// Adds trees, which are summed in the order given.
    pub fn trees(mut self, trees: impl IntoIterator<Item = Tree>) -> Self {
        self.trees.extend(trees);
        self
    }

    /// Checks everything, so that nothing that uses the model can go wrong.
    pub fn build(mut self) -> Result<Model> {
        let labels = self.schema.labels().len();
        let scoring = &mut self.scoring;
        if scoring.base.is_empty() {
            scoring.base = vec![0.0; if scoring.label_rule.takes_one_score() { 1 } else { labels.max(1) }];
        } else if (labels, scoring.base.len(), scoring.label_rule) == (2, 1, LabelRule::Largest) {
            scoring.label_rule = LabelRule::Above(0.0);
        }
        validate::check(&self.schema, &self.numbers, &self.scoring, &self.origin, &self.trees)
            .map_err(|fault| Error::data(format!("the model is not sound: {fault}")))?;
        let Self { origin, schema, notation, numbers, scoring, missing, trees } = self;
        Ok(Model {
            origin,
            schema,
            notation,
            numbers,
            scoring,
            missing,
            trees: trees.into_par_iter().map(in_preorder).collect::<Vec<_>>().into(),
        })
    }
}

pub(super) fn in_preorder(Tree { nodes, adds_to, mut counts, cover }: Tree) -> Tree {
    let (nodes, former) = into_preorder(nodes, |node| match node {
        Node::Split(split) => &mut split.children,
        Node::Leaf(_) => &mut [],
    });
    let cover = former.iter().map_while(|&id| cover.get(id).copied()).collect();
    let counts = former.into_iter().map_while(|id| counts.get_mut(id).map(std::mem::take)).collect();
    Tree { nodes, adds_to, counts, cover }
}
