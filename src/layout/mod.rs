//! A model as flat tables. The predictor and generated code read the same ones.

pub(crate) mod bins;
pub(crate) mod branchless;
pub(crate) mod packed;
pub(crate) mod shap;
mod shape;

pub(crate) use shape::{affords_entry_per_category, mean_path_length};

/// The walks that go in step, which hides the wait for each one's next node.
pub(crate) const LANES: usize = 8;
