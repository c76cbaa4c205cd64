//! Rows with the model's answers, to be checked on the device itself.

use super::rows::set_fields;
use crate::error::{Error, Result, counted};
use crate::lower::array::Array;
use crate::lower::ir::{Body, Constant, Expr, Scalar, Table, Type, call, real};
use crate::lower::lowering::Lowering;
use crate::math::Random;
use crate::model::{Model, Numbers, probes};
use crate::options::{Number, SelfTest};

/// No compiler takes an array much longer in reasonable time.
const MOST_VALUES: usize = 2_000_000;
/// A value's share of the largest, by which it may be off. It allows for doubles of 32 bits.
const TOLERANCE: f64 = 1e-5;

pub(super) fn self_test(l: &mut Lowering, f: &mut Body) -> Result<()> {
    f.doc("Checks the code against the model's answers: 0, or the first row that differs, from 1.");
    let (rows, largest_answer) = add_tables(l)?;
    f.count("row", 0, rows, |f, row| {
        let x = f.create("x", Type::Features);
        let value = |(slot, &feature): (usize, &usize)| {
            let value = l.read(Table::TestValue, row * Constant::Tested + slot);
            (
                feature,
                if slot < l.tables.numeric_slots {
                    value
                } else {
                    Expr::FeatureLabelAt(feature, value.to(Scalar::Index).into())
                },
            )
        };
        let values = l.tables.slots.iter().enumerate().map(value).collect();
        set_fields(l, f, x, &[row], values);
        let answer = call(l.deciding_routine(), [x.lend()], l.answer_type());
        let expected = l.read(Table::TestAnswer, row);
        let differs = if l.model.predicts_value() {
            let error = f.fixed("error", answer - expected);
            let allowed = TOLERANCE * largest_answer;
            !error.at_most(allowed).and(error.at_least(real(-allowed)))
        } else {
            Expr::IndexOfLabel(answer.into()).differs_from(expected)
        };
        f.when(differs, |f| f.give(row + 1));
    });
    f.give(0);
    Ok(())
}

/// Returns the number of rows, and the size of the largest answer.
fn add_tables(l: &mut Lowering) -> Result<(usize, f64)> {
    let model = l.model;
    let tested = l.model.tested_features();
    let rows = sampled_rows(model, l.options.self_test, MOST_VALUES / tested.len().max(1))?;
    let value = |row: &[f64], feature: usize| row[tested.partition_point(|&other| other < feature)];
    let stored = |row: &[f64], feature: usize| match (value(row, feature), model.schema.features[feature].labels()) {
        (index, Some(labels)) => {
            if index.is_nan() {
                labels.len() as f64
            } else {
                index
            }
        }
        (number, None) => model.numbers.stored(feature, number),
    };
    let values = rows.iter().flat_map(|row| l.tables.slots.iter().map(|&feature| stored(row, feature))).collect();
    let answers: Vec<_> =
        rows.iter().map(|row| model.predictor().answer(&|feature| value(row, feature)).number()).collect();
    let largest = answers.iter().fold(0.0, |largest: f64, answer| largest.max(answer.abs()));
    let answer_type = if model.predicts_value() { Scalar::F64 } else { Scalar::Index };
    l.tables.arrays.extend([
        Array::exact(Table::TestValue, l.number, "The tested values of each row of the self-test.", values),
        Array::narrowest(Table::TestAnswer, answer_type, "The model's answer for each row of the self-test.", answers),
    ]);
    Ok((rows.len(), largest))
}

fn sampled_rows(model: &Model, wanted: Option<SelfTest>, room: usize) -> Result<Vec<Vec<f64>>> {
    // Rows for `f64` stay a 32-bit float apart, so that they also hold where `double` is that narrow.
    let single = Numbers { kind: Number::F32, ..Numbers::default() };
    let grid = if model.numbers.kind == Number::F64 && !model.origin.needs_f64 { &single } else { &model.numbers };
    let size = if let Some(SelfTest::Sample(size)) = wanted { size as usize } else { usize::MAX };
    let mut rows = Vec::new();
    let mut seen = 0;
    let mut random = Random::new(1);
    probes(model, grid, |row| {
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
