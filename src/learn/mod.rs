//! From a table to a model: one tree on sorted columns, or a search, a forest or boosting on bins.

mod binned;
mod boost;
mod budget;
mod class_weights;
mod compact;
mod counted;
mod cuts;
pub(crate) mod dependence;
mod descent;
mod ensemble;
mod forest;
mod gains;
mod grow;
mod growth_order;
mod impurity;
mod learner;
mod precision;
mod progress;
mod prune;
pub(crate) mod row_weights;
mod sample;
mod settings;
mod size_limit;
mod sorted;
mod split;

pub(crate) use counted::CountedTree;
use counted::{CountedNode, CountedSplit, Spread};
pub use gains::{FeatureGain, Gains};
pub(crate) use growth_order::{GrowthPoint, growth_curve};
pub(crate) use impurity::Impurity;
pub(crate) use learner::Learner;
pub(crate) use progress::Progress;
pub(crate) use settings::Settings;
use sorted::Levels;
