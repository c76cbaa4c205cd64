//! `treegen gains`: what each feature would gain at a node.

use std::path::PathBuf;

use crate::Result;

use super::console::Console;
use super::destination::Destination;
use super::flags::Flags;

#[derive(clap::Args)]
pub struct GainsCommand {
    /// The table; - is standard input
    data: PathBuf,
    /// Keep only the rows that meet a condition
    ///
    /// Write it as 'size=Small' or 'width>0.6'. Repeat to go further down the tree.
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    #[command(flatten)]
    destination: Destination,
}

impl GainsCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        self.destination.format(None, &["text"])?;
        let gains = Console::new(options).train(&self.data, |trainer| trainer.gains(&self.conditions))?;
        self.destination.send(gains, &[&self.data], options)
    }
}
