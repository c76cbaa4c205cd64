//! Fitting the data into a narrower number type without changing a decision.

use std::borrow::Cow;

use rayon::prelude::*;

use super::Levels;
use super::descent::send_down;
use super::settings::require;
use crate::data::{Column, Table};
use crate::error::{Error, Result, quoted, suggest};
use crate::learn::CountedTree;
use crate::math::{MAX_EXACT_EXPONENT, power_of_ten};
use crate::model::{FeatureInput, Test};
use crate::options::{LearnOptions, Number};

const EXPONENTS: std::ops::RangeInclusive<i32> = -MAX_EXACT_EXPONENT..=MAX_EXACT_EXPONENT;
/// A sensor will one day read more than it did in training, and a field that overflows gives a wrong label.
const HEADROOM: f64 = 10.0;
/// A scaled value counts as whole if it is off by no more than this share, which is only rounding.
const WHOLE_TOLERANCE: f64 = 1e-12;

/// `--number` and `--scale`.
#[derive(Clone)]
pub(super) struct PrecisionSettings {
    number: Option<Number>,
    scale: Vec<String>,
}

impl PrecisionSettings {
    pub fn new(options: &LearnOptions) -> Result<Self> {
        let is_integer = options.number.and_then(Number::largest_integer).is_some();
        require(options.scale.is_empty() || is_integer, "`--scale` needs `--number i32` or `--number i16`")?;
        Ok(Self { number: options.number, scale: options.scale.clone() })
    }
}

pub(super) fn round<'a>(table: &'a Table, inputs: &[FeatureInput]) -> Cow<'a, Table> {
    if inputs[0].number == Number::F64 {
        return Cow::Borrowed(table);
    }
    let round = |(feature, column): (usize, &Column)| {
        if table.schema.features[feature].is_nominal() {
            column.clone()
        } else {
            column.map(table.row_count(), |value| inputs[feature].round(value))
        }
    };
    let columns: Vec<_> = table.columns.par_iter().enumerate().map(round).collect();
    Cow::Owned(Table { columns: columns.into(), ..table.clone() })
}

fn largest_size(column: &Column) -> f64 {
    column.parts().1.iter().fold(0.0, |largest, value| largest.max(value.abs()))
}

/// The least power of ten that makes a column whole, else the largest that leaves room; and whether it is whole.
fn best_exponent(column: &Column, most: f64) -> (i32, bool) {
    let largest = HEADROOM * largest_size(column);
    let fitting = EXPONENTS.rev().find(|&exponent| (largest * power_of_ten(exponent)).round() <= most);
    let is_whole = |&exponent: &i32| {
        let scale = power_of_ten(exponent);
        column
            .parts()
            .1
            .iter()
            .map(|value| value * scale)
            .all(|scaled| scaled.is_nan() || (scaled - scaled.round()).abs() <= WHOLE_TOLERANCE * scaled.abs())
    };
    let Some(fitting) = fitting else { return (*EXPONENTS.start(), false) };
    (fitting.min(0)..=fitting).find(is_whole).map_or((fitting, false), |exponent| (exponent, true))
}

/// The exponent that `--like` or `--scale` pins for each feature.
fn pins(table: &Table, scale: &[String]) -> Result<Vec<Option<i32>>> {
    let numeric = || table.schema.features.iter().enumerate().filter(|(_, feature)| !feature.is_nominal());
    let earlier = |feature: usize| table.units.as_ref().and_then(|units| units.exponents.get(feature).copied());
    let mut pins: Vec<_> = (0..table.columns.len()).map(earlier).collect();
    for pin in scale {
        let parsed = pin.rsplit_once('=').and_then(|(name, factor)| {
            let factor: f64 = factor.trim().parse().ok()?;
            Some((name.trim(), EXPONENTS.into_iter().find(|&exponent| power_of_ten(exponent) == factor)?))
        });
        let (name, exponent) = parsed.ok_or_else(|| {
            Error::usage(format!("`--scale` takes a column and a power of ten, not {}", quoted(pin)))
                .help("write it like `width=100`, `count=1` or `price=0.001`")
        })?;
        let (feature, _) = numeric().find(|(_, feature)| feature.name == name).ok_or_else(|| {
            Error::usage(format!("`--scale` names {}, which is not a numeric feature", quoted(name)))
                .help(suggest(name, numeric().map(|(_, feature)| feature.name())))
        })?;
        if earlier(feature).is_some_and(|earlier| earlier != exponent) {
            return Err(Error::usage(format!("`--like` pins the unit of {}", quoted(name))).help("drop `--scale`"));
        }
        pins[feature] = Some(exponent);
    }
    Ok(pins)
}

fn number_type(table: &Table, settings: &PrecisionSettings) -> Result<Number> {
    match (table.units.as_ref().map(|units| units.kind), settings.number) {
        (Some(pinned), Some(asked)) if pinned != asked => {
            Err(Error::usage(format!("`--like` pins the number type to `{pinned}`")).help("drop `--number`"))
        }
        (pinned, asked) => Ok(pinned.or(asked).unwrap_or_default()),
    }
}

