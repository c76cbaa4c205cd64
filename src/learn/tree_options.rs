//! Options about a tree that several learners take alike.

use super::binned::TreeLimits;
use super::settings::require;
use crate::error::Result;
use crate::options::LearnOptions;

/// `--min-leaf`, `--max-depth` and `--max-leaves`. Each learner has its own default for what is `None`.
#[derive(Clone, Copy)]
pub(super) struct SizeOptions {
    pub min_leaf: Option<f64>,
    pub max_depth: usize,
    pub max_leaves: Option<usize>,
}

impl SizeOptions {
    pub const UNLIMITED: Self = Self { min_leaf: None, max_depth: usize::MAX, max_leaves: None };

    pub fn new(options: &LearnOptions) -> Result<Self> {
        require(options.min_leaf != Some(0), "`--min-leaf` must be at least 1")?;
        require(options.max_leaves != Some(0), "`--max-leaves` must be at least 1")?;
        Ok(Self {
            min_leaf: options.min_leaf.map(f64::from),
            max_depth: options.max_depth.map_or(usize::MAX, |depth| depth as usize),
            max_leaves: options.max_leaves.map(|leaves| leaves as usize),
        })
    }

    pub fn with_max_leaves(self, leaves: usize) -> Self {
        Self { max_leaves: Some(leaves), ..self }
    }

    /// For a learner whose leaves may hold a single row by default.
    pub fn min_leaf_or_one(&self) -> f64 {
        self.min_leaf.unwrap_or(1.0)
    }

    pub fn limits(&self, default_leaves: usize) -> TreeLimits {
        TreeLimits { leaves: self.max_leaves.unwrap_or(default_leaves), depth: self.max_depth }
    }
}

/// What is done to a single tree once it has been learned.
#[derive(Clone, Default)]
pub(super) struct Finishing {
    /// The printed numbers of the nodes that become leaves.
    pub cuts: Vec<usize>,
    pub laplace: bool,
}

impl Finishing {
    pub fn new(options: &LearnOptions) -> Self {
        Self { cuts: options.cut.iter().map(|&id| id as usize).collect(), laplace: options.laplace }
    }
}

pub(super) fn min_gain(options: &LearnOptions) -> Result<Option<f64>> {
    require(options.min_gain.is_none_or(is_amount), "`--min-gain` must be a number that is not negative")?;
    Ok(options.min_gain)
}

pub(super) fn tree_count(options: &LearnOptions) -> Result<Option<usize>> {
    require(options.trees != Some(0), "`--trees` must be at least 1")?;
    Ok(options.trees.map(|trees| trees as usize))
}

pub(super) fn is_amount(number: f64) -> bool {
    number >= 0.0 && number.is_finite()
}
