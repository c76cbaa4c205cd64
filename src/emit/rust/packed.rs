//! What a packed model needs that only the language can say: fields as keys, and a sum as a value.

use super::Rust;
use super::syntax::scalar_name;
use crate::lower::{PackedFields, PackedWindow, Scalar};

impl Rust<'_> {
    pub(super) fn packed_helpers(&self, packed: &PackedFields) -> String {
        let nominals = packed.category_counts.len();
        let number = self.program.number;
        let arm = |(slot, &feature): (usize, &usize)| {
            let field = &self.names.fields[feature].name;
            if let Some(window) = (slot + packed.windows.len()).checked_sub(packed.slots.len()) {
                let PackedWindow { start, shift } = packed.windows[window];
                return format!("            {slot} => window_key(x.{field}, {start:#x}, {shift}),\n");
            }
            if slot < nominals {
                format!(
                    "            {slot} => if let Some(category) = x.{field} {{ category as u32 + 1 }} else {{ 0 }},\n"
                )
            } else {
                format!("            {slot} => number_key(x.{field}),\n")
            }
        };
        let arms: String = packed.slots.iter().enumerate().map(arm).collect();
        let mut text = format!(
            "    /// A tested field as a whole number that rises as the field does, or 0 if it is missing.
    const fn packed_key(x: &Features, slot: usize) -> u32 {{
        match slot {{
{arms}            _ => 0,
        }}
    }}
"
        );
        if nominals < packed.slots.len() {
            let of_float = |bits: &str, infinity: &str| {
                format!(
                    "let bits = {bits};
        let size = bits & 0x7fff_ffff;
        if size > {infinity} {{ 0 }} else if bits == size {{ 0x8000_0000 + size }} else {{ 0x8000_0000 - size }}"
                )
            };
            let body = match number {
                Scalar::F64 => {
                    of_float("(value.to_bits() >> 32) as u32 | (value.to_bits() as u32 != 0) as u32", "0x7ff0_0000")
                }
                Scalar::F32 => of_float("value.to_bits()", "0x7f80_0000"),
                _ => "value.abs_diff(MISSING) as u32".to_owned(),
            };
            text += &format!(
                "\n    const fn number_key(value: {}) -> u32 {{\n        {body}\n    }}\n",
                scalar_name(number)
            );
        }
        if !packed.windows.is_empty() {
            text += &window_key();
        }
        if let Some(exponent) = packed.value_exponent {
            let unit = libm::ldexp(1.0, exponent);
            let units = match packed.long_offset {
                0 => "units".to_owned(),
                offset => format!("(units as i64 + {offset})"),
            };
            text += &format!(
                "\n    const fn packed_value(units: i32) -> f64 {{\n        {units} as f64 * {unit:?}\n    }}\n"
            );
        }
        text
    }
}

fn window_key() -> String {
    format!(
        "
    /// The key of a number in a slot that counts small steps, since its thresholds differ only in their later digits.
    const fn window_key(value: f64, start: u64, shift: u32) -> u32 {{
        if number_key(value) == 0 {{
            return 0;
        }}
        let size = value.to_bits() << 1 >> 1;
        let key = if value.to_bits() == size {{ (1 << 63) + size }} else {{ (1 << 63) - size }};
        let steps = if key > start {{ ((key - start - 1) >> shift) + 1 }} else {{ 0 }};
        {first:#x} + {step} * if steps < {most} {{ steps as u32 }} else {{ {most} }}
    }}
",
        first = PackedWindow::FIRST_KEY,
        step = PackedWindow::KEY_STEP,
        most = PackedWindow::STEPS,
    )
}
