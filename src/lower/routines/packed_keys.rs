//! Turning a field into its key: a whole number that rises as the field does, or 0 if it is missing.
//!
//! A back end only hands over the field's bits. Those of a category or an integer are already its key.

use crate::layout::packed::{Window, ZERO_KEY};
use crate::lower::ir::{Body, Expr, Routine, Scalar, Type, Var, call};
use crate::lower::lowering::Lowering;
use crate::options::Number;

/// In the high 32 bits of each type.
const F32_INFINITY: u32 = 0x7f80_0000;
const F64_INFINITY: u32 = 0x7ff0_0000;

fn narrow(value: u32) -> Expr {
    Expr::Number(value.into(), Scalar::U32)
}

/// In two parts, since a literal is held as a double.
fn wide(value: u64) -> Expr {
    let part = |part: u64| Expr::Number(part as f64, Scalar::U64);
    let high = part(value >> 32) << 32;
    if value as u32 == 0 { high } else { high + part(value & u64::from(u32::MAX)) }
}

pub(super) fn key_of(cx: &Lowering, x: Var, slot: Var) -> Expr {
    let packed = cx.packed();
    let has_floats = packed.nominal_slots < packed.slots.len() && cx.model.number().largest_integer().is_none();
    call(if has_floats { Routine::PackedKey } else { Routine::PackedField }, [x.into(), slot.into()], Scalar::U32)
}

pub(super) fn float_key(cx: &Lowering, body: &mut Body) {
    body.doc("Gives a tested field as a whole number that rises as the field does, or 0 if it is missing.");
    let packed = cx.packed();
    let x = body.parameter("x", Type::Features);
    let slot = body.parameter("slot", Scalar::Index);
    let bits = body.let_("bits", call(Routine::PackedField, [x.into(), slot.into()], Scalar::U32));
    if packed.nominal_slots > 0 {
        body.if_(slot.below(packed.nominal_slots), |body| body.ret(bits));
    }
    let size = body.let_("size", bits & narrow(ZERO_KEY - 1));
    let infinity = if cx.model.number() == Number::F32 { F32_INFINITY } else { F64_INFINITY };
    body.if_(size.above(narrow(infinity)), |body| body.ret(narrow(0)));
    if !packed.windows.is_empty() {
        let has_window = (slot + 1).above(packed.slots.len() - packed.windows.len());
        body.if_(has_window, |body| body.ret(call(Routine::PackedWindowKey, [x.into(), slot.into()], Scalar::U32)));
    }
    body.if_((bits >> 31).equals(1), |body| body.ret(narrow(ZERO_KEY) - size));
    body.ret(narrow(ZERO_KEY) + size);
}

pub(super) fn window_key(cx: &Lowering, body: &mut Body) {
    body.doc("The same for a slot that counts small steps, since its thresholds differ only in their later digits.");
    let packed = cx.packed();
    let x = body.parameter("x", Type::Features);
    let slot = body.parameter("slot", Scalar::Index);
    let bits = body.let_("bits", call(Routine::PackedDouble, [x.into(), slot.into()], Scalar::U64));
    let size = body.let_("size", (bits << 1) >> 1);
    let key = body.let_mut("key", wide(1 << 63) + size);
    body.if_((bits >> 63).equals(1), |body| body.set(key, wide(1 << 63) - size));
    let steps = body.let_mut("steps", Expr::Number(0.0, Scalar::U64));
    let first_window = packed.slots.len() - packed.windows.len();
    for (number, window) in packed.windows.iter().enumerate() {
        body.if_(slot.equals(first_window + number).and(key.above(wide(window.start))), |body| {
            body.set(steps, ((key - wide(window.start + 1)) >> window.shift as usize) + 1)
        });
    }
    body.if_(steps.above(narrow(Window::STEPS)), |body| body.set(steps, narrow(Window::STEPS)));
    body.ret(narrow(Window::FIRST_KEY) + steps.to(Scalar::U32) * narrow(Window::KEY_STEP));
}
