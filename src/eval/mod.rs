//! How good a model is, measured as Weka measures it.

mod curves;
mod dependence;
mod evaluator;
mod gains;
mod leaks;
mod performance;
mod protocol;
pub(crate) mod remarks;
mod scores;
pub(crate) mod shortcomings;
mod smaller;
mod tally;
mod values;

pub(crate) use curves::{BudgetCurve, Growth};
pub use dependence::StricterScore;
pub(crate) use evaluator::{Evaluator, naming_table, score};
pub use gains::{FeatureGain, Gains};
pub use performance::Performance;
pub use protocol::Protocol;
pub use scores::{ClassScores, Scores};
pub(crate) use smaller::SmallerTree;
pub use values::ValueScores;
