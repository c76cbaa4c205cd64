//! The model: trees and how they combine, the builder that checks them, prediction, and the saved file.

mod blocks;
mod builder;
mod counted;
mod counts;
mod file;
mod numbers;
mod origin;
mod packing;
mod predict;
mod probes;
mod ranking;
mod reshape;
mod scoring;
mod split;
mod tree;
mod validate;

pub use builder::ModelBuilder;
pub(crate) use counted::{CountedNode, CountedSplit, CountedTree, Spread};
pub(crate) use counts::{Counts, Tally, amount, hundredths};
pub(crate) use file::FORMAT;
pub(crate) use numbers::{Numbers, ZERO_WIDTH, label_of, power_of_ten};
pub(crate) use origin::Origin;
pub(crate) use packing::{Packing, Run, Verdict, Window, long_key, value_of_long_key};
pub use predict::Prediction;
pub(crate) use predict::{Answer, Predictor};
pub(crate) use probes::probes;
pub(crate) use ranking::{LANES, RankTest, Ranking, Rungs, SweptSplit};
pub(crate) use scoring::Scoring;
pub use scoring::{LabelRule, Link};
pub use split::{IfMissing, NodeId, Split, Test};
pub(crate) use tree::MeanScores;
pub use tree::{Leaf, Node, Tree};

use std::sync::Arc;

use crate::data::{Notation, Schema};
use crate::error::{Error, Result, counted};
use crate::options::Missing;

/// One decision tree or a sum of them, which predicts a label or a value.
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
    pub(crate) numbers: Numbers,
    pub(crate) scoring: Scoring,
    /// `Heaviest` overrules every split that would blend.
    pub(crate) missing: Missing,
    trees: Arc<[Tree]>,
}

impl Model {
    /// The features, and the column that is predicted.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The trees, in the order in which they are summed.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// Whether the model predicts a number, rather than a label.
    pub fn predicts_value(&self) -> bool {
        !self.schema.class.is_nominal()
    }

    /// The number of nodes, leaves included. As in J48, a test of each label has one branch per label,
    /// even where labels that no row had share a node.
    pub fn node_count(&self) -> usize {
        self.leaf_count() + self.splits().count()
    }

    /// The number of leaves, counted in the same way.
    pub fn leaf_count(&self) -> usize {
        let added = |split: &Split| split.test.width(self.schema.features[split.feature].label_count()) - 1;
        self.trees.len() + self.splits().map(added).sum::<usize>()
    }

    /// The most tests on the way to a leaf.
    pub fn depth(&self) -> usize {
        self.trees.iter().map(Tree::depth).max().unwrap_or(0)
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
        let trees = self.only_tree().map_or(counted(self.trees.len(), "tree") + ", ", |_| String::new());
        let nodes = counted(self.node_count(), "node");
        let leaves = counted(self.leaf_count(), "leaf");
        format!("{trees}{nodes}, {leaves}, depth {}", self.depth())
    }

    /// The nodes that the trees really hold, where labels that share a branch count once.
    pub(crate) fn stored_node_count(&self) -> usize {
        self.trees.iter().map(Tree::len).sum()
    }

    pub(crate) fn only_tree(&self) -> Option<&Tree> {
        self.trees.first().filter(|_| self.trees.len() == 1)
    }

    pub(crate) fn splits(&self) -> impl Iterator<Item = &Split> {
        self.trees.iter().flat_map(|tree| tree.splits().map(|(_, split)| split))
    }

    /// Whether tests can have an entry for every label of their feature, listed or not, where this many share one.
    pub(crate) fn affords_entry_per_label(&self, tests_per_entry: usize) -> bool {
        const ALWAYS_AFFORDABLE: usize = 50_000;
        let listed: usize = self.splits().filter_map(|split| split.test.labels()).map(<[_]>::len).sum();
        let all: usize = self.splits().map(|split| self.schema.features[split.feature].label_count()).sum();
        all / tests_per_entry <= ALWAYS_AFFORDABLE.max(8 * listed)
    }

    /// Whether some test has not learned a branch for missing values, whatever the rule in force.
    pub(crate) fn can_blend(&self) -> bool {
        self.splits().any(|split| !split.blend_weights().is_empty())
    }

    /// Whether some missing value follows every branch of a test.
    pub(crate) fn blends(&self) -> bool {
        self.splits().any(|split| split.missing_branch(self.missing).is_none())
    }

    /// Whether each leaf holds one number, rather than a share per label.
    pub(crate) fn has_scalar_leaves(&self) -> bool {
        self.trees[0].leaves().any(|(_, leaf)| matches!(leaf, Leaf::Scalar(_)))
    }

    /// The features that some node tests, in rising order.
    pub(crate) fn tested_features(&self) -> Vec<usize> {
        let mut is_tested = vec![false; self.schema.features.len()];
        self.splits().for_each(|split| is_tested[split.feature] = true);
        (0..is_tested.len()).filter(|&feature| is_tested[feature]).collect()
    }

    pub(crate) fn check_schema(&self, table: &crate::data::Table) -> Result<()> {
        if table.schema == self.schema {
            return Ok(());
        }
        Err(Error::usage("the table's columns are not the model's").help("read it with `Model::read_rows`"))
    }
}
