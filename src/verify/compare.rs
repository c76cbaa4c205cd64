//! What the driver printed, against what the model gives.

use rayon::prelude::*;

use super::Subject;
use super::rows::CheckedRows;
use crate::describe::TreeReasons;
use crate::error::{Error, Result, printable, quoted};
use crate::lower::Routine;
use crate::model::Model;
use crate::options::Number;
use crate::predict::{Explainer, Rows};

/// Fused multiply-adds, `-ffast-math` and each language's `exp` may move the last digits.
const TOLERANCE: f64 = 1e-9;
/// A compiler may also reorder a sum of 32-bit floats, or keep more bits of it.
const TOLERANCE_OF_F32: f64 = 1e-6;

/// The numbers of one line of the driver's output. `Harness` describes them.
fn expected(subject: &Subject, row: impl Fn(usize) -> f64, shap: &[f64]) -> Vec<f64> {
    let model = subject.model;
    let mut scores = model.scores(&row);
    let mut numbers = vec![model.answer_of(&scores).number(); 2];
    let probabilities = model.prediction_of(&scores, &row).probabilities;
    if subject.program.gives_probabilities() {
        numbers.extend(&probabilities);
    }
    if subject.program.has(Routine::Scores) {
        model.output.report(&mut scores[..]);
        numbers.extend(scores);
    }
    numbers.extend(shap);
    if subject.program.has(Routine::ProbabilitiesBatch) {
        numbers.extend(probabilities);
    }
    if subject.program.has(Routine::ShapValuesBatch) {
        numbers.extend(shap);
    }
    numbers
}

pub(super) fn compare(subject: &Subject, rows: &CheckedRows, output: &str) -> Result<()> {
    let model = subject.model;
    let lines = output.lines().collect::<Vec<_>>();
    let tolerance = if model.ensemble.precision == Number::F32 { TOLERANCE_OF_F32 } else { TOLERANCE };
    let explainer = subject.program.has(Routine::ShapValues).then(|| Explainer::new(model)).transpose()?;
    let difference = |index: usize| {
        let value = |feature| rows.value(index, feature);
        let shap = explainer.as_ref().map(|explainer| {
            let row: Vec<_> = (0..model.inputs.len()).map(value).collect();
            explainer.values_of(Rows::row_major(&row, row.len()), 0..1)
        });
        let expected = expected(subject, value, &shap.unwrap_or_default());
        let words =
            lines.get(index).into_iter().flat_map(|line| line.split('\t').take(1).flat_map(str::split_whitespace));
        let found: Vec<f64> = words.map(|word| word.parse().unwrap_or(f64::MIN)).collect();
        let agree = |(found, expected): (&f64, &f64)| {
            found == expected
                || (found.is_nan() && expected.is_nan())
                || (found - expected).abs() <= tolerance * expected.abs().max(1.0)
        };
        (found.len() != expected.len() || !found.iter().zip(&expected).all(agree)).then_some((index, found, expected))
    };
    if let Some((index, found, expected)) = (0..rows.len()).into_par_iter().find_map_first(difference) {
        let code = describe(model, &found, expected[0]);
        let model = describe(model, &expected, expected[0]);
        let row = rows.describe(index);
        return Err(Error::data(format!(
            "the code differs from the model on {row}\nthe code gives  {code}\nthe model gives {model}"
        )));
    }
    if let Some(reasons) = subject.program.explains().then(|| TreeReasons::new(model)).flatten() {
        for (index, line) in lines.iter().enumerate().take(rows.len()) {
            let code = line.split('\t').nth(1).unwrap_or_default();
            let model = reasons.of(model, &|feature| rows.value(index, feature));
            if code != model {
                let row = rows.describe(index);
                let code = printable(code);
                return Err(Error::data(format!(
                    "the code differs from the model on {row}\nthe code says  {code}\nthe model says {model}"
                )));
            }
        }
    }
    match lines.get(rows.len()).copied() {
        Some("0") => Ok(()),
        row => Err(Error::data(format!("the code's self-test fails at its row {}", row.unwrap_or("?")))),
    }
}

/// Of the two answers on a line, it tells one that is not `right`, if there is one.
fn describe(model: &Model, numbers: &[f64], right: f64) -> String {
    let Some(([first, second], rest)) = numbers.split_first_chunk() else { return "no answer".to_owned() };
    let answer = *(if *first == right { second } else { first });
    let answer = model
        .schema
        .labels()
        .get(answer as usize)
        .filter(|_| answer >= 0.0)
        .map_or(format!("{answer:?}"), |label| quoted(label));
    match rest.split_at(rest.len().min(model.schema.labels().len())) {
        ([], []) => answer,
        (probabilities, []) => format!("{answer}, with probabilities {probabilities:?}"),
        ([], scores) => format!("{answer}, with scores and other values {scores:?}"),
        (probabilities, scores) => format!("{answer}, with probabilities {probabilities:?} and then {scores:?}"),
    }
}
