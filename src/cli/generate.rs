//! `treegen INPUT`: source code.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::front_end::Purpose;

use super::console::{self, Console};
use super::destination::Destination;
use super::flags::Flags;

#[derive(clap::Args)]
pub struct GenerateCommand {
    /// A table to learn from, or a model
    ///
    /// A table is ARFF, CSV, TSV, plain columns, Parquet, xlsx or ods. A model is one that treegen saved, or one from XGBoost,
    /// LightGBM, scikit-learn, CatBoost or ONNX. Write - for standard input.
    #[arg(required = true)]
    input: Option<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

impl GenerateCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        let path = self.input.as_deref().expect("clap requires it without a subcommand");
        let console = Console::new(options);
        let lang = options.checked_lang_for(self.destination.file().unwrap_or(Path::new("")))?;
        // The process is about to end, so freeing the table would be wasted time.
        let input = std::mem::ManuallyDrop::new(console.open(path, Purpose::Code, Some(lang))?);
        console.notes(input.code_notes(lang));
        match self.destination.file() {
            Some(file) => self.destination.send_files(&input.emit_files(options, file)?, &[path], options),
            None => console::print(&input.emit(options)?),
        }
    }
}
