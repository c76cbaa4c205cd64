//! A path that holds either a table, which is trained on, or a saved model.

use std::path::Path;

use crate::data::Table;
use crate::error::{Error, Result, counted};
use crate::generate::stem;
use crate::options::{Missing, Options, Stage};
use crate::read::{self, Source};
use crate::train::Trainer;
use crate::tree::{Model, Predictor};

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
        options.check()?;
        let (source, stem) = (Source::open(path.as_ref(), &options.read)?, stem(path.as_ref()));
        if source.is_json() {
            return Ok(Self { model: saved_model(&source, options)?, table: None, stem, notes: Vec::new() });
        }
        let table = read::table(&source, &options.read)?;
        drop(source);
        let trainer = Trainer::new(&table, options)?.on_progress(listener);
        let (model, notes) = (trainer.fit()?, trainer.notes().to_vec());
        Ok(Self { model, table: Some(table), stem, notes })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The table that it was just learned from, unless it was a saved one.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// The file's name without its folder and extensions, which generated code is named after by default.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// What the user should know about the reading.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What the user should know about generated code: how many rows the `heaviest` rule changes.
    pub fn code_note(&self) -> Option<String> {
        let changed = (self.model.missing == Missing::Heaviest).then(|| self.changed_by_heaviest())??;
        Some(format!(
            "`--missing heaviest` changes the label of {changed} of {}",
            counted(self.model.origin.rows, "training row")
        ))
    }

    fn changed_by_heaviest(&self) -> Option<usize> {
        let Some(table) = &self.table else { return self.model.origin.changed_by_heaviest };
        let [blended, followed] =
            [Missing::Blend, Missing::Heaviest].map(|missing| Predictor::new(&self.model, missing).labels(table));
        Some(blended.iter().zip(followed).filter(|&(&blended, followed)| blended != followed).count())
    }

    /// The model as a file, with what can only be worked out while the table is at hand.
    pub fn to_json(&self) -> String {
        let mut model = self.model.clone();
        model.origin.changed_by_heaviest = self.changed_by_heaviest();
        model.to_json()
    }

    /// Like [`Model::emit`], but named after this file by default.
    pub fn emit(&self, options: &Options) -> Result<String> {
        self.model.emit_as(options, &self.stem)
    }
}

fn saved_model(source: &Source, options: &Options) -> Result<Model> {
    if let Some((spec, _)) = options.given().into_iter().find(|(spec, _)| spec.stage != Stage::Emit) {
        let error = Error::usage(format!(
            "`--{}` cannot change a saved model, which takes only options about the output",
            spec.flag()
        ));
        let help = match spec.name {
            "sheet" | "encoding" | "delimiter" | "decimal" | "header" | "no_header" | "skip_lines" => {
                format!("for a file of rows, say `--rows-{}`", spec.flag())
            }
            _ => "drop it, or train again from the table".to_owned(),
        };
        return Err(error.help(help).in_file(&source.path));
    }
    let model = source.check_decoded(0..source.text.len()).and_then(|()| Model::from_json(&source.text));
    let model = model.map_err(|error| error.in_file(&source.path))?;
    let missing = options.emit.missing.unwrap_or(model.missing);
    Ok(model.with_missing(missing))
}
