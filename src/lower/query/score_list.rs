//! One row's scores in a query, for links to work on. A term that would be repeated is named in a stage.

use super::QueryStage;
use super::term::{Condition, MathFunction, Term};
use crate::lower::ir::Operator;
use crate::model::{Arithmetic, Curve, ScoreList, Segment};

/// PostgreSQL stops at an overflow or an underflow, which `exp` has a little past this.
const LARGEST_POWER: f64 = 700.0;

/// The stages that links add. The members of a calibration take their steps side by side, in the same stages.
pub(super) struct Steps<'a> {
    stages: &'a mut Vec<QueryStage>,
    first: usize,
}

pub(super) struct ScoreTerms<'a> {
    pub terms: Vec<Term>,
    stages: &'a mut Vec<QueryStage>,
    next_stage: usize,
}

impl<'a> Steps<'a> {
    pub fn new(stages: &'a mut Vec<QueryStage>) -> Self {
        Self { first: stages.len(), stages }
    }

    pub fn list(&mut self, scores: &[Term]) -> ScoreTerms<'_> {
        ScoreTerms { terms: scores.to_vec(), stages: self.stages, next_stage: self.first }
    }
}

impl ScoreTerms<'_> {
    /// Puts the terms into the next stage, and gives their columns.
    fn named(&mut self, terms: Vec<Term>) -> Vec<Term> {
        let number = self.next_stage;
        self.next_stage += 1;
        if number == self.stages.len() {
            self.stages.push(QueryStage::new(format!("step_{number}")));
        }
        let stage = &mut self.stages[number];
        terms.into_iter().map(|term| stage.add_number(format!("step_{number}_{}", stage.columns.len()), term)).collect()
    }

    pub fn name_terms(&mut self) {
        if !self.terms.iter().all(|term| matches!(term, Term::Column(..))) {
            let terms = std::mem::take(&mut self.terms);
            self.terms = self.named(terms);
        }
    }

    pub fn through_curves(&mut self, curves: &[Curve]) {
        self.name_terms();
        for (term, curve) in self.terms.iter_mut().zip(curves) {
            *term = curve_at(curve, term);
        }
    }
}

impl ScoreList for ScoreTerms<'_> {
    type Value = Term;
    type Math = Terms;

    fn map(&mut self, change: impl Fn(&Terms, Term) -> Term) {
        self.name_terms();
        self.terms = self.terms.drain(..).map(|term| change(&Terms, term)).collect();
    }

    fn largest(&mut self) -> Term {
        self.name_terms();
        let largest = of_largest(&self.terms, |index| self.terms[index].clone());
        self.named(vec![largest]).remove(0)
    }

    fn total(&mut self) -> Term {
        self.name_terms();
        self.named(vec![Term::Sum(self.terms.clone())]).remove(0)
    }
}

/// The outcome of the first score that no later one exceeds.
pub(super) fn of_largest(scores: &[Term], outcome: impl Fn(usize) -> Term) -> Term {
    let last = scores.len() - 1;
    let mut arms = Vec::new();
    for (index, score) in scores[..last].iter().enumerate() {
        let leads = |later: &Term| Condition::Compare(score.clone(), Operator::AtLeast, later.clone());
        arms.push((scores[index + 1..].iter().map(leads).collect(), outcome(index)));
    }
    if arms.is_empty() { outcome(last) } else { Term::Case(arms, outcome(last).into()) }
}

fn curve_at(Curve(segments): &Curve, score: &Term) -> Term {
    let on = |&Segment { start, height, slope }: &Segment<f64>| {
        if slope == 0.0 {
            return Term::Number(height);
        }
        let [start, height, slope] = [start, height, slope].map(Term::Number);
        Segment { start, height, slope }.at(&Terms, score.clone())
    };
    let mut arms = Vec::new();
    for pair in segments.windows(2) {
        let is_before_next = Condition::Compare(score.clone(), Operator::Less, Term::Number(pair[1].start));
        arms.push((vec![is_before_next], on(&pair[0])));
    }
    let last = on(&segments[segments.len() - 1]);
    if arms.is_empty() { last } else { Term::Case(arms, last.into()) }
}

pub(super) struct Terms;

impl Arithmetic for Terms {
    type Value = Term;

    fn number(&self, number: f64) -> Term {
        Term::Number(number)
    }

    fn add(&self, left: Term, right: Term) -> Term {
        Term::Sum(vec![left, right])
    }

    fn subtract(&self, left: Term, right: Term) -> Term {
        left.minus(right)
    }

    fn multiply(&self, left: Term, right: Term) -> Term {
        Term::Product(vec![left, right])
    }

    fn divide(&self, left: Term, right: Term) -> Term {
        left.divided_by(right)
    }

    fn abs(&self, value: Term) -> Term {
        value.through(MathFunction::Abs)
    }

    fn clamp(&self, value: Term, least: f64, most: f64) -> Term {
        let limit_at = |operator, limit| {
            (vec![Condition::Compare(value.clone(), operator, Term::Number(limit))], Term::Number(limit))
        };
        let arms = vec![limit_at(Operator::Less, least), limit_at(Operator::Greater, most)];
        Term::Case(arms, value.into())
    }

    fn exp(&self, power: Term) -> Term {
        self.clamp(power, -LARGEST_POWER, LARGEST_POWER).through(MathFunction::Exp)
    }

    fn ln(&self, value: Term) -> Term {
        value.through(MathFunction::Ln)
    }

    fn ln_1p(&self, value: Term) -> Term {
        self.add(Term::Number(1.0), value).through(MathFunction::Ln)
    }

    fn one_if_positive(&self, value: Term) -> Term {
        let is_positive = Condition::Compare(value, Operator::Greater, Term::Number(0.0));
        Term::if_else(is_positive, Term::Number(1.0), Term::Number(0.0))
    }
}
