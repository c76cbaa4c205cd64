//! The call that classes from Weka's `toSource` have, which takes a row of boxed cells.
//!
//! The back end supplies `Routine::Cell`: a cell as a number, NaN if it is missing, or -1 for an undeclared label.

use super::walks::{first_branch, gathered, next_node};
use crate::lower::array::Array;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, Table, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;
use crate::lower::nested::{self, Outcomes};

fn cell(l: &Lowering, cells: Var, slot: Var) -> Expr {
    call(Routine::Cell, [cells.into(), l.read(Table::SlotColumn, slot), slot.into()], Scalar::F64)
}

fn is_undeclared(l: &Lowering, value: Expr, slot: Var) -> Expr {
    match l.tables.numeric_slots {
        0 => value.below(0.0),
        numeric_slots => slot.at_least(numeric_slots).and(value.below(0.0)),
    }
}

pub(super) fn classify_cells(l: &mut Lowering, f: &mut Body) {
    f.doc("For callers of a class from Weka's `toSource`. The row has one slot per column of the table: a String for a label, any Number, or null for missing. Returns the label's index, or NaN where the row's path tests a label that was never declared.");
    let Some(tree) = l.model.only_tree().filter(|_| l.nests && l.number.is_float()) else { return classify_all(l, f) };
    // The tree is written a second time, since unboxing every cell first takes longer than the tests do.
    let model = l.model;
    let cells = f.parameter("cells", Type::Cells);
    let outcomes = Outcomes {
        of_leaf: &|_, leaf| model.predictor().leaf_answer(tree, leaf).number(),
        expression: &real,
        finish: &Statement::Return,
    };
    f.statements = nested::tests(l, tree, cells, &outcomes).1;
}

/// The same answer, from all tested cells at once.
pub(super) fn classify_all(l: &mut Lowering, f: &mut Body) {
    let features = &l.model.schema.features;
    let slots = l.tables.slots.clone();
    let columns = slots.iter().map(|&feature| features[feature].position);
    l.tables.arrays.push(Array::of_indices(Table::SlotColumn, "The table's column of each tested value.", columns));
    let cells = f.parameter("cells", Type::Cells);
    let row = f.create("row", Type::Array(Scalar::F64, Constant::FeatureCount));
    // With constant places, HotSpot keeps the row in registers.
    let read = |(slot, &feature): (usize, &usize)| {
        let arguments = [cells.into(), index(features[feature].position), index(slot)];
        (1, vec![Statement::Assign(row.at(feature), None, call(Routine::Cell, arguments, Scalar::F64))])
    };
    l.in_pieces(
        f,
        Routine::Statements,
        &[cells, row],
        slots.iter().enumerate().map(read).collect(),
        l.target.most_assignments,
    );
    let x = f.fixed("x", call(Routine::FromRow, [row.lend()], Type::Features));
    if l.tables.tests_labels() {
        let values = gathered(l, f, x);
        f.count("tree", 0, Constant::Trees, |f, tree| {
            let arguments = [cells.into(), values.lend(), l.read(Table::TreeRoot, tree)];
            f.when(call(Routine::TestsUndeclared, arguments, Scalar::Bool), |f| f.give(f64::NAN));
        });
    }
    f.give(Expr::IndexOfLabel(call(Routine::Classify, [x.lend()], Type::Label).into()).to(Scalar::F64));
}

pub(super) fn tests_undeclared(l: &Lowering, f: &mut Body) {
    f.doc("Whether the path from a node tests a label that the row has but the table did not declare.");
    let cells = f.parameter("cells", Type::Cells);
    let values = f.parameter("values", Type::Slice(l.number));
    let start = f.parameter("start", Scalar::Index);
    let node = f.mutable("node", start);
    let truth = |holds: bool| Expr::Number(holds.into(), Scalar::Bool);
    f.repeat_while(node.below(Constant::Splits), |f| {
        let slot = f.fixed("slot", l.read(Table::Slot, node));
        let follow_missing = |f: &mut Body| {
            f.when(is_undeclared(l, cell(l, cells, slot), slot), |f| f.give(truth(true)));
            let heaviest = f.fixed("heaviest", first_branch(l, node) + l.read(Table::Heaviest, node));
            if l.blends {
                f.count("other", first_branch(l, node), first_branch(l, node + 1), |f, other| {
                    let below = call(
                        Routine::TestsUndeclared,
                        [cells.into(), values.into(), l.read(Table::Target, other)],
                        Scalar::Bool,
                    );
                    f.when(
                        other.differs_from(heaviest).and(l.read(Table::BranchRows, other).above(0.0)).and(below),
                        |f| f.give(truth(true)),
                    );
                });
            }
            f.set(node, l.read(Table::Target, heaviest));
        };
        f.either(values.at(slot).is_missing(), follow_missing, |f| f.set(node, next_node(l, values, node)));
    });
    f.give(truth(false));
}
