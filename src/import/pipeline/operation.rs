//! What a step does to one value, with scikit-learn's own arithmetic.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::dtype::Dtype;
use super::function::NumpyFunction;
use super::value::{Category, Value};
use crate::model::MissingMarker;

#[derive(Clone)]
pub(super) enum Operation {
    Add(f64),
    Multiply(f64),
    Divide(f64),
    Clip(f64, f64),
    Round(Dtype),
    /// Drops the fraction of what an estimator takes for the code of a category.
    WholeCode,
    NumpyFunction(&'static NumpyFunction),
    BoxCox(f64),
    YeoJohnson(f64),
    /// 1 above this number, and otherwise 0.
    Exceeds(f64),
    /// Moves a number up a little, as `KBinsDiscretizer` did before version 1.1.
    Nudge,
    /// The number of these edges that a number has reached.
    Bin(Rc<[f64]>),
    /// Replaces NaN and the marker.
    Impute {
        marker: Category,
        fill: Value,
    },
    /// 1 for NaN and the marker, and otherwise 0.
    Indicate {
        marker: Category,
    },
    /// Numbers in the range become NaN. `marker` is the one that people write.
    MarkMissing {
        marker: f64,
        range: MissingMarker,
    },
    /// A value's place among the categories, or their number if it is none of them.
    Encode(Rc<Encoding>),
    /// The number that stands at such a place.
    Code(Rc<[f64]>),
    /// 1 for this code, and otherwise 0.
    IsCode(f64),
    Sparsify,
    /// What a zero that is not stored becomes: 0, or NaN for XGBoost.
    Densify(f64),
}

pub(super) struct Encoding {
    pub categories: Vec<Category>,
    places: FxHashMap<Value, usize>,
    pub unseen: UnseenRule,
}

/// What an encoding makes of a category that it does not list.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum UnseenRule {
    /// The step raises an error.
    Rejected,
    /// The same as of a missing value.
    Missing,
    /// A code of its own.
    Encoded,
    /// The same, and the categories are a library's codes from 0.
    OtherCode,
}

impl Encoding {
    /// `None` if two categories are equal.
    pub fn new(categories: Vec<Category>, unseen: UnseenRule) -> Option<Self> {
        let places: FxHashMap<_, _> = categories.iter().map(|category| category.value.clone()).zip(0..).collect();
        (places.len() == categories.len()).then_some(Self { categories, places, unseen })
    }

    pub fn place_of(&self, value: &Value) -> Option<usize> {
        self.places.get(value).copied()
    }

    /// Gives a value the place of a category.
    pub fn add_alias(&mut self, value: Value, place: usize) {
        self.places.insert(value, place);
    }
}

impl Operation {
    pub fn apply(&self, value: Value) -> Value {
        let is_absent = matches!(value, Value::Absent);
        let stored = |value: Value| if is_absent { Value::Number(0.0) } else { value };
        let number = value.number();
        let changed = match self {
            Self::Impute { marker, fill } if value.is_missing() || value == marker.value => return fill.clone(),
            Self::MarkMissing { range, .. } if range.contains(number) => return Value::MISSING,
            Self::Sparsify if number == 0.0 => return Value::Absent,
            &Self::Densify(zero) if is_absent => return Value::Number(zero),
            Self::Impute { .. } | Self::MarkMissing { .. } | Self::Sparsify | Self::Densify(_) => return value,
            Self::WholeCode if number.is_nan() => return value,
            Self::Indicate { marker } => f64::from(value.is_missing() || value == marker.value),
            Self::Encode(encoding) => encoding.place_of(&stored(value)).unwrap_or(encoding.categories.len()) as f64,
            // Arithmetic on a sparse matrix touches only what is stored.
            _ if is_absent => return value,
            Self::Add(addend) => number + addend,
            Self::Multiply(factor) => number * factor,
            Self::Divide(divisor) => number / divisor,
            &Self::Clip(least, _) if number < least => least,
            &Self::Clip(_, most) if number > most => most,
            Self::Clip(..) => number,
            Self::Round(dtype) => dtype.round(number),
            Self::WholeCode => number.floor(),
            Self::NumpyFunction(function) => (function.apply)(number),
            &Self::BoxCox(lambda) => box_cox(lambda, libm::log(number)),
            &Self::YeoJohnson(lambda) if number >= 0.0 => box_cox(lambda, libm::log1p(number)),
            &Self::YeoJohnson(lambda) => -box_cox(2.0 - lambda, libm::log1p(-number)),
            &Self::Exceeds(threshold) => f64::from(number > threshold),
            Self::Nudge => number + (1e-8 + 1e-5 * number.abs()),
            Self::Bin(edges) => edges.partition_point(|&edge| edge <= number) as f64,
            Self::Code(codes) => codes[number as usize],
            &Self::IsCode(code) => f64::from(number == code),
        };
        Value::Number(changed)
    }

    /// The numbers at which it starts to behave in another way. Between them it only rises, only falls or is constant.
    pub fn turns(&self) -> Vec<f64> {
        let around = |value: &Value| match value.number() {
            number if number.is_finite() => vec![number, number.next_up()],
            _ => Vec::new(),
        };
        match self {
            Self::NumpyFunction(function) => function.turns.to_vec(),
            Self::BoxCox(_) => vec![0.0],
            Self::Impute { marker, .. } | Self::Indicate { marker } => around(&marker.value),
            Self::MarkMissing { range, .. } => vec![range.least, range.most.next_up()],
            Self::Encode(encoding) => encoding.categories.iter().flat_map(|category| around(&category.value)).collect(),
            &Self::IsCode(code) => around(&Value::Number(code)),
            Self::Sparsify => around(&Value::Number(0.0)),
            _ => Vec::new(),
        }
    }
}

/// The transform of a number whose logarithm is given.
fn box_cox(lambda: f64, logarithm: f64) -> f64 {
    if lambda.abs() < f64::EPSILON { logarithm } else { libm::expm1(lambda * logarithm) / lambda }
}
