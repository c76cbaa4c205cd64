//! `treegen train`: a saved model.

use std::path::PathBuf;

use crate::Result;
use crate::front_end::Purpose;

use super::console::Console;
use super::destination::Destination;
use super::flags::Flags;

#[derive(clap::Args)]
pub struct TrainCommand {
    /// A table to learn from, or a model
    ///
    /// A table is ARFF, CSV, TSV, plain columns, Parquet, xlsx or ods. A model is one that treegen saved, or one from XGBoost,
    /// LightGBM, scikit-learn, CatBoost or ONNX. Write - for standard input.
    input: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

impl TrainCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        self.destination.format(None, &["json"])?;
        // The process is about to end, so freeing the model would be wasted time.
        let input = std::mem::ManuallyDrop::new(Console::new(options).open(&self.input, Purpose::Saving, None)?);
        // A model may replace the one that it is like.
        let without_like = options.keeping(|spec| spec.name != "like");
        self.destination.stream(|out| input.model().write_json(out), &[&self.input], &without_like)
    }
}
