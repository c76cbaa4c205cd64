//! `treegen columns`: how each column was read.

use std::path::PathBuf;

use treegen::{Result, Survey};

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct ColumnsCommand {
    /// The table; - is standard input
    data: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

impl ColumnsCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        self.destination.format(None, &["text"])?;
        let survey = Survey::read(&self.data, options)?;
        Console::new(options).notes(survey.notes());
        self.destination.send(survey, &[&self.data], options)
    }
}
