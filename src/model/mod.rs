//! What a model is, the builder that checks it, the reference predictor, and the saved file.
//!
//! A row's raw values pass through the *inputs*, the *ensemble* turns them into scores, and the *output* turns those
//! into probabilities, a label or a value.

mod arithmetic;
mod builder;
mod calibration;
mod counts;
mod ensemble;
mod file;
mod input;
mod link;
mod lookup;
mod origin;
mod output;
mod reference;
mod split;
mod threshold;
mod tree;
mod validate;

pub(crate) use arithmetic::{Arithmetic, ScoreList};
pub use builder::ModelBuilder;
pub(crate) use calibration::{Calibration, Curve, Segment};
pub(crate) use counts::{Counts, Tally};
pub(crate) use ensemble::Ensemble;
pub(crate) use file::FORMAT;
pub(crate) use input::{FeatureInput, MissingMarker};
pub use link::Link;
pub(crate) use lookup::{Combination, Lookup, LookupCondition, Lookups, MOST_CONDITIONS, radix};
pub(crate) use origin::Origin;
pub use output::LabelRule;
pub(crate) use output::{Cutoff, Output};
pub(crate) use reference::Answer;
pub use reference::Prediction;
pub use split::{IfMissing, NodeId, Split, Test};
pub(crate) use threshold::threshold_remark;
pub(crate) use tree::into_preorder;
pub use tree::{Leaf, Node, Tree};

use std::sync::Arc;

use crate::data::{Attribute, Notation, Schema, Table, Unlisted};
use crate::error::{Error, Result, counted};
use crate::options::{Missing, Number};

/// One decision tree or an ensemble of them, which predicts a label or a value.
///
/// Get one from [`Model::fit`], [`Model::from_json`] or [`Model::builder`].
///
/// ```
/// use treegen::{Model, Options, Table};
///
/// let table = Table::read("examples/iris.arff", &Options::new())?;
/// let model = Model::fit(&table, &Options::new())?;
/// assert_eq!((model.node_count(), model.leaf_count()), (9, 5));
/// assert_eq!(model.trees()[0].nodes()[0].split().map(|split| split.feature), Some(3));
/// # Ok::<(), treegen::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) origin: Origin,
    pub(crate) schema: Arc<Schema>,
    pub(crate) notation: Notation,
    /// One per feature.
    pub(crate) inputs: Vec<FeatureInput>,
    pub(crate) lookups: Arc<Lookups>,
    /// One per lookup.
    pub(crate) lookup_attributes: Arc<[Attribute]>,
    pub(crate) ensemble: Arc<Ensemble>,
    pub(crate) output: Output,
    /// `Heaviest` overrules every split that would blend.
    pub(crate) missing: Missing,
}

impl Model {
    /// The features, and the column that is predicted.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The trees, in the order in which they are summed.
    pub fn trees(&self) -> &[Tree] {
        &self.ensemble.trees
    }

    /// Whether the model predicts a number, rather than a label.
    pub fn predicts_value(&self) -> bool {
        !self.schema.class.is_nominal()
    }

    /// The number of nodes, leaves included. As in J48, a split may have one branch per category,
    /// and each counts even where categories that no row had share a node.
    pub fn node_count(&self) -> usize {
        self.leaf_count() + self.splits().count()
    }

    /// The number of leaves, counted in the same way.
    pub fn leaf_count(&self) -> usize {
        let added = |split: &Split| split.test.width(self.attribute(split.feature).category_count()) - 1;
        self.trees().len() + self.splits().map(added).sum::<usize>()
    }

    /// The most tests on the way to a leaf.
    pub fn depth(&self) -> usize {
        self.trees().iter().map(Tree::depth).max().unwrap_or(0)
    }

    /// The same model with another rule for the tests that would blend. `Learned` leaves them to blend, since only
    /// training can learn a branch.
    #[must_use]
    pub fn with_missing(self, missing: Missing) -> Self {
        Self { missing: if missing == Missing::Learned { Missing::Blend } else { missing }, ..self }
    }

    /// One line on what was read and learned.
    pub fn summary(&self) -> String {
        format!("{}: {}", self.schema.summary(self.origin.rows), self.size())
    }

    pub(crate) fn size(&self) -> String {
        let trees = if self.is_ensemble() { counted(self.trees().len(), "tree") + ", " } else { String::new() };
        let nodes = counted(self.node_count(), "node");
        let leaves = counted(self.leaf_count(), "leaf");
        format!("{trees}{nodes}, {leaves}, depth {}", self.depth())
    }

