//! `treegen INPUT`: source code.

use std::path::PathBuf;

use treegen::Result;

use crate::console::{self, Console};
use crate::destination::Destination;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// A table (ARFF, CSV, TSV, plain columns, xlsx or ods), a saved model or another library's model; - is standard input
    #[arg(required = true)]
    input: Option<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<true>,
}

pub fn run(Arguments { input, destination, flags: Flags(options) }: Arguments) -> Result<()> {
    let path = input.expect("clap requires it without a subcommand");
    let console = Console::new(&options);
    destination.file().map(|file| options.checked_lang_for(file)).transpose()?;
    let lang = options.lang_for(destination.file().unwrap_or("".as_ref()));
    // The process is about to end, so freeing the table would be wasted time.
    let input = std::mem::ManuallyDrop::new(console.open_for_code(&path, lang)?);
    console.notes(input.code_notes(lang));
    match destination.file() {
        Some(file) => destination.send_files(&input.emit_files(&options, file)?, &[&path], &options),
        None => console::print(&input.emit(&options)?),
    }
}
