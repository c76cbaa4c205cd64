//! The call that classes from Weka's `toSource` have, which takes a row of boxed cells.
//!
//! The back end supplies `Routine::Cell`: a cell as a number, NaN if it is missing, or -1 for an undeclared category.

use super::walks::{default_branch, for_lighter_branches, gathered, walk};
use crate::lower::array::Array;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, TableName, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;
use crate::lower::nested::{self, Outcomes};
use crate::lower::plan::Decision;

fn cell(cx: &Lowering, cells: Var, slot: Var) -> Expr {
    call(Routine::Cell, [cells.into(), cx.read(TableName::SlotColumn, slot), slot.into()], Scalar::F64)
}

fn is_undeclared(cx: &Lowering, value: Expr, slot: Var) -> Expr {
    match cx.tables.numeric_slots {
        0 => value.below(0.0),
        numeric_slots => slot.at_least(numeric_slots).and(value.below(0.0)),
    }
}

pub(super) fn classify_cells(cx: &mut Lowering, body: &mut Body) {
    body.doc("For callers of a class from Weka's `toSource`. The row has one slot per column of the table: a String for a category, any Number, or null for missing. Returns the label's index, or NaN where the row's path tests a category that was never declared.");
    if !matches!(cx.plan.decision, Decision::Nested) || !cx.number.is_float() {
        return classify_all(cx, body);
    }
    // The tree is written a second time, since unboxing every cell first takes longer than the tests do.
    let model = cx.model;
    let cells = body.parameter("cells", Type::Cells);
    let outcomes = Outcomes {
        of_leaf: &|_, leaf| model.leaf_answer(leaf).number(),
        expression: &real,
        finish: &Statement::Return,
    };
    body.statements = nested::tests(cx, &model.trees()[0], cells, &outcomes).statements;
}

/// The same answer, from all tested cells at once.
pub(super) fn classify_all(cx: &mut Lowering, body: &mut Body) {
    let features = &cx.model.schema.features;
    let slots = cx.tables.slots.clone();
    let columns = slots.iter().map(|&feature| features[feature].position);
    cx.tables.arrays.push(Array::of_indices(
        TableName::SlotColumn,
        "The table's column of each tested value.",
        columns,
    ));
    let cells = body.parameter("cells", Type::Cells);
    let row = body.create("row", Type::Array(Scalar::F64, Constant::FeatureCount));
    // With constant places, HotSpot keeps the row in registers.
    let read = |(slot, &feature): (usize, &usize)| {
        let arguments = [cells.into(), index(features[feature].position), index(slot)];
        vec![Statement::Assign(row.at(feature), None, call(Routine::Cell, arguments, Scalar::F64))].into()
    };
    cx.in_pieces(
        body,
        Routine::Statements,
        &[cells, row],
        slots.iter().enumerate().map(read).collect(),
        cx.target.most_assignments,
    );
    let x = body.let_("x", call(Routine::FromRow, [row.borrow()], Type::Features));
    if cx.tables.tests_categories() {
        let values = gathered(cx, body, x.borrow());
        body.for_("tree", 0, Constant::Trees, |body, tree| {
            let arguments = [cells.into(), values.borrow(), cx.read(TableName::TreeRoot, tree)];
            body.if_(call(Routine::TestsUndeclared, arguments, Scalar::Bool), |body| body.ret(f64::NAN));
        });
    }
    body.ret(Expr::IndexOfLabel(call(Routine::Classify, [x.borrow()], Type::Label).into()).to(Scalar::F64));
}

pub(super) fn tests_undeclared(cx: &Lowering, body: &mut Body) {
    body.doc("Tells whether the path from a node tests a category that the row has but the table did not declare.");
    let cells = body.parameter("cells", Type::Cells);
    let values = body.parameter("values", Type::Slice(cx.number));
    let start = body.parameter("start", Scalar::Index);
    let truth = |holds: bool| Expr::Number(holds.into(), Scalar::Bool);
    walk(cx, body, values, start.into(), |body, node| {
        let slot = body.let_("slot", cx.read(TableName::Slot, node));
        body.if_(is_undeclared(cx, cell(cx, cells, slot), slot), |body| body.ret(truth(true)));
        let heaviest = body.let_("heaviest", default_branch(cx, node));
        if cx.blends() {
            for_lighter_branches(cx, body, node, heaviest, |body, other| {
                let arguments = [cells.into(), values.into(), cx.read(TableName::Target, other)];
                body.if_(call(Routine::TestsUndeclared, arguments, Scalar::Bool), |body| body.ret(truth(true)));
            });
        }
        body.set(node, cx.read(TableName::Target, heaviest));
    });
    body.ret(truth(false));
}
