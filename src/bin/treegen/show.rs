//! `treegen show`: the tree as text or as a picture.

use std::path::PathBuf;

use treegen::{Result, TreeFormat};

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// A table or a saved model; - is standard input
    input: PathBuf,
    /// How to show it (default: what the output's extension says, else text)
    #[arg(long, value_enum)]
    format: Option<TreeFormat>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<false>,
}

pub fn run(Arguments { input, format, destination, flags: Flags(options) }: Arguments) -> Result<()> {
    let by_extension = || clap::ValueEnum::from_str(destination.extension()?, true).ok();
    let text = Console::new(&options).open(&input)?.model().show(format.or_else(by_extension).unwrap_or_default())?;
    destination.send(text, &[&input], &options)
}
