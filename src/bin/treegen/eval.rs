//! `treegen eval`: scores.

use std::path::PathBuf;

use treegen::front_end::Contents;
use treegen::{Error, Result};

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::{Flags, RowsFlags};
use crate::protocol::ProtocolFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table or, with --test, a model; - is standard input
    data: PathBuf,
    #[command(flatten)]
    protocol: ProtocolFlags,
    /// How to write the scores (default: what the output's extension says, else text)
    #[arg(long, value_parser = ["text", "json"])]
    format: Option<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<false>,
    #[command(flatten)]
    rows_flags: RowsFlags,
}

pub fn run(
    Arguments { data, protocol, format, destination, flags: Flags(options), rows_flags }: Arguments,
) -> Result<()> {
    let is_json = destination.format(format.as_deref(), &["text", "json"])? == "json";
    let console = Console::new(&options);
    let performance = if let Some(test) = &protocol.test {
        let input = console.open(&data)?;
        let rows = rows_flags.read(|options| input.model().read_labelled_rows(test, options))?;
        console.notes(rows.notes());
        input.model().performance(&rows)?
    } else {
        let Contents::Table(table) = Contents::read(&data, &options)? else {
            return Err(Error::usage("a saved model needs rows to score it on").help("add `--test FILE`"));
        };
        console.train_on(&table, |trainer| trainer.performance(&protocol.within_table()))?
    };
    // Nobody reads JSON by eye.
    console.notes(performance.cautions().iter().filter(|_| is_json));
    let write =
        |out: &mut dyn std::io::Write| if is_json { performance.write_json(out) } else { write!(out, "{performance}") };
    destination.stream(write, &protocol.files(&data), &options)
}
