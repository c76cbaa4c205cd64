//! The public ways to read a table.

use std::path::Path;

use crate::data::{Survey, Table};
use crate::error::Result;
use crate::options::{Options, ReadOptions};
use crate::read::{self, Source, Wanted};
use crate::tree::Model;

impl Table {
    /// Reads ARFF, delimited text or a workbook, gzipped or not. `-` is standard input.
    ///
    /// ```
    /// let table = treegen::Table::read("examples/staff.csv", &treegen::Options::new().target("status"))?;
    /// assert_eq!(table.schema().labels(), ["junior", "senior"]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        read::table(&Source::open(path.as_ref(), &options.read)?, &options.read)
    }

    /// Reads the contents of such a file. Messages call it `name`.
    ///
    /// ```
    /// let table = treegen::Table::parse("kiln", b"hours;result\n4,5;sound\n11;cracked\n", &Default::default())?;
    /// assert_eq!(table.row(0), [4.5]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn parse(name: &str, bytes: &[u8], options: &Options) -> Result<Self> {
        read::table(&Source::from_bytes(name, bytes.to_vec(), &options.read)?, &options.read)
    }
}

impl Survey {
    /// Reads a file as [`Table::read`] does. A column that cannot be read is described, and is no error.
    pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        read::survey(&Source::open(path.as_ref(), &options.read)?, &options.read)
    }
}

impl Model {
    /// Reads rows to predict. Columns and labels are matched by name, and no type is guessed again.
    ///
    /// Only the features that the tree tests are read; the others are 0. `options` say how this file
    /// is saved (its sheet, delimiter, encoding, header and decimal mark) where that is not clear.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let model = Model::fit(&Table::read("examples/iris.arff", &Options::new())?, &Options::new())?;
    /// let rows = model.read_rows("examples/iris.arff", &Options::new())?;
    /// assert_eq!(model.classify_table(&rows)?[..2], [0, 0]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn read_rows(&self, path: impl AsRef<Path>, options: &Options) -> Result<Table> {
        second_file(
            path.as_ref(),
            options,
            &Wanted {
                schema: &self.schema,
                features: self.tree.tested_features(),
                class: false,
                is_for_learning: false,
            },
        )
    }

    /// Like [`Model::read_rows`], but each row's class is needed too, to [score](Model::score) on.
    pub fn read_labelled_rows(&self, path: impl AsRef<Path>, options: &Options) -> Result<Table> {
        second_file(
            path.as_ref(),
            options,
            &Wanted {
                schema: &self.schema,
                features: self.tree.tested_features(),
                class: true,
                is_for_learning: false,
            },
        )
    }
}

pub(crate) fn second_file(path: &Path, options: &Options, wanted: &Wanted) -> Result<Table> {
    let spelling = &wanted.schema.spelling;
    let options = ReadOptions {
        na: spelling.na.clone(),
        only_na: spelling.only_na,
        merge_case: spelling.merge_case,
        encoding: options.read.encoding.clone().or_else(|| spelling.encoding.clone()),
        ..options.read.clone()
    };
    read::rows(&Source::open(path, &options)?, &options, wanted)
}
