//! How good a model is, measured as Weka measures it.

mod classification;
mod curves;
mod dependence;
mod effects;
mod evaluator;
mod gains;
mod importance;
mod leaks;
mod performance;
mod protocol;
mod ranking;
mod regression;
pub(crate) mod remarks;
mod roc;
mod scores;
pub(crate) mod shortcomings;
mod smaller;

pub(crate) use curves::{BudgetCurve, Growth};
pub use dependence::StricterScore;
pub(crate) use effects::{FeatureEffect, leading_effects};
pub(crate) use evaluator::{Evaluator, naming_table, score, shuffle_importance};
pub use gains::{FeatureGain, Gains};
pub(crate) use importance::{Measure, ShuffleImportance};
pub use performance::Performance;
pub use protocol::Protocol;
pub(crate) use ranking::{RankedRows, Ranking};
pub use regression::ValueScores;
pub use scores::{ClassScores, Scores};
pub(crate) use smaller::SmallerTree;
