//! `treegen columns`: how each column was read.

use std::path::PathBuf;

use crate::{Result, Survey};

use super::console::Console;
use super::destination::Destination;
use super::flags::Flags;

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
