//! Answers for many rows at once.

use super::lanes::{finish_listed, keep_if_walking};
use super::{batch_sums, batch_table};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, Table, Type, Var, call, index};
use crate::lower::lowering::Lowering;
use crate::model::{LANES, Test, Tree};

/// The stack that a batch may take for the values of the rows that it walks together.
const STACK_BYTES: usize = 20_480;
const MOST_ROWS_PER_BLOCK: usize = 128;

/// The tree that rows go down together, if that pays.
fn walked_tree<'a>(l: &Lowering<'a>) -> Option<&'a Tree> {
    let fits = (1..=STACK_BYTES / 8 / LANES).contains(&l.tables.slots.len());
    // `x < 0` would become a comparison with a subnormal number, which some processors flush.
    let is_plain =
        l.model.numbers.zero_is_missing.is_empty() && l.model.splits().all(|split| split.test != Test::Below(0.0));
    l.model.only_tree().filter(|_| l.walks_in_step && fits && is_plain && !l.model.predicts_value())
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
    let done = match walked_tree(l) {
        Some(tree) => Some(walk_blocks(l, f, tree, [rows, count, answers])),
        None => l.rank_plan.and_then(|plan| batch_sums::answer_blocks(l, f, plan, [rows, count, answers])),
    };
    f.count("later", done.map_or(index(0), Expr::from), count, |f, row| {
        f.set(answers.at(row), call(l.deciding_routine(), [rows.at(row).lend()], l.answer_type()))
    });
}

/// Answers all rows but the last few, and returns how many that is.
fn walk_blocks(l: &mut Lowering, f: &mut Body, tree: &Tree, [rows, count, labels]: [Var; 3]) -> Var {
    f.doc("Rows go down the tree together, with no branch to mispredict. One with a gap goes alone.");
    let block = (STACK_BYTES / 8 / l.tables.slots.len()).min(MOST_ROWS_PER_BLOCK) / LANES * LANES;
    l.constants.extend([
        (Constant::Block, block),
        (Constant::BlockInputs, block * l.tables.slots.len()),
        (Constant::Lanes, LANES),
    ]);
    l.tables.arrays.extend(batch_table::arrays(l, tree));

    let values = f.reserve("values", Type::Array(l.number, Constant::BlockInputs));
    let [places, walking] =
        ["places", "walking"].map(|name| f.reserve(name, Type::Array(Scalar::Index, Constant::Block)));
    let done = f.mutable("done", 0);
    f.repeat_while((done + Constant::Lanes).at_most(count), |f| {
        let size = f.mutable("size", 0);
        let left = f.mutable("left", 0);
        f.repeat_while(size.below(Constant::Block).and((done + size + Constant::Lanes).at_most(count)), |f| {
            f.count("row", size, size + Constant::Lanes, |f, row| {
                if l.target.has_prefetch {
                    let ahead = done + row + 2 * LANES;
                    f.when(ahead.clone().below(count), |f| f.push(Statement::Prefetch(rows.at(ahead).lend())));
                }
                f.run(Routine::Tested, [rows.at(done + row).lend(), values.lend_mut(), row * Constant::Tested]);
            });
            f.run(Routine::WalkRows, [values.lend(), places.lend_mut(), size.into()]);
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
        finish_listed(f, Routine::FinishRows, [values, places, walking], left);
        f.count("row", 0, size, |f, row| {
            f.either(
                places.at(row).equals(0),
                |f| f.set(labels.at(done + row), call(Routine::Classify, [rows.at(done + row).lend()], Type::Label)),
                |f| f.set(labels.at(done + row), Expr::LabelAt(l.read(Table::WalkLabel, places.at(row)).into())),
            );
        });
        f.add(done, size);
    });
    done
}

pub(super) fn has_gap(l: &Lowering, f: &mut Body) {
    /// An infinite value would step off its leaf. Sending merely huge ones alone too does no harm.
    const HUGE: f64 = 1e30;
    /// Up to this many values are summed in one expression, whose additions need not wait for each other.
    const MOST_TERMS: usize = 32;
    f.doc("Whether one of a row's values is missing or infinite.");
    let values = f.parameter("values", Type::Slice(l.number));
    let first = f.parameter("first", Scalar::Index);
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
