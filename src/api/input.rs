//! A path that holds either a table, which is trained on, or a saved or imported model.

use std::path::Path;

use super::generate::stem;
use super::{Contents, OutputFile, RowsFile, Trainer};
use crate::data::Table;
use crate::emit::backend;
use crate::error::{Error, Result, counted};
use crate::layout::packed::PackedModel;
use crate::lower;
use crate::model::Model;
use crate::options::{EmitOptions, Lang, Missing, Options};

/// The model that a path stands for: one that was saved there, or one learned from the table there.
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

/// What a model is opened for, which tells how much work training can skip.
#[derive(Debug, Clone, Copy)]
pub enum Purpose<'a> {
    /// It may be saved, so nothing is skipped.
    Saving,
    /// It will not be saved, which spares a pass over the rows.
    Showing,
    /// The same, and it is to answer only these rows.
    Answering(&'a RowsFile),
    /// The same, and training stops as soon as the model is too large for source code.
    Code,
}

impl Input {
    /// Loads a model, treegen's or another library's, or reads a table and learns one. `-` is standard input.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::open_for(Purpose::Saving, path.as_ref(), options, &|_| {})
    }

    /// Like [`Input::open`], with a listener as for [`Trainer::on_progress`].
    #[doc(hidden)]
    pub fn open_for(purpose: Purpose, path: &Path, options: &Options, listener: &(dyn Fn(f64) + Sync)) -> Result<Self> {
        let stem = stem(path);
        let emit = options.emit.clone();
        let rows = if let Purpose::Answering(rows) = purpose { Some(rows) } else { None };
        let table = match Contents::read_for(rows, path, options)? {
            Contents::Model(model) => {
                let notes = model.origin.cautions.clone();
                return Ok(Self { model: *model, table: None, stem, notes, emit });
            }
            Contents::Table(table) => *table,
        };
        let trainer = Trainer::new(&table, options)?.on_progress(listener);
        let mut notes = trainer.notes().to_vec();
        let model = match purpose {
            Purpose::Saving => trainer.fit()?,
            Purpose::Showing | Purpose::Answering(_) => fit_without_saving(trainer)?,
            Purpose::Code => fit_without_saving(trainer.for_code())?,
        };
        notes.extend(model.cautions(&table)?);
        Ok(Self { model, table: Some(table), stem, notes, emit })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The size and the expected score of a model that was just learned for a budget of bytes.
    /// `lang` is the language that it is about to be written in, if any.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// What the user should know about the reading, and any of [`Model::cautions`].
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What the code in `lang` does that its user would not expect.
    #[doc(hidden)]
    pub fn code_notes(&self, lang: Lang) -> Vec<String> {
        let mut notes = Vec::new();
        if self.model.missing == Missing::Heaviest
            && let Some(changed) = self.model.origin.changed_by_heaviest
        {
            let rows = counted(self.model.origin.rows, "training row");
            notes.push(format!("`--missing heaviest` changes the label of {changed} of {rows}"));
        }
        notes.extend(lower::caveats(&self.model, &self.emit, &backend(lang).target));
        notes
    }

    /// Like [`Model::emit_files`], but an SQL query reads the table named after this file by default.
    pub fn emit_files(&self, options: &Options, path: impl AsRef<Path>) -> Result<Vec<OutputFile>> {
        self.model.emit_files_as(options, path.as_ref(), &self.stem).map_err(|error| self.with_fitting_hint(error))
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

fn fit_without_saving(trainer: Trainer) -> Result<Model> {
    let needs_note = trainer.options.emit.missing == Some(Missing::Heaviest);
    if needs_note { trainer.fit() } else { trainer.fit_with(trainer.progress) }
}
