//! From a table to a model: one tree on sorted columns, or a search, a forest or boosting on bins.

mod binned;
mod boost;
#[cfg(test)]
mod brute_force;
mod budget;
mod class_weights;
mod compact;
mod context;
mod counted;
pub(crate) mod dependence;
mod descent;
mod forest;
mod greedy;
mod growth_order;
mod learned;
mod learner;
mod manual_cuts;
mod precision;
mod progress;
mod resampling;
pub(crate) mod row_weights;
mod sample;
mod settings;
mod size_limit;
mod sorted;
mod standardised;
mod tree_options;

pub(crate) use counted::CountedTree;
use counted::{CountedNode, CountedSplit, Spread};
pub(crate) use descent::errors_as_leaves;
pub(crate) use greedy::{FeatureTest, best_tests};
pub(crate) use growth_order::best_first;
pub(crate) use learned::{Finding, Likeness};
pub(crate) use learner::Learner;
pub(crate) use progress::Progress;
pub(crate) use resampling::Resampling;
pub(crate) use settings::Settings;
use sorted::Levels;