/// The number type with a scale for each column. Where one loses digits, `exact_tree` tells if that matters.
pub(super) fn choose(
    table: &Table,
    settings: &PrecisionSettings,
    exact_tree: impl FnOnce() -> Result<CountedTree>,
) -> Result<Vec<FeatureInput>> {
    let kind = number_type(table, settings)?;
    let features = &table.schema.features;
    let mut inputs = vec![FeatureInput::of_type(kind); features.len()];
    for (input, &unlisted) in inputs.iter_mut().zip(table.units.iter().flat_map(|units| &units.unlisted)) {
        input.unlisted = unlisted;
    }
    let misfit = |feature: usize, how: &str, help: String| {
        Error::data(format!("column {} does not fit `{kind}` {how}", quoted(&features[feature].name))).help(help)
    };
    let Some(most) = kind.largest_integer() else {
        let overflows = |column: &Column| kind == Number::F32 && (largest_size(column) as f32).is_infinite();
        return match table.columns.iter().position(overflows) {
            Some(feature) => Err(misfit(feature, "at all", "`--number f64` holds it".to_owned())),
            None => Ok(inputs),
        };
    };
    if let Some(feature) = features.iter().position(|feature| feature.category_count() as f64 > most) {
        return Err(misfit(feature, "with so many categories", "`--number i32` holds it".to_owned()));
    }

    let pins = pins(table, &settings.scale)?;
    let scale = |feature: usize| match pins[feature] {
        _ if features[feature].is_nominal() => (0, true),
        // Rounding to a pinned unit is what was asked for, but clipping is not.
        Some(exponent) => (exponent, (largest_size(&table.columns[feature]) * power_of_ten(exponent)).round() <= most),
        None => best_exponent(&table.columns[feature], most),
    };
    let (exponents, is_safe): (Vec<_>, Vec<_>) = (0..features.len()).into_par_iter().map(scale).unzip();
    for (input, exponent) in inputs.iter_mut().zip(exponents) {
        input.exponent = exponent;
    }
    if !is_safe.contains(&false) {
        return Ok(inputs);
    }
    let tree = exact_tree()?;
    let clip_or_round = |feature: usize, value: f64| match pins[feature] {
        _ if is_safe[feature] => value,
        Some(exponent) => (value * power_of_ten(exponent)).clamp(-most, most),
        None => inputs[feature].stored(value),
    };
    let Some(feature) = first_changed_test(&tree, table, clip_or_round) else { return Ok(inputs) };
    let holds = |kind: Number| {
        let fitting = kind.largest_integer().map(|most| best_exponent(&table.columns[feature], most).0);
        let exponent = fitting.map_or(0, |exponent| pins[feature].unwrap_or(exponent));
        let wider = FeatureInput { exponent, ..FeatureInput::of_type(kind) };
        first_changed_test(&tree, table, |tested, value| if tested == feature { wider.stored(value) } else { value })
            .is_none()
    };
    let enough =
        [Number::I32, Number::F32].into_iter().find(|&wider| wider != kind && holds(wider)).unwrap_or(Number::F64);
    Err(misfit(
        feature,
        "with room for ten times its largest value, without changing a decision",
        format!("`--number {enough}` holds it; or pin a unit that fits, and its rounding, with `--scale`"),
    ))
}

/// The feature of a test that some row passes differently once `narrow` is applied to both sides.
fn first_changed_test(tree: &CountedTree, table: &Table, narrow: impl Fn(usize, f64) -> f64) -> Option<usize> {
    let mut changed = None;
    send_down(tree, table, &table.labelled_rows(), |id, rows| {
        if changed.is_some() {
            return;
        }
        let Some(split) = &tree[id].split else { return };
        let Test::AtMost(threshold) = split.test else { return };
        let values = rows.iter().map(|row| table.columns[split.feature].get(row.index as usize));
        let least_above = values.filter(|&value| value > threshold).fold(f64::INFINITY, f64::min);
        if least_above.is_finite() && narrow(split.feature, least_above) <= narrow(split.feature, threshold) {
            changed = Some(split.feature);
        }
    });
    changed
}

/// Whether a training row would take another branch where `double` has only 32 bits.
pub(super) fn needs_f64(tree: &CountedTree, table: &Table, levels: &[Levels]) -> bool {
    let single = |_, value: f64| f64::from(value as f32);
    let is_at_risk = |split: &super::CountedSplit| match split.test {
        Test::AtMost(threshold) => {
            levels[split.feature].next_above(threshold).is_some_and(|next| next as f32 <= threshold as f32)
        }
        _ => false,
    };
    tree.splits().any(|(_, split)| is_at_risk(split)) && first_changed_test(tree, table, single).is_some()
}
