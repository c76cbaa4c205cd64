//! The settings of the search within a budget of bytes.

use crate::error::Result;
use crate::learn::settings::require;
use crate::learn::tree_options::SizeOptions;
use crate::options::{Layout, Options};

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
        Ok(Self { max_bytes, size: SizeOptions::new(&options.learn)? })
    }
}
