//! The arithmetic of links, with no math library.

use std::f64::consts::{LN_2, LOG2_E};

use crate::lower::ir::{Body, Expr, Routine, Scalar, call, index, real};
use crate::lower::lowering::Lowering;
use crate::model::Arithmetic;

impl Arithmetic for Lowering<'_> {
    type Value = Expr;

    fn number(&self, number: f64) -> Expr {
        real(number)
    }

    fn add(&self, left: Expr, right: Expr) -> Expr {
        left + right
    }

    fn subtract(&self, left: Expr, right: Expr) -> Expr {
        left - right
    }

    fn multiply(&self, left: Expr, right: Expr) -> Expr {
        left * right
    }

    fn divide(&self, left: Expr, right: Expr) -> Expr {
        left / right
    }

    fn abs(&self, value: Expr) -> Expr {
        call(Routine::Abs, [value], Scalar::F64)
    }

    fn clamp(&self, value: Expr, least: f64, most: f64) -> Expr {
        call(Routine::Clamp, [value, real(least), real(most)], Scalar::F64)
    }

    fn ln(&self, value: Expr) -> Expr {
        call(Routine::Ln, [value], Scalar::F64)
    }

    fn exp(&self, power: Expr) -> Expr {
        if self.target.has_exp { Expr::Exp(power.into()) } else { call(Routine::Exponential, [power], Scalar::F64) }
    }

    fn ln_1p(&self, value: Expr) -> Expr {
        call(Routine::Ln1p, [value], Scalar::F64)
    }

    fn one_if_positive(&self, value: Expr) -> Expr {
        call(Routine::OneIfPositive, [value], Scalar::F64)
    }
}

pub(super) fn clamp(body: &mut Body) {
    let [value, least, most] = ["value", "least", "most"].map(|name| body.parameter(name, Scalar::F64));
    body.if_(value.below(least), |body| body.ret(least));
    body.if_(value.above(most), |body| body.ret(most));
    body.ret(value);
}

pub(super) fn ln(body: &mut Body) {
    body.doc("Gives the natural logarithm of a finite value above 0.");
    let value = body.parameter("value", Scalar::F64);
    let rest = body.let_mut("rest", value);
    let halvings = body.let_mut("halvings", 0.0);
    body.while_(rest.above(2.0), |body| {
        body.multiply(rest, 0.5);
        body.add(halvings, 1.0);
    });
    body.while_(rest.below(1.0), |body| {
        body.multiply(rest, 2.0);
        body.add(halvings, -1.0);
    });
    body.ret(halvings * LN_2 + call(Routine::Ln1p, [rest - 1.0], Scalar::F64));
}

pub(super) fn abs(body: &mut Body) {
    let value = body.parameter("value", Scalar::F64);
    body.if_else(value.below(0.0), |body| body.ret(real(0.0) - value), |body| body.ret(value));
}

pub(super) fn one_if_positive(body: &mut Body) {
    let value = body.parameter("value", Scalar::F64);
    body.if_else(value.above(0.0), |body| body.ret(1.0), |body| body.ret(0.0));
}

pub(super) fn ln_1p(body: &mut Body) {
    /// The ratio is at most a third, so later terms are below the last place of a double.
    const TERMS: usize = 18;
    body.doc("Gives ln(1 + value) for a value from 0 to 1, by the series of 2 atanh(ratio).");
    let value = body.parameter("value", Scalar::F64);
    let ratio = body.let_("ratio", value / (value + 2.0));
    let series = body.let_mut("series", 0.0);
    body.for_("term", 0, TERMS, |body, term| {
        let odd = (index(2 * TERMS - 1) - index(2) * term).to(Scalar::F64);
        body.set(series, series * ratio * ratio + real(1.0) / odd)
    });
    body.ret(real(2.0) * ratio * series);
}

pub(super) fn exponential(body: &mut Body) {
    /// Below the first power the result is 0, and above the second it is infinite.
    const POWERS: [f64; 2] = [-746.0, 710.0];
    /// Makes the count of doublings positive.
    const BIAS: usize = 1100;
    /// ln 2 in two parts, of which the first has so few bits that its multiples are exact.
    const LN_2_PARTS: [f64; 2] = [0.693359375, -2.1219444005469057e-4];
    /// What is left after the doublings is at most ln 2 / 2, so later terms are below the last place of a double.
    const TERMS: usize = 13;
    body.doc("Gives e to a power, within a few units in the last place: a power of 2 times a short series.");
    let power = body.parameter("power", Scalar::F64);
    body.if_(power.below(POWERS[0]), |body| body.ret(0.0));
    let limited = body.let_mut("limited", power);
    body.if_(power.above(POWERS[1]), |body| body.set(limited, POWERS[1]));
    let doublings = body.let_mut("doublings", (limited * LOG2_E + (BIAS as f64 + 0.5)).to(Scalar::Index));
    let whole = body.let_("whole", doublings.to(Scalar::F64) - BIAS as f64);
    let rest = body.let_("rest", limited - whole * LN_2_PARTS[0] + whole * -LN_2_PARTS[1]);
    let result = body.let_mut("result", 1.0);
    body.for_("term", 0, TERMS, |body, term| {
        body.set(result, real(1.0) + result * (rest / (index(TERMS) - term).to(Scalar::F64)))
    });
    let factor = body.let_mut("factor", 2.0);
    body.if_else(
        doublings.below(BIAS),
        |body| {
            body.set(factor, 0.5);
            body.set(doublings, index(BIAS) - doublings);
        },
        |body| body.set(doublings, doublings - BIAS),
    );
    body.while_(doublings.above(0), |body| {
        body.if_((doublings & 1).equals(1), |body| body.multiply(result, factor));
        body.multiply(factor, factor);
        body.set(doublings, doublings >> 1);
    });
    body.ret(result);
}
