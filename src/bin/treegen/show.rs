//! `treegen show`: the tree as text or as a picture.

use std::path::PathBuf;

use clap::ValueEnum;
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
    let names: Vec<_> = TreeFormat::value_variants().iter().filter_map(ValueEnum::to_possible_value).collect();
    let names: Vec<_> = names.iter().map(|name| name.get_name()).collect();
    let name = destination.format(format.map(|format| names[format as usize]), &names)?;
    let (format, console) =
        (TreeFormat::from_str(name, false).expect("it is one of the names"), Console::new(&options));
    let opened = console.open(&input)?;
    if format == TreeFormat::Matrix {
        console.name_the_class(opened.model());
    }
    destination.send(opened.model().show(format)?, &[&input], &options)
}
