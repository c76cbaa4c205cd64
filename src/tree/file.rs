//! The saved model: JSON with a line a node. `docs/model-file.md` describes it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Model, Numbers, Origin, Tree, validate};
use crate::data::Schema;
use crate::error::{Error, Result};
use crate::options::Missing;

const FORMAT: &str = "treegen-model";
const VERSION: u64 = 1;

/// What every version starts with.
#[derive(Deserialize)]
struct Preamble {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: String,
    version: u64,
    origin: Origin,
    schema: Schema,
    numbers: Numbers,
    laplace: bool,
    missing: Missing,
    nodes: Tree,
}

impl Model {
    /// The model as a file to review and commit. It reads back to the very same numbers.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let model = Model::fit(&Table::read("examples/iris.arff", &Options::new())?, &Options::new())?;
    /// let saved = model.to_json();
    /// assert_eq!(Model::from_json(&saved)?.to_json(), saved);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let file = File {
            format: FORMAT.to_owned(),
            version: VERSION,
            origin: self.origin.clone(),
            schema: (*self.schema).clone(),
            numbers: self.numbers.clone(),
            laplace: self.laplace,
            missing: self.missing,
            nodes: self.tree.clone(),
        };
        let mut json = Vec::new();
        let mut writer = serde_json::Serializer::with_formatter(&mut json, LineARecord::default());
        file.serialize(&mut writer).expect("a model is plain data");
        String::from_utf8(json).expect("JSON is UTF-8") + "\n"
    }

    /// Reads what [`Model::to_json`] wrote, and checks that it is a whole and sound tree.
    pub fn from_json(text: &str) -> Result<Self> {
        let unreadable = |error: serde_json::Error| {
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            Error::data(format!("this is not a model that treegen can read: {cause}"))
                .on_line(error.line().max(1), line, error.column().saturating_sub(1)..error.column())
                .help("`treegen train` writes models; tables go in as ARFF, CSV or a workbook")
        };
        let preamble: Preamble = serde_json::from_str(text).map_err(unreadable)?;
        if preamble.format != FORMAT || preamble.version == 0 {
            return Err(Error::data("this JSON file is not a treegen model").help("`treegen train` writes one"));
        }
        if preamble.version > VERSION {
            let message =
                format!("the model has format version {}, newer than this treegen's {VERSION}", preamble.version);
            return Err(Error::data(message).help("update treegen"));
        }
        let file: File = serde_json::from_str(text).map_err(unreadable)?;
        validate::check(&file.schema, &file.numbers, &file.nodes, &file.origin.classes).map_err(|fault| {
            Error::data(format!("the model is damaged: {fault}")).help("restore the file, or train it again")
        })?;
        let mut model = Self::new(Arc::new(file.schema), file.numbers, Tree::from_arena(file.nodes.0));
        (model.origin, model.laplace, model.missing) = (file.origin, file.laplace, file.missing);
        Ok(model)
    }
}

/// Starts a line for each top-level key and each object in a list, so that a diff shows whole nodes.
#[derive(Default)]
struct LineARecord {
    depth: usize,
    in_list: bool,
}

impl serde_json::ser::Formatter for LineARecord {
    fn begin_object<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        self.depth += 1;
        out.write_all(if std::mem::take(&mut self.in_list) { b"\n    {" } else { b"{" })
    }

    fn end_object<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}" } else { b"}" })
    }

    fn begin_object_key<W: ?Sized + std::io::Write>(&mut self, out: &mut W, first: bool) -> std::io::Result<()> {
        self.in_list = false;
        out.write_all(match (self.depth, first) {
            (1, true) => b"\n  ",
            (1, false) => b",\n  ",
            (_, true) => b"",
            (_, false) => b", ",
        })
    }

    fn begin_object_value<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        out.write_all(b": ")
    }

    fn begin_array_value<W: ?Sized + std::io::Write>(&mut self, out: &mut W, first: bool) -> std::io::Result<()> {
        self.in_list = true;
        out.write_all(if first { b"" } else { b"," })
    }
}
