//! Giving all thresholds the same comparison. No other code turns `<` into `<=`, or back.
//!
//! Every node keeps its number. A threshold at the end of its type's range may become infinite.

use super::map_tests;
use crate::math::last_double_where;
use crate::model::{FeatureInput, Model, Test};
use crate::options::Number;

/// What a value must be, against a threshold, to take the first branch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    AtMost,
    Below,
}

impl Comparison {
    /// The comparison that generated code can use for all of a model's thresholds.
    ///
    /// A test of the other kind moves by one float. `x < 0` would become a comparison with a subnormal number, which
    /// some processors take for 0, so a model with such a test keeps `Below`.
    pub fn suiting(model: &Model) -> Self {
        let has_at_most = model.tests().any(|(_, test)| matches!(test, Test::AtMost(_)));
        let has_below = model.tests().any(|(_, test)| matches!(test, Test::Below(_)));
        if has_below && !(has_at_most && Self::at_most_is_safe(model)) { Self::Below } else { Self::AtMost }
    }

    /// Whether `AtMost` gives no subnormal threshold in place of 0.
    pub fn at_most_is_safe(model: &Model) -> bool {
        model.tests().all(|(_, test)| *test != Test::Below(0.0))
    }

    fn converted(self, test: &Test, input: &FeatureInput) -> Option<Test> {
        match (self, test) {
            (Self::AtMost, &Test::Below(threshold)) => Some(Test::AtMost(input.next_down(threshold))),
            (Self::Below, &Test::AtMost(threshold)) => Some(Test::Below(input.next_up(threshold))),
            _ => None,
        }
    }
}

pub(crate) fn with_comparison(model: &Model, comparison: Comparison) -> Model {
    if model.tests().all(|(feature, test)| comparison.converted(test, &model.inputs[feature]).is_none()) {
        return model.clone();
    }
    map_tests(model, |feature, test| {
        if let Some(converted) = comparison.converted(test, &model.inputs[feature]) {
            *test = converted;
        }
    })
}

/// The model that compares doubles as they stand, with `AtMost`. Each threshold moves to the last double that would
/// have been rounded to its first branch.
pub(crate) fn with_raw_thresholds(model: &Model) -> Model {
    if model.number() == Number::F64 {
        return with_comparison(model, Comparison::AtMost);
    }
    let mut raw = map_tests(model, |feature, test| {
        if let Some(threshold) = test.threshold() {
            let last = last_in_first_branch(test, threshold, &model.inputs[feature]);
            *test = if last == f64::INFINITY { Test::IsKnown } else { Test::AtMost(last) };
        }
    });
    for input in &mut raw.inputs {
        input.number = Number::F64;
        input.exponent = 0;
    }
    raw
}

/// The last double that the input rounds into a test's first branch.
fn last_in_first_branch(test: &Test, threshold: f64, input: &FeatureInput) -> f64 {
    let takes_first = |value: f64| test.branch(input.round(value)) == Some(0);
    // It nearly always lies halfway between two values of the type, which spares a search.
    let held = input.round_down(threshold);
    let halfway = held.midpoint(if takes_first(held) { input.next_up(held) } else { input.next_down(held) });
    let is_last = |&value: &f64| takes_first(value) && !takes_first(value.next_up());
    [halfway, halfway.next_down()].into_iter().find(is_last).unwrap_or_else(|| last_double_where(takes_first))
}
