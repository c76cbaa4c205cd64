//! Deciding from a packed model, with whole numbers only.

use super::packed_keys::key_of;
use super::scores::return_largest;
use crate::layout::packed::{BitArray, PackedAnswer, PackedModel};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, TableName, Type, Var, call};
use crate::lower::lowering::Lowering;
use crate::model::LabelRule;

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

fn start_of(run: BitArray, number: impl Into<Expr>) -> Expr {
    plus(number.into().to(Scalar::U32) * whole(run.width), run.start)
}

fn item(run: BitArray, number: impl Into<Expr>) -> Expr {
    bits(start_of(run, number), run.width)
}

pub(super) fn read_bits(cx: &Lowering, body: &mut Body) {
    body.doc("Reads the number in `width` bits of the model.");
    let start = body.parameter("start", Scalar::U32);
    let width = body.parameter("width", Scalar::Index);
    let at = body.let_mut("at", start);
    let number = body.let_mut("number", whole(0));
    body.for_("bit", 0, width, |body, _| {
        let byte = cx.read(TableName::Packed, (at >> 3).to(Scalar::Index));
        body.set(number, number * 2 + ((byte >> (at & 7)) & 1));
        body.add(at, 1);
    });
    body.ret(number);
}

pub(super) fn passes(cx: &Lowering, body: &mut Body) {
    let packed = cx.packed();
    let &PackedModel { slot_bits, place_bits, nominal_slots, .. } = packed;
    body.doc("Gives 1 if `x` takes the first branch of the test that starts at bit `at`, and otherwise 0.");
    let x = body.parameter("x", Type::Features);
    let at = body.parameter("at", Scalar::U32);
    let slot = body.let_("slot", bits(at, slot_bits).to(Scalar::Index));
    let key = body.let_("key", key_of(cx, x, slot));
    body.if_(key.equals(0), |body| body.ret(bits(plus(at, slot_bits + place_bits), 1)));
    let place = body.let_("place", bits(plus(at, slot_bits), place_bits));
    let is_in_set = bits(plus(place + key - 1, packed.sets_start), 1);
    if nominal_slots == packed.slots.len() {
        return body.ret(is_in_set);
    } else if nominal_slots > 0 {
        body.if_(slot.below(nominal_slots), |body| body.ret(is_in_set));
    }
    let threshold =
        plus(item(packed.thresholds.numbers, place) * whole(packed.thresholds.key_step), packed.thresholds.least_key);
    body.ret(key.at_most(threshold).to(Scalar::U32));
}

/// Reads the tree at `at` to its end, and hands `reach` the number in the leaf of `x`.
fn walk(packed: &PackedModel, body: &mut Body, x: Var, at: Var, reach: impl FnOnce(&mut Body, Expr)) {
    let open = body.let_mut("open", whole(1));
    let next = body.let_mut("next", whole(1));
    body.while_(open.above(0), |body| {
        let test = packed.shared_tests.map_or(at + 1, |tests| start_of(tests, bits(at + 1, packed.split_bits)));
        let split = |body: &mut Body| {
            body.if_(open.equals(next), |body| {
                body.add(next, call(Routine::PackedPasses, [x.into(), test], Scalar::U32))
            });
            body.add(open, 1);
            body.add(at, whole(1 + packed.split_bits));
        };
        body.if_else(bits(at, 1).equals(1), split, |body| {
            body.if_(open.equals(next), |body| {
                reach(body, bits(at + 1, packed.leaf_bits));
                body.set(next, 0);
            });
            body.set(open, open - 1);
            body.add(at, whole(1 + packed.leaf_bits));
        });
    });
}

pub(super) fn decide(cx: &Lowering, packed: &PackedModel, body: &mut Body, x: Var) {
    body.comment("Nodes stand in preorder. `open` counts the subtrees that are still to be read, and the node");
    body.comment("that `x` reaches next comes when that count is `next`.");
    let at = body.let_mut("at", whole(packed.trees.start));
    let is_left = at.below(whole(packed.trees.end));
    match packed.answer {
        PackedAnswer::Leaf => {
            let label = body.let_mut("label", whole(0));
            walk(packed, body, x, at, |body, leaf| body.set(label, leaf));
            body.ret(Expr::LabelAt(label.to(Scalar::Index).into()));
        }
        PackedAnswer::Above(_) | PackedAnswer::Value { .. } => {
            let base =
                if packed.bases.width == 0 { whole(0) } else { bits(whole(packed.bases.start), packed.bases.width) };
            let sum = body.let_mut("sum", base);
            body.while_(is_left, |body| walk(packed, body, x, at, |body, leaf| body.add(sum, leaf)));
            if let PackedAnswer::Value { offset, needs_64_bits, .. } = packed.answer {
                let offset = if needs_64_bits { 0 } else { offset as i32 };
                body.ret(call(Routine::PackedValue, [sum.to(Scalar::I32) + f64::from(offset)], Scalar::F64));
            } else if let PackedAnswer::Above(cutoff) = packed.answer {
                body.if_else(
                    sum.above(whole(cutoff)),
                    |body| body.ret(Expr::Label(1)),
                    |body| body.ret(Expr::Label(0)),
                );
            }
        }
        PackedAnswer::Votes | PackedAnswer::Largest => {
            let sums = body.reserve("sums", Type::Array(Scalar::U32, cx.score_count()));
            body.for_("label", 0, Constant::LabelCount, |body, label| {
                body.set(sums.at(label), item(packed.bases, label))
            });
            body.while_(is_left, |body| {
                if packed.answer == PackedAnswer::Votes {
                    return walk(packed, body, x, at, |body, label| body.add(sums.at(label.to(Scalar::Index)), 1));
                }
                let score = body.let_("score", bits(at, packed.score_bits).to(Scalar::Index));
                body.add(at, whole(packed.score_bits));
                walk(packed, body, x, at, |body, leaf| body.add(sums.at(score), leaf));
            });
            return_largest(body, sums, LabelRule::Largest);
        }
    }
}
