//! `treegen train`: a saved model.

use std::path::PathBuf;

use treegen::Result;

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table; - is standard input
    input: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<false>,
}

pub fn run(Arguments { input, destination, flags: Flags(options) }: Arguments) -> Result<()> {
    destination.format(None, &["json"])?;
    let json = Console::new(&options).open_to_save(&input)?.to_json();
    // A model may replace the one that it is like.
    destination.send(json, &[&input], &options.keeping(|spec| spec.name != "like"))
}
