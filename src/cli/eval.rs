//! `treegen eval`: scores.

use std::path::PathBuf;

use crate::front_end::{Contents, Purpose, RowsFile};
use crate::{Error, Result};

use super::console::Console;
use super::destination::Destination;
use super::flags::Flags;
use super::protocol::ProtocolFlags;

#[derive(clap::Args)]
pub struct EvalCommand {
    /// The table or, with --test, a model; - is standard input
    #[arg(value_name = "DATA")]
    input: PathBuf,
    #[command(flatten)]
    protocol: ProtocolFlags,
    /// How to write the scores
    ///
    /// The default is what the extension of -o's file says, otherwise text.
    #[arg(long, value_parser = ["text", "json"])]
    format: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl EvalCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        let is_json = self.destination.format(self.format.as_deref(), &["text", "json"])? == "json";
        let console = Console::new(options);
        let performance = if let Some(test) = &self.protocol.test {
            let rows = flags.read_rows(|options| RowsFile::open(test, options))?;
            let input = console.open(&self.input, Purpose::Answering(&rows), None)?;
            let rows = flags.read_rows(|_| rows.read_labelled(input.model()))?;
            console.notes(rows.notes());
            input.model().performance(&rows)?
        } else {
            let Contents::Table(table) = Contents::read(&self.input, options)? else {
                return Err(Error::usage("a saved model needs rows to score it on").help("add `--test FILE`"));
            };
            console.train_on(&table, |trainer| trainer.performance(&self.protocol.within_table()))?
        };
        if is_json {
            // Nobody reads JSON by eye.
            console.notes(performance.cautions());
        }
        let write = |out: &mut dyn std::io::Write| {
            if is_json { performance.write_json(out) } else { write!(out, "{performance}") }
        };
        self.destination.stream(write, &self.protocol.files(&self.input), options)
    }
}
