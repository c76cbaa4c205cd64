//! Adding one leaf to the sums.

use crate::lower::ir::{Body, Expr, Routine, Scalar, Statement, TableName, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;

/// The parameters that every function which adds leaves ends with.
#[derive(Clone, Copy)]
pub(super) struct Sums {
    prior: Option<Var>,
    pub sums: Var,
}

impl Sums {
    pub fn parameters(cx: &Lowering, body: &mut Body) -> Self {
        Self {
            prior: cx.model.ensemble.laplace.then(|| body.parameter("prior", Scalar::F64)),
            sums: body.output("sums", Type::Slice(cx.score)),
        }
    }

    pub fn arguments(self) -> impl Iterator<Item = Expr> {
        self.prior.into_iter().chain([self.sums]).map(Expr::from)
    }

    /// The sum that every leaf adds to, if there is one.
    pub fn only_one(self, cx: &Lowering) -> Option<Expr> {
        (cx.model.ensemble.has_scalar_leaves() && cx.model.ensemble.score_count() == 1).then(|| self.sums.at(0))
    }

    /// Adds a leaf of shares. Where the sums are those of several rows, this row's start at `first`.
    pub fn add_shares(self, leaf: Expr, weight: Option<Var>, first: Option<Expr>) -> Statement {
        let mut arguments = vec![leaf];
        arguments.extend(weight.map(Expr::from));
        arguments.extend(self.arguments());
        arguments.extend(first);
        Statement::Do(call(Routine::AddLeaf, arguments, Type::Nothing))
    }

    /// Adds a numbered leaf. It has a `weight` where the model blends, and `tree` says which tree it is of.
    pub fn add_leaf(self, cx: &Lowering, body: &mut Body, leaf: Expr, weight: Option<Var>, tree: Expr) {
        if !cx.model.ensemble.has_scalar_leaves() {
            return body.push(self.add_shares(leaf, weight, cx.plan.has_rows_of_bins().then(|| index(0))));
        }
        let sum = self.sums.at(score_of(cx, tree));
        let value = cx.read(TableName::LeafValue, leaf);
        match weight {
            Some(weight) => body.add_product(sum, "amount", weight * value),
            None => body.add(sum, value),
        }
    }
}

/// The score that a tree's leaves add to.
pub(super) fn score_of(cx: &Lowering, tree: Expr) -> Expr {
    let first = cx.model.trees()[0].adds_to();
    if cx.model.trees().iter().all(|tree| tree.adds_to() == first) {
        index(first)
    } else {
        cx.read(TableName::TreeScore, tree)
    }
}

pub(super) fn add_leaf(cx: &Lowering, body: &mut Body) {
    let leaf = body.parameter("leaf", Scalar::Index);
    let weight = cx.blends().then(|| body.parameter("weight", Scalar::F64));
    let Sums { prior, sums } = Sums::parameters(cx, body);
    let first = cx.plan.has_rows_of_bins().then(|| body.parameter("first", Scalar::Index));
    let unit = (cx.blends() || prior.is_some() || cx.tables.has_wholes).then(|| {
        let whole = cx.read(TableName::LeafRows, leaf);
        let whole = prior.map_or(whole.clone(), |prior| whole + prior * Expr::from(cx.score_count()).to(Scalar::F64));
        body.let_("unit", weight.map_or(real(1.0), Expr::from) / whole)
    });
    let end = body.let_("end", cx.read(TableName::FirstCount, leaf + 1));
    body.for_("count", cx.read(TableName::FirstCount, leaf), end, |body, count| {
        let part = cx.read(TableName::CountRows, count);
        let score = cx.read(TableName::CountLabel, count);
        let sum = sums.at(first.map_or(score.clone(), |first| first + score));
        match unit {
            Some(unit) => body.add_product(sum, "amount", unit * part),
            None => body.add(sum, part),
        }
    });
    if let Some((unit, prior)) = unit.zip(prior) {
        // The prior is 0 or 1, so this product is exact.
        body.for_("label", 0, cx.score_count(), |body, label| body.add(sums.at(label), unit * prior));
    }
}
