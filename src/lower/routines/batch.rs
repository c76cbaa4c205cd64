//! Answers and probabilities for many rows at once.

use super::scores::summed;
use super::{batch_blocks, batch_lanes};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, Type, Var, call, index};
use crate::lower::lowering::Lowering;
use crate::lower::plan::Batch;

/// What a batch function writes for each row.
pub(super) enum Outputs {
    Answer,
    /// This many doubles.
    Numbers(Constant),
}

/// Takes the parameters, and gives the rows, their number and the array to write.
pub(super) fn parameters(cx: &Lowering, body: &mut Body, outputs: Outputs) -> [Var; 3] {
    let rows = body.parameter("rows", Type::Rows);
    let given_count = cx.target.has_out_parameters.then(|| body.parameter("count", Scalar::Index));
    let out = match outputs {
        Outputs::Answer if cx.model.predicts_value() => body.output("values", Type::Slice(Scalar::F64)),
        Outputs::Answer => body.output("labels", Type::Labels),
        Outputs::Numbers(_) => body.output("out", Type::Slice(Scalar::F64)),
    };
    let count = given_count.unwrap_or_else(|| {
        let (needed, message) = match outputs {
            Outputs::Answer => (Expr::Length(rows), "there must be one answer per row"),
            Outputs::Numbers(width) => (Expr::Length(rows) * width, "the output must have room for just these rows"),
        };
        body.push(Statement::RequireEqual(Box::new([needed, Expr::Length(out)]), message));
        body.let_("count", Expr::Length(rows))
    });
    [rows, count, out]
}

pub(super) fn answers(cx: &mut Lowering, body: &mut Body) {
    body.doc("Gives each row its answer, just as one call per row would.");
    let [rows, count, answers] = parameters(cx, body, Outputs::Answer);
    let answer_type = cx.answer_type();
    let write = |body: &mut Body, row: Expr, scores: Var| {
        body.set(answers.at(row), call(Routine::AnswerOfScores, [scores.borrow()], answer_type));
    };
    let done = match cx.plan.batch {
        Some(Batch::Lanes { .. }) => batch_lanes::answer_blocks(cx, body, [rows, count, answers]).into(),
        Some(Batch::Blocks { kernel, rows: block }) => {
            batch_blocks::score_blocks(cx, body, kernel, block, [rows, count], &write).into()
        }
        Some(Batch::RowByRow) | None => index(0),
    };
    body.for_("later", done, count, |body, row| {
        body.set(answers.at(row), call(cx.deciding_routine(), [rows.at(row).borrow()], answer_type))
    });
}

pub(super) fn probabilities(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the probability of each label, one row after another, just as one call per row would.");
    let [rows, count, out] = parameters(cx, body, Outputs::Numbers(Constant::LabelCount));
    let write = |body: &mut Body, row: Expr, scores: Var| {
        body.call(Routine::WriteProbabilities, [scores.borrow(), out.into(), row * Constant::LabelCount]);
    };
    let done = match cx.plan.batch {
        Some(Batch::Blocks { kernel, rows: block }) => {
            batch_blocks::score_blocks(cx, body, kernel, block, [rows, count], &write).into()
        }
        _ => index(0),
    };
    body.for_("later", done, count, |body, row| {
        let scores = summed(cx, body, rows.at(row).borrow(), 1.0);
        write(body, row.into(), scores);
    });
}
