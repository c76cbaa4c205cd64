//! A path that holds either a table, which is trained on, or a saved model.

use std::path::Path;

use super::generate::stem;
use super::{Contents, OutputFile, Trainer};
use crate::data::Table;
use crate::emit::backend;
use crate::error::{Error, Result, counted};
use crate::layout::packed::PackedModel;
use crate::lower;
use crate::model::Model;
use crate::options::{EmitOptions, Lang, Missing, Options};

/// What the command, the macro and the build helper all start from.
///
/// ```
/// use treegen::{Input, Options};
///
/// let options = Options::new();
/// let input = Input::open("examples/ball.arff", &options)?;
/// assert!(input.emit(&options)?.contains("pub const fn classify"));
/// # Ok::<(), treegen::Error>(())
/// ```
#[derive(Debug)]
pub struct Input {
    model: Model,
    table: Option<Table>,
    stem: String,
    notes: Vec<String>,
    emit: EmitOptions,
}

impl Input {
    /// Loads a saved model, or reads a table and learns one. `-` is standard input.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::open_with_progress(path, options, &|_| {})
    }

    /// Like [`Input::open`], with a listener as for [`Trainer::on_progress`].
    pub fn open_with_progress(
        path: impl AsRef<Path>,
        options: &Options,
        listener: &(dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        Self::open_and_fit(path.as_ref(), options, listener, |trainer| trainer.fit())
    }

    /// Like [`Input::open_with_progress`], for a model that will not be saved. It spares a pass over the rows.
    #[doc(hidden)]
    pub fn open_for_use(path: &Path, options: &Options, listener: &(dyn Fn(f64) + Sync)) -> Result<Self> {
        Self::open_and_fit(path, options, listener, fit_for_use)
    }

    /// Like [`Input::open_for_use`], but it stops learning a model that will be too large for source code.
    #[doc(hidden)]
    pub fn open_for_code(path: &Path, options: &Options, listener: &(dyn Fn(f64) + Sync)) -> Result<Self> {
        Self::open_and_fit(path, options, listener, |trainer| fit_for_use(trainer.for_code()))
    }

    fn open_and_fit(
        path: &Path,
        options: &Options,
        listener: &(dyn Fn(f64) + Sync),
        fit: impl FnOnce(Trainer) -> Result<Model>,
    ) -> Result<Self> {
        let stem = stem(path);
        let emit = options.emit.clone();
        let table = match Contents::read(path, options)? {
            Contents::Model(model) => {
                let notes = model.origin.cautions.clone();
                return Ok(Self { model: *model, table: None, stem, notes, emit });
            }
            Contents::Table(table) => *table,
        };
        let trainer = Trainer::new(&table, options)?.on_progress(listener);
        let mut notes = trainer.notes().to_vec();
        let model = fit(trainer)?;
        notes.extend(model.cautions(&table)?);
        Ok(Self { model, table: Some(table), stem, notes, emit })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The size and the expected score of a model that was just learned for a budget of bytes.
    /// `lang` is the language that it is about to be written in, if any.
    pub fn budget_summary(&self, lang: Option<Lang>) -> Option<String> {
        let model = &self.model;
        if !model.origin.is_packed || self.table.is_none() {
            return None;
        }
        let size = match lang {
            Some(lang) if !lower::packs(model, &self.emit, &backend(lang).target).ok()? => {
                "this code is not packed, so it does not keep to the budget of bytes; packed Rust or C does".to_owned()
            }
            _ => format!("the model takes at most {}", counted(PackedModel::of(model).ok()?.most_flash(model), "byte")),
        };
        Some([&[size], &model.origin.remarks[..]].concat().join(". "))
    }

    /// The table that it was just learned from, unless it was a saved one.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// The file's name without its folder and extensions, which generated code is named after by default.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// What the user should know about the reading, and any of [`Model::cautions`].
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What the user should know about generated code: how many rows the `heaviest` rule changes.
    pub fn code_note(&self) -> Option<String> {
        let changed = self.model.origin.changed_by_heaviest.filter(|_| self.model.missing == Missing::Heaviest)?;
        Some(format!(
            "`--missing heaviest` changes the label of {changed} of {}",
            counted(self.model.origin.rows, "training row")
        ))
    }

    /// That note, and any about what the code does that its user would not expect.
    pub fn code_notes(&self, lang: Lang) -> Vec<String> {
        self.code_note().into_iter().chain(lower::caveats(&self.model, &self.emit, &backend(lang).target)).collect()
    }

    /// Like [`Model::emit_files`], but an SQL query reads the table named after this file by default.
    pub fn emit_files(&self, options: &Options, path: impl AsRef<Path>) -> Result<Vec<OutputFile>> {
        self.model.emit_files_as(options, path.as_ref(), &self.stem).map_err(|error| self.with_fitting_hint(error))
    }

    /// The model as a file: [`Model::to_json`].
    pub fn to_json(&self) -> String {
        self.model.to_json()
    }

    /// Like [`Model::emit`], but named after this file by default.
    pub fn emit(&self, options: &Options) -> Result<String> {
        self.model.emit_as(options, &self.stem).map_err(|error| self.with_fitting_hint(error))
    }

    /// An error about this model, with a hint that offers only options which this input takes.
    #[doc(hidden)]
    pub fn with_fitting_hint(&self, error: Error) -> Error {
        if self.table.is_some() { error } else { error.for_finished_model() }
    }
}

fn fit_for_use(trainer: Trainer) -> Result<Model> {
    let needs_note = trainer.options.emit.missing == Some(Missing::Heaviest);
    if needs_note { trainer.fit() } else { trainer.fit_with(trainer.progress) }
}
