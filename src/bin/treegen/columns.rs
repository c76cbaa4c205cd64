//! `treegen columns`: how each column was read.

use std::path::PathBuf;

use treegen::{Result, Survey};

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table; - is standard input
    data: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<false>,
}

pub fn run(Arguments { data, destination, flags: Flags(options) }: Arguments) -> Result<()> {
    destination.format(None, &["text"])?;
    let survey = Survey::read(&data, &options)?;
    Console::new(&options).notes(survey.notes());
    destination.send(survey, &[&data], &options)
}
