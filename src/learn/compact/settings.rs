//! The settings of the search for a compact tree.

use crate::error::Result;
use crate::learn::settings::require;
use crate::learn::tree_options::{Finishing, SizeOptions, min_gain};
use crate::options::LearnOptions;

#[derive(Clone)]
pub(in crate::learn) struct CompactSettings {
    pub size: SizeOptions,
    /// The number of passes, whose default depends on the size of the tree.
    pub effort: Option<usize>,
    pub min_gain: Option<f64>,
    /// Whether a split that saw no missing value gets a default branch too.
    pub learns_missing: bool,
    pub finishing: Finishing,
}

impl CompactSettings {
    pub fn new(options: &LearnOptions, learns_missing: bool) -> Result<Self> {
        require(options.effort.is_none_or(|effort| (1..=100).contains(&effort)), "`--effort` must be from 1 to 100")?;
        Ok(Self {
            size: SizeOptions::new(options)?,
            effort: options.effort.map(|effort| effort as usize),
            min_gain: min_gain(options)?,
            learns_missing,
            finishing: Finishing::new(options),
        })
    }

    pub fn of_size(size: SizeOptions, effort: Option<usize>, learns_missing: bool) -> Self {
        Self { size, effort, min_gain: None, learns_missing, finishing: Finishing::default() }
    }
}
