//! The public ways to read a table.

use std::path::Path;

use super::{Contents, Need, RowReader, files};
use crate::data::{Survey, Table};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::{Missing, Options, Stage};
use crate::read::{self, LoadedFile, Wanted};

impl Table {
    /// Reads ARFF, delimited text, Parquet or a workbook, gzipped or not. `-` is standard input.
    ///
    /// ```
    /// let table = treegen::Table::read("examples/staff.csv", &treegen::Options::new().target("status"))?;
    /// assert_eq!(table.schema().labels(), ["junior", "senior"]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::of_file(files::open(path.as_ref())?, options)
    }

    /// Reads the contents of such a file. Messages call it `name`.
    ///
    /// ```
    /// let table = treegen::Table::parse("kiln", b"hours;result\n4,5;sound\n11;cracked\n", &Default::default())?;
    /// assert_eq!(table.row(0), [4.5]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn parse(name: &str, bytes: &[u8], options: &Options) -> Result<Self> {
        Self::of_file(files::from_bytes(name, bytes)?, options)
    }

    pub(super) fn of_file(file: LoadedFile, options: &Options) -> Result<Self> {
        let Some(path) = &options.read.like else {
            return read::table(&files::table_source(file, &options.read)?, &options.read);
        };
        let Contents::Model(earlier) = Contents::read(path, &Options::new())? else {
            return Err(Error::usage("`--like` takes a model, and this is a table")
                .help("save one with `treegen train`")
                .in_file(&path.to_string_lossy()));
        };
        let reading = earlier.notation.completing(&options.read);
        let mut table = read::table_like(&files::table_source(file, &reading)?, &reading, &earlier)?;
        let dropped = dropped_learning_flags(&earlier, options);
        if !dropped.is_empty() {
            table.notes.push(format!(
                "the `--like` model was trained with {}; give any that you still want again",
                dropped.join(", ")
            ));
        }
        Ok(table)
    }
}

/// How `earlier` was learned, where `options` are silent and `--like` does not carry it over.
fn dropped_learning_flags(earlier: &Model, options: &Options) -> Vec<String> {
    let option_of =
        |flag: &str| flag.trim_start_matches('-').split([' ', '=']).next().map(|name| name.replace('-', "_"));
    let given: Vec<_> = options.flags(&[Stage::Read, Stage::Learn]).iter().filter_map(|flag| option_of(flag)).collect();
    let is_dropped = |name: String| match name.as_str() {
        _ if given.contains(&name) => false,
        "number" | "scale" => false,
        "group" => true,
        _ => Options::spec(&name).is_ok_and(|spec| spec.stage == Stage::Learn),
    };
    let mut dropped = earlier.origin.flags.clone();
    dropped.retain(|flag| option_of(flag).is_some_and(is_dropped));
    if earlier.missing != Missing::Blend && options.emit.missing.is_none() {
        dropped.push(format!("--missing {}", earlier.missing));
    }
    dropped.iter().map(|flag| format!("`{flag}`")).collect()
}

impl Survey {
    /// Reads a file as [`Table::read`] does. A column that cannot be read is described, and is no error.
    pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        if options.read.like.is_some() {
            return Table::read(path, options).map(|table| Self::of_table(&table));
        }
        read::survey(&files::table_source(files::open(path.as_ref())?, &options.read)?, &options.read)
    }
}

impl Model {
    /// Reads rows to predict. Columns and categories are matched by name, and no type is guessed again.
    ///
    /// Only the features that the model tests are read, so a model that tests others refuses the rows. `options` say
    /// how this file is saved (its sheet, delimiter, encoding, header and decimal mark) where that is not clear.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let model = Model::fit(&Table::read("examples/iris.arff", &Options::new())?, &Options::new())?;
    /// let rows = model.read_rows("examples/iris.arff", &Options::new())?;
    /// assert_eq!(treegen::Predictor::new(&model).classify(&rows)?[..2], [0, 0]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn read_rows(&self, path: impl AsRef<Path>, options: &Options) -> Result<Table> {
        self.read_file(path.as_ref(), options, Need::Answers)
    }

    /// Reads rows to [score](Model::score) on: as [`Model::read_rows`] does, and with each row's label or value.
    pub fn read_labelled_rows(&self, path: impl AsRef<Path>, options: &Options) -> Result<Table> {
        self.read_file(path.as_ref(), options, Need::Scores)
    }

    fn read_file(&self, path: &Path, options: &Options, need: Need) -> Result<Table> {
        let reader = RowReader::new(self, options, need, &[]);
        reader.read(&reader.open(path)?)
    }
}

pub(super) fn second_file(file: LoadedFile, options: &Options, wanted: &Wanted) -> Result<Table> {
    let options = wanted.notation.completing(&options.read);
    read::rows(&files::table_source(file, &options)?, &options, wanted)
}
