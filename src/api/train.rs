//! From a table and options to a model.

use std::path::Path;

use super::load::second_file;
use super::{STANDARD_INPUT, files};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::eval::{Gains, naming_table, remarks, shortcomings};
use crate::learn::{Learner, Progress, Settings, row_weights};
use crate::model::Model;
use crate::options::{Missing, Options, Stage};
use crate::predict::Predictor;
use crate::read::{Wanted, keep_rows_where};

/// A table with checked options: ready to fit, score or report on.
///
/// ```
/// use treegen::{Options, Protocol, Table, Trainer};
///
/// let options = Options::new();
/// let table = Table::read("examples/iris.arff", &options)?;
/// let trainer = Trainer::new(&table, &options)?;
/// assert_eq!(trainer.fit()?.leaf_count(), 5);
/// assert_eq!(trainer.evaluate(&Protocol::CrossValidation(10))?.accuracy, 0.96);
/// # Ok::<(), treegen::Error>(())
/// ```
pub struct Trainer<'a> {
    pub(super) table: &'a Table,
    pub(super) options: &'a Options,
    pub(super) learner: Learner,
    pub(super) progress: Progress<'a>,
    notes: Vec<String>,
}

impl Model {
    /// Learns a model. With default options and a table of labels, it is the tree of Weka's J48.
    pub fn fit(table: &Table, options: &Options) -> Result<Self> {
        Trainer::new(table, options)?.fit()
    }

    /// What is wrong even on the model's training table: a label that it never gives, that it does not beat a
    /// constant answer, or that it is too large for source code. Each says what to try.
    pub fn cautions(&self, table: &Table) -> Result<Vec<String>> {
        self.check_table(table)?;
        let mut cautions = shortcomings::on_training_rows(self, table);
        if let Some(too_large) = shortcomings::of_size(self) {
            cautions.push(too_large);
        }
        Ok(cautions)
    }
}

impl Options {
    /// Refuses learning options that are out of range or make no sense together, before any data is read.
    pub fn check(&self) -> Result<()> {
        self.emit.threshold()?;
        let checked = Settings::new(self, self.read.regression).map(drop);
        // Whether a named target is a number shows only in the data.
        let may_be_value = self.read.target.is_some() || self.read.like.is_some();
        if may_be_value && Settings::new(self, true).is_ok() { Ok(()) } else { checked }
    }
}

impl<'a> Trainer<'a> {
    /// Checks the options, and reads the validation file if they name one.
    pub fn new(table: &'a Table, options: &'a Options) -> Result<Self> {
        if !table.unread_features.is_empty() {
            return Err(Error::usage("these rows hold only the features that one model tests")
                .help("to learn from them, read them with `Table::read`"));
        }
        let settings = Settings::new(options, !table.schema.class.is_nominal())?;
        let wanted = Wanted { is_for_learning: true, ..Wanted::all_of(&table.schema, &table.notation) };
        let read = |path: &Path| second_file(files::open(path)?, &Options::new(), &wanted);
        let validation = options.learn.validation.as_deref().map(read).transpose()?;
        let mut notes = table.notes.clone();
        if let Some(rows) = &validation {
            if rows.labelled_rows().is_empty() {
                return Err(Error::data("no row to prune on has one of the table's classes").in_file(&rows.source));
            }
            notes.extend_from_slice(&rows.notes);
        }
        if let Some(mean) = row_weights::small_mean(table, &settings) {
            notes.push(remarks::of_small_weights(mean));
        }
        Ok(Self {
            table,
            options,
            learner: Learner::new(table, settings, validation).map_err(naming_table(table))?,
            progress: Progress::SILENT,
            notes,
        })
    }

    /// Calls `listener`, from any thread, with each further fraction of a job that is done.
    #[must_use]
    pub fn on_progress(self, listener: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { progress: Progress::new(Some(listener)), ..self }
    }

    /// Refuses a model that is too large for source code before all of it is learned.
    pub(super) fn for_code(mut self) -> Self {
        self.learner.settings.is_for_code = true;
        self
    }

    /// What the user should know about the reading of the table and the validation file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Learns a model from the whole table.
    pub fn fit(&self) -> Result<Model> {
        let mut model = self.fit_with(self.progress)?;
        model.origin.changed_by_heaviest = Some(changed_by_heaviest(&model, self.table));
        Ok(model)
    }

    /// Leaves out what only a saved model and `--missing heaviest` need, which takes a pass over the rows.
    pub(super) fn fit_with(&self, progress: Progress) -> Result<Model> {
        let (mut model, finding) = self.learner.fit(self.table, progress).map_err(naming_table(self.table))?;
        if let Some(finding) = finding {
            model.origin.remarks = vec![remarks::of_finding(finding, &model)];
        }
        let file = Path::new(&self.table.source).file_name().map_or("".into(), |name| name.to_string_lossy());
        model.origin.table = file.replace("<stdin>", STANDARD_INPUT);
        model.origin.flags = self.options.flags(&[Stage::Read, Stage::Learn]);
        model.with_rules(&self.options.emit)
    }

    /// What each feature would gain among the rows that meet every condition, such as `size=Small`
    /// or `petalwidth > 0.6`.
    ///
    /// ```
    /// # use treegen::{Options, Table, Trainer};
    /// # let options = Options::new();
    /// let table = Table::read("examples/ball.arff", &options)?;
    /// let gains = Trainer::new(&table, &options)?.gains(&["size=Small"])?;
    /// assert!((gains.features[1].gain - 0.5).abs() < 1e-12);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn gains(&self, conditions: &[impl AsRef<str>]) -> Result<Gains> {
        let table = self.learner.scaled(self.table);
        let mut rows = table.labelled_rows();
        for condition in conditions {
            keep_rows_where(&table, condition.as_ref(), &mut rows)?;
        }
        Gains::of_rows(&table, &rows, &self.learner.settings)
    }
}

/// How many rows get another label from the heaviest branches than from blending.
fn changed_by_heaviest(model: &Model, table: &Table) -> usize {
    let has_missing = |&feature: &usize| table.columns[feature].parts().1.iter().any(|value| value.is_nan());
    if !model.can_blend() || !model.tested_features().iter().any(has_missing) {
        return 0;
    }
    let answers = |missing| Predictor::new(&model.clone().with_missing(missing)).answers(table);
    let blended = answers(Missing::Blend);
    let followed = answers(Missing::Heaviest);
    blended.iter().zip(followed).filter(|&(&blended, followed)| blended != followed).count()
}
