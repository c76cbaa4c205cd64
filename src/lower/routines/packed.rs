//! Deciding from a packed model, with whole numbers only.

use super::sums::give_largest;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Table, Type, Var, call};
use crate::lower::lowering::Lowering;
use crate::model::{LabelRule, Packing, Run, Verdict};

/// A place among the bits needs 32 of them, even where an index has 16.
fn whole(value: u32) -> Expr {
    Expr::Number(value.into(), Scalar::U32)
}

fn plus(value: impl Into<Expr>, more: u32) -> Expr {
    if more == 0 { value.into() } else { value.into() + whole(more) }
}

fn bits(at: impl Into<Expr>, width: u32) -> Expr {
    call(Routine::PackedBits, [at.into(), (width as usize).into()], Scalar::U32)
}

fn start_of(run: Run, number: impl Into<Expr>) -> Expr {
    plus(number.into().to(Scalar::U32) * whole(run.width), run.start)
}

fn item(run: Run, number: impl Into<Expr>) -> Expr {
    bits(start_of(run, number), run.width)
}

pub(super) fn read_bits(l: &Lowering, f: &mut Body) {
    f.doc("The number in `width` bits of the model.");
    let start = f.parameter("start", Scalar::U32);
    let width = f.parameter("width", Scalar::Index);
    let at = f.mutable("at", start);
    let number = f.mutable("number", whole(0));
    f.count("bit", 0, width, |f, _| {
        let byte = l.read(Table::Packed, (at >> 3).to(Scalar::Index));
        f.set(number, number * 2 + ((byte >> (at & 7)) & 1));
        f.add(at, 1);
    });
    f.give(number);
}

pub(super) fn passes(packing: &Packing, f: &mut Body) {
    let &Packing { slot_bits, place_bits, nominal_slots, .. } = packing;
    f.doc("1 if `x` takes the first branch of the test that starts at bit `at`, and otherwise 0.");
    let x = f.parameter("x", Type::Features);
    let at = f.parameter("at", Scalar::U32);
    let slot = f.fixed("slot", bits(at, slot_bits).to(Scalar::Index));
    let key = f.fixed("key", call(Routine::PackedKey, [x.into(), slot.into()], Scalar::U32));
    f.when(key.equals(0), |f| f.give(bits(plus(at, slot_bits + place_bits), 1)));
    let place = f.fixed("place", bits(plus(at, slot_bits), place_bits));
    let is_in_set = bits(plus(place + key - 1, packing.sets_start), 1);
    if nominal_slots == packing.slots.len() {
        return f.give(is_in_set);
    } else if nominal_slots > 0 {
        f.when(slot.below(nominal_slots), |f| f.give(is_in_set));
    }
    let threshold = plus(item(packing.thresholds, place) * whole(packing.key_step), packing.least_key);
    f.give(key.at_most(threshold).to(Scalar::U32));
}

/// Reads the tree at `at` to its end, and hands `reach` the number in the leaf of `x`.
fn walk(packing: &Packing, f: &mut Body, x: Var, at: Var, reach: impl FnOnce(&mut Body, Expr)) {
    let open = f.mutable("open", whole(1));
    let next = f.mutable("next", whole(1));
    f.repeat_while(open.above(0), |f| {
        let test = packing.shared_tests.map_or(at + 1, |tests| start_of(tests, bits(at + 1, packing.split_bits)));
        let split = |f: &mut Body| {
            f.when(open.equals(next), |f| f.add(next, call(Routine::PackedPasses, [x.into(), test], Scalar::U32)));
            f.add(open, 1);
            f.add(at, whole(1 + packing.split_bits));
        };
        f.either(bits(at, 1).equals(1), split, |f| {
            f.when(open.equals(next), |f| {
                reach(f, bits(at + 1, packing.leaf_bits));
                f.set(next, 0);
            });
            f.set(open, open - 1);
            f.add(at, whole(1 + packing.leaf_bits));
        });
    });
}

pub(super) fn decide(l: &Lowering, packing: &Packing, f: &mut Body, x: Var) {
    f.comment("Nodes stand in preorder. `open` counts the subtrees that are still to be read, and the node");
    f.comment("that `x` reaches next comes when that count is `next`.");
    let at = f.mutable("at", whole(packing.trees.start));
    let is_left = at.below(whole(packing.trees.end));
    match packing.verdict {
        Verdict::Leaf => {
            let label = f.mutable("label", whole(0));
            walk(packing, f, x, at, |f, leaf| f.set(label, leaf));
            f.give(Expr::LabelAt(label.to(Scalar::Index).into()));
        }
        Verdict::Above(_) | Verdict::Value { .. } => {
            let base =
                if packing.bases.width == 0 { whole(0) } else { bits(whole(packing.bases.start), packing.bases.width) };
            let sum = f.mutable("sum", base);
            f.repeat_while(is_left, |f| walk(packing, f, x, at, |f, leaf| f.add(sum, leaf)));
            if let Verdict::Value { offset, .. } = packing.verdict {
                f.give(call(Routine::PackedValue, [sum.to(Scalar::I32) + f64::from(offset)], Scalar::F64));
            } else if let Verdict::Above(cutoff) = packing.verdict {
                f.either(sum.above(whole(cutoff)), |f| f.give(Expr::Label(1)), |f| f.give(Expr::Label(0)));
            }
        }
        Verdict::Votes | Verdict::Largest => {
            let sums = f.reserve("sums", Type::Array(Scalar::U32, l.score_count()));
            f.count("label", 0, Constant::LabelCount, |f, label| f.set(sums.at(label), item(packing.bases, label)));
            f.repeat_while(is_left, |f| {
                if packing.verdict == Verdict::Votes {
                    return walk(packing, f, x, at, |f, label| f.add(sums.at(label.to(Scalar::Index)), 1));
                }
                let score = f.fixed("score", bits(at, packing.score_bits).to(Scalar::Index));
                f.add(at, whole(packing.score_bits));
                walk(packing, f, x, at, |f, leaf| f.add(sums.at(score), leaf));
            });
            give_largest(f, sums, LabelRule::Largest);
        }
    }
}
