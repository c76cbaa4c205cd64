//! One learner: its settings, number type and validation rows, and the steps from a table to a model.

use std::borrow::Cow;
use std::sync::Arc;

use super::context::FitContext;
use super::greedy::{self, Grower};
use super::learned::{Finding, Learned};
use super::settings::Method;
use super::standardised::tidied;
use super::{
    CountedTree, Progress, Settings, boost, budget, class_weights, compact, descent, forest, growth_order, manual_cuts,
    precision, row_weights, sorted,
};
use crate::data::Table;
use crate::error::{Error, Result};

use crate::model::{Counts, FeatureInput, Model, ModelBuilder, Origin, Test};
use crate::options::Number;

/// Squares of larger values could overflow.
const LARGEST_VALUE: f64 = 1e100;

/// Everything that decides a model apart from its training rows, so that folds can share it.
pub(crate) struct Learner {
    pub settings: Settings,
    inputs: Vec<FeatureInput>,
    validation: Option<Arc<Table>>,
}

impl Learner {
    /// Chooses the scales of an integer type from the whole `table`.
    pub fn new(table: &Table, settings: Settings, validation: Option<Table>) -> Result<Self> {
        let validation = validation.map(Arc::new);
        class_weights::of_table(table, &settings.class_weighting)?;
        if table.values.iter().any(|value| value.abs() > LARGEST_VALUE) {
            let error = Error::data(format!("{} holds a value past {LARGEST_VALUE:e}", table.schema.class));
            return Err(error.help("use a larger unit"));
        }
        let exact = Self {
            settings: settings.one_tree(),
            inputs: vec![FeatureInput::default(); table.columns.len()],
            validation: validation.clone(),
        };
        let exact_tree = || Ok(exact.counted_tree(table, Progress::SILENT)?.0);
        let inputs = precision::choose(table, &settings.precision, exact_tree)?;
        Ok(Self { settings, inputs, validation })
    }

    /// The same learner with other settings and the same number type.
    pub fn with(&self, settings: Settings) -> Self {
        Self { settings, inputs: self.inputs.clone(), validation: self.validation.clone() }
    }

