//! Answers for many rows at once.

use super::batch_table;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, Table, Type, Var, call, index};
use crate::lower::lowering::Lowering;
use crate::model::{Test, Tree};

/// The stack that a batch may take for the values of the rows that it walks together.
const STACK_BYTES: usize = 20_480;
const MOST_ROWS_PER_BLOCK: usize = 128;
/// The places of the rows that are walked in step, which hides the wait for each one's next entry.
const LANES: [&str; 8] = ["at0", "at1", "at2", "at3", "at4", "at5", "at6", "at7"];

/// The tree that rows go down together, if that pays.
fn walked_tree<'a>(l: &Lowering<'a>) -> Option<&'a Tree> {
    let fits = (1..=STACK_BYTES / 8 / LANES.len()).contains(&l.tables.slots.len());
    // `x < 0` would become a comparison with a subnormal number, which some processors flush.
    let is_plain =
        l.model.numbers.zero_is_missing.is_empty() && l.model.splits().all(|split| split.test != Test::Below(0.0));
    l.model.only_tree().filter(|_| {
        l.target.walks_rows_together && l.packing.is_none() && fits && is_plain && !l.model.predicts_value()
    })
}

pub(super) fn batch(l: &mut Lowering, f: &mut Body) {
    f.doc("Gives each row its answer, just as one call per row would.");
    let rows = f.parameter("rows", Type::Rows);
    let given_count = l.target.has_out_parameters.then(|| f.parameter("count", Scalar::Index));
    let answers = if l.model.predicts_value() {
        f.output("values", Type::Slice(Scalar::F64))
    } else {
        f.output("labels", Type::Labels)
    };
    let count = given_count.unwrap_or_else(|| {
        f.push(Statement::RequireEqual(
            Box::new([rows, answers].map(Expr::Length)),
            "there must be one answer per row",
        ));
        f.fixed("count", Expr::Length(rows))
    });
    let done = walked_tree(l).map_or(index(0), |tree| walk_blocks(l, f, tree, [rows, count, answers]).into());
    f.count("later", done, count, |f, row| {
        f.set(answers.at(row), call(l.deciding_routine(), [rows.at(row).lend()], l.answer_type()))
    });
}

/// Answers all rows but the last few, and returns how many that is.
fn walk_blocks(l: &mut Lowering, f: &mut Body, tree: &Tree, [rows, count, labels]: [Var; 3]) -> Var {
    f.doc("Rows go down the tree together, with no branch to mispredict. One with a gap goes alone.");
    let block = (STACK_BYTES / 8 / l.tables.slots.len()).min(MOST_ROWS_PER_BLOCK) / LANES.len() * LANES.len();
    l.constants.extend([
        (Constant::Block, block),
        (Constant::BlockValues, block * l.tables.slots.len()),
        (Constant::Lanes, LANES.len()),
    ]);
    l.tables.arrays.extend(batch_table::arrays(l, tree));

    let values = f.reserve("values", Type::Array(l.number, Constant::BlockValues));
    let [places, walking] =
        ["places", "walking"].map(|name| f.reserve(name, Type::Array(Scalar::Index, Constant::Block)));
    let done = f.mutable("done", 0);
    f.repeat_while((done + Constant::Lanes).at_most(count), |f| {
        let (size, left) = (f.mutable("size", 0), f.mutable("left", 0));
        f.repeat_while(size.below(Constant::Block).and((done + size + Constant::Lanes).at_most(count)), |f| {
            f.count("row", size, size + Constant::Lanes, |f, row| {
                if l.target.has_prefetch {
                    let ahead = done + row + 2 * LANES.len();
                    f.when(ahead.clone().below(count), |f| f.push(Statement::Prefetch(rows.at(ahead).lend())));
                }
                f.run(Routine::Tested, [rows.at(done + row).lend(), values.lend_mut(), row * Constant::Tested]);
            });
            f.run(Routine::BatchStart, [values.lend(), places.lend_mut(), size.into()]);
            f.count("row", size, size + Constant::Lanes, |f, row| {
                let has_gap = call(Routine::HasGap, [values.lend(), row * Constant::Tested], Scalar::Bool);
                f.either(
                    has_gap,
                    |f| f.set(places.at(row), 0),
                    |f| keep_if_walking(l, f, walking, left, row, places.at(row)),
                );
            });
            f.add(size, Constant::Lanes);
        });
        f.repeat_while(left.above(0), |f| {
            f.set(
                left,
                call(
                    Routine::BatchDescend,
                    [values.lend(), places.lend_mut(), walking.lend_mut(), left.into()],
                    Scalar::Index,
                ),
            );
        });
        f.count("row", 0, size, |f, row| {
            f.either(
                places.at(row).equals(0),
                |f| f.set(labels.at(done + row), call(Routine::Classify, [rows.at(done + row).lend()], Type::Label)),
                |f| f.set(labels.at(done + row), Expr::LabelAt(l.read(Table::BatchLabel, places.at(row)).into())),
            );
        });
        f.add(done, size);
    });
    done
}

