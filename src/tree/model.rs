//! A learned tree with everything that is needed to use it.

use std::sync::{Arc, OnceLock};

use super::predict::Routes;
use super::{Numbers, Tree};
use crate::data::Schema;
use crate::error::counted;
use crate::options::Missing;

/// A decision tree, with the schema of the table that it was learned from.
///
/// ```
/// use treegen::{Model, Options, Table};
///
/// let table = Table::read("examples/iris.arff", &Options::new())?;
/// let model = Model::fit(&table, &Options::new())?;
/// assert_eq!((model.node_count(), model.leaf_count()), (9, 5));
/// # Ok::<(), treegen::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) origin: Origin,
    pub(crate) schema: Arc<Schema>,
    pub(crate) numbers: Numbers,
    pub(crate) laplace: bool,
    pub(crate) missing: Missing,
    pub(crate) tree: Tree,
    routes: OnceLock<Routes>,
}

/// What is known of a model's training rows once they are gone.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Origin {
    /// The table's file name, without its folder.
    pub table: String,
    pub rows: usize,
    /// Whether the rows had weights, which counts are then sums of.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_weighted: bool,
    /// The weight of each class, pruning rows included.
    pub classes: super::Counts,
    /// The reading and learning options.
    pub flags: Vec<String>,
    /// Whether a test on some row would go the other way with 32-bit floats.
    #[serde(default)]
    pub needs_f64: bool,
    /// How many rows get another label from the heaviest branch than from blending.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_by_heaviest: Option<usize>,
}

impl Model {
    pub(crate) fn new(schema: Arc<Schema>, numbers: Numbers, tree: Tree) -> Self {
        let (origin, routes) = Default::default();
        Self { origin, schema, numbers, laplace: false, missing: Missing::Blend, tree, routes }
    }

    pub(super) fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(&self.tree))
    }

    /// The features and the class.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The number of nodes, leaves included.
    pub fn node_count(&self) -> usize {
        self.tree.len()
    }

    /// The number of leaves.
    pub fn leaf_count(&self) -> usize {
        self.tree.leaf_count()
    }

    /// The most tests on the way to a leaf.
    pub fn depth(&self) -> usize {
        self.tree.depths().into_iter().max().unwrap_or(0)
    }

    /// The same tree with another rule for missing values.
    #[must_use]
    pub fn with_missing(self, missing: Missing) -> Self {
        Self { missing, ..self }
    }

    /// One line on what was read and learned.
    pub fn summary(&self) -> String {
        format!("{}: {}", self.schema.summary(self.origin.rows), self.size())
    }

    pub(crate) fn size(&self) -> String {
        format!(
            "{}, {}, depth {}",
            counted(self.node_count(), "node"),
            counted(self.leaf_count(), "leaf"),
            self.depth()
        )
    }
}
