//! The settings of the search within a budget of bytes.

use crate::error::Result;
use crate::learn::settings::require;
use crate::learn::tree_options::SizeOptions;
use crate::options::{Layout, Options};

/// A threshold moves the numbers that the sums start from, which may then take more bits.
const THRESHOLD_BYTES: usize = 4;

#[derive(Clone)]
pub(in crate::learn) struct BudgetSettings {
    pub max_bytes: usize,
    /// It has no limit on leaves, which the search chooses.
    pub size: SizeOptions,
}

impl BudgetSettings {
    pub fn new(options: &Options) -> Result<Self> {
        require(
            options.emit.layout.is_none_or(|layout| layout == Layout::Packed),
            "only the packed layout keeps to `--max-bytes`; drop `--layout`",
        )?;
        let max_bytes = options.learn.max_bytes.expect("`--max-bytes` chose this learner") as usize;
        let reserved = if options.emit.threshold.is_some() { THRESHOLD_BYTES } else { 0 };
        Ok(Self { max_bytes: max_bytes.saturating_sub(reserved), size: SizeOptions::new(&options.learn)? })
    }
}
