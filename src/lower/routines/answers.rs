//! The functions that give callers their answers.

use super::links::linked;
use super::scores::{add_trees_to, return_largest, summed};
use super::walks::{gathered, reached_leaf, walk};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, TableName, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;
use crate::lower::nested::{self, Outcomes};
use crate::lower::plan::Decision;
use crate::model::{Arithmetic, Cutoff};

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
    let sums = summed(cx, body, x, 0.0);
    answer_of(cx, body, sums);
}

/// Returns the label or the value that these scores give.
pub(super) fn answer_of(cx: &Lowering, body: &mut Body, sums: Var) {
    let rule = cx.model.output.label_rule;
    if cx.model.predicts_value() {
        body.ret(linked(cx, sums.at(0)));
    } else if let Some(Cutoff { score, cutoff, includes_cutoff, label }) = rule.cutoff() {
        let is_past = if includes_cutoff { sums.at(score).at_least(cutoff) } else { sums.at(score).above(cutoff) };
        body.if_else(is_past, |body| body.ret(Expr::Label(label)), |body| body.ret(Expr::Label(1 - label)));
    } else {
        return_largest(body, sums, rule);
    }
}

/// Has `fill` write an array of doubles, which starts as zeros, as the function's result.
fn array_result(cx: &Lowering, body: &mut Body, length: Constant, fill: impl FnOnce(&mut Body, Var)) {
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
        if output.label_rule.takes_one_score() {
            body.set(out.at(1), linked(cx, sums.at(0)));
            body.set(out.at(0), real(1.0) - out.at(1));
        } else if output.has_softmax() {
            let total = softmax_powers(cx, body, sums, out);
            body.for_("label", 0, Constant::LabelCount, |body, label| {
                body.set(out.at(label), linked(cx, out.at(label) / total))
            });
        } else {
            body.for_("label", 0, Constant::LabelCount, |body, label| {
                body.set(out.at(label), linked(cx, sums.at(label)))
            });
        }
    });
}

/// Writes the exponentials of the scores, relative to the largest so that none overflows, and returns their total.
fn softmax_powers(cx: &Lowering, body: &mut Body, sums: Var, out: Var) -> Var {
    let largest = body.let_mut("largest", sums.at(0));
    body.for_("label", 1, Constant::LabelCount, |body, label| {
        body.if_(sums.at(label).above(largest), |body| body.set(largest, sums.at(label)))
    });
    let total = body.let_mut("total", 0.0);
    body.for_("label", 0, Constant::LabelCount, |body, label| {
        body.set(out.at(label), cx.exp(sums.at(label).to(Scalar::F64) - largest.to(Scalar::F64)));
        body.add(total, out.at(label));
    });
    total
}

pub(super) fn scores(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the sums of the trees, before they are turned into probabilities or a value.");
    let x = body.parameter("x", Type::Features);
    array_result(cx, body, Constant::ScoreCount, |body, out| {
        let sums = summed(cx, body, x, 0.0);
        body.for_("score", 0, Constant::ScoreCount, |body, score| {
            body.set(out.at(score), sums.at(score).to(Scalar::F64))
        });
    });
}
