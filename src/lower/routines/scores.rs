//! Adding up the trees.

use super::leaves::Sums;
use super::walks::{gathered, reached_leaf};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, TableName, Type, Var, index, real};
use crate::lower::lowering::Lowering;
use crate::lower::nested::{self, Outcomes};
use crate::lower::plan::Summation;
use crate::model::{LabelRule, Leaf};

/// A new array with the scores of `x`. `prior` is Laplace's correction, where the model has it.
pub(super) fn summed(cx: &Lowering, body: &mut Body, x: impl Into<Expr>, prior: f64) -> Var {
    let sums = body.create("sums", Type::Array(cx.score, cx.score_count()));
    add_trees_to(cx, body, x, prior, sums);
    sums
}

/// The same, in an array of zeros.
pub(super) fn add_trees_to(cx: &Lowering, body: &mut Body, x: impl Into<Expr>, prior: f64, sums: Var) {
    let mut arguments = vec![x.into()];
    if cx.model.ensemble.laplace {
        arguments.push(real(prior));
    }
    arguments.push(sums.borrow_mut());
    body.call(Routine::AddTrees, arguments);
}

/// Returns the label whose sum leads by `rule`.
pub(super) fn return_largest(body: &mut Body, sums: Var, rule: LabelRule) {
    let best = body.let_mut("best", 0);
    body.for_("label", 1, Constant::LabelCount, |body, label| {
        let leads = match rule.margin() {
            0.0 => sums.at(label).above(sums.at(best)),
            margin => (sums.at(label) - sums.at(best)).above(margin),
        };
        body.if_(leads, |body| body.set(best, label));
    });
    body.ret(Expr::LabelAt(Box::new(best.into())));
}

/// Turns the sums of all trees into scores.
pub(super) fn divide(cx: &Lowering, body: &mut Body, sums: Var) {
    let divisor = cx.model.ensemble.divisor;
    if divisor != 1.0 {
        body.for_("score", 0, cx.score_count(), |body, score| body.divide(sums.at(score), divisor));
    }
}

pub(super) fn add_trees(cx: &mut Lowering, body: &mut Body) {
    body.doc("Turns `sums` from zeros into the scores of `x`.");
    let x = body.parameter("x", Type::Features);
    let sums = Sums::parameters(cx, body);
    let mut bases = Vec::new();
    for (score, &base) in cx.model.ensemble.base.iter().enumerate() {
        if base != 0.0 {
            bases.push(vec![Statement::Assign(sums.sums.at(score), None, Expr::Number(base, cx.score))].into());
        }
    }
    cx.in_pieces(body, Routine::Statements, &[sums.sums], bases, cx.target.most_assignments);

    match cx.plan.summation {
        Summation::Blend => {
            let mut arguments = vec![gathered(cx, body, x).borrow(), index(0), real(1.0)];
            arguments.extend(sums.arguments());
            body.call(Routine::Blend, arguments);
        }
        Summation::OneLeaf => {
            let values = gathered(cx, body, x);
            sums.add_leaf(cx, body, reached_leaf(values, None), None, index(0));
        }
        Summation::Nested => nested_trees(cx, body, x, sums),
        Summation::Binned => super::bins::add_trees(cx, body, x, sums),
        Summation::Symmetric => super::bins::add_symmetric_trees(cx, body, x, sums),
        Summation::TreeByTree => {
            let values = gathered(cx, body, x);
            body.for_("tree", 0, Constant::Trees, |body, tree| {
                let leaf = reached_leaf(values, Some(cx.read(TableName::TreeRoot, tree)));
                sums.add_leaf(cx, body, leaf, None, tree.into());
            });
        }
    }
    divide(cx, body, sums.sums);
}

fn nested_trees(cx: &mut Lowering, body: &mut Body, x: Var, sums: Sums) {
    let model = cx.model;
    let score = cx.score;
    let split_count = cx.tables.split_count;
    let first = cx.plan.has_rows_of_bins().then(|| index(0));
    let mut blocks = Vec::new();
    for (number, tree) in model.trees().iter().enumerate() {
        let numbers = cx.tables.node_numbers[number].clone();
        let outcomes = if model.ensemble.has_scalar_leaves() {
            Outcomes {
                of_leaf: &|_, leaf| if let Leaf::Scalar(value) = leaf { *value } else { 0.0 },
                expression: &|value| Expr::Number(value, score),
                finish: &|value| Statement::add(sums.sums.at(tree.adds_to()), value),
            }
        } else {
            Outcomes {
                of_leaf: &|id, _| (numbers[id] - split_count) as f64,
                expression: &|leaf| Expr::Number(leaf, Scalar::Index),
                finish: &|leaf| sums.add_shares(leaf, None, first.clone()),
            }
        };
        let mut block = nested::tests(cx, tree, x, &outcomes);
        if model.is_ensemble() {
            block.statements.insert(0, Statement::Comment(format!("Tree {}", number + 1)));
        }
        blocks.push(block);
    }
    cx.in_pieces(body, Routine::Trees, &[x, sums.sums], blocks, cx.target.function_size.most);
}
