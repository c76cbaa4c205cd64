//! Answers for many rows at once.

use super::{batch_blocks, batch_lanes};
use crate::lower::ir::{Body, Expr, Scalar, Statement, Type, call, index};
use crate::lower::lowering::Lowering;
use crate::lower::plan::Batch;

pub(super) fn batch(cx: &mut Lowering, body: &mut Body) {
    body.doc("Gives each row its answer, just as one call per row would.");
    let rows = body.parameter("rows", Type::Rows);
    let given_count = cx.target.has_out_parameters.then(|| body.parameter("count", Scalar::Index));
    let answers = if cx.model.predicts_value() {
        body.output("values", Type::Slice(Scalar::F64))
    } else {
        body.output("labels", Type::Labels)
    };
    let count = given_count.unwrap_or_else(|| {
        body.push(Statement::RequireEqual(
            Box::new([rows, answers].map(Expr::Length)),
            "there must be one answer per row",
        ));
        body.let_("count", Expr::Length(rows))
    });
    let done = match cx.plan.batch {
        Some(Batch::Lanes { .. }) => batch_lanes::answer_blocks(cx, body, [rows, count, answers]).into(),
        Some(Batch::Blocks { kernel, rows: block }) => {
            batch_blocks::answer_blocks(cx, body, kernel, block, [rows, count, answers]).into()
        }
        Some(Batch::RowByRow) | None => index(0),
    };
    body.for_("later", done, count, |body, row| {
        body.set(answers.at(row), call(cx.deciding_routine(), [rows.at(row).borrow()], cx.answer_type()))
    });
}