    /// The table as the number type holds it, and with weights that count rows.
    pub fn scaled<'a>(&self, table: &'a Table) -> Cow<'a, Table> {
        row_weights::scaled(precision::round(table, &self.inputs), &self.settings)
    }

    /// The table rounded, and with its classes weighed as they were for `model`.
    pub fn as_seen<'a>(&self, table: &'a Table, model: &Model) -> Cow<'a, Table> {
        class_weights::applied(self.scaled(table), &model.origin.class_weights)
    }

    pub fn fit(&self, table: &Table, progress: Progress) -> Result<(Model, Option<Finding>)> {
        let learned = match &self.settings.method {
            Method::Forest(settings) => self.ensemble(table, progress, |context| forest::learn(context, settings))?,
            Method::Boost(settings) => self.ensemble(table, progress, |context| boost::learn(context, settings))?,
            Method::Budget(settings) => self.ensemble(table, progress, |context| budget::learn(context, settings))?,
            Method::Greedy(_) | Method::Compact(_) => {
                let (tree, needs_f64) = self.counted_tree(table, progress)?;
                return Ok((self.model_of_tree(table, tree, needs_f64)?, None));
            }
        };
        let finding = learned.finding;
        Ok((self.model(table, learned)?, finding))
    }

    fn ensemble(
        &self,
        table: &Table,
        progress: Progress,
        learn: impl FnOnce(&FitContext) -> Result<Learned>,
    ) -> Result<Learned> {
        let (prepared, class_weights) = self.prepared(table)?;
        learn(&FitContext {
            table: &only_usable_rows(prepared),
            resampling: self.settings.resampling,
            is_for_code: self.settings.is_for_code,
            inputs: &self.inputs,
            class_weights: &class_weights,
            progress,
        })
    }

    /// The first splits of one grown tree, for each number of leaves in `sizes`.
    pub fn fit_sizes(&self, table: &Table, sizes: &[usize], progress: Progress) -> Result<Vec<Model>> {
        let (tree, needs_f64) = self.counted_tree(table, progress)?;
        let limited = |&leaves: &usize| growth_order::limit_leaves(tree.clone(), self.settings.impurity(), leaves);
        sizes.iter().map(|leaves| self.model_of_tree(table, limited(leaves), needs_f64)).collect()
    }

    fn model_of_tree(&self, table: &Table, mut tree: CountedTree, needs_f64: bool) -> Result<Model> {
        let deviation = descent::unit_of_error(&tree).sqrt();
        for spread in tree.0.iter_mut().filter_map(|node| node.spread.as_mut()) {
            spread.mean = tidied(spread.mean, deviation);
        }
        let mut learned = Learned { needs_f64, ..Learned::of_tree(tree, &table.schema) };
        learned.ensemble.laplace = self.settings.finishing().is_some_and(|finishing| finishing.laplace);
        self.model(table, learned)
    }

    fn model(&self, table: &Table, Learned { ensemble, output, needs_f64, .. }: Learned) -> Result<Model> {
        let origin = Origin {
            rows: table.row_count(),
            is_weighted: table.weights.is_some(),
            classes: Counts::of_totals(&row_weights::scaled(Cow::Borrowed(table), &self.settings).class_totals()),
            class_weights: class_weights::of_table(table, &self.settings.class_weighting)?,
            mean: table.mean_value(),
            needs_f64: needs_f64 && self.inputs[0].number == Number::F64,
            is_packed: self.settings.max_bytes().is_some(),
            ..Origin::default()
        };
        let schema = table.schema.clone();
        let notation = table.notation.clone();
        let inputs = self.inputs.clone();
        ModelBuilder { origin, notation, inputs, ensemble, output, ..ModelBuilder::of_schema(schema) }.build()
    }

    /// The table rounded and with its classes weighed, and those weights.
    fn prepared<'a>(&self, table: &'a Table) -> Result<(Cow<'a, Table>, Vec<f64>)> {
        if usable_rows(table).is_empty() {
            return Err(
                Error::data("there is no row to learn from").help("some rows need a class and a weight above 0")
            );
        }
        let factors = class_weights::of_table(table, &self.settings.class_weighting)?;
        Ok((class_weights::applied(self.scaled(table), &factors), factors))
    }

    /// The finished tree, and whether 32-bit floats would send a training row another way.
    pub fn counted_tree(&self, table: &Table, progress: Progress) -> Result<(CountedTree, bool)> {
        let (rounded, factors) = self.prepared(table)?;
        let resampling = self.settings.resampling;
        let (tree, levels, finishing) = match &self.settings.method {
            Method::Greedy(settings) => {
                let (levels, sample) = sorted::sort(&rounded);
                let grower = Grower::new(&rounded, &levels, settings, resampling);
                let validation =
                    self.validation.as_deref().map(|rows| class_weights::applied(self.scaled(rows), &factors));
                let tree = greedy::grown_and_pruned(&grower, sample, rounded.labelled_rows(), validation, progress)?;
                (tree, levels, &settings.finishing)
            }
            Method::Compact(settings) => {
                let usable = only_usable_rows(rounded);
                let (levels, sample) = sorted::sort(&usable);
                let tree = compact::tree(&usable, &levels, sample, settings, resampling, progress);
                (tree, levels, &settings.finishing)
            }
            _ => unreachable!("an ensemble is not one tree"),
        };
        let needs_f64 = self.inputs[0].number == Number::F64 && precision::needs_f64(&tree, table, &levels);
        let mut tree = manual_cuts::apply(tree, &finishing.cuts)?;
        for split in tree.0.iter_mut().filter_map(|node| node.split.as_mut()) {
            if let Test::AtMost(threshold) = &mut split.test {
                *threshold = self.inputs[split.feature].round_down(*threshold);
            }
        }
        Ok((tree, needs_f64))
    }
}

fn usable_rows(table: &Table) -> Vec<u32> {
    table.labelled_rows().into_iter().filter(|&row| table.weight(row as usize) > 0.0).collect()
}

fn only_usable_rows(table: Cow<Table>) -> Cow<Table> {
    let rows = usable_rows(&table);
    if rows.len() == table.row_count() { table } else { Cow::Owned(table.select(&rows)) }
}
