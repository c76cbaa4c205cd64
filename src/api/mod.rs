//! The public steps, which join reading, learning, lowering, emitting, scoring and showing.

mod advice;
mod contents;
mod evaluate;
mod files;
#[cfg(feature = "parquet")]
mod frames;
mod generate;
mod input;
mod load;
mod output;
mod predict;
mod report;
mod row_reader;
mod train;
mod verify;

pub use contents::Contents;
pub use input::{Input, Purpose};
pub use output::{OutputFile, discard_unfinished_files, output_format};
pub use predict::{PredictionColumns, RowStream};
pub use row_reader::{Need, RawRows, RowReader};
pub use train::Trainer;

/// What a model calls its training table if that was piped in.
const STANDARD_INPUT: &str = "standard input";
