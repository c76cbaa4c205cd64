//! How good a model is, measured as Weka measures it.

mod curves;
mod dependence;
mod evaluator;
mod leaks;
mod performance;
mod protocol;
mod scores;
pub(crate) mod shortcomings;
mod smaller;
mod tally;
mod values;

pub(crate) use curves::{BudgetCurve, Growth};
pub use dependence::StricterScore;
pub(crate) use evaluator::{Evaluator, score};
pub use performance::Performance;
pub use protocol::Protocol;
pub use scores::{ClassScores, Scores};
pub(crate) use smaller::SmallerTree;
pub use values::ValueScores;