    /// The nodes that the trees really hold, where categories that share a branch count once.
    pub(crate) fn stored_node_count(&self) -> usize {
        self.trees().iter().map(Tree::len).sum()
    }

    /// The type that numeric features are rounded to.
    pub(crate) fn number(&self) -> Number {
        self.inputs[0].number
    }

    /// Whether it has more than one tree.
    pub(crate) fn is_ensemble(&self) -> bool {
        self.trees().len() > 1
    }

    pub(crate) fn only_tree(&self) -> Option<&Tree> {
        self.trees().first().filter(|_| self.trees().len() == 1)
    }

    /// Only a calibration has several members. Each has scores of its own.
    pub(crate) fn scores_per_member(&self) -> usize {
        self.output.calibration.as_ref().map_or(self.ensemble.score_count(), Calibration::scores_per_member)
    }

    /// Whether it knows the training weight that reached each node.
    pub(crate) fn has_covers(&self) -> bool {
        self.trees().iter().all(|tree| tree.has_covers() || tree.len() == 1)
    }

    pub(crate) fn splits(&self) -> impl Iterator<Item = &Split> {
        self.trees().iter().flat_map(|tree| tree.splits().map(|(_, split)| split))
    }

    /// Whether some test has not learned a branch for missing values, whatever the rule in force.
    pub(crate) fn can_blend(&self) -> bool {
        self.splits().any(|split| !split.blend_weights().is_empty())
    }

    /// Whether some missing value follows every branch of a test.
    pub(crate) fn blends(&self) -> bool {
        self.splits().any(|split| split.missing_branch(self.missing).is_none())
    }

    /// Whether some number besides NaN means "missing".
    pub(crate) fn has_missing_markers(&self) -> bool {
        self.inputs.iter().any(|input| input.missing_marker.is_some())
    }

    /// What each feature makes of a value that it does not list.
    pub(crate) fn unlisted(&self) -> Vec<Unlisted> {
        self.inputs.iter().map(|input| input.unlisted).collect()
    }

    /// The feature or the lookup that splits know by this number.
    pub(crate) fn attribute(&self, feature: usize) -> &Attribute {
        let features = &self.schema.features;
        features.get(feature).unwrap_or_else(|| &self.lookup_attributes[feature - features.len()])
    }

    /// How that feature or lookup is taken in.
    #[inline]
    pub(crate) fn input(&self, feature: usize) -> FeatureInput {
        self.inputs.get(feature).copied().unwrap_or_default()
    }

    /// Each test of one of the model's own features, in a split or in a lookup, with that feature.
    pub(crate) fn tests(&self) -> impl Iterator<Item = (usize, &Test)> {
        let in_splits = self.splits().map(|split| (split.feature, &split.test));
        let in_lookups = self.lookups.conditions().map(|condition| (condition.feature, &condition.test));
        in_splits.filter(|&(feature, _)| feature < self.inputs.len()).chain(in_lookups)
    }

    /// The features that an answer depends on, in rising order.
    pub(crate) fn tested_features(&self) -> Vec<usize> {
        let mut is_tested = vec![false; self.schema.features.len()];
        let combined = self.lookups.combinations.iter().flat_map(|combination| combination.features.iter().copied());
        for feature in self.tests().map(|(feature, _)| feature).chain(combined) {
            is_tested[feature] = true;
        }
        (0..is_tested.len()).filter(|&feature| is_tested[feature]).collect()
    }

    /// Refuses a table that does not hold what the model tests.
    pub(crate) fn check_table(&self, table: &Table) -> Result<()> {
        let tested = if table.unread_features.is_empty() { Vec::new() } else { self.tested_features() };
        self.check_table_has(table, &tested)
    }

    /// The same for a caller that knows the tested features.
    pub(crate) fn check_table_has(&self, table: &Table, tested: &[usize]) -> Result<()> {
        const HELP: &str = "read it with this model's `read_rows`";
        if !Arc::ptr_eq(&table.schema, &self.schema) && table.schema != self.schema {
            return Err(Error::usage("the table's columns are not the model's").help(HELP));
        }
        if let Some(&feature) = tested.iter().find(|&&feature| !table.has_read(feature)) {
            let name = &self.schema.features[feature];
            return Err(Error::usage(format!("the rows were read for another model, without {name}")).help(HELP));
        }
        Ok(())
    }
}
