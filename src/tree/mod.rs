//! The model: nodes in an arena, prediction, and the saved file.

mod counts;
mod file;
mod model;
mod nodes;
mod numbers;
mod predict;
mod probes;
mod validate;

pub(crate) use counts::{Counts, Tally, amount, hundredths};
pub use model::Model;
pub(crate) use model::Origin;
pub(crate) use nodes::{Node, NodeId, Split, Test, Tree};
pub(crate) use numbers::{Numbers, power_of_ten};
pub use predict::Prediction;
pub(crate) use predict::Predictor;
pub(crate) use probes::probes;
