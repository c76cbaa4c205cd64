//! Learning from data frames in memory, and reading their rows.

use super::{Input, Purpose, RawRows};
use crate::error::Result;
use crate::options::{Options, ReadOptions};
use crate::read::{self, DataFrame, Source};

/// What a model calls its training table if that was a data frame.
const DATA_FRAME: &str = "data";

impl RawRows {
    /// The rows of a data frame.
    pub fn of_frame(frame: DataFrame) -> Self {
        Self { source: Source::in_memory(DATA_FRAME, frame), options: ReadOptions::default() }
    }
}

impl Input {
    /// Learns a model of a data frame's last column. No column's type is guessed, and none is left out unasked.
    #[doc(hidden)]
    pub fn learn(
        frame: DataFrame,
        weights: Option<Vec<f64>>,
        options: &Options,
        listener: &(dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        options.check()?;
        let table = read::frame_table(&Source::in_memory(DATA_FRAME, frame), weights, &options.read)?;
        Self::learned(Purpose::Saving, table, "model".to_owned(), options, listener)
    }
}
