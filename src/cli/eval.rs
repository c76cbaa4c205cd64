//! `treegen eval`: scores.

use std::path::PathBuf;

use crate::front_end::{Contents, Need, Purpose, RowReader};
use crate::{Error, Model, Options, Result};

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
            let input = console.open(&self.input, Purpose::Answering, None)?;
            let reader_for = |model: &Model, options: &Options| RowReader::new(model, options, Need::Scores, &[]);
            let rows = flags.read_rows(|options| reader_for(input.model(), options).open(test))?;
            let own_model = flags.read_rows(|_| input.model_for(&rows))?;
            let model = own_model.as_ref().unwrap_or(input.model());
            let rows = flags.read_rows(|options| reader_for(model, options).read(&rows))?;
            console.notes(rows.notes());
            model.performance(&rows)?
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
