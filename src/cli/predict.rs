//! `treegen predict`: answers for new rows.

use std::io::Write;
use std::path::PathBuf;

use crate::front_end::{PredictionColumns, Purpose};
use crate::{Error, PredictionFormat, Result};

use super::console::Console;
use super::destination::Destination;
use super::flags::Flags;

#[derive(clap::Args)]
pub struct PredictCommand {
    /// A table to learn from, or a model
    ///
    /// A table is ARFF, CSV, TSV, plain columns, Parquet, xlsx or ods. A model is one that treegen saved, or one from XGBoost,
    /// LightGBM, scikit-learn, CatBoost or ONNX. Write - for standard input.
    input: PathBuf,
    /// The rows to predict
    ///
    /// Their columns are matched to the model by name. Write - for standard input.
    rows: PathBuf,
    /// Copy a column, such as an id, to the output
    ///
    /// It goes before the answers. Repeat for more.
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// How to write the answers
    ///
    /// The default is what the extension of -o's file says, otherwise csv.
    #[arg(long, value_parser = ["csv", "json"])]
    format: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl PredictCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        let paths = [&*self.input, &*self.rows];
        if paths.iter().all(|path| path.as_os_str() == "-") {
            return Err(Error::usage("only one of the two files can be standard input"));
        }
        let format = match self.destination.format(self.format.as_deref(), &["csv", "json"])? {
            "json" => PredictionFormat::Json,
            _ if options.adds_probabilities() => PredictionFormat::CsvWithProbabilities,
            _ => PredictionFormat::Csv,
        };
        let console = Console::new(options);
        let rows = flags.stream_rows(&self.rows)?;
        let input = console.open(&self.input, Purpose::Answering, None)?;
        let columns = PredictionColumns { format, kept: &self.keep, options };
        let write = |out: &mut dyn Write| {
            console.notes(rows.predict(&input, &columns, out)?);
            Ok(())
        };
        self.destination.stream(write, &paths, options)?;
        if format == PredictionFormat::Json {
            console.name_the_class(input.model());
        }
        Ok(())
    }
}
