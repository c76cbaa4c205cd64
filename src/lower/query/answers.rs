//! From the columns that hold the scores to a label, a value or probabilities.

use super::Stage;
use super::term::{Condition, MathFunction, Term};
use crate::error::{Error, Result, counted};
use crate::lower::ir::Operator;
use crate::math::EPSILON;
use crate::model::{LabelRule, Link, Model};

/// Each score is compared with every later one.
const MOST_SCORES: usize = 200;
/// PostgreSQL stops at an overflow or an underflow, which `exp` has a little past this.
const LARGEST_POWER: f64 = 700.0;

pub(super) fn check_score_count(model: &Model) -> Result<()> {
    if model.scoring.base.len() <= MOST_SCORES {
        return Ok(());
    }
    let error = Error::data(format!("a query can add up the scores of at most {}", counted(MOST_SCORES, "label")));
    Err(error.help(match model.only_tree() {
        Some(_) => "say `--missing heaviest` and leave out `--probabilities`, or write another language",
        None => "write another language",
    }))
}

pub(super) fn answer(model: &Model, scores: &[Term]) -> Term {
    if model.predicts_value() {
        return linked(model.scoring.link, &scores[0]);
    }
    let label = |index: usize| Term::Text(model.schema.labels()[index].clone());
    let second_if = |operator, cutoff| {
        Term::if_else(Condition::Compare(scores[0].clone(), operator, Term::Number(cutoff)), label(1), label(0))
    };
    match model.scoring.label_rule {
        LabelRule::Above(cutoff) => second_if(Operator::Greater, cutoff),
        LabelRule::AtLeast(cutoff) => second_if(Operator::AtLeast, cutoff),
        LabelRule::Largest => of_leader(scores, 0.0, label),
        LabelRule::ClearlyLargest => of_leader(scores, EPSILON, label),
    }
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
pub(super) fn probabilities(model: &Model, scores: &[Term], stages: &mut Vec<Stage>) -> Vec<Term> {
    let link = model.scoring.link;
    if model.scoring.label_rule.takes_one_score() {
        let second = linked(link, &scores[0]);
        return vec![Term::Number(1.0).minus(second.clone()), second];
    }
    if link != Link::Softmax {
        return scores.iter().map(|score| linked(link, score)).collect();
    }
    let mut leader = Stage::new("leader");
    let largest = leader.add_number("largest", of_leader(scores, 0.0, |index| scores[index].clone()));
    let mut powers = Stage::new("powers");
    let mut exponentials = Vec::new();
    for (index, score) in scores.iter().enumerate() {
        exponentials.push(powers.add_number(format!("power_{index}"), exp(score.clone().minus(largest.clone()))));
    }
    let mut totals = Stage::new("totals");
    let total = totals.add_number("total", Term::Sum(exponentials.clone()));
    stages.extend([leader, powers, totals]);
    exponentials.into_iter().map(|exponential| exponential.divided_by(total.clone())).collect()
}

fn linked(link: Link, score: &Term) -> Term {
    let one_plus = |term| Term::Sum(vec![Term::Number(1.0), term]);
    let times = |factor, term| Term::Product(vec![Term::Number(factor), term]);
    let size = score.clone().through(MathFunction::Abs);
    match link {
        Link::Identity | Link::Softmax => score.clone(),
        Link::Exp => exp(score.clone()),
        Link::Sigmoid(slope) => Term::Number(1.0).divided_by(one_plus(exp(times(-slope, score.clone())))),
        Link::Softplus => Term::Sum(vec![
            times(0.5, Term::Sum(vec![score.clone(), size.clone()])),
            one_plus(exp(times(-1.0, size))).through(MathFunction::Ln),
        ]),
        Link::SignedSquare => Term::Product(vec![score.clone(), size]),
        Link::Step => {
            let is_positive = Condition::Compare(score.clone(), Operator::Greater, Term::Number(0.0));
            Term::if_else(is_positive, Term::Number(1.0), Term::Number(0.0))
        }
    }
}

fn exp(power: Term) -> Term {
    let limit_at =
        |operator, limit| (vec![Condition::Compare(power.clone(), operator, Term::Number(limit))], Term::Number(limit));
    let arms = vec![limit_at(Operator::Less, -LARGEST_POWER), limit_at(Operator::Greater, LARGEST_POWER)];
    Term::Case(arms, power.into()).through(MathFunction::Exp)
}
