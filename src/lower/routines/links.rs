//! From a score to a probability or a value, with no math library.

use std::f64::consts::LOG2_E;

use crate::lower::ir::{Body, Expr, Routine, Scalar, call, index, real};
use crate::lower::lowering::Lowering;
use crate::model::Link;

pub(super) fn exp(l: &Lowering, power: Expr) -> Expr {
    if l.target.has_exp { Expr::Exp(power.into()) } else { call(Routine::Exponential, [power], Scalar::F64) }
}

/// One score through the model's link.
pub(super) fn linked(l: &Lowering, score: Expr) -> Expr {
    let score = score.to(Scalar::F64);
    match l.model.scoring.link {
        Link::Identity | Link::Softmax => score,
        Link::Exp => exp(l, score),
        Link::Sigmoid(slope) => real(1.0) / (real(1.0) + exp(l, real(-slope) * score)),
        Link::Softplus | Link::SignedSquare | Link::Step => call(Routine::ApplyLink, [score], Scalar::F64),
    }
}

/// The links that take more than an expression.
pub(super) fn apply_link(l: &Lowering, f: &mut Body) {
    let score = f.parameter("score", Scalar::F64);
    match l.model.scoring.link {
        Link::Step => f.either(score.above(0.0), |f| f.give(1.0), |f| f.give(0.0)),
        Link::SignedSquare => {
            f.either(score.below(0.0), |f| f.give(real(-1.0) * score * score), |f| f.give(score * score))
        }
        _ => {
            f.doc("ln(1 + exp(score)), by the series of 2 atanh(ratio).");
            let positive = f.mutable("positive", 0.0);
            f.when(score.above(0.0), |f| f.set(positive, score));
            let small = f.fixed("excess", exp(l, score - real(2.0) * positive));
            let ratio = f.fixed("ratio", small / (small + 2.0));
            let series = f.mutable("series", 0.0);
            f.count("term", 0, 18, |f, term| {
                f.set(series, series * ratio * ratio + real(1.0) / (index(35) - index(2) * term).to(Scalar::F64))
            });
            f.give(positive + real(2.0) * ratio * series);
        }
    }
}

pub(super) fn exponential(f: &mut Body) {
    /// Makes the count of doublings positive.
    const BIAS: usize = 1100;
    /// ln 2 in two parts, of which the first has so few bits that its multiples are exact.
    const LN_2: [f64; 2] = [0.693359375, -2.1219444005469057e-4];
    const TERMS: usize = 13;
    f.doc("e to a power, within a few units in the last place: a power of 2 times a short series.");
    let power = f.parameter("power", Scalar::F64);
    f.when(power.below(-746.0), |f| f.give(0.0));
    let limited = f.mutable("limited", power);
    f.when(power.above(710.0), |f| f.set(limited, 710.0));
    let doublings = f.mutable("doublings", (limited * LOG2_E + (BIAS as f64 + 0.5)).to(Scalar::Index));
    let whole = f.fixed("whole", doublings.to(Scalar::F64) - BIAS as f64);
    let rest = f.fixed("rest", limited - whole * LN_2[0] + whole * -LN_2[1]);
    let result = f.mutable("result", 1.0);
    f.count("term", 0, TERMS, |f, term| {
        f.set(result, real(1.0) + result * (rest / (index(TERMS) - term).to(Scalar::F64)))
    });
    let factor = f.mutable("factor", 2.0);
    f.either(
        doublings.below(BIAS),
        |f| {
            f.set(factor, 0.5);
            f.set(doublings, index(BIAS) - doublings);
        },
        |f| f.set(doublings, doublings - BIAS),
    );
    f.repeat_while(doublings.above(0), |f| {
        f.when((doublings & 1).equals(1), |f| f.multiply(result, factor));
        f.multiply(factor, factor);
        f.set(doublings, doublings >> 1);
    });
    f.give(result);
}
