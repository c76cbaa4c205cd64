//! A model's leaves as small whole numbers that are never negative, and what their sums mean.

use crate::model::{LabelRule, Leaf, Link, Model, Tree};
use crate::options::Number;

/// Sums stay below this, so that they fit 32 bits with or without a sign.
const MOST_UNITS: f64 = (1 << 30) as f64;
/// Below this, doubles add whole numbers exactly.
const MOST_EXACT_UNITS: f64 = (1u64 << 53) as f64;

/// How the leaves give the answer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    /// The only tree's leaf is a label.
    Leaf,
    /// Each leaf is one vote for a label, and the first with the most wins.
    Votes,
    /// Each tree adds to one label's sum, and the first with the largest wins.
    Largest,
    /// The second of two labels wins where the one sum is above this.
    Above(u32),
    /// The value is the one sum plus an offset, times 2 to the `exponent`. Only one of the offsets is not 0.
    Value { offset: i32, long_offset: i64, exponent: i32 },
}

pub(super) struct Amounts {
    pub verdict: Verdict,
    /// What each sum starts from.
    pub bases: Vec<u32>,
    /// For each tree, the number of each node that is a leaf.
    pub leaves: Vec<Vec<u32>>,
}

fn per_leaf<T: Default + Clone>(tree: &Tree, number: impl Fn(&Leaf) -> Option<T>) -> Option<Vec<T>> {
    let mut numbers = vec![T::default(); tree.len()];
    for (id, leaf) in tree.leaves() {
        numbers[id] = number(leaf)?;
    }
    Some(numbers)
}

/// The largest power of two that a number other than 0 is a multiple of.
fn last_bit(value: f64) -> i32 {
    let (fraction, exponent) = libm::frexp(value);
    exponent - 53 + (libm::ldexp(fraction, 53) as i64).trailing_zeros() as i32
}

impl Amounts {
    /// Nothing where whole numbers cannot give the model's very answer.
    pub fn of(model: &Model) -> Option<Self> {
        let scoring = &model.scoring;
        if let Some(tree) = model.only_tree().filter(|_| !model.predicts_value()) {
            let labels = per_leaf(tree, |leaf| Some(model.predictor().leaf_answer(tree, leaf).number() as u32))?;
            return Some(Self { verdict: Verdict::Leaf, bases: Vec::new(), leaves: vec![labels] });
        }
        if model.has_scalar_leaves() {
            return Self::of_scalars(model);
        }
        let vote = |leaf: &Leaf| match leaf {
            Leaf::Shares { parts, whole: 1.0 } if parts.len() == 1 && parts[0].1 == 1.0 => Some(parts[0].0),
            _ => None,
        };
        let leaves = model.trees().iter().map(|tree| per_leaf(tree, vote)).collect::<Option<_>>()?;
        let is_plain = scoring.label_rule == LabelRule::Largest && scoring.base.iter().all(|&base| base == 0.0);
        let bases = vec![0; scoring.base.len()];
        (is_plain && !model.predicts_value()).then_some(Self { verdict: Verdict::Votes, bases, leaves })
    }

    fn of_scalars(model: &Model) -> Option<Self> {
        let scoring = &model.scoring;
        let value = |leaf: &Leaf| if let Leaf::Scalar(value) = leaf { Some(*value) } else { None };
        let values = model.trees().iter().flat_map(Tree::leaves).filter_map(|(_, leaf)| value(leaf));
        let exponent =
            values.chain(scoring.base.clone()).filter(|&value| value != 0.0).map(last_bit).min().unwrap_or(0);
        let units = |value: f64| libm::ldexp(value, -exponent);
        let mut bases: Vec<_> = scoring.base.iter().map(|&base| units(base)).collect();
        let mut reach = bases.iter().fold(0.0, |most: f64, base| most.max(base.abs()));
        let mut leaves = Vec::new();
        let mut spread = 0.0;
        for tree in model.trees() {
            let own = || tree.leaves().filter_map(|(_, leaf)| value(leaf).map(units));
            let least = own().fold(f64::INFINITY, f64::min);
            bases[tree.adds_to()] += least;
            spread += own().fold(0.0, |most: f64, own| most.max(own - least));
            reach += own().fold(0.0, |most: f64, own| most.max(own.abs()));
            leaves.push(per_leaf(tree, |leaf| Some((units(value(leaf)?) - least) as u32))?);
        }
        let least = bases.iter().copied().fold(f64::INFINITY, f64::min);
        let has_long_offset = model.predicts_value() && reach >= MOST_UNITS;
        let value = match has_long_offset {
            true => Verdict::Value { offset: 0, long_offset: least as i64, exponent },
            false => Verdict::Value { offset: least as i32, long_offset: 0, exponent },
        };
        let (verdict, start) = match scoring.label_rule {
            // Within these exponents the value is an ordinary double.
            _ if model.predicts_value() => {
                (scoring.link == Link::Identity && exponent.abs() < 900).then_some((value, least))?
            }
            LabelRule::Largest => (Verdict::Largest, least),
            LabelRule::Above(0.0) => (Verdict::Above((-least).max(0.0) as u32), least.min(0.0)),
            _ => return None,
        };
        let fits = if has_long_offset { spread < MOST_UNITS && reach < MOST_EXACT_UNITS } else { reach < MOST_UNITS };
        let is_exact = fits && scoring.divisor == 1.0 && scoring.sum_as == Number::F64;
        is_exact.then(|| Self { verdict, bases: bases.iter().map(|base| (base - start) as u32).collect(), leaves })
    }
}
