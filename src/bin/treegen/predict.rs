//! `treegen predict`: answers for new rows.

use std::path::PathBuf;

use treegen::{Error, PredictionFormat, Result};

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::{Flags, RowsFlags};

#[derive(clap::Args)]
pub struct Arguments {
    /// A table, a saved model or another library's model; - is standard input
    input: PathBuf,
    /// The rows to predict, with columns matched by name; - is standard input
    rows: PathBuf,
    /// Copy this column of the rows, such as an id, to the front of the output. Repeat for more
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// How to write the answers (default: what the output's extension says, else csv)
    #[arg(long, value_parser = ["csv", "json"])]
    format: Option<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<false>,
    #[command(flatten)]
    rows_flags: RowsFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let options = &arguments.flags.0;
    let paths = [&*arguments.input, &*arguments.rows];
    if paths.iter().all(|path| path.as_os_str() == "-") {
        return Err(Error::usage("only one of the two files can be standard input"));
    }
    let format = match (
        arguments.destination.format(arguments.format.as_deref(), &["csv", "json"])?,
        options.adds_probabilities(),
    ) {
        ("json", _) => PredictionFormat::Json,
        (_, true) => PredictionFormat::CsvWithProbabilities,
        (_, false) => PredictionFormat::Csv,
    };
    let console = Console::new(options);
    let input = console.open(&arguments.input)?;
    let rows = arguments
        .rows_flags
        .read(|options| input.model().read_rows_keeping(&arguments.rows, options, &arguments.keep))?;
    console.notes(rows.notes());
    if format == PredictionFormat::Json {
        console.name_the_class(input.model());
    }
    let predictions = input.model().lazy_predictions(&rows, format)?;
    let predictions = if options.explains() { predictions.explained() } else { predictions };
    arguments.destination.send(predictions, &paths, options)
}
