//! One tree, grown greedily on sorted columns and then pruned: `c45`, `id3`, `cart` and `random`.

mod feature_tests;
mod grow;
mod prune;
mod settings;
mod split;

pub(crate) use feature_tests::{FeatureTest, best_tests};
pub(super) use grow::Grower;
pub(super) use prune::{collapse, grown_and_pruned};
pub(super) use settings::GreedySettings;
