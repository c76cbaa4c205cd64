//! The most flash that a packed model's deciding function takes on a Cortex-M0.
//!
//! Each constant is in bytes of code. It is the most that `arm-none-eabi-gcc -Os` was seen to give for that part, and a
//! little more. `codegen-tests/tests/devices.rs` checks their sum against the linked code.

use super::bits::width_of;
use super::{PackedAnswer, PackedModel};
use crate::model::Model;
use crate::options::Number;

/// Reading bits, and walking one tree to its label.
const LEAF_CODE: usize = 180;
/// That, with a loop over the trees and one sum to compare.
const ONE_SUM_CODE: usize = 220;
/// That, with a sum per label and the search for the largest.
const LARGEST_SUM_CODE: usize = 300;
/// One sum, and building a double from it by its bits.
const VALUE_CODE: usize = 290;
/// The same where the sum's offset needs 64 bits.
const LONG_VALUE_CODE: usize = 340;

/// Turning a numeric field into its key, and comparing it with a threshold.
const F64_KEY_CODE: usize = 96;
const F32_KEY_CODE: usize = 80;
const INTEGER_KEY_CODE: usize = 52;
/// Reading a category, and looking it up in a set.
const CATEGORY_CODE: usize = 44;
/// Finding a test by its number.
pub(super) const SHARED_TESTS_CODE: usize = 20;
/// What any windows take, and what each one adds.
const WINDOWS_CODE: usize = 50;
const CODE_PER_WINDOW: usize = 90;

/// The bytes of the narrowest unsigned type that holds a number.
fn bytes_for(largest: usize) -> usize {
    (width_of(largest).div_ceil(u8::BITS) as usize).next_power_of_two()
}

impl PackedModel {
    /// The bytes of each field's offset in C, on any machine.
    pub fn offset_bytes(&self, model: &Model) -> usize {
        // An enum may take as much as an `int`.
        let widest_field = if model.number() == Number::F64 { size_of::<f64>() } else { size_of::<i32>() };
        bytes_for(self.slots.iter().max().unwrap_or(&0) * widest_field)
    }

    /// The bytes of each field's count of categories.
    pub fn count_bytes(&self, model: &Model) -> usize {
        bytes_for(self.slots.iter().map(|&feature| model.schema.features[feature].category_count()).max().unwrap_or(0))
    }

    pub fn most_flash(&self, model: &Model) -> usize {
        let mut code = match self.answer {
            PackedAnswer::Leaf => LEAF_CODE,
            PackedAnswer::Above(_) => ONE_SUM_CODE,
            PackedAnswer::Votes | PackedAnswer::Largest => LARGEST_SUM_CODE,
            PackedAnswer::Value { needs_64_bits: false, .. } => VALUE_CODE,
            PackedAnswer::Value { needs_64_bits: true, .. } => LONG_VALUE_CODE,
        };
        if self.nominal_slots < self.slots.len() {
            code += match model.number() {
                Number::F64 => F64_KEY_CODE,
                Number::F32 => F32_KEY_CODE,
                Number::I32 | Number::I16 => INTEGER_KEY_CODE,
            };
        }
        if self.nominal_slots > 0 {
            code += CATEGORY_CODE;
        }
        if self.shared_tests.is_some() {
            code += SHARED_TESTS_CODE;
        }
        if !self.windows.is_empty() {
            code += WINDOWS_CODE + CODE_PER_WINDOW * self.windows.len();
        }
        // A slot has its field's offset. One of categories also has the field's size, in a byte, and their count.
        let fields = self.slots.len() * self.offset_bytes(model) + self.nominal_slots * (1 + self.count_bytes(model));
        code + fields + self.bytes.len()
    }
}
