//! What a packed model needs that only the language can say: the bits of fields, and a sum as a value.

use super::Rust;
use crate::lower::{PackedFields, Scalar};

impl Rust<'_> {
    pub(super) fn packed_helpers(&self, packed: &PackedFields) -> String {
        let nominals = packed.category_counts.len();
        let mut helpers = vec![self.by_slot(
            packed,
            "A tested field in 32 bits. A category or an integer counts from 1, with 0 for missing.",
            "packed_field(x: &Features, slot: usize) -> u32",
            0,
            |slot, field| match self.program.number {
                _ if slot < nominals => {
                    format!("if let Some(category) = {field} {{ category as u32 + 1 }} else {{ 0 }}")
                }
                Scalar::F64 => format!("packed_high_half({field}.to_bits())"),
                Scalar::F32 => format!("{field}.to_bits()"),
                _ => format!("{field}.abs_diff(MISSING) as u32"),
            },
        )];
        if nominals < packed.slots.len() && self.program.number == Scalar::F64 {
            helpers.push(HIGH_HALF.to_owned());
        }
        if packed.window_count > 0 {
            helpers.push(self.by_slot(
                packed,
                "All the bits of a tested field.",
                "packed_double(x: &Features, slot: usize) -> u64",
                packed.slots.len() - packed.window_count,
                |_, field| format!("{field}.to_bits()"),
            ));
        }
        if let Some(exponent) = packed.value_exponent {
            let unit = libm::ldexp(1.0, exponent);
            let units = match packed.long_offset {
                0 => "units".to_owned(),
                offset => format!("(units as i64 + {offset})"),
            };
            helpers.push(format!(
                "    const fn packed_value(units: i32) -> f64 {{\n        {units} as f64 * {unit:?}\n    }}\n"
            ));
        }
        helpers.join("\n")
    }

    /// A function with one arm per slot, from `first_slot` on.
    fn by_slot(
        &self,
        packed: &PackedFields,
        doc: &str,
        signature: &str,
        first_slot: usize,
        value: impl Fn(usize, &str) -> String,
    ) -> String {
        let mut arms = String::new();
        for (slot, &feature) in packed.slots.iter().enumerate().skip(first_slot) {
            let field = format!("x.{}", self.names.fields[feature].name);
            arms += &format!("            {slot} => {},\n", value(slot, &field));
        }
        format!(
            "    /// {doc}
    const fn {signature} {{
        match slot {{
{arms}            _ => 0,
        }}
    }}
"
        )
    }
}

const HIGH_HALF: &str = "    /// The last bit is set if any are lost.
    const fn packed_high_half(bits: u64) -> u32 {
        (bits >> 32) as u32 | (bits as u32 != 0) as u32
    }
";
