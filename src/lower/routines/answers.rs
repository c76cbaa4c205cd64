//! The functions that give callers their answers.

use super::links::{exp, linked};
use super::sums::{give_largest, summed};
use super::walks::{gathered, missing_at, next_node, reached_leaf};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, Table, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;
use crate::lower::nested::{self, Outcomes};
use crate::model::{LabelRule, Link};

/// `classify` or `predict`.
pub(super) fn decide(l: &mut Lowering, f: &mut Body) {
    let model = l.model;
    f.doc(format!("Predicts `{}`.", model.schema.class.name.replace('`', "'")));
    f.doc(match (l.blends, model.can_blend()) {
        (true, _) => "Where a tested feature is missing, every branch has a say, by its share of the training rows.",
        (false, true) => "Where a tested feature is missing, the branch that most training rows took is followed.",
        (false, false) => "Where a tested feature is missing, the branch that the model keeps for that is followed.",
    });
    let x = f.parameter("x", Type::Features);
    if let Some(packing) = &l.packing {
        return super::packed::decide(l, packing, f, x);
    }
    match model.only_tree() {
        Some(tree) if l.nests => {
            let outcomes = Outcomes {
                of_leaf: &|_, leaf| model.predictor().leaf_answer(tree, leaf).number(),
                expression: &|outcome| {
                    if model.predicts_value() { real(outcome) } else { Expr::Label(outcome as usize) }
                },
                finish: &Statement::Return,
            };
            f.statements = nested::tests(l, tree, x, &outcomes).1;
        }
        Some(_) if !model.predicts_value() => label_by_table(l, f, x),
        _ => answer_by_scores(l, f, x),
    }
}

pub(super) fn explain(l: &mut Lowering, f: &mut Body) {
    f.doc("Why a row gets its answer: the rule of the leaf that it reaches, or which missing value was blended.");
    let x = f.parameter("x", Type::Features);
    let texts = std::mem::take(&mut l.explanations);
    let outcomes = Outcomes {
        of_leaf: &|node, _| node as f64,
        expression: &|node| Expr::Text(texts[node as usize].clone()),
        finish: &Statement::Return,
    };
    f.statements = nested::tests(l, &l.model.trees()[0], x, &outcomes).1;
}

fn label_by_table(l: &Lowering, f: &mut Body, x: Var) {
    let values = gathered(l, f, x);
    if !l.blends {
        return f.give(Expr::LabelAt(l.read(Table::LeafLabel, reached_leaf(l, values, index(0))).into()));
    }
    let node = f.mutable("node", 0);
    f.repeat_while(node.below(Constant::Splits), |f| {
        f.when(missing_at(l, values, node), |f| f.give(call(Routine::MostProbable, [x.into()], Type::Label)));
        f.set(node, next_node(l, values, node));
    });
    f.give(Expr::LabelAt(l.read(Table::LeafLabel, node - Constant::Splits).into()));
}

pub(super) fn after_blending(l: &Lowering, f: &mut Body) {
    f.doc("The answer for a row whose missing values make it follow several branches.");
    let x = f.parameter("x", Type::Features);
    answer_by_scores(l, f, x);
}

fn answer_by_scores(l: &Lowering, f: &mut Body, x: Var) {
    let sums = summed(l, f, x, 0.0);
    answer_of(l, f, sums);
}

/// Returns the label or the value that these scores give.
pub(super) fn answer_of(l: &Lowering, f: &mut Body, sums: Var) {
    let is_second = match l.model.scoring.label_rule {
        _ if l.model.predicts_value() => return f.give(linked(l, sums.at(0))),
        LabelRule::Above(cutoff) => sums.at(0).above(cutoff),
        LabelRule::AtLeast(cutoff) => sums.at(0).at_least(cutoff),
        rule => return give_largest(f, sums, rule),
    };
    f.either(is_second, |f| f.give(Expr::Label(1)), |f| f.give(Expr::Label(0)));
}

/// Has `fill` write an array of doubles, which starts as zeros, as the function's result.
fn array_result(l: &Lowering, f: &mut Body, length: Constant, fill: impl FnOnce(&mut Body, Var)) {
    if l.target.has_out_parameters {
        let out = f.output("out", Type::Array(Scalar::F64, length));
        f.count("at", 0, length, |f, at| f.set(out.at(at), 0.0));
        return fill(f, out);
    }
    let out = f.create("out", Type::Array(Scalar::F64, length));
    fill(f, out);
    f.give(out);
}

pub(super) fn probabilities(l: &Lowering, f: &mut Body) {
    f.doc("The probability of each label, by its index.");
    let x = f.parameter("x", Type::Features);
    let scoring = &l.model.scoring;
    array_result(l, f, Constant::LabelCount, |f, out| {
        if !l.shows_scores() && l.score == Scalar::F64 {
            let prior = scoring.laplace.then(|| real(1.0));
            return f.run(Routine::AddTrees, [x.into()].into_iter().chain(prior).chain([out.lend_mut()]));
        }
        let sums = summed(l, f, x, 1.0);
        if scoring.label_rule.takes_one_score() {
            f.set(out.at(1), linked(l, sums.at(0)));
            f.set(out.at(0), real(1.0) - out.at(1));
        } else if scoring.link == Link::Softmax {
            let largest = f.mutable("largest", sums.at(0));
            f.count("label", 1, Constant::LabelCount, |f, label| {
                f.when(sums.at(label).above(largest), |f| f.set(largest, sums.at(label)))
            });
            let total = f.mutable("total", 0.0);
            f.count("label", 0, Constant::LabelCount, |f, label| {
                f.set(out.at(label), exp(l, sums.at(label).to(Scalar::F64) - largest.to(Scalar::F64)));
                f.add(total, out.at(label));
            });
            f.count("label", 0, Constant::LabelCount, |f, label| f.divide(out.at(label), total));
        } else {
            f.count("label", 0, Constant::LabelCount, |f, label| f.set(out.at(label), linked(l, sums.at(label))));
        }
    });
}

pub(super) fn scores(l: &Lowering, f: &mut Body) {
    f.doc("The sums of the trees, before they are turned into probabilities or a value.");
    let x = f.parameter("x", Type::Features);
    array_result(l, f, Constant::ScoreCount, |f, out| {
        let sums = summed(l, f, x, 0.0);
        f.count("score", 0, Constant::ScoreCount, |f, score| f.set(out.at(score), sums.at(score).to(Scalar::F64)));
    });
}
