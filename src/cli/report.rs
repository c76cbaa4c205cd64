//! `treegen report`: one HTML file.

use std::path::{Path, PathBuf};

use crate::front_end::Contents;
use crate::{Error, Options, Protocol, Result, Table};

use super::console::Console;
use super::destination::Destination;
use super::flags::Flags;
use super::protocol::ProtocolFlags;

#[derive(clap::Args)]
pub struct ReportCommand {
    /// The table or, with --test, a model; - is standard input
    #[arg(value_name = "DATA")]
    input: PathBuf,
    #[command(flatten)]
    protocol: ProtocolFlags,
    /// Also plot the score against the model's size
    ///
    /// The size is the number of leaves, for compact, c45 and cart. With --max-bytes it is the number of bytes.
    #[arg(long)]
    budgets: bool,
    #[command(flatten)]
    destination: Destination,
}

impl ReportCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        self.destination.format(None, &["html"])?;
        let console = Console::new(options);
        let read_test_rows = |read: &dyn Fn(&Path, &Options) -> Result<Table>| {
            let Some(path) = &self.protocol.test else { return Ok(None) };
            let rows = flags.read_rows(|options| read(path, options))?;
            console.notes(rows.notes());
            Ok(Some(rows))
        };
        let html = match Contents::read(&self.input, options)? {
            Contents::Table(table) => console.train_on(&table, |trainer| {
                let test = read_test_rows(&|path, options| trainer.read_test_rows(path, options))?;
                trainer.report(&test.as_ref().map_or(self.protocol.within_table(), Protocol::Test), self.budgets)
            })?,
            Contents::Model(_) if self.budgets => {
                return Err(Error::usage("`--budgets` learns new trees, so it needs a table and not a model"));
            }
            Contents::Model(model) => {
                let test = read_test_rows(&|path, options| model.read_labelled_rows(path, options))?;
                let needs_rows =
                    || Error::usage("a report on a model needs rows to score it on").help("add `--test FILE`");
                let file = self.input.file_name().unwrap_or_default().to_string_lossy();
                model.report_as(&file, &test.ok_or_else(needs_rows)?, options)?
            }
        };
        self.destination.send(html, &self.protocol.files(&self.input), options)
    }
}
