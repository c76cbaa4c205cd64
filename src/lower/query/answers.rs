//! From the columns that hold the scores to a label, a value or probabilities.

use super::QueryStage;
use super::term::{Condition, MathFunction, Term};
use crate::error::{Error, Result, counted};
use crate::lower::ir::Operator;
use crate::math::EPSILON;
use crate::model::{Arithmetic, Cutoff, LabelRule, Model};

/// Each score is compared with every later one.
const MOST_SCORES: usize = 200;
/// PostgreSQL stops at an overflow or an underflow, which `exp` has a little past this.
const LARGEST_POWER: f64 = 700.0;

pub(super) fn check_score_count(model: &Model) -> Result<()> {
    if model.ensemble.score_count() <= MOST_SCORES {
        return Ok(());
    }
    let error = Error::data(format!("a query can add up the scores of at most {}", counted(MOST_SCORES, "label")));
    Err(error.help(if model.is_ensemble() {
        "write another language"
    } else {
        "say `--missing heaviest` and leave out `--probabilities`, or write another language"
    }))
}

pub(super) fn answer(model: &Model, scores: &[Term]) -> Term {
    if model.predicts_value() {
        return model.output.linked(&Terms, scores[0].clone());
    }
    let label = |index: usize| Term::Text(model.schema.labels()[index].clone());
    let rule = model.output.label_rule;
    if let Some(Cutoff { score, cutoff, includes_cutoff, label: past }) = rule.cutoff() {
        let operator = if includes_cutoff { Operator::AtLeast } else { Operator::Greater };
        let is_past = Condition::Compare(scores[score].clone(), operator, Term::Number(cutoff));
        return Term::if_else(is_past, label(past), label(1 - past));
    }
    of_leader(scores, if rule == LabelRule::ClearlyLargest { EPSILON } else { 0.0 }, label)
}

/// The outcome of the first score that no later one exceeds by more than `margin`.
fn of_leader(scores: &[Term], margin: f64, outcome: impl Fn(usize) -> Term) -> Term {
    let last = scores.len() - 1;
    let mut arms = Vec::new();
    for (index, score) in scores[..last].iter().enumerate() {
        let reach = if margin == 0.0 { score.clone() } else { Term::Sum(vec![score.clone(), Term::Number(margin)]) };
        let leads = |later: &Term| Condition::Compare(reach.clone(), Operator::AtLeast, later.clone());
        arms.push((scores[index + 1..].iter().map(leads).collect(), outcome(index)));
    }
    if arms.is_empty() { outcome(last) } else { Term::Case(arms, outcome(last).into()) }
}

/// One term per label. Softmax adds stages of its own.
pub(super) fn probabilities(model: &Model, scores: &[Term], stages: &mut Vec<QueryStage>) -> Vec<Term> {
    let output = &model.output;
    if output.label_rule.takes_one_score() {
        let second = output.linked(&Terms, scores[0].clone());
        return vec![Term::Number(1.0).minus(second.clone()), second];
    }
    let values = if output.has_softmax() { softmax(scores, stages) } else { scores.to_vec() };
    values.into_iter().map(|value| output.linked(&Terms, value)).collect()
}

fn softmax(scores: &[Term], stages: &mut Vec<QueryStage>) -> Vec<Term> {
    let mut leader = QueryStage::new("leader");
    let largest = leader.add_number("largest", of_leader(scores, 0.0, |index| scores[index].clone()));
    let mut powers = QueryStage::new("powers");
    let mut exponentials = Vec::new();
    for (index, score) in scores.iter().enumerate() {
        exponentials.push(powers.add_number(format!("power_{index}"), Terms.exp(score.clone().minus(largest.clone()))));
    }
    let mut totals = QueryStage::new("totals");
    let total = totals.add_number("total", Term::Sum(exponentials.clone()));
    stages.extend([leader, powers, totals]);
    exponentials.into_iter().map(|exponential| exponential.divided_by(total.clone())).collect()
}

struct Terms;

impl Arithmetic for Terms {
    type Value = Term;

    fn number(&self, number: f64) -> Term {
        Term::Number(number)
    }

    fn add(&self, left: Term, right: Term) -> Term {
        Term::Sum(vec![left, right])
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

    fn exp(&self, power: Term) -> Term {
        let limit_at = |operator, limit| {
            (vec![Condition::Compare(power.clone(), operator, Term::Number(limit))], Term::Number(limit))
        };
        let arms = vec![limit_at(Operator::Less, -LARGEST_POWER), limit_at(Operator::Greater, LARGEST_POWER)];
        Term::Case(arms, power.into()).through(MathFunction::Exp)
    }

    fn ln_1p(&self, value: Term) -> Term {
        self.add(Term::Number(1.0), value).through(MathFunction::Ln)
    }

    fn one_if_positive(&self, value: Term) -> Term {
        let is_positive = Condition::Compare(value, Operator::Greater, Term::Number(0.0));
        Term::if_else(is_positive, Term::Number(1.0), Term::Number(0.0))
    }
}
