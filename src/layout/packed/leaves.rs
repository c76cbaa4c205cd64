//! A model's leaves as small whole numbers that are never negative, and what their sums mean.

use crate::model::{LabelRule, Leaf, Model, Tree};
use crate::options::Number;

/// Sums stay below this, so that they fit 32 bits with or without a sign.
const MOST_UNITS: f64 = (1 << 30) as f64;
/// Below this, doubles add whole numbers exactly.
const MOST_EXACT_UNITS: f64 = (1u64 << 53) as f64;
/// Within these powers of two, a sum of units is an ordinary double: neither subnormal nor infinite.
const MOST_EXPONENT: i32 = 900;

/// How the leaves give the answer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PackedAnswer {
    /// The only tree's leaf is a label.
    Leaf,
    /// Each leaf is one vote for a label, and the first with the most wins.
    Votes,
    /// Each tree adds to one label's sum, and the first with the largest wins.
    Largest,
    /// The second of two labels wins where the one sum is above this.
    Above(u32),
    /// The value is the one sum plus `offset`, times 2 to the `exponent`.
    Value { offset: i64, needs_64_bits: bool, exponent: i32 },
}

pub(super) struct IntegerLeaves {
    pub answer: PackedAnswer,
    /// What each sum starts from.
    pub bases: Vec<u32>,
    /// For each tree, the number of each node that is a leaf.
    pub numbers: Vec<Vec<u32>>,
}

impl IntegerLeaves {
    /// Nothing where whole numbers cannot give the model's very answer.
    pub fn of(model: &Model) -> Option<Self> {
        if !model.is_ensemble() && !model.predicts_value() {
            let labels = per_leaf(&model.trees()[0], |leaf| Some(model.leaf_answer(leaf).number() as u32))?;
            Some(Self { answer: PackedAnswer::Leaf, bases: Vec::new(), numbers: vec![labels] })
        } else if model.output.calibration.is_some() {
            None
        } else if model.ensemble.has_scalar_leaves() {
            Self::of_scalars(model)
        } else {
            Self::of_votes(model)
        }
    }

    fn of_votes(model: &Model) -> Option<Self> {
        let base = &model.ensemble.base;
        if model.predicts_value() || base.iter().any(|&base| base != 0.0) {
            return None;
        }
        let mut bases = vec![0; base.len()];
        match model.output.label_rule {
            LabelRule::Largest => {}
            LabelRule::Cutoff { label, at_least } => {
                // A head start makes the label lead with just the votes that reach the cutoff, and never tie.
                let trees = model.trees().len() as u32;
                let needed =
                    (0..=trees).filter(|&votes| f64::from(votes) / model.ensemble.divisor < at_least).count() as u32;
                bases[label] = (trees + 1).saturating_sub(2 * needed);
                bases[1 - label] = (2 * needed).saturating_sub(trees + 1);
            }
            _ => return None,
        }
        let vote = |leaf: &Leaf| match leaf {
            Leaf::Shares { parts, whole: 1.0 } if parts.len() == 1 && parts[0].1 == 1.0 => Some(parts[0].0),
            _ => None,
        };
        let numbers = model.trees().iter().map(|tree| per_leaf(tree, vote)).collect::<Option<_>>()?;
        Some(Self { answer: PackedAnswer::Votes, bases, numbers })
    }

    /// Every leaf is counted in units of one power of two, and from its tree's least leaf, which moves to the base.
    fn of_scalars(model: &Model) -> Option<Self> {
        let ensemble = &*model.ensemble;
        if ensemble.divisor != 1.0 || ensemble.precision != Number::F64 {
            return None;
        }
        let all_values = model.trees().iter().flat_map(scalars).chain(ensemble.base.iter().copied());
        let exponent = all_values.filter(|&value| value != 0.0).map(last_bit).min().unwrap_or(0);
        let units = |value: f64| libm::ldexp(value, -exponent);

        let mut bases: Vec<_> = ensemble.base.iter().map(|&base| units(base)).collect();
        // The most that a sum can be from 0, and from its own least.
        let mut reach = bases.iter().map(|base| base.abs()).fold(0.0, f64::max);
        let mut spread = 0.0;
        let mut numbers = Vec::new();
        for tree in model.trees() {
            let least = scalars(tree).map(units).fold(f64::INFINITY, f64::min);
            let most = scalars(tree).map(units).fold(f64::NEG_INFINITY, f64::max);
            bases[tree.adds_to()] += least;
            spread += most - least;
            reach += least.abs().max(most.abs());
            numbers.push(per_leaf(tree, |leaf| Some((units(scalar(leaf)?) - least) as u32))?);
        }

        let least_base = bases.iter().copied().fold(f64::INFINITY, f64::min);
        let needs_64_bits = model.predicts_value() && reach >= MOST_UNITS;
        let fits = if needs_64_bits { spread < MOST_UNITS && reach < MOST_EXACT_UNITS } else { reach < MOST_UNITS };
        if !fits {
            return None;
        }
        let (answer, zero) = match model.output.label_rule {
            _ if model.predicts_value() => {
                if !model.output.links.is_empty() || exponent.abs() >= MOST_EXPONENT {
                    return None;
                }
                (PackedAnswer::Value { offset: least_base as i64, needs_64_bits, exponent }, least_base)
            }
            LabelRule::Largest => (PackedAnswer::Largest, least_base),
            LabelRule::Above(cutoff) => {
                // A cutoff beyond the sums moves to just beside them.
                let cutoff = units(cutoff).floor().clamp(least_base - 1.0, least_base + spread);
                (PackedAnswer::Above((cutoff - least_base).max(0.0) as u32), least_base.min(cutoff))
            }
            _ => return None,
        };
        Some(Self { answer, bases: bases.iter().map(|base| (base - zero) as u32).collect(), numbers })
    }
}

fn scalar(leaf: &Leaf) -> Option<f64> {
    if let Leaf::Scalar(value) = leaf { Some(*value) } else { None }
}

fn scalars(tree: &Tree) -> impl Iterator<Item = f64> {
    tree.leaves().filter_map(|(_, leaf)| scalar(leaf))
}

/// A number for each node that is a leaf, if every leaf has one.
fn per_leaf(tree: &Tree, number: impl Fn(&Leaf) -> Option<u32>) -> Option<Vec<u32>> {
    let mut numbers = vec![0; tree.len()];
    for (id, leaf) in tree.leaves() {
        numbers[id] = number(leaf)?;
    }
    Some(numbers)
}

/// The largest power of two that a number other than 0 is a multiple of.
fn last_bit(value: f64) -> i32 {
    const DIGITS: i32 = f64::MANTISSA_DIGITS as i32;
    let (fraction, exponent) = libm::frexp(value);
    exponent - DIGITS + (libm::ldexp(fraction, DIGITS) as i64).trailing_zeros() as i32
}
