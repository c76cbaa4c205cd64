//! Rows with the model's answers, to be checked on the device itself.

use super::Array;
use crate::error::{Error, Result, counted};
use crate::options::{Missing, Number, SelfTest};
use crate::random::Random;
use crate::tree::{Model, Numbers, Predictor, probes};

/// No compiler takes an array much longer in reasonable time.
const MOST_VALUES: usize = 2_000_000;

pub(in crate::emit) struct SelfTestRows {
    pub count: usize,
    pub arrays: Vec<Array>,
}

impl SelfTestRows {
    pub(super) fn new(model: &Model, missing: Missing, slots: &[usize], wanted: SelfTest) -> Result<Self> {
        // Rows for `f64` stay a 32-bit float apart, so that they also hold where `double` is that narrow.
        let single = Numbers { kind: Number::F32, exponents: Vec::new() };
        let grid = if model.numbers.kind == Number::F64 && !model.origin.needs_f64 { &single } else { &model.numbers };
        let room = MOST_VALUES / slots.len().max(1);
        let size = if let SelfTest::Sample(size) = wanted { size as usize } else { usize::MAX };
        let (mut rows, mut seen, mut random) = (Vec::new(), 0, Random::new(1));
        probes(model, grid, |row| {
            seen += 1;
            if rows.len() < size.min(room + 1) {
                rows.push(row.to_vec());
            } else if let Some(replaced) = rows.get_mut(random.below(seen)) {
                *replaced = row.to_vec();
            }
        });
        if rows.len() > room {
            let error = Error::usage(format!("a self-test of this tree has room for {}", counted(room, "row")));
            return Err(error.help("ask for a sample, as in `--self-test=200`"));
        }

        let (tested, predictor) = (model.tree.tested_features(), Predictor::new(model, missing));
        let value = |row: &[f64], feature: usize| row[tested.partition_point(|&other| other < feature)];
        let stored = |row: &[f64], feature: usize| match value(row, feature) {
            index if model.schema.features[feature].is_nominal() => index,
            number if number.is_infinite() => f64::from(f32::MAX).copysign(number),
            number => model.numbers.stored(feature, number),
        };
        let values = rows.iter().flat_map(|row| slots.iter().map(|&feature| stored(row, feature))).collect();
        let labels = rows.iter().map(|row| predictor.label(|feature| value(row, feature)) as f64).collect();
        let values = Array {
            name: "TEST_VALUE",
            doc: "The tested values of each row of the self-test.",
            element: model.numbers.kind.into(),
            nan_is_largest: false,
            values,
        };
        let labels = Array::narrowest("TEST_LABEL", "The model's answer for each row of the self-test.", labels);
        Ok(Self {
            count: rows.len(),
            arrays: [values, labels].into_iter().filter(|array| !array.values.is_empty()).collect(),
        })
    }
}
