//! The saved model: JSON with one line per node. `docs/model-file.md` describes it.

mod formatter;
mod records;
mod version_1;
mod version_2;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Ensemble, Lookups, Model, ModelBuilder, Origin, Output};
use crate::data::{Notation, Schema};
use crate::error::{Error, Result};
use crate::options::{Missing, Number};
use records::{InputsRecord, TreeRecord};

pub(crate) const FORMAT: &str = "treegen-model";
const VERSION: u64 = 3;
/// Trees are turned into text in parallel, in runs of about this many nodes.
const NODES_AT_ONCE: usize = 100_000;

/// What every version starts with.
#[derive(Deserialize)]
struct Preamble {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedModel {
    format: String,
    version: u64,
    origin: Origin,
    schema: Schema,
    notation: Notation,
    inputs: InputsRecord,
    #[serde(default, skip_serializing_if = "Lookups::is_empty")]
    lookups: Lookups,
    ensemble: EnsembleRecord,
    output: Output,
    missing: Missing,
    trees: Vec<TreeRecord>,
}

/// All of an ensemble but its trees, which come last in the file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EnsembleRecord {
    base: Vec<f64>,
    divisor: f64,
    precision: Number,
    laplace: bool,
}

impl SavedModel {
    fn into_builder(self) -> Result<ModelBuilder, String> {
        let EnsembleRecord { base, divisor, precision, laplace } = self.ensemble;
        let trees = self.trees.into_iter().map(TreeRecord::into_tree).collect::<Result<_, _>>()?;
        Ok(ModelBuilder {
            origin: self.origin,
            inputs: self.inputs.into_inputs(self.schema.features.len())?,
            schema: Arc::new(self.schema),
            notation: self.notation,
            lookups: self.lookups,
            ensemble: Ensemble { trees, base, divisor, precision, laplace },
            output: self.output,
            missing: self.missing,
        })
    }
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
        let mut json = Vec::new();
        self.write_json(&mut json).expect("memory takes any text");
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    /// Writes the same, a few trees at a time.
    pub fn write_json(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        const END: &str = "]\n}";
        let &Ensemble { ref trees, ref base, divisor, precision, laplace } = &*self.ensemble;
        let without_trees = SavedModel {
            format: FORMAT.to_owned(),
            version: VERSION,
            origin: self.origin.clone(),
            schema: (*self.schema).clone(),
            notation: self.notation.clone(),
            inputs: InputsRecord::of(&self.inputs),
            lookups: (*self.lookups).clone(),
            ensemble: EnsembleRecord { base: base.clone(), divisor, precision, laplace },
            output: self.output.clone(),
            missing: self.missing,
            trees: Vec::new(),
        };
        out.write_all(formatter::to_json(&without_trees, 0).trim_end_matches(END).as_bytes())?;
        let mut comma = "";
        for run in trees.chunks(1 + NODES_AT_ONCE * trees.len() / self.stored_node_count()) {
            let texts: Vec<_> = run.par_iter().map(|tree| formatter::to_json(&TreeRecord::of(tree), 1)).collect();
            for text in texts {
                write!(out, "{comma}{text}")?;
                comma = ",";
            }
        }
        writeln!(out, "{END}")
    }

    /// Reads what [`Model::to_json`] wrote, in this release or an earlier one, and checks that it is whole and sound.
    pub fn from_json(text: &str) -> Result<Self> {
        let unreadable = |error: serde_json::Error| {
            Error::in_json("this is not a model that treegen can read", text, &error)
                .help("`treegen train` writes models; tables go in as ARFF, CSV or a workbook")
        };
        let preamble: Preamble = serde_json::from_str(text).map_err(unreadable)?;
        let builder = match preamble.version {
            version if preamble.format != FORMAT || version == 0 => {
                return Err(Error::data("this JSON file is not a treegen model").help("`treegen train` writes one"));
            }
            1 => serde_json::from_str::<version_1::SavedModel>(text).map_err(unreadable)?.into_builder(),
            2 => serde_json::from_str::<version_2::SavedModel>(text).map_err(unreadable)?.into_builder(),
            VERSION => serde_json::from_str::<SavedModel>(text).map_err(unreadable)?.into_builder(),
            newer => {
                let message = format!("the model has format version {newer}, newer than this treegen's {VERSION}");
                return Err(Error::data(message).help("update treegen"));
            }
        };
        let built = builder
            .map_err(|fault| Error::data(format!("the model is not sound: {fault}")))
            .and_then(ModelBuilder::build);
        built.map_err(|error| error.help("restore the file, or train it again"))
    }
}
