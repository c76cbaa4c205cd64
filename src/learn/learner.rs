//! One learner: its settings, number type and validation rows, and the steps from a table to a model.

use std::borrow::Cow;
use std::sync::Arc;

use super::grow::Grower;
use super::{Progress, Settings, compact, cuts, descent, precision, prune, sorted};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::model::{CountedTree, LabelRule, Model, ModelBuilder, Numbers, Origin, Scoring, Tally, Test};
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

    pub fn fit(&self, table: &Table, progress: Progress) -> Result<Model> {
        let (tree, needs_f64) = self.counted_tree(table, progress)?;
        let classes = table.schema.labels().len();
        let origin = Origin {
            rows: table.row_count(),
            is_weighted: table.weights.is_some(),
            classes: descent::count(&mut Tally::new(classes), &descent::rows_of(table, &table.labelled_rows())),
            needs_f64,
            ..Origin::default()
        };
        let builder = ModelBuilder {
            origin,
            schema: table.schema.clone(),
            notation: table.notation.clone(),
            numbers: self.numbers.clone(),
            scoring: Scoring { laplace: self.settings.laplace, ..Scoring::plain(classes, LabelRule::ClearlyLargest) },
            missing: Missing::Blend,
            trees: vec![tree.into_tree()],
        };
        builder.build()
    }

    /// The finished tree, and whether 32-bit floats would send a training row another way.
    pub fn counted_tree(&self, table: &Table, progress: Progress) -> Result<(CountedTree, bool)> {
        let (rounded, rows) = (self.round(table), table.labelled_rows());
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
            let validation = self.validation.as_deref().map(|rows| self.round(rows));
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
