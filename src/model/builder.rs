//! The one way to make a model, for learners, importers, saved files and callers alike.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Ensemble, FeatureInput, LabelRule, Link, Lookups, MissingMarker, Model, Origin, Output, Tree, validate};
use crate::data::{Attribute, Kind, Notation, Schema, limits};
use crate::error::{Error, Result};
use crate::options::{Missing, Number};

/// Builds a [`Model`] from its trees, and checks that it is sound.
///
/// Each score starts from its base, and each tree adds the leaf that a row reaches. The sums are divided,
/// and [links](Link) turn them into probabilities or a value.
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
    pub(crate) inputs: Vec<FeatureInput>,
    pub(crate) lookups: Lookups,
    /// With no base yet, there is one score per label.
    pub(crate) ensemble: Ensemble,
    pub(crate) output: Output,
    pub(crate) missing: Missing,
}

impl Model {
    /// Starts a regression model of a number called `value`, with no features. The header of generated code gives
    /// `name` as its source.
    pub fn builder(name: impl Into<String>) -> ModelBuilder {
        let class = Attribute { name: "value".to_owned(), position: 0, kind: Kind::Numeric };
        let mut builder =
            ModelBuilder::of_schema(Arc::new(Schema { features: Vec::new(), class, left_out: Vec::new() }));
        builder.origin.table = name.into();
        builder
    }
}

fn nominal(categories: impl IntoIterator<Item: Into<String>>) -> Kind {
    Kind::Nominal { categories: categories.into_iter().map(Into::into).collect() }
}

impl ModelBuilder {
    pub(crate) fn of_schema(schema: Arc<Schema>) -> Self {
        Self {
            origin: Origin::default(),
            inputs: vec![FeatureInput::default(); schema.features.len()],
            schema,
            notation: Notation::default(),
            lookups: Lookups::default(),
            ensemble: Ensemble::new(0, Vec::new()),
            output: Output::new(Link::Identity, LabelRule::Largest),
            missing: Missing::default(),
        }
    }

    /// A feature may be given its input before it is added.
    fn input(&mut self, feature: usize) -> &mut FeatureInput {
        if self.inputs.len() <= feature {
            let number = self.inputs.first().map_or(Number::F64, |input| input.number);
            self.inputs.resize(feature + 1, FeatureInput::of_type(number));
        }
        &mut self.inputs[feature]
    }

    fn feature(mut self, name: String, kind: Kind) -> Self {
        self.input(self.schema.features.len());
        let schema = Arc::make_mut(&mut self.schema);
        schema.features.push(Attribute { name, position: schema.features.len(), kind });
        schema.class.position = schema.features.len();
        self
    }

    fn class(mut self, name: String, kind: Kind) -> Self {
        let class = &mut Arc::make_mut(&mut self.schema).class;
        class.name = name;
        class.kind = kind;
        self
    }

    /// Adds a feature of numbers.
    pub fn numeric(self, name: impl Into<String>) -> Self {
        self.feature(name.into(), Kind::Numeric)
    }

    /// Adds a feature of categories, which are numbered in the order given.
    pub fn nominal(self, name: impl Into<String>, categories: impl IntoIterator<Item: Into<String>>) -> Self {
        self.feature(name.into(), nominal(categories))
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
        // Later features take their type from the first.
        self.input(0);
        for input in &mut self.inputs {
            input.number = Number::F32;
        }
        self
    }

    /// Scores are rounded to 32 bits after each addition. Every base and leaf must be a 32-bit float.
    pub fn sum_as_f32(mut self) -> Self {
        self.ensemble.precision = Number::F32;
        self
    }

    /// A value of this feature within 1e-35 of 0 is missing, as with LightGBM's `zero_as_missing`.
    pub fn zero_is_missing(mut self, feature: usize) -> Self {
        self.input(feature.min(limits::COLUMNS.most)).missing_marker = Some(MissingMarker::ZERO);
        self
    }

    /// What each score starts from; by default 0, once per label. Two labels may have a single score.
    pub fn base(mut self, scores: impl IntoIterator<Item = f64>) -> Self {
        self.ensemble.base = scores.into_iter().collect();
        self
    }

    /// Divides the sums, as a forest does by its number of trees.
    pub fn divided_by(mut self, divisor: f64) -> Self {
        self.ensemble.divisor = divisor;
        self
    }

    /// Adds a step from the scores to probabilities or a value. Steps run in the order given.
    pub fn link(mut self, link: Link) -> Self {
        self.output.add_link(link);
        self
    }

    /// How scores choose a label; by default the largest, or for a single score whether it is above 0.
    pub fn label_rule(mut self, rule: LabelRule) -> Self {
        self.output.label_rule = rule;
        self
    }

    /// Adds trees, which are summed in the order given.
    pub fn trees(mut self, trees: impl IntoIterator<Item = Tree>) -> Self {
        self.ensemble.trees.extend(trees);
        self
    }

    /// Checks everything, so that nothing that uses the model can go wrong.
    pub fn build(mut self) -> Result<Model> {
        let label_count = self.schema.labels().len();
        let has_one_score_for_two =
            label_count == 2 && self.ensemble.score_count() == 1 && self.output.calibration.is_none();
        let rule = &mut self.output.label_rule;
        if self.ensemble.base.is_empty() {
            self.ensemble.base = vec![0.0; if rule.takes_one_score() { 1 } else { label_count.max(1) }];
        } else if has_one_score_for_two && *rule == LabelRule::Largest {
            *rule = LabelRule::Above(0.0);
        }
        validate::check(&self).map_err(|fault| Error::data(format!("the model is not sound: {fault}")))?;
        let Self { origin, schema, notation, inputs, lookups, mut ensemble, output, missing } = self;
        ensemble.trees = ensemble.trees.into_par_iter().map(Tree::in_preorder).collect();
        let lookup_attributes = lookups.attributes(&schema).into();
        let lookups = Arc::new(lookups);
        let ensemble = Arc::new(ensemble);
        Ok(Model { origin, schema, notation, inputs, lookups, lookup_attributes, ensemble, output, missing })
    }
}
