//! One learner: its settings, number type and validation rows, and the steps from a table to a model.

use std::borrow::Cow;
use std::sync::Arc;

use super::grow::Grower;
use super::{Progress, Settings, class_weights, compact, cuts, growth_order, precision, prune, sorted};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::model::{CountedTree, Counts, LabelRule, Model, ModelBuilder, Numbers, Origin, Scoring, Test};
use crate::options::{Algorithm, Missing, Number};

/// Everything that decides a tree apart from its training rows, so that folds can share it.
pub(crate) struct Learner {
    pub settings: Settings,
    numbers: Numbers,
    validation: Option<Arc<Table>>,
}

impl Learner {
    /// Chooses the scales of an integer type from the whole `table`.
    pub fn new(table: &Table, settings: Settings, validation: Option<Table>) -> Result<Self> {
        let validation = validation.map(Arc::new);
        class_weights::of_table(table, &settings)?;
        let exact = Self {
            settings: Settings { cut: Vec::new(), ..settings.clone() },
            numbers: Numbers::default(),
            validation: validation.clone(),
        };
        let exact_tree = || Ok(exact.counted_tree(table, Progress::SILENT)?.0);
        let numbers = precision::choose(table, &settings, exact_tree).map_err(|error| error.in_file(&table.source))?;
        Ok(Self { settings, numbers, validation })
    }

    /// The same learner with other settings and the same number type.
    pub fn with(&self, settings: Settings) -> Self {
        Self { settings, numbers: self.numbers.clone(), validation: self.validation.clone() }
    }

    /// The table as the number type holds it.
    pub fn round<'a>(&self, table: &'a Table) -> Cow<'a, Table> {
        precision::round(table, &self.numbers)
    }

    /// The table rounded, and with its classes weighed as they were for `model`.
    pub fn as_seen<'a>(&self, table: &'a Table, model: &Model) -> Cow<'a, Table> {
        class_weights::applied(self.round(table), &model.origin.class_weights)
    }

    pub fn fit(&self, table: &Table, progress: Progress) -> Result<Model> {
        let (tree, needs_f64) = self.counted_tree(table, progress)?;
        self.model(table, tree, needs_f64)
    }

    /// The first splits of one grown tree, for each number of leaves in `sizes`.
    pub fn fit_sizes(&self, table: &Table, sizes: &[usize], progress: Progress) -> Result<Vec<Model>> {
        let (tree, needs_f64) = self.counted_tree(table, progress)?;
        let limited = |&leaves: &usize| growth_order::limit_leaves(tree.clone(), self.settings.impurity, leaves);
        sizes.iter().map(|leaves| self.model(table, limited(leaves), needs_f64)).collect()
    }

    fn model(&self, table: &Table, tree: CountedTree, needs_f64: bool) -> Result<Model> {
        let classes = table.schema.labels().len();
        let origin = Origin {
            rows: table.row_count(),
            is_weighted: table.weights.is_some(),
            classes: Counts::of_totals(&table.class_totals()),
            class_weights: class_weights::of_table(table, &self.settings)?,
            needs_f64,
            ..Origin::default()
        };
        let trees = vec![tree.into_tree().with_real_counts(&origin.class_weights)];
        let builder = ModelBuilder {
            origin,
            schema: table.schema.clone(),
            notation: table.notation.clone(),
            numbers: self.numbers.clone(),
            scoring: Scoring { laplace: self.settings.laplace, ..Scoring::plain(classes, LabelRule::ClearlyLargest) },
            missing: Missing::Blend,
            trees,
        };
        builder.build()
    }

    /// The finished tree, and whether 32-bit floats would send a training row another way.
    pub fn counted_tree(&self, table: &Table, progress: Progress) -> Result<(CountedTree, bool)> {
        let (factors, rows) = (class_weights::of_table(table, &self.settings)?, table.labelled_rows());
        let rounded = class_weights::applied(self.round(table), &factors);
        if !rows.iter().any(|&row| table.weight(row as usize) > 0.0) {
            let error =
                Error::data("there is no row to learn from").help("some rows need a class and a weight above 0");
            return Err(error.in_file(&table.source));
        }
        let (levels, sample) = sorted::sort(&rounded);
        let grower = Grower::new(&rounded, &levels, &self.settings);
        let tree = if self.settings.algorithm == Algorithm::Compact {
            compact::tree(&grower, sample, &rows, progress)
        } else {
            let validation = self.validation.as_deref().map(|rows| class_weights::applied(self.round(rows), &factors));
            prune::grown_and_pruned(&grower, sample, rows, validation, progress)
                .map_err(|error| error.in_file(&table.source))?
        };
        let needs_f64 = self.numbers.kind == Number::F64 && precision::needs_f64(&tree, table, &levels);
        let mut tree = cuts::apply(tree, &self.settings.cut)?;
        for split in tree.0.iter_mut().filter_map(|node| node.split.as_mut()) {
            if let Test::AtMost(threshold) = &mut split.test {
                *threshold = self.numbers.round_down(split.feature, *threshold);
            }
        }
        Ok((tree, needs_f64))
    }
}
