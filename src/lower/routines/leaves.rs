//! Adding one leaf to the sums.

use crate::lower::ir::{Body, Expr, Routine, Scalar, Statement, Table, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;

/// The parameters that every function which adds leaves ends with.
#[derive(Clone, Copy)]
pub(super) struct Sums {
    prior: Option<Var>,
    pub sums: Var,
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
    pub fn add_shares(self, leaf: Expr, weight: Option<Var>, first: Option<Expr>) -> Statement {
        let arguments = [leaf].into_iter().chain(weight.map(Expr::from)).chain(self.arguments()).chain(first);
        Statement::Do(call(Routine::AddLeaf, arguments, Type::Nothing))
    }

    /// Adds a numbered leaf. It has a `weight` where the model blends, and `tree` says which tree it is of.
    pub fn add_leaf(self, l: &Lowering, f: &mut Body, leaf: Expr, weight: Option<Var>, tree: Expr) {
        if !l.model.has_scalar_leaves() {
            return f.push(self.add_shares(leaf, weight, has_rows_of_sums(l).then(|| index(0))));
        }
        let sum = self.sums.at(score_of(l, tree));
        let value = l.read(Table::LeafValue, leaf);
        match weight {
            Some(weight) => f.add_product(sum, "amount", weight * value),
            None => f.add(sum, value),
        }
    }
}

/// Whether a batch keeps the sums of several rows in one array.
pub(super) fn has_rows_of_sums(l: &Lowering) -> bool {
    l.options.batch && l.rank_plan.is_some()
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
        let sum = sums.at(first.map_or(score.clone(), |first| first + score));
        match unit {
            Some(unit) => f.add_product(sum, "amount", unit * part),
            None => f.add(sum, part),
        }
    });
    if let Some((unit, prior)) = unit.zip(prior) {
        // The prior is 0 or 1, so this product is exact.
        f.count("label", 0, l.score_count(), |f, label| f.add(sums.at(label), unit * prior));
    }
}
