//! What training found out, in words for the user.

use crate::describe::words::rounded;
use crate::error::{counted, percent};
use crate::learn::{Finding, Likeness};
use crate::model::Model;

/// The significant digits of an error, and of a mean weight.
const ERROR_DIGITS: usize = 4;
const WEIGHT_DIGITS: usize = 3;

/// A line for the model's summary and for the header of its code.
pub(crate) fn of_finding(finding: Finding, model: &Model) -> String {
    match finding {
        Finding::Rounds(rounds) => format!("Boosted for {}, as chosen on held-out rows", counted(rounds, "round")),
        Finding::OutOfBag { error, doubt } => {
            let doubt = match doubt {
                Some(Likeness::Runs) => ", which may be too good since the rows come in runs",
                Some(Likeness::Copies) => ", which may be too good since rows are repeated",
                None => "",
            };
            format!("Out-of-bag {}{doubt}", score(error, model, "accuracy"))
        }
        Finding::HeldOut { error, rows, avoided } => {
            let accuracy =
                if model.origin.class_weights.is_empty() { "accuracy" } else { "accuracy with the classes weighed" };
            let condition = match avoided {
                Some(Likeness::Runs) => " in the file's order, since the rows come in runs",
                Some(Likeness::Copies) => " with no copy among the training rows",
                None => "",
            };
            format!("Expected {}, on {}{condition}", score(error, model, accuracy), counted(rows, "held-out row"))
        }
    }
}

/// `accuracy` is what to call the score of a classifier.
fn score(error: f64, model: &Model, accuracy: &str) -> String {
    if model.predicts_value() {
        format!("root mean squared error: {}", rounded(error.sqrt(), ERROR_DIGITS))
    } else {
        format!("{accuracy}: {}", percent(1.0 - error))
    }
}

pub(crate) fn of_small_weights(mean: f64) -> String {
    let mean = rounded(mean, WEIGHT_DIGITS);
    format!("the weights have a mean of {mean}, so the model counts them in rows of that weight")
}
