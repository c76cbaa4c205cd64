//! Rows with the model's answers, to be checked on the device itself.

use super::rows::set_fields;
use crate::error::{Error, Result, counted};
use crate::lower::array::Array;
use crate::lower::ir::{Body, Constant, Expr, Scalar, TableName, Type, call, real};
use crate::lower::lowering::Lowering;
use crate::math::Random;
use crate::model::Model;
use crate::options::{Number, SelfTest};
use crate::probe::probes;

/// No compiler takes an array much longer in reasonable time.
const MOST_VALUES: usize = 2_000_000;
/// A value's share of the largest, by which it may be off. It allows for doubles of 32 bits.
const TOLERANCE: f64 = 1e-5;

pub(super) fn self_test(cx: &mut Lowering, body: &mut Body) -> Result<()> {
    body.doc("Checks the code against the model's answers: 0, or the first row that differs, from 1.");
    let (rows, largest_answer) = add_tables(cx)?;
    body.for_("row", 0, rows, |body, row| {
        let x = body.create("x", Type::Features);
        let value = |(slot, &feature): (usize, &usize)| {
            let value = cx.read(TableName::TestValue, row * Constant::Tested + slot);
            (
                feature,
                if slot < cx.tables.numeric_slots {
                    value
                } else {
                    Expr::CategoryAt(feature, value.to(Scalar::Index).into())
                },
            )
        };
        let values = cx.tables.slots.iter().enumerate().map(value).collect();
        set_fields(cx, body, x, &[row], values);
        let answer = call(cx.deciding_routine(), [x.borrow()], cx.answer_type());
        let expected = cx.read(TableName::TestAnswer, row);
        let differs = if cx.model.predicts_value() {
            let error = body.let_("error", answer - expected);
            let allowed = TOLERANCE * largest_answer;
            !error.at_most(allowed).and(error.at_least(real(-allowed)))
        } else {
            Expr::IndexOfLabel(answer.into()).differs_from(expected)
        };
        body.if_(differs, |body| body.ret(row + 1));
    });
    body.ret(0);
    Ok(())
}

/// Returns the number of rows, and the size of the largest answer.
fn add_tables(cx: &mut Lowering) -> Result<(usize, f64)> {
    let model = cx.model;
    let tested = cx.model.tested_features();
    let rows = sampled_rows(model, cx.options.self_test, MOST_VALUES / tested.len().max(1))?;
    let value = |row: &[f64], feature: usize| row[tested.partition_point(|&other| other < feature)];
    let stored = |row: &[f64], feature: usize| match (value(row, feature), model.schema.features[feature].categories())
    {
        (index, Some(categories)) if index.is_nan() => categories.len() as f64,
        (index, Some(_)) => index,
        (number, None) => model.inputs[feature].stored(number),
    };
    let values = rows.iter().flat_map(|row| cx.tables.slots.iter().map(|&feature| stored(row, feature))).collect();
    let answers: Vec<_> = rows.iter().map(|row| model.answer(&|feature| value(row, feature)).number()).collect();
    let largest = answers.iter().fold(0.0, |largest: f64, answer| largest.max(answer.abs()));
    let answer_type = if model.predicts_value() { Scalar::F64 } else { Scalar::Index };
    cx.tables.arrays.extend([
        Array::exact(TableName::TestValue, cx.number, "The tested values of each row of the self-test.", values),
        Array::narrowest(
            TableName::TestAnswer,
            answer_type,
            "The model's answer for each row of the self-test.",
            answers,
        ),
    ]);
    Ok((rows.len(), largest))
}

fn sampled_rows(model: &Model, wanted: Option<SelfTest>, room: usize) -> Result<Vec<Vec<f64>>> {
    // Rows for `f64` stay a 32-bit float apart, so that they also hold where `double` is that narrow.
    let spacing = if model.number() == Number::F64 && !model.origin.needs_f64 { Number::F32 } else { model.number() };
    let size = if let Some(SelfTest::Sample(size)) = wanted { size as usize } else { usize::MAX };
    let mut rows = Vec::new();
    let mut seen = 0;
    let mut random = Random::new(1);
    probes(model, spacing, |row| {
        // No language has one spelling of infinity.
        let row =
            row.iter().map(|&value| if value.is_infinite() { f64::from(f32::MAX).copysign(value) } else { value });
        seen += 1;
        if rows.len() < size.min(room + 1) {
            rows.push(row.collect());
        } else if let Some(replaced) = rows.get_mut(random.below(seen)) {
            *replaced = row.collect();
        }
    });
    if rows.len() > room {
        let error = Error::usage(format!("a self-test of this model has room for {}", counted(room, "row")));
        return Err(error.help("ask for a sample, as in `--self-test=200`"));
    }
    Ok(rows)
}
