//! Walking a row through the tables.

use super::leaves::Sums;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Table, Type, Var, call, index};
use crate::lower::lowering::Lowering;

/// Whether a batch keeps the values of several rows in one array.
fn has_rows_of_values(l: &Lowering) -> bool {
    l.options.batch && l.model.only_tree().is_some()
}

/// A new array with the tested values of `x`.
pub(super) fn gathered(l: &Lowering, f: &mut Body, x: Var) -> Var {
    let values = f.reserve("values", Type::Array(l.number, Constant::Tested));
    f.run(Routine::Tested, [x.lend(), values.lend_mut()].into_iter().chain(has_rows_of_values(l).then(|| index(0))));
    values
}

pub(super) fn tested(l: &mut Lowering, f: &mut Body) {
    f.doc(format!(
        "Copies the values that are tested{}.",
        if l.tables.tests_labels() { ", with a label as its index" } else { "" }
    ));
    let x = f.parameter("x", Type::Features);
    let values = f.output("values", Type::Slice(l.number));
    let first = has_rows_of_values(l).then(|| f.parameter("first", Scalar::Index));
    let copy = |(slot, &feature): (usize, &usize)| {
        let mut f = Body::default();
        let place = values.at(first.map_or(index(slot), |first| first.plus(slot)));
        let is_nominal = slot >= l.tables.numeric_slots;
        f.set(place.clone(), if is_nominal { Expr::FieldIndex(x, feature, l.number) } else { l.field(x, feature) });
        if let Some(is_zero) = l.is_missing_zero(x, feature) {
            f.when(is_zero, |f| f.set(place, l.missing_number()));
        }
        (f.statements.len(), f.statements)
    };
    let copies = l.tables.slots.iter().enumerate().map(copy).collect();
    let shared = [x, values].into_iter().chain(first).collect::<Vec<_>>();
    l.in_pieces(f, Routine::Statements, &shared, copies, l.target.most_assignments);
}

pub(super) fn first_branch(l: &Lowering, node: impl Into<Expr>) -> Expr {
    if l.tables.tests_labels() { l.read(Table::FirstBranch, node) } else { index(2) * node }
}

pub(super) fn missing_at(l: &Lowering, values: Var, node: Var) -> Expr {
    values.at(l.read(Table::Slot, node)).is_missing()
}

pub(super) fn taken_branch(value: Expr, node: Var) -> Expr {
    call(Routine::Branch, [value, node.into()], Scalar::Index)
}

/// The node after a split whose value is not missing.
pub(super) fn next_node(l: &Lowering, values: Var, node: Var) -> Expr {
    l.read(Table::Target, taken_branch(values.at(l.read(Table::Slot, node)), node))
}

pub(super) fn branch(l: &Lowering, f: &mut Body) {
    f.doc("The branch that a split takes where its value is not missing.");
    let value = f.parameter("value", l.number);
    let node = f.parameter("node", Scalar::Index);
    let by_threshold = || {
        let threshold = l.read(Table::Threshold, node);
        if l.tables.is_strict { value.at_least(threshold) } else { value.above(threshold) }.to(Scalar::Index)
    };
    if !l.tables.tests_labels() {
        return f.give(first_branch(l, node) + by_threshold());
    }
    let first = f.fixed("first", first_branch(l, node));
    if l.tables.tests_numbers() {
        f.when(l.read(Table::Slot, node).below(l.tables.numeric_slots), |f| f.give(first + by_threshold()));
    }
    if !l.tables.is_sparse {
        return f.give(first + value.to(Scalar::Index));
    }
    let label = f.fixed("label", value.to(Scalar::Index));
    let rest = f.fixed("rest", first_branch(l, node + 1) - 1);
    let low = f.mutable("low", first);
    let high = f.mutable("high", rest);
    f.repeat_while(low.below(high), |f| {
        let middle = f.fixed("middle", (low + high) >> 1);
        f.either(l.read(Table::BranchLabel, middle).below(label), |f| f.set(low, middle + 1), |f| f.set(high, middle));
    });
    f.when(l.read(Table::BranchLabel, low).equals(label), |f| f.give(low));
    f.give(rest);
}

/// The number of the leaf that `values` reach from a tree's root, where no split blends.
pub(super) fn reached_leaf(l: &Lowering, values: Var, root: Expr) -> Expr {
    call(Routine::Leaf, [values.lend()].into_iter().chain(l.model.only_tree().is_none().then_some(root)), Scalar::Index)
}

pub(super) fn leaf(l: &Lowering, f: &mut Body) {
    f.doc("The leaf that `values` reach.");
    let values = f.parameter("values", Type::Slice(l.number));
    let root = l.model.only_tree().map_or_else(|| f.parameter("root", Scalar::Index).into(), |_| index(0));
    let node = f.mutable("node", root);
    f.repeat_while(node.below(Constant::Splits), |f| {
        let taken = f.mutable("taken", first_branch(l, node) + l.read(Table::Heaviest, node));
        f.when(!missing_at(l, values, node), |f| {
            f.set(taken, taken_branch(values.at(l.read(Table::Slot, node)), node))
        });
        f.set(node, l.read(Table::Target, taken));
    });
    f.give(node - Constant::Splits);
}

pub(super) fn blend(l: &Lowering, f: &mut Body) {
    f.doc("Adds up the leaves that `values` reach from a node. Only lighter branches recurse.");
    let values = f.parameter("values", Type::Slice(l.number));
    let start = f.parameter("start", Scalar::Index);
    let start_weight = f.parameter("start_weight", Scalar::F64);
    let sums = Sums::parameters(l, f);
    let node = f.mutable("node", start);
    let weight = f.mutable("weight", start_weight);
    f.repeat_while(node.below(Constant::Splits), |f| {
        let follow_all = |f: &mut Body| {
            let rows = f.fixed("rows", l.read(Table::SplitRows, node));
            let heaviest = f.fixed("heaviest", first_branch(l, node) + l.read(Table::Heaviest, node));
            f.count("other", first_branch(l, node), first_branch(l, node + 1), |f, other| {
                let share = f.fixed("share", l.read(Table::BranchRows, other) / rows);
                f.when(other.differs_from(heaviest).and(share.above(0.0)), |f| {
                    f.run(
                        Routine::Blend,
                        [values.into(), l.read(Table::Target, other), weight * share]
                            .into_iter()
                            .chain(sums.arguments()),
                    );
                });
            });
            f.multiply(weight, l.read(Table::BranchRows, heaviest) / rows);
            f.set(node, l.read(Table::Target, heaviest));
        };
        f.either(missing_at(l, values, node), follow_all, |f| f.set(node, next_node(l, values, node)));
    });
    sums.add_leaf(l, f, node - Constant::Splits, Some(weight), index(0));
}
