//! From a table to a tree: sort once, grow, prune.

mod compact;
mod descent;
mod gains;
mod grow;
mod growth_order;
mod impurity;
mod precision;
mod progress;
mod prune;
mod sample;
mod settings;
mod sorted;
mod split;

pub use gains::{FeatureGain, Gains};
pub(crate) use growth_order::{GrowthPoint, growth_curve};
pub(crate) use impurity::Impurity;
pub(crate) use progress::Progress;
pub(crate) use settings::Settings;

use std::borrow::Cow;
use std::sync::Arc;

use crate::data::{Folds, Table};
use crate::error::{Error, Result, counted};
use crate::options::{Algorithm, Number, Prune};
use crate::random::Random;
use crate::tree::{Model, Numbers, Tally, Test, Tree};
use grow::Grower;
use sample::Sample;
use sorted::Levels;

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
        let exact_tree = || Ok(exact.fit(table, Progress::SILENT)?.tree);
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
        let rounded = self.round(table);
        let validation = self.validation.as_deref().map(|rows| self.round(rows));
        let (levels, sample) = sorted::sort(&rounded);
        let grower = Grower::new(&rounded, &levels, &self.settings);
        let tree = self.tree(&grower, sample, validation, progress).map_err(|error| error.in_file(&table.source))?;
        let needs_f64 = self.numbers.kind == Number::F64 && precision::needs_f64(&tree, table, &levels);
        let mut model = Model::new(table.schema.clone(), self.numbers.clone(), self.finish(tree)?);
        model.laplace = self.settings.laplace;
        (model.origin.rows, model.origin.is_weighted) = (table.row_count(), table.weights.is_some());
        let mut tally = Tally::new(table.schema.labels().len());
        model.origin.classes = descent::count(&mut tally, &descent::rows_of(table, &table.labelled_rows()));
        model.origin.needs_f64 = needs_f64;
        Ok(model)
    }

    fn tree(
        &self,
        grower: &Grower,
        sample: Sample,
        validation: Option<Cow<Table>>,
        progress: Progress,
    ) -> Result<Tree> {
        let (settings, table) = (&self.settings, grower.table);
        let rows = table.labelled_rows();
        if !rows.iter().any(|&row| table.weight(row as usize) > 0.0) {
            return Err(
                Error::data("there is no row to learn from").help("some rows need a class and a weight above 0")
            );
        }
        if settings.algorithm == Algorithm::Compact {
            return Ok(compact::tree(grower, sample, &rows, progress));
        }
        let validation = validation.as_deref().map(|table| (table, table.labelled_rows()));
        Ok(match (settings.prune, validation) {
            (Prune::None, _) => grower.grow(sample, &rows, progress),
            (Prune::Error, _) => prune::by_estimate(grower.grow(sample, &rows, progress), table, &rows, settings),
            (Prune::ReducedError, Some((held_out, held_rows))) => {
                prune::by_held_out(grower.grow(sample, &rows, progress), held_out, &held_rows)
            }
            (Prune::ReducedError, None) => {
                if rows.len() < settings.folds {
                    let error = Error::data(format!(
                        "{} cannot fill {} pruning folds",
                        counted(rows.len(), "row"),
                        settings.folds
                    ));
                    return Err(error.help("lower `--pruning-folds`, or prune another way"));
                }
                let (folds, last) = (Folds::stratified(rows, &table.classes, settings.folds), settings.folds - 1);
                let tree = grower.grow(sample, &folds.others(last), progress);
                if tree[0].counts.is_empty() {
                    return Err(Error::data("every row with a weight above 0 fell in the pruning fold")
                        .help("prune another way"));
                }
                prune::by_held_out(tree, table, folds.held_out(last))
            }
            (Prune::CostComplexity, validation) => self.by_cost_complexity(grower, sample, rows, validation, progress),
        })
    }

    fn by_cost_complexity(
        &self,
        grower: &Grower,
        sample: Sample,
        mut rows: Vec<u32>,
        validation: Option<(&Table, Vec<u32>)>,
        progress: Progress,
    ) -> Tree {
        let (settings, table) = (&self.settings, grower.table);
        let folds = if validation.is_some() || settings.alpha.is_some() { 0 } else { settings.folds.min(rows.len()) };
        let progress = progress.part(folds + 1);
        let path = |sample, rows: &[u32]| prune::Path::new(grower.grow(sample, rows, progress), settings.impurity);
        let whole = path(sample.clone(), &rows);
        let mut curves: Vec<_> =
            validation.iter().map(|(held_out, held_rows)| whole.errors(held_out, held_rows)).collect();
        if folds > 1 {
            Random::new(settings.seed).shuffle(&mut rows);
            let dealt = Folds::stratified(rows, &table.classes, folds);
            curves.extend(
                (0..folds).map(|fold| path(sample.clone(), &dealt.others(fold)).errors(table, dealt.held_out(fold))),
            );
        }
        let alpha = settings.alpha.unwrap_or_else(|| whole.best_alpha(curves));
        whole.at(alpha)
    }

    /// Makes the cuts that were asked for by hand, and moves thresholds onto values of the number type.
    fn finish(&self, mut tree: Tree) -> Result<Tree> {
        let cut = &self.settings.cut;
        if let Some(id) = cut.iter().find(|&&id| tree.0.get(id.wrapping_sub(1)).is_none_or(|node| node.split.is_none()))
        {
            let error = Error::usage(format!("`--cut {id}` names no node that has branches"));
            return Err(error.help("`treegen show --format nodes`, without `--cut`, numbers the nodes"));
        }
        if !cut.is_empty() {
            tree = tree.cut(|id| cut.contains(&(id + 1)));
        }
        for split in tree.0.iter_mut().filter_map(|node| node.split.as_mut()) {
            if let Test::AtMost(threshold) = &mut split.test {
                *threshold = self.numbers.round_down(split.feature, *threshold);
            }
        }
        Ok(tree)
    }
}
