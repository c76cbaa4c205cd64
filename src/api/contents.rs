//! Telling a table from a model by what a file holds.

use std::cell::Cell;
use std::path::Path;

use super::{Need, RawRows, RowReader, files};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::import::{self, DataFile, Format, IsWanted};
use crate::model::Model;
use crate::options::{OptionSpec, Options, ReadOptions, Stage, Tag};
use crate::passes::with_counted_covers;
use crate::read::{self, LoadedFile, Source};

/// What a file turns out to hold.
#[derive(Debug)]
pub enum Contents {
    /// Rows to learn from.
    Table(Box<Table>),
    /// A finished model.
    Model(Box<Model>),
}

impl Contents {
    /// Reads the file once, so that it can be standard input.
    pub fn read(path: &Path, options: &Options) -> Result<Self> {
        Self::of(files::open(path)?, options, None)
    }

    /// `data` stands in for the file that `--data` would name.
    pub(super) fn of(file: LoadedFile, options: &Options, data: Option<&RawRows>) -> Result<Self> {
        options.check()?;
        if let Some(format) = Format::of(&file.bytes) {
            let given = options.read.data.as_deref().map(|path| RawRows::open(path, ReadOptions::default()));
            let given = given.transpose().map_err(Error::for_finished_model)?;
            let table = data.or(given.as_ref()).map_or(NameTable::None, NameTable::Training);
            return Ok(Self::Model(Box::new(imported(format, &file, options, table)?.model)));
        }
        if data.is_some() {
            return Err(Error::usage("`--data` is only for another library's model"));
        }
        if options.read.like.is_some() {
            return Ok(Self::Table(Box::new(Table::of_file(file, options)?)));
        }
        let source = Source::new(file, &options.read)?;
        if !source.is_json() {
            return Ok(Self::Table(Box::new(read::table(&source, &options.read)?)));
        }
        Ok(Self::Model(Box::new(with_rules(saved_model(&source, options), &source.path, options)?)))
    }
}

fn with_rules(model: Result<Model>, path: &str, options: &Options) -> Result<Model> {
    let model = model.map_err(|error| error.in_file(path))?;
    model.check_missing_rule(options).map_err(|error| error.in_file(path))?;
    model.with_rules(&options.emit)
}

/// Where an imported model gets the names that its file lacks.
#[derive(Clone, Copy)]
pub(super) enum NameTable<'a> {
    None,
    Training(&'a RawRows),
    /// The only rows that the model is to answer, or `None` while they are yet to come.
    ToPredict(Option<&'a RawRows>),
}

pub(super) struct Imported {
    pub model: Model,
    /// Whether it takes names from the rows to predict, and so answers no others.
    pub depends_on_rows: bool,
}

pub(super) fn imported(format: Format, file: &LoadedFile, options: &Options, table: NameTable) -> Result<Imported> {
    let name = Path::new(&file.path).file_name().unwrap_or_default().to_string_lossy();
    let rows = match table {
        NameTable::None => None,
        NameTable::Training(rows) => Some(rows),
        NameTable::ToPredict(rows) => rows,
    };
    let read = rows.map(|rows| |is_wanted: IsWanted| read::spelt_columns(&rows.source, &rows.options, is_wanted));
    let data = DataFile {
        columns: read.as_ref().map(|read| read as _),
        was_needed: Cell::new(false),
        is_to_be_predicted: matches!(table, NameTable::ToPredict(_)),
        target: options.read.target.as_deref(),
    };
    let import = || {
        let data = (!matches!(table, NameTable::None)).then_some(&data);
        let model = import::model(format, &file.bytes, &name, &options.read, data)?;
        match table {
            NameTable::Training(rows) if !model.has_covers() => {
                let training = RowReader::new(&model, &Options::new(), Need::Answers, &[]).read(rows)?;
                Ok(with_counted_covers(&model, &training))
            }
            _ => Ok(model),
        }
    };
    let model =
        check_options(options, |spec| spec.has(Tag::Import)).and_then(|()| import().map_err(Error::for_finished_model));
    let model = with_rules(model, &file.path, options)?;
    Ok(Imported { model, depends_on_rows: data.is_to_be_predicted && data.was_needed.get() })
}

fn saved_model(source: &Source, options: &Options) -> Result<Model> {
    source.check_decoded(0..source.text.len())?;
    let model = Model::from_json(&source.text)?;
    // A model that was imported may still lack a name for what it predicts.
    check_options(options, |spec| spec.name == "target" && model.notation.class_is_unnamed)?;
    import::with_class_name(model, options.read.target.as_deref())
}

/// A model takes the options about the output, and those that `is_allowed`.
pub(super) fn check_options(options: &Options, is_allowed: impl Fn(&OptionSpec) -> bool) -> Result<()> {
    let Some((spec, _)) = options.given().into_iter().find(|(spec, _)| spec.stage != Stage::Emit && !is_allowed(spec))
    else {
        return Ok(());
    };
    let error = Error::usage(format!(
        "`--{}` cannot change a trained model, which takes only options about the output",
        spec.flag()
    ));
    let help = if spec.has(Tag::PerFile) {
        "it describes a table; give it with the file of rows"
    } else {
        "drop it, or give a table to train a new model on"
    };
    Err(error.help(help).refusing(spec.name))
}

impl Model {
    /// Reads the contents of a model's file: one from XGBoost, LightGBM, scikit-learn, CatBoost or ONNX, or one that
    /// treegen saved. Messages and the header of generated code call it `name`. Nothing in the file is run.
    ///
    /// ```
    /// use treegen::{Model, Options};
    ///
    /// let bytes = std::fs::read("examples/iris-xgboost.json").unwrap();
    /// let model = Model::parse("iris", &bytes, &Options::new().labels("setosa,versicolor,virginica"))?;
    /// assert_eq!(model.schema().labels()[model.predict(&[6.7, 3.0, 5.2, 2.3]).label], "virginica");
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn parse(name: &str, bytes: &[u8], options: &Options) -> Result<Self> {
        match Contents::of(files::from_bytes(name, bytes)?, options, None)? {
            Contents::Model(model) => Ok(*model),
            Contents::Table(_) => {
                Err(Error::usage("this is a table, not a model").help("learn from it with `Model::fit`").in_file(name))
            }
        }
    }
}