/// Adds the row to the list unless it is at a leaf, without a branch.
fn keep_if_walking(l: &Lowering, f: &mut Body, walking: Var, left: Var, row: Var, at: Expr) {
    f.set(walking.at(left), row);
    f.add(left, l.read(Table::BatchNext, at.clone()).differs_from(at).to(Scalar::Index));
}

fn stepped(values: Var, first: Expr, at: Expr) -> Expr {
    call(Routine::BatchStep, [values.into(), first, at], Scalar::Index)
}

pub(super) fn start(l: &Lowering, f: &mut Body) {
    f.doc("Takes a few rows in step through as many tests as the mean row needs.");
    let (values, places) =
        (f.parameter("values", Type::Slice(l.number)), f.output("places", Type::Slice(Scalar::Index)));
    let row = f.parameter("row", Scalar::Index);
    let first = f.fixed("first", row * Constant::Tested);
    let lanes = LANES.map(|name| f.mutable(name, 0));
    f.count("step", 0, walked_tree(l).map_or(1, batch_table::mean_steps), |f, _| {
        for (lane, &at) in lanes.iter().enumerate() {
            f.set(at, stepped(values, first + lane * l.tables.slots.len(), at.into()));
        }
    });
    lanes.iter().enumerate().for_each(|(lane, &at)| f.set(places.at(row + lane), at));
}

pub(super) fn descend(l: &Lowering, f: &mut Body) {
    f.doc("Takes each row that is still walking two steps down, and returns how many are left.");
    let values = f.parameter("values", Type::Slice(l.number));
    let [places, walking] = ["places", "walking"].map(|name| f.output(name, Type::Slice(Scalar::Index)));
    let (count, left) = (f.parameter("count", Scalar::Index), f.mutable("left", 0));
    f.count("turn", 0, count, |f, turn| {
        let row = f.fixed("row", walking.at(turn));
        let first = f.fixed("first", row * Constant::Tested);
        let at = f.fixed("at", stepped(values, first.into(), stepped(values, first.into(), places.at(row))));
        f.set(places.at(row), at);
        keep_if_walking(l, f, walking, left, row, at.into());
    });
    f.give(left);
}

pub(super) fn step(l: &Lowering, f: &mut Body) {
    let values = f.parameter("values", Type::Slice(l.number));
    let [first, at] = ["first", "at"].map(|name| f.parameter(name, Scalar::Index));
    let compared = [values.at(first + l.read(Table::BatchSlot, at)), l.read(Table::BatchThreshold, at)];
    f.give(l.read(Table::BatchNext, at) + Expr::OneIfAbove(compared.into()));
}

pub(super) fn has_gap(l: &Lowering, f: &mut Body) {
    /// An infinite value would step off its leaf. Sending merely huge ones alone too does no harm.
    const HUGE: f64 = 1e30;
    /// Up to this many values are summed in one expression, whose additions need not wait for each other.
    const MOST_TERMS: usize = 32;
    f.doc("Whether one of a row's values is missing or infinite.");
    let (values, first) = (f.parameter("values", Type::Slice(l.number)), f.parameter("first", Scalar::Index));
    if !l.number.is_float() {
        let gaps = f.mutable("gaps", 0);
        f.count("slot", 0, Constant::Tested, |f, slot| {
            f.add(gaps, values.at(first + slot).is_missing().to(Scalar::Index))
        });
        return f.give(gaps.above(0));
    }
    let slots = l.tables.slots.len();
    let total =
        f.fixed("total", balanced_sum((0..slots.min(MOST_TERMS)).map(|slot| values.at(first + slot)).collect()));
    let total = if slots > MOST_TERMS { f.mutable("whole", total) } else { total };
    if slots > MOST_TERMS {
        f.count("slot", MOST_TERMS, Constant::Tested, |f, slot| f.add(total, values.at(first + slot)));
    }
    f.give(total.is_missing().or(total.above(HUGE)));
}

fn balanced_sum(mut terms: Vec<Expr>) -> Expr {
    if terms.len() == 1 {
        return terms.remove(0);
    }
    let later = terms.split_off(terms.len() / 2);
    balanced_sum(terms) + balanced_sum(later)
}
