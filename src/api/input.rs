//! A path that holds either a table, which is trained on, or a saved or imported model.

use std::path::Path;

use super::contents::{NameTable, check_options, imported};
use super::generate::stem;
use super::{Contents, OutputFile, RawRows, Trainer, files};
use crate::data::Table;
use crate::emit::backend;
use crate::error::{Error, Result, counted};
use crate::import::Format;
use crate::layout::packed::PackedModel;
use crate::lower;
use crate::model::Model;
use crate::options::{EmitOptions, Lang, Missing, Options};
use crate::read::LoadedFile;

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
    /// A CatBoost file that holds only hashes of its categories. It is imported again for each batch of rows.
    hashed: Option<(Format, LoadedFile, Options)>,
}

/// What a model is opened for, which tells how much work training can skip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It may be saved, so nothing is skipped.
    Saving,
    /// It will not be saved, which spares a pass over the rows.
    Showing,
    /// The same, and it is only to answer rows, by way of [`Input::model_for`].
    Answering,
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
        Self::of_file(purpose, files::open(path)?, stem(path), options, None, listener)
    }

    /// The same for a file's contents. `data` stands in for the file that `--data` would name.
    #[doc(hidden)]
    pub fn parse_for(
        purpose: Purpose,
        name: &str,
        bytes: &[u8],
        options: &Options,
        data: Option<&RawRows>,
        listener: &(dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        Self::of_file(purpose, files::from_bytes(name, bytes)?, stem(Path::new(name)), options, data, listener)
    }

    fn of_file(
        purpose: Purpose,
        file: LoadedFile,
        stem: String,
        options: &Options,
        data: Option<&RawRows>,
        listener: &(dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        let has_data = data.is_some() || options.read.data.is_some();
        if let Some(format) = Format::of(&file.bytes).filter(|_| purpose == Purpose::Answering && !has_data) {
            options.check()?;
            let found = imported(format, &file, options, NameTable::ToPredict(None))?;
            let hashed = found.depends_on_rows.then(|| (format, file, options.clone()));
            return Ok(Self { hashed, ..Self::finished(found.model, stem, options) });
        }
        match Contents::of(file, options, data)? {
            Contents::Model(model) => Ok(Self::finished(*model, stem, options)),
            Contents::Table(table) => Self::learned(purpose, *table, stem, options, listener),
        }
    }

    fn finished(model: Model, stem: String, options: &Options) -> Self {
        let notes = model.origin.cautions.clone();
        Self { model, table: None, stem, notes, emit: options.emit.clone(), hashed: None }
    }

    /// The same model, with other options for its code.
    #[doc(hidden)]
    pub fn with_options(&self, options: &Options) -> Result<Self> {
        check_options(options, |_| false)?;
        let Some((format, file, earlier)) = &self.hashed else {
            return Ok(Self::finished(self.model.clone(), self.stem.clone(), options));
        };
        Ok(Self::finished(imported(*format, file, earlier, NameTable::None)?.model, self.stem.clone(), options))
    }

    pub(super) fn learned(
        purpose: Purpose,
        table: Table,
        stem: String,
        options: &Options,
        listener: &(dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        let emit = options.emit.clone();
        let trainer = Trainer::new(&table, options)?.on_progress(listener);
        let mut notes = trainer.notes().to_vec();
        let model = match purpose {
            Purpose::Saving => trainer.fit()?,
            Purpose::Showing | Purpose::Answering => fit_without_saving(trainer)?,
            Purpose::Code => fit_without_saving(trainer.for_code())?,
        };
        notes.extend(model.cautions(&table)?);
        Ok(Self { model, table: Some(table), stem, notes, emit, hashed: None })
    }

    /// Whether each batch of rows needs a model of its own.
    #[doc(hidden)]
    pub fn depends_on_rows(&self) -> bool {
        self.hashed.is_some()
    }

    /// The model that answers these rows, if that is another than [`Input::model`].
    #[doc(hidden)]
    pub fn model_for(&self, rows: &RawRows) -> Result<Option<Model>> {
        let Some((format, file, options)) = &self.hashed else { return Ok(None) };
        Ok(Some(imported(*format, file, options, NameTable::ToPredict(Some(rows)))?.model))
    }

    /// The same without the table that it was learned from.
    #[doc(hidden)]
    #[must_use]
    pub fn without_table(self) -> Self {
        Self { table: None, ..self }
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
