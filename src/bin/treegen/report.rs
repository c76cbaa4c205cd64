//! `treegen report`: one HTML file.

use std::path::PathBuf;

use treegen::{Protocol, Result};

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::{Flags, RowsFlags};
use crate::protocol::ProtocolFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table; - is standard input
    data: PathBuf,
    #[command(flatten)]
    protocol: ProtocolFlags,
    /// Also plot test accuracy against leaves for compact, c45 and cart, to pick a budget
    #[arg(long)]
    budgets: bool,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<true>,
    #[command(flatten)]
    rows_flags: RowsFlags,
}

pub fn run(
    Arguments { data, protocol, budgets, destination, flags: Flags(options), rows_flags }: Arguments,
) -> Result<()> {
    destination.format(None, &["html"])?;
    let console = Console::new(&options);
    let html = console.train(&data, |trainer| {
        let test = protocol
            .test
            .as_ref()
            .map(|path| rows_flags.read(|options| trainer.read_test_rows(path, options)))
            .transpose()?;
        console.notes(test.iter().flat_map(|rows| rows.notes()));
        trainer.report(&test.as_ref().map_or(protocol.within_table(), Protocol::Test), budgets)
    })?;
    destination.send(html, &protocol.files(&data), &options)
}
