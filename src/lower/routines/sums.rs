//! Adding up the trees.

use super::walks::{gathered, reached_leaf};
use crate::lower::ir::{
    Body, Constant, Expr, Operator, Routine, Scalar, Statement, Table, Type, Var, call, index, real,
};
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

/// The parameters that every function which adds leaves ends with.
#[derive(Clone, Copy)]
pub(super) struct Sums {
    prior: Option<Var>,
    sums: Var,
}

impl Sums {
    pub fn parameters(l: &Lowering, f: &mut Body) -> Self {
        Self {
            prior: l.model.scoring.laplace.then(|| f.parameter("prior", Scalar::F64)),
            sums: f.output("sums", Type::Slice(l.score)),
        }
    }

    pub fn arguments(self) -> impl Iterator<Item = Expr> {
        self.prior.into_iter().chain([self.sums]).map(Expr::from)
    }

    /// The sum that every leaf adds to, if there is one.
    pub fn only_one(self, l: &Lowering) -> Option<Expr> {
        (l.model.has_scalar_leaves() && l.model.scoring.base.len() == 1).then(|| self.sums.at(0))
    }

    /// Adds a leaf of shares. Where the sums are those of several rows, this row's start at `first`.
    fn add_shares(self, leaf: Expr, weight: Option<Var>, first: Option<Expr>) -> Statement {
        let arguments = [leaf].into_iter().chain(weight.map(Expr::from)).chain(self.arguments()).chain(first);
        Statement::Do(call(Routine::AddLeaf, arguments, Type::Nothing))
    }

    /// Adds a numbered leaf. It has a `weight` where the model blends, and `tree` says which tree it is of.
    pub fn add_leaf(self, l: &Lowering, leaf: Expr, weight: Option<Var>, tree: Expr) -> Statement {
        if !l.model.has_scalar_leaves() {
            return self.add_shares(leaf, weight, has_rows_of_sums(l).then(|| index(0)));
        }
        let value = l.read(Table::LeafValue, leaf);
        Statement::Assign(
            self.sums.at(score_of(l, tree)),
            Some(Operator::Add),
            weight.map_or(value.clone(), |weight| weight * value),
        )
    }
}

/// Whether a batch keeps the sums of several rows in one array.
fn has_rows_of_sums(l: &Lowering) -> bool {
    l.options.batch && l.ranks.is_some()
}

/// The score that a tree's leaves add to.
pub(super) fn score_of(l: &Lowering, tree: Expr) -> Expr {
    let first = l.model.trees()[0].adds_to();
    if l.model.trees().iter().all(|tree| tree.adds_to() == first) {
        index(first)
    } else {
        l.read(Table::TreeScore, tree)
    }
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
    let (x, scoring) = (f.parameter("x", Type::Features), &l.model.scoring);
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
        f.push(sums.add_leaf(l, reached_leaf(l, values, index(0)), None, index(0)));
    } else if l.nests {
        nested_trees(l, f, x, sums);
    } else if let Some(shape) = l.ranks {
        super::ranks::add_trees(l, f, shape, x, sums);
    } else {
        let values = gathered(l, f, x);
        f.count("tree", 0, Constant::Trees, |f, tree| {
            f.push(sums.add_leaf(l, reached_leaf(l, values, l.read(Table::TreeRoot, tree)), None, tree.into()));
        });
    }
    divide(l, f, sums.sums);
}

fn nested_trees(l: &mut Lowering, f: &mut Body, x: Var, sums: Sums) {
    let (model, score, split_count) = (l.model, l.score, l.tables.split_count);
    let (is_scalar, first, mut groups) = (model.has_scalar_leaves(), has_rows_of_sums(l).then(|| index(0)), Vec::new());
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

pub(super) fn add_leaf(l: &Lowering, f: &mut Body) {
    let leaf = f.parameter("leaf", Scalar::Index);
    let weight = l.blends.then(|| f.parameter("weight", Scalar::F64));
    let Sums { prior, sums } = Sums::parameters(l, f);
    let first = has_rows_of_sums(l).then(|| f.parameter("first", Scalar::Index));
    let unit = (l.blends || prior.is_some() || l.tables.has_wholes).then(|| {
        let whole = l.read(Table::LeafRows, leaf);
        let whole = prior.map_or(whole.clone(), |prior| whole + prior * Expr::from(l.score_count()).to(Scalar::F64));
        f.fixed("unit", weight.map_or(real(1.0), Expr::from) / whole)
    });
    let end = f.fixed("end", l.read(Table::FirstCount, leaf + 1));
    f.count("count", l.read(Table::FirstCount, leaf), end, |f, count| {
        let part = l.read(Table::CountRows, count);
        let score = l.read(Table::CountLabel, count);
        f.add(
            sums.at(first.map_or(score.clone(), |first| first + score)),
            unit.map_or(part.clone(), |unit| unit * part),
        );
    });
    if let Some((unit, prior)) = unit.zip(prior) {
        f.count("label", 0, l.score_count(), |f, label| f.add(sums.at(label), unit * prior));
    }
}
