//! From the columns that hold the scores to a label, a value or probabilities.

use super::QueryStage;
use super::score_list::{Steps, of_largest};
use super::term::{Condition, Term};
use crate::error::{Error, Result, counted};
use crate::lower::ir::Operator;
use crate::model::{Cutoff, Model};

/// Each score is compared with every later one.
const MOST_SCORES: usize = 200;
/// The term of the leading score doubles with each label, until a stage names it. MySQL joins at most 61 stages.
const LEADERS_PER_STAGE: usize = 4;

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

/// `scores` are what the label rule looks at. It may add stages.
pub(super) fn answer(model: &Model, scores: &[Term], stages: &mut Vec<QueryStage>) -> Term {
    if model.predicts_value() {
        let mut steps = Steps::new(stages);
        let mut value = steps.list(scores);
        model.output.apply_links(&mut value);
        return value.terms.remove(0);
    }
    let label = |index: usize| Term::Text(model.schema.labels()[index].clone());
    let rule = model.output.label_rule;
    if let Some(Cutoff { score, cutoff, includes_cutoff, label: past }) = rule.cutoff() {
        let operator = if includes_cutoff { Operator::AtLeast } else { Operator::Greater };
        let is_past = Condition::Compare(scores[score].clone(), operator, Term::Number(cutoff));
        return Term::if_else(is_past, label(past), label(1 - past));
    }
    match rule.margin() {
        0.0 => of_largest(scores, label),
        margin => of_last_leader(scores, margin, label, stages),
    }
}

/// The outcome of the last score to take the lead, which needs more than `margin` over the leader before it.
fn of_last_leader(scores: &[Term], margin: f64, outcome: impl Fn(usize) -> Term, stages: &mut Vec<QueryStage>) -> Term {
    let mut leader = scores[0].clone();
    let mut arms = Vec::new();
    for (index, score) in scores.iter().enumerate().skip(1) {
        let takes_lead =
            Condition::Compare(score.clone().minus(leader.clone()), Operator::Greater, Term::Number(margin));
        arms.push((vec![takes_lead.clone()], outcome(index)));
        leader = Term::if_else(takes_lead, score.clone(), leader);
        if index.is_multiple_of(LEADERS_PER_STAGE) && index + 1 < scores.len() {
            let mut stage = QueryStage::new(format!("lead_{index}"));
            leader = stage.add_number(format!("leader_{index}"), leader);
            stages.push(stage);
        }
    }
    arms.reverse();
    if arms.is_empty() { outcome(0) } else { Term::Case(arms, outcome(0).into()) }
}

/// One term per label. It may add stages.
pub(super) fn probabilities(model: &Model, scores: &[Term], stages: &mut Vec<QueryStage>) -> Vec<Term> {
    let output = &model.output;
    let mut steps = Steps::new(stages);
    let Some(calibration) = &output.calibration else {
        let mut list = steps.list(scores);
        output.apply_links(&mut list);
        return per_label(model, list.terms);
    };
    let count = calibration.scores_per_member();
    let mut sums = vec![Vec::new(); model.schema.labels().len()];
    for (scores, curves) in scores.chunks_exact(count).zip(calibration.curves.chunks_exact(count)) {
        let mut list = steps.list(scores);
        calibration.apply(&output.links, &mut list, |list| list.through_curves(curves));
        list.name_terms();
        for (sum, share) in sums.iter_mut().zip(per_label(model, list.terms)) {
            sum.push(share);
        }
    }
    let mean = |shares| Term::Sum(shares).divided_by(Term::Number(calibration.members as f64));
    let mut stage = QueryStage::new("calibrated");
    let named = |(label, shares)| stage.add_number(format!("mean_{label}"), mean(shares));
    let means = sums.into_iter().enumerate().map(named).collect();
    stages.push(stage);
    means
}

/// A single probability is that of the second of two labels.
fn per_label(model: &Model, probabilities: Vec<Term>) -> Vec<Term> {
    match &probabilities[..] {
        [second] if model.schema.labels().len() == 2 => vec![Term::Number(1.0).minus(second.clone()), second.clone()],
        _ => probabilities,
    }
}
