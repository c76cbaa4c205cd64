//! Telling a table from a model by what a file holds.

use std::path::Path;

use super::{RowsFile, files};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::import::{self, DataFile, Format};
use crate::model::Model;
use crate::options::{OptionSpec, Options, Stage, Tag};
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

    /// The same for a model that is to answer only these rows. CatBoost's then needs no `--data`.
    pub fn read_for(rows: Option<&RowsFile>, path: &Path, options: &Options) -> Result<Self> {
        Self::of(files::open(path)?, options, rows)
    }

    fn of(file: LoadedFile, options: &Options, rows: Option<&RowsFile>) -> Result<Self> {
        options.check()?;
        let path = file.path.clone();
        let model = if let Some(format) = Format::of(&file.bytes) {
            check_options(options, |spec| spec.has(Tag::Import))
                .and_then(|()| imported_model(format, &file, options, rows).map_err(Error::for_finished_model))
        } else if options.read.like.is_some() {
            return Ok(Self::Table(Box::new(Table::of_file(file, options)?)));
        } else {
            let source = Source::new(file, &options.read)?;
            if !source.is_json() {
                return Ok(Self::Table(Box::new(read::table(&source, &options.read)?)));
            }
            saved_model(&source, options)
        };
        let model = model.map_err(|error| error.in_file(&path))?;
        model.check_missing_rule(options).map_err(|error| error.in_file(&path))?;
        Ok(Self::Model(Box::new(model.with_rules(&options.emit)?)))
    }
}

fn imported_model(format: Format, file: &LoadedFile, options: &Options, rows: Option<&RowsFile>) -> Result<Model> {
    let name = Path::new(&file.path).file_name().unwrap_or_default().to_string_lossy();
    let given = options.read.data.as_deref().map(|path| RowsFile::open(path, &Options::new())).transpose()?;
    let Some(table) = given.as_ref().or(rows) else {
        return import::model(format, &file.bytes, &name, &options.read, None);
    };
    let data = DataFile {
        read: &|is_wanted| {
            let reading = &table.options.read;
            read::spelt_columns(&files::table_source(table.file.clone(), reading)?, reading, is_wanted)
        },
        is_to_be_predicted: given.is_none(),
        target: options.read.target.as_deref(),
    };
    let model = import::model(format, &file.bytes, &name, &options.read, Some(&data))?;
    match given {
        Some(training) if !model.has_covers() => Ok(with_counted_covers(&model, &training.read(&model, &[])?)),
        _ => Ok(model),
    }
}

fn saved_model(source: &Source, options: &Options) -> Result<Model> {
    source.check_decoded(0..source.text.len())?;
    let model = Model::from_json(&source.text)?;
    // A model that was imported may still lack a name for what it predicts.
    check_options(options, |spec| spec.name == "target" && model.notation.class_is_unnamed)?;
    import::with_class_name(model, options.read.target.as_deref())
}

/// A model takes the options about the output, and those that `is_allowed`.
fn check_options(options: &Options, is_allowed: impl Fn(&OptionSpec) -> bool) -> Result<()> {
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
