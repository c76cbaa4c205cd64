//! Walking a row through the tables.

use super::leaves::Sums;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, TableName, Type, Var, call, index};
use crate::lower::lowering::Lowering;
use crate::lower::plan::Summation;
use crate::passes::Comparison;

/// A new array with the tested values of `x`.
pub(super) fn gathered(cx: &Lowering, body: &mut Body, x: impl Into<Expr>) -> Var {
    let values = body.reserve("values", Type::Array(cx.number, Constant::Tested));
    let mut arguments = vec![x.into(), values.borrow_mut()];
    if cx.plan.has_rows_of_values() {
        arguments.push(index(0));
    }
    body.call(Routine::Tested, arguments);
    values
}

pub(super) fn tested(cx: &mut Lowering, body: &mut Body) {
    body.doc(if cx.tables.tests_categories() {
        "Copies the values that are tested, with a category as its index."
    } else {
        "Copies the values that are tested."
    });
    let x = body.parameter("x", Type::Features);
    let values = body.output("values", Type::Slice(cx.number));
    let first = cx.plan.has_rows_of_values().then(|| body.parameter("first", Scalar::Index));
    let mut copies = Vec::new();
    for (slot, &feature) in cx.tables.slots.iter().enumerate() {
        let mut copy = Body::default();
        let place = values.at(first.map_or(index(slot), |first| first.plus(slot)));
        let is_nominal = slot >= cx.tables.numeric_slots;
        copy.set(
            place.clone(),
            if is_nominal { Expr::FieldIndex(x, feature, cx.number) } else { cx.field(x, feature) },
        );
        if let Some(is_marked) = cx.is_marked_missing(x, feature) {
            copy.if_(is_marked, |body| body.set(place.clone(), cx.missing_number()));
        }
        if let Some(fill) = cx.model.inputs[feature].fill {
            copy.if_(cx.field(x, feature).is_missing(), |body| body.set(place, fill));
        }
        copies.push(copy.statements.into());
    }
    let mut shared = vec![x, values];
    shared.extend(first);
    cx.in_pieces(body, Routine::Statements, &shared, copies, cx.target.most_assignments);
}

/// Takes `values` from the node `start` to a leaf, and gives the leaf's number. Where a split's value is missing,
/// `on_missing` gets the variable that holds the node, and must move it on or return.
pub(super) fn walk(
    cx: &Lowering,
    body: &mut Body,
    values: Var,
    start: Expr,
    on_missing: impl FnOnce(&mut Body, Var),
) -> Expr {
    let node = body.let_mut("node", start);
    let value = values.at(cx.read(TableName::Slot, node));
    body.while_(node.below(Constant::Splits), |body| {
        let taken = call(Routine::Branch, [value.clone(), node.into()], Scalar::Index);
        body.if_else(
            value.is_missing(),
            |body| on_missing(body, node),
            |body| body.set(node, cx.read(TableName::Target, taken)),
        );
    });
    node - Constant::Splits
}

fn first_branch(cx: &Lowering, node: impl Into<Expr>) -> Expr {
    if cx.tables.tests_categories() { cx.read(TableName::FirstBranch, node) } else { index(2) * node }
}

/// The branch that a missing value takes, or takes most.
pub(super) fn default_branch(cx: &Lowering, node: Var) -> Expr {
    first_branch(cx, node) + cx.read(TableName::DefaultBranch, node)
}

/// Visits each branch of a split that has some weight in a blend, apart from the `heaviest`.
pub(super) fn for_lighter_branches(
    cx: &Lowering,
    body: &mut Body,
    node: Var,
    heaviest: Var,
    visit: impl FnOnce(&mut Body, Var),
) {
    body.for_("other", first_branch(cx, node), first_branch(cx, node + 1), |body, other| {
        body.if_(other.differs_from(heaviest).and(cx.read(TableName::BranchRows, other).above(0.0)), |body| {
            visit(body, other)
        });
    });
}

pub(super) fn branch(cx: &Lowering, body: &mut Body) {
    body.doc("Finds the branch that a split takes where its value is not missing.");
    let value = body.parameter("value", cx.number);
    let node = body.parameter("node", Scalar::Index);
    let by_threshold = || {
        let threshold = cx.read(TableName::Threshold, node);
        let takes_second = match cx.plan.comparison {
            Comparison::AtMost => value.above(threshold),
            Comparison::Below => value.at_least(threshold),
        };
        takes_second.to(Scalar::Index)
    };
    if !cx.tables.tests_categories() {
        return body.ret(first_branch(cx, node) + by_threshold());
    }
    let first = body.let_("first", first_branch(cx, node));
    if cx.tables.tests_numbers() {
        body.if_(cx.read(TableName::Slot, node).below(cx.tables.numeric_slots), |body| {
            body.ret(first + by_threshold())
        });
    }
    if !cx.tables.is_sparse {
        return body.ret(first + value.to(Scalar::Index));
    }
    let category = body.let_("category", value.to(Scalar::Index));
    let rest = body.let_("rest", first_branch(cx, node + 1) - 1);
    let low = body.let_mut("low", first);
    let high = body.let_mut("high", rest);
    body.while_(low.below(high), |body| {
        let middle = body.let_("middle", (low + high) >> 1);
        let is_later = cx.read(TableName::BranchCategory, middle).below(category);
        body.if_else(is_later, |body| body.set(low, middle + 1), |body| body.set(high, middle));
    });
    body.if_(cx.read(TableName::BranchCategory, low).equals(category), |body| body.ret(low));
    body.ret(rest);
}

/// The number of the leaf that `values` reach, where no split blends. Only a tree of an ensemble needs its `root`.
pub(super) fn reached_leaf(values: Var, root: Option<Expr>) -> Expr {
    let mut arguments = vec![values.borrow()];
    arguments.extend(root);
    call(Routine::Leaf, arguments, Scalar::Index)
}

pub(super) fn leaf(cx: &Lowering, body: &mut Body) {
    body.doc("Finds the leaf that `values` reach.");
    let values = body.parameter("values", Type::Slice(cx.number));
    let root = match cx.plan.summation {
        Summation::TreeByTree => body.parameter("root", Scalar::Index).into(),
        _ => index(0),
    };
    let leaf =
        walk(cx, body, values, root, |body, node| body.set(node, cx.read(TableName::Target, default_branch(cx, node))));
    body.ret(leaf);
}

pub(super) fn blend(cx: &Lowering, body: &mut Body) {
    body.doc("Adds up the leaves that `values` reach from a node. Only lighter branches recurse.");
    let values = body.parameter("values", Type::Slice(cx.number));
    let start = body.parameter("start", Scalar::Index);
    let start_weight = body.parameter("start_weight", Scalar::F64);
    let sums = Sums::parameters(cx, body);
    let weight = body.let_mut("weight", start_weight);
    let leaf = walk(cx, body, values, start.into(), |body, node| {
        let rows = body.let_("rows", cx.read(TableName::SplitRows, node));
        let heaviest = body.let_("heaviest", default_branch(cx, node));
        for_lighter_branches(cx, body, node, heaviest, |body, other| {
            let share = body.let_("share", cx.read(TableName::BranchRows, other) / rows);
            let mut arguments = vec![values.into(), cx.read(TableName::Target, other), weight * share];
            arguments.extend(sums.arguments());
            body.call(Routine::Blend, arguments);
        });
        body.multiply(weight, cx.read(TableName::BranchRows, heaviest) / rows);
        body.set(node, cx.read(TableName::Target, heaviest));
    });
    sums.add_leaf(cx, body, leaf, Some(weight), index(0));
}
