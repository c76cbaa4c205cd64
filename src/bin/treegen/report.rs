//! `treegen report`: one HTML file.

use std::path::{Path, PathBuf};

use treegen::front_end::Contents;
use treegen::{Error, Options, Protocol, Result, Table};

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
    /// Also plot test accuracy against leaves for compact, c45 and cart, or with --max-bytes against bytes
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
    let read_test_rows = |read: &dyn Fn(&Path, &Options) -> Result<Table>| {
        let rows = protocol.test.as_ref().map(|path| rows_flags.read(|options| read(path, options))).transpose()?;
        console.notes(rows.iter().flat_map(|rows| rows.notes()));
        Ok(rows)
    };
    let html = match Contents::read(&data, &options).map_err(RowsFlags::redirect)? {
        Contents::Table(table) => console.train_on(&table, |trainer| {
            let test = read_test_rows(&|path, options| trainer.read_test_rows(path, options))?;
            trainer.report(&test.as_ref().map_or(protocol.within_table(), Protocol::Test), budgets)
        })?,
        Contents::Model(_) if budgets => {
            return Err(Error::usage("`--budgets` learns new trees, so it needs a table and not a model"));
        }
        Contents::Model(model) => {
            let test = read_test_rows(&|path, options| model.read_labelled_rows(path, options))?;
            let needs_rows = || Error::usage("a report on a model needs rows to score it on").help("add `--test FILE`");
            model.report(&test.ok_or_else(needs_rows)?, &options)?
        }
    };
    destination.send(html, &protocol.files(&data), &options)
}
