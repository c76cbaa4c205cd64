//! `treegen show`: the tree as text or as a picture.

use std::path::PathBuf;

use crate::front_end::Purpose;
use crate::{Result, TreeFormat};
use clap::ValueEnum;

use super::console::Console;
use super::destination::Destination;
use super::flags::Flags;

#[derive(clap::Args)]
pub struct ShowCommand {
    /// A table to learn from, or a model
    ///
    /// A table is ARFF, CSV, TSV, plain columns, Parquet, xlsx or ods. A model is one that treegen saved, or one from XGBoost,
    /// LightGBM, scikit-learn, CatBoost or ONNX. Write - for standard input.
    input: PathBuf,
    /// How to show the model
    ///
    /// The default is what the extension of -o's file says, otherwise text.
    #[arg(long, value_enum)]
    format: Option<TreeFormat>,
    /// Which tree of an ensemble to show, from 1
    ///
    /// The default is a summary of them all.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tree: Option<u32>,
    #[command(flatten)]
    destination: Destination,
}

impl ShowCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        let names: Vec<_> = TreeFormat::value_variants().iter().filter_map(ValueEnum::to_possible_value).collect();
        let names: Vec<_> = names.iter().map(|name| name.get_name()).collect();
        let name = self.destination.format(self.format.map(|format| names[format as usize]), &names)?;
        let format = TreeFormat::from_str(name, false).expect("it is one of the names");
        let console = Console::new(options);
        let input = console.open(&self.input, Purpose::Showing, None)?;
        if format == TreeFormat::Matrix {
            console.name_the_class(input.model());
        }
        let text = match self.tree {
            Some(tree) => input.model().show_tree(tree as usize - 1, format),
            None => input.model().show(format),
        };
        let text = text.map_err(|error| input.with_fitting_hint(error))?;
        self.destination.send(text, &[&self.input], options)
    }
}
