//! `treegen gains`: what each feature would gain at a node.

use std::path::PathBuf;

use treegen::Result;

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table; - is standard input
    data: PathBuf,
    /// Keep the rows that meet a condition such as 'size=Small' or 'width>0.6'. Repeat to go further down
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<false>,
}

pub fn run(Arguments { data, conditions, destination, flags: Flags(options) }: Arguments) -> Result<()> {
    destination.format(None, &["text"])?;
    let gains = Console::new(&options).train(&data, |trainer| trainer.gains(&conditions))?;
    destination.send(gains, &[&data], &options)
}
