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
    // The process is about to end, so freeing the model would be wasted time.
    let opened = std::mem::ManuallyDrop::new(Console::new(&options).open_to_save(&input)?);
    // A model may replace the one that it is like.
    destination.stream(|out| opened.model().write_json(out), &[&input], &options.keeping(|spec| spec.name != "like"))
}
