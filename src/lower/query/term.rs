//! The expressions of a query.

use crate::lower::ir::Operator;

#[derive(Clone)]
pub(crate) enum Term {
    Number(f64),
    Text(String),
    Null,
    /// A column of an earlier stage, by the names of both.
    Column(String, String),
    /// A feature's value, which for a category is its index.
    Input(usize),
    /// The place of a number among these, or their count if it is none of them.
    PlaceAmong(Box<Term>, Vec<u64>),
    /// The one of these numbers that stands at a place, counted from 0.
    Item(Vec<u8>, Box<Term>),
    /// The first term whose conditions all hold, or else the last.
    Case(Vec<(Vec<Condition>, Term)>, Box<Term>),
    /// Added from left to right.
    Sum(Vec<Term>),
    Product(Vec<Term>),
    Difference(Box<[Term; 2]>),
    Quotient(Box<[Term; 2]>),
    Call(MathFunction, Box<Term>),
}

#[derive(Clone, Copy)]
pub(crate) enum MathFunction {
    Abs,
    Exp,
    Ln,
}

#[derive(Clone)]
pub(crate) enum Condition {
    /// A feature has one of these values or, with `or_missing`, none.
    Input {
        feature: usize,
        values: InputValues,
        or_missing: bool,
    },
    Compare(Term, Operator, Term),
    IsNull(Term),
}

/// Values of a feature that are not missing.
#[derive(Clone)]
pub(crate) enum InputValues {
    None,
    All,
    Compared(Operator, f64),
    Listed(Vec<usize>),
    Unlisted(Vec<usize>),
}

impl Term {
    pub(super) fn if_else(condition: Condition, then: Self, otherwise: Self) -> Self {
        Self::Case(vec![(vec![condition], then)], otherwise.into())
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self::Difference(Box::new([self, other]))
    }

    pub(super) fn divided_by(self, divisor: Self) -> Self {
        Self::Quotient(Box::new([self, divisor]))
    }

    pub(super) fn through(self, function: MathFunction) -> Self {
        Self::Call(function, self.into())
    }

    /// The conditions in it, which are most of what an engine has to compile.
    pub fn condition_count(&self) -> usize {
        match self {
            Self::Number(_) | Self::Text(_) | Self::Null | Self::Column(..) | Self::Input(_) => 0,
            Self::PlaceAmong(_, numbers) => numbers.len(),
            Self::Case(arms, last) => {
                let in_arms = arms.iter().map(|(conditions, then)| conditions.len() + then.condition_count());
                in_arms.sum::<usize>() + last.condition_count()
            }
            Self::Sum(terms) | Self::Product(terms) => terms.iter().map(Self::condition_count).sum(),
            Self::Difference(terms) | Self::Quotient(terms) => terms.iter().map(Self::condition_count).sum(),
            Self::Call(_, argument) | Self::Item(_, argument) => argument.condition_count(),
        }
    }
}
