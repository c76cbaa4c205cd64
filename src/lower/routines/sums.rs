//! Adding up the trees.

use super::leaves::{Sums, has_rows_of_sums};
use super::walks::{gathered, reached_leaf};
use crate::lower::ir::{Body, Constant, Expr, Operator, Routine, Scalar, Statement, Table, Type, Var, index, real};
use crate::lower::lowering::Lowering;
use crate::lower::nested::{self, Outcomes};
use crate::math::EPSILON;
use crate::model::{LabelRule, Leaf};

/// A new array with the scores of `x`. `prior` is Laplace's correction, where the model has it.
pub(super) fn summed(l: &Lowering, f: &mut Body, x: Var, prior: f64) -> Var {
    let sums = f.create("sums", Type::Array(l.score, l.score_count()));
    let prior = l.model.scoring.laplace.then(|| real(prior));
    f.run(Routine::AddTrees, [x.into()].into_iter().chain(prior).chain([sums.lend_mut()]));
    sums
}

/// Returns the label whose sum leads by `rule`.
pub(super) fn give_largest(f: &mut Body, sums: Var, rule: LabelRule) {
    let best = f.mutable("best", 0);
    f.count("label", 1, Constant::LabelCount, |f, label| {
        let leads = match rule {
            LabelRule::ClearlyLargest => (sums.at(label) - sums.at(best)).above(EPSILON),
            _ => sums.at(label).above(sums.at(best)),
        };
        f.when(leads, |f| f.set(best, label));
    });
    f.give(Expr::LabelAt(Box::new(best.into())));
}

/// Turns the sums of all trees into scores.
pub(super) fn divide(l: &Lowering, f: &mut Body, sums: Var) {
    let divisor = l.model.scoring.divisor;
    if divisor != 1.0 {
        f.count("score", 0, l.score_count(), |f, score| f.divide(sums.at(score), divisor));
    }
}

pub(super) fn add_trees(l: &mut Lowering, f: &mut Body) {
    f.doc("Turns `sums` from zeros into the scores of `x`.");
    let x = f.parameter("x", Type::Features);
    let scoring = &l.model.scoring;
    let sums = Sums::parameters(l, f);
    let bases = scoring.base.iter().enumerate().filter(|&(_, &base)| base != 0.0);
    let bases = bases
        .map(|(score, &base)| (1, vec![Statement::Assign(sums.sums.at(score), None, Expr::Number(base, l.score))]));
    l.in_pieces(f, Routine::Statements, &[sums.sums], bases.collect(), l.target.most_assignments);

    if l.blends {
        let values = gathered(l, f, x);
        f.run(Routine::Blend, [values.lend(), index(0), real(1.0)].into_iter().chain(sums.arguments()));
    } else if l.model.only_tree().is_some() && l.tables.split_count > 0 {
        let values = gathered(l, f, x);
        sums.add_leaf(l, f, reached_leaf(l, values, index(0)), None, index(0));
    } else if l.nests {
        nested_trees(l, f, x, sums);
    } else if let Some(plan) = l.rank_plan {
        super::ranks::add_trees(l, f, plan, x, sums);
    } else {
        let values = gathered(l, f, x);
        f.count("tree", 0, Constant::Trees, |f, tree| {
            sums.add_leaf(l, f, reached_leaf(l, values, l.read(Table::TreeRoot, tree)), None, tree.into());
        });
    }
    divide(l, f, sums.sums);
}

fn nested_trees(l: &mut Lowering, f: &mut Body, x: Var, sums: Sums) {
    let model = l.model;
    let score = l.score;
    let split_count = l.tables.split_count;
    let is_scalar = model.has_scalar_leaves();
    let first = has_rows_of_sums(l).then(|| index(0));
    let mut groups = Vec::new();
    for (number, tree) in model.trees().iter().enumerate() {
        let numbers = l.tables.numbers[number].clone();
        let outcomes = Outcomes {
            of_leaf: &|id, leaf| {
                if let Leaf::Scalar(value) = leaf { *value } else { (numbers[id] - split_count) as f64 }
            },
            expression: &|outcome| Expr::Number(outcome, if is_scalar { score } else { Scalar::Index }),
            finish: &|outcome| match is_scalar {
                true => Statement::Assign(sums.sums.at(tree.adds_to()), Some(Operator::Add), outcome),
                false => sums.add_shares(outcome, None, first.clone()),
            },
        };
        let (size, mut statements) = nested::tests(l, tree, x, &outcomes);
        statements
            .splice(0..0, model.only_tree().is_none().then(|| Statement::Comment(format!("Tree {}", number + 1))));
        groups.push((size, statements));
    }
    l.in_pieces(f, Routine::Trees, &[x, sums.sums], groups, l.target.function_size.most);
}
