//! How good a model is, measured as Weka measures it.

mod curves;
mod evaluator;
mod protocol;
mod scores;
mod tally;
mod values;

pub(crate) use curves::{BudgetCurve, Growth};
pub(crate) use evaluator::{Evaluator, score};
pub use protocol::Protocol;
pub use scores::{ClassScores, Scores};
pub use values::ValueScores;
