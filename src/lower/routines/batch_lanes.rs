//! A block of rows through one tree, several rows in step.

use super::lanes::{finish_listed, keep_if_walking};
use crate::layout::LANES;
use crate::layout::branchless::{self, BranchlessEntry};
use crate::lower::array::Array;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, TableName, Type, Var, call};
use crate::lower::lowering::Lowering;

/// How many rows ahead the processor is asked to fetch.
const PREFETCH_DISTANCE: usize = 2 * LANES;

fn arrays(cx: &Lowering) -> [Array; 4] {
    let entries = branchless::entries(cx.model);
    let mut slots = Vec::new();
    let mut thresholds = Vec::new();
    let mut nexts = Vec::new();
    let mut labels = Vec::new();
    let mut push = |slot: usize, threshold: f64, next: usize, label: usize| {
        slots.push(slot);
        thresholds.push(threshold);
        nexts.push(next);
        labels.push(label);
    };
    let never_exceeded = cx.number.largest();
    for (place, entry) in entries.iter().enumerate() {
        match *entry {
            BranchlessEntry::Test { feature, threshold, next } => {
                push(cx.tables.slot_of[feature], threshold.unwrap_or(never_exceeded), next, 0)
            }
            BranchlessEntry::Leaf { label } => push(0, never_exceeded, place, label),
        }
    }
    // A row with an infinite or missing value may step off a leaf, but never past this pair.
    push(0, 0.0, entries.len(), 0);
    push(0, 0.0, entries.len(), 0);
    [
        Array::of_indices(TableName::WalkInput, "Which of the tested values each step of a batch looks at.", slots),
        Array::exact(
            TableName::WalkBound,
            cx.number,
            "Each step's threshold. A value above it steps one entry further.",
            thresholds,
        ),
        Array::of_indices(TableName::WalkNext, "The entry that each step leads to; a leaf leads to itself.", nexts),
        Array::of_indices(TableName::WalkLabel, "The answer of each entry that is a leaf.", labels),
    ]
}

/// Answers all rows but the last few, and returns how many that is.
pub(super) fn answer_blocks(cx: &mut Lowering, body: &mut Body, [rows, count, labels]: [Var; 3]) -> Var {
    body.doc("Rows go down the tree together, with no branch to mispredict. One with a missing value goes alone.");
    cx.tables.arrays.extend(arrays(cx));

    let values = body.reserve("values", Type::Array(cx.number, Constant::BlockInputs));
    let [places, walking] =
        ["places", "walking"].map(|name| body.reserve(name, Type::Array(Scalar::Index, Constant::Block)));
    let done = body.let_mut("done", 0);
    body.while_((done + Constant::Lanes).at_most(count), |body| {
        let size = body.let_mut("size", 0);
        let left = body.let_mut("left", 0);
        body.while_(size.below(Constant::Block).and((done + size + Constant::Lanes).at_most(count)), |body| {
            body.for_("row", size, size + Constant::Lanes, |body, row| {
                if cx.target.has_prefetch {
                    let ahead = done + row + PREFETCH_DISTANCE;
                    body.if_(ahead.clone().below(count), |body| {
                        body.push(Statement::Prefetch(rows.at(ahead).borrow()))
                    });
                }
                body.call(Routine::Tested, [rows.at(done + row).borrow(), values.borrow_mut(), row * Constant::Tested]);
            });
            body.call(Routine::WalkRows, [values.borrow(), places.borrow_mut(), size.into()]);
            body.for_("row", size, size + Constant::Lanes, |body, row| {
                let has_missing = call(Routine::HasMissing, [values.borrow(), row * Constant::Tested], Scalar::Bool);
                body.if_else(
                    has_missing,
                    |body| body.set(places.at(row), 0),
                    |body| keep_if_walking(cx, body, walking, left, row, places.at(row)),
                );
            });
            body.add(size, Constant::Lanes);
        });
        finish_listed(body, Routine::FinishRows, [values, places, walking], left);
        body.for_("row", 0, size, |body, row| {
            body.if_else(
                places.at(row).equals(0),
                |body| {
                    body.set(
                        labels.at(done + row),
                        call(Routine::Classify, [rows.at(done + row).borrow()], Type::Label),
                    )
                },
                |body| {
                    body.set(labels.at(done + row), Expr::LabelAt(cx.read(TableName::WalkLabel, places.at(row)).into()))
                },
            );
        });
        body.add(done, size);
    });
    done
}

pub(super) fn has_missing(cx: &Lowering, body: &mut Body) {
    /// An infinite value would step off its leaf. Sending merely huge ones alone too does no harm.
    const HUGE: f64 = 1e30;
    /// Up to this many values are summed in one expression, whose additions need not wait for each other.
    const MOST_TERMS: usize = 32;
    body.doc("Tells whether one of a row's values is missing or infinite.");
    let values = body.parameter("values", Type::Slice(cx.number));
    let first = body.parameter("first", Scalar::Index);
    if !cx.number.is_float() {
        let missing = body.let_mut("missing", 0);
        body.for_("slot", 0, Constant::Tested, |body, slot| {
            body.add(missing, values.at(first + slot).is_missing().to(Scalar::Index))
        });
        return body.ret(missing.above(0));
    }
    let slots = cx.tables.slots.len();
    let mut total =
        body.let_("total", balanced_sum((0..slots.min(MOST_TERMS)).map(|slot| values.at(first + slot)).collect()));
    if slots > MOST_TERMS {
        total = body.let_mut("whole", total);
        body.for_("slot", MOST_TERMS, Constant::Tested, |body, slot| body.add(total, values.at(first + slot)));
    }
    body.ret(total.is_missing().or(total.above(HUGE)));
}

fn balanced_sum(mut terms: Vec<Expr>) -> Expr {
    if terms.len() == 1 {
        return terms.remove(0);
    }
    let later = terms.split_off(terms.len() / 2);
    balanced_sum(terms) + balanced_sum(later)
}
