//! `treegen show`: the tree as text or as a picture.

use std::path::PathBuf;

use clap::ValueEnum;
use treegen::{Result, TreeFormat};

use crate::console::Console;
use crate::destination::Destination;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// A table, a saved model or another library's model; - is standard input
    input: PathBuf,
    /// How to show it (default: what the output's extension says, else text)
    #[arg(long, value_enum)]
    format: Option<TreeFormat>,
    /// Which tree of a sum to show, from 1 (default: a summary of them all)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tree: Option<u32>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    flags: Flags<false>,
}

pub fn run(Arguments { input, format, tree, destination, flags: Flags(options) }: Arguments) -> Result<()> {
    let names: Vec<_> = TreeFormat::value_variants().iter().filter_map(ValueEnum::to_possible_value).collect();
    let names: Vec<_> = names.iter().map(|name| name.get_name()).collect();
    let name = destination.format(format.map(|format| names[format as usize]), &names)?;
    let format = TreeFormat::from_str(name, false).expect("it is one of the names");
    let console = Console::new(&options);
    let opened = console.open(&input)?;
    if format == TreeFormat::Matrix {
        console.name_the_class(opened.model());
    }
    let text =
        tree.map_or_else(|| opened.model().show(format), |tree| opened.model().show_tree(tree as usize - 1, format));
    let text = text.map_err(|error| opened.with_fitting_hint(error))?;
    destination.send(text, &[&input], &options)
}
