//! The settings of a random forest.

use crate::data::limits;
use crate::error::Result;
use crate::learn::binned::TreeLimits;
use crate::learn::tree_options::{SizeOptions, tree_count};
use crate::options::LearnOptions;

/// The default of scikit-learn too.
const TREES: usize = 100;
/// Per tree, so that the default forest of any table fits into source code.
const LEAVES: usize = limits::NODES_IN_CODE.most / TREES / 2;

#[derive(Clone)]
pub(in crate::learn) struct ForestSettings {
    pub trees: usize,
    pub size: SizeOptions,
    pub scores_out_of_bag: bool,
}

impl ForestSettings {
    pub fn new(options: &LearnOptions) -> Result<Self> {
        Ok(Self {
            size: SizeOptions::new(options)?,
            trees: tree_count(options)?.unwrap_or(TREES),
            scores_out_of_bag: true,
        })
    }

    pub(super) fn limits(&self) -> TreeLimits {
        self.size.limits(LEAVES)
    }
}
