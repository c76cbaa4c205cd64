//! The functions that give callers their answers.

use super::score_lists::{ScoreArray, linked};
use super::scores::{add_trees_to, return_largest, summed};
use super::walks::{gathered, reached_leaf, walk};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, TableName, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;
use crate::lower::nested::{self, Outcomes};
use crate::lower::plan::Decision;
use crate::model::Cutoff;

/// `classify` or `predict`.
pub(super) fn decide(cx: &mut Lowering, body: &mut Body) {
    let model = cx.model;
    body.doc(format!("Predicts `{}`.", model.schema.class.name.replace('`', "'")));
    body.doc(if cx.blends() {
        "Where a tested feature is missing, every branch has a say, by its share of the training rows."
    } else if model.can_blend() {
        "Where a tested feature is missing, the branch that most training rows took is followed."
    } else {
        "Where a tested feature is missing, the split's default branch is followed."
    });
    let x = body.parameter("x", Type::Features);
    match &cx.plan.decision {
        Decision::Nested => {
            let outcomes = Outcomes {
                of_leaf: &|_, leaf| model.leaf_answer(leaf).number(),
                expression: &|answer| if model.predicts_value() { real(answer) } else { Expr::Label(answer as usize) },
                finish: &Statement::Return,
            };
            body.statements = nested::tests(cx, &model.trees()[0], x, &outcomes).statements;
        }
        Decision::LeafTable => label_by_table(cx, body, x),
        Decision::Scores => answer_by_scores(cx, body, x),
        Decision::Packed(packed) => super::packed::decide(cx, packed, body, x),
    }
}

pub(super) fn explain(cx: &mut Lowering, body: &mut Body) {
    body.doc(
        "Tells why a row gets its answer: the rule of the leaf that it reaches, or which missing value was blended.",
    );
    let x = body.parameter("x", Type::Features);
    let texts = std::mem::take(&mut cx.explanations);
    let outcomes = Outcomes {
        of_leaf: &|node, _| node as f64,
        expression: &|node| Expr::Text(texts[node as usize].clone()),
        finish: &Statement::Return,
    };
    body.statements = nested::tests(cx, &cx.model.trees()[0], x, &outcomes).statements;
}

fn label_by_table(cx: &Lowering, body: &mut Body, x: Var) {
    let values = gathered(cx, body, x);
    let leaf = if cx.blends() {
        walk(cx, body, values, index(0), |body, _| body.ret(call(Routine::MostProbable, [x.into()], Type::Label)))
    } else {
        reached_leaf(values, None)
    };
    body.ret(Expr::LabelAt(cx.read(TableName::LeafLabel, leaf).into()));
}

pub(super) fn after_blending(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the answer for a row whose missing values make it follow several branches.");
    let x = body.parameter("x", Type::Features);
    answer_by_scores(cx, body, x);
}

fn answer_by_scores(cx: &Lowering, body: &mut Body, x: Var) {
    let sums = summed(cx, body, x, cx.model.deciding_prior());
    answer_of(cx, body, sums);
}

/// Returns the label or the value that these scores give.
pub(super) fn answer_of(cx: &Lowering, body: &mut Body, mut scores: Var) {
    let output = &cx.model.output;
    if cx.model.predicts_value() {
        let value = linked(cx, body, scores.at(0));
        return body.ret(value);
    }
    if output.calibration.is_some() {
        let calibrated = body.create("calibrated", Type::Array(Scalar::F64, Constant::LabelCount));
        body.call(Routine::Calibrate, [scores.borrow(), calibrated.borrow_mut()]);
        scores = calibrated;
    }
    match output.label_rule.cutoff() {
        Some(Cutoff { score, cutoff, includes_cutoff, label }) => {
            let score = scores.at(score);
            let is_past = if includes_cutoff { score.at_least(cutoff) } else { score.above(cutoff) };
            body.if_else(is_past, |body| body.ret(Expr::Label(label)), |body| body.ret(Expr::Label(1 - label)));
        }
        None => return_largest(body, scores, output.label_rule),
    }
}

/// Has `fill` write an array of doubles, which starts as zeros, as the function's result.
pub(super) fn array_result(cx: &Lowering, body: &mut Body, length: Constant, fill: impl FnOnce(&mut Body, Var)) {
    if cx.target.has_out_parameters {
        let out = body.output("out", Type::Array(Scalar::F64, length));
        body.for_("at", 0, length, |body, at| body.set(out.at(at), 0.0));
        return fill(body, out);
    }
    let out = body.create("out", Type::Array(Scalar::F64, length));
    fill(body, out);
    body.ret(out);
}

pub(super) fn probabilities(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the probability of each label, by its index.");
    let x = body.parameter("x", Type::Features);
    let output = &cx.model.output;
    array_result(cx, body, Constant::LabelCount, |body, out| {
        if output.is_identity() && cx.score == Scalar::F64 {
            return add_trees_to(cx, body, x, 1.0, out);
        }
        let sums = summed(cx, body, x, 1.0);
        probabilities_of(cx, body, sums, out);
    });
}

/// Turns `out` from zeros into the probabilities that these scores give.
fn probabilities_of(cx: &Lowering, body: &mut Body, scores: Var, out: Var) {
    let output = &cx.model.output;
    if output.calibration.is_some() {
        body.call(Routine::Calibrate, [scores.borrow(), out.borrow_mut()]);
    } else if output.label_rule.takes_one_score() {
        let second = linked(cx, body, scores.at(0));
        body.set(out.at(1), second);
        body.set(out.at(0), real(1.0) - out.at(1));
    } else {
        output.apply_links(&mut ScoreArray::copying(cx, body, (out, Constant::LabelCount), |label| scores.at(label)));
    }
}

pub(super) fn write_probabilities(cx: &Lowering, body: &mut Body) {
    body.doc("Writes the probabilities that one row's scores give to `out`, from `first` on.");
    let scores = body.parameter("scores", Type::Slice(cx.score));
    let out = body.output("out", Type::Slice(Scalar::F64));
    let first = body.parameter("first", Scalar::Index);
    let output = &cx.model.output;
    if output.calibration.is_none() && output.label_rule.takes_one_score() {
        let second = linked(cx, body, scores.at(0));
        body.set(out.at(first + 1), second);
        return body.set(out.at(first), real(1.0) - out.at(first + 1));
    }
    // Only a calibration adds to what is there.
    let declare = if output.calibration.is_some() { Body::create } else { Body::reserve };
    let own = declare(body, "own", Type::Array(Scalar::F64, Constant::LabelCount));
    probabilities_of(cx, body, scores, own);
    body.for_("label", 0, Constant::LabelCount, |body, label| body.set(out.at(first + label), own.at(label)));
}

pub(super) fn scores(cx: &Lowering, body: &mut Body) {
    let output = &cx.model.output;
    body.doc(if output.reporting_links.is_empty() {
        "Gives the sums of the trees, before they are turned into probabilities or a value."
    } else {
        "Gives the scores on the scale of the library that trained the model."
    });
    let x = body.parameter("x", Type::Features);
    array_result(cx, body, Constant::ScoreCount, |body, out| {
        let sums = summed(cx, body, x, cx.model.deciding_prior());
        output.report(&mut ScoreArray::copying(cx, body, (out, Constant::ScoreCount), |score| sums.at(score)));
    });
}
