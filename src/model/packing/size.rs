//! The most flash that a packed model's deciding function takes on a Cortex-M0.
//!
//! The figures for code are the largest that gcc gives with `-Os`, and a little more. The tests of devices check them.

use super::{Packing, Verdict};
use crate::model::Model;
use crate::options::Number;

const LABELS: usize = 44;
pub(super) const SHARING: usize = 20;
/// What any windows take, and what each adds.
const WINDOWS: usize = 50;
const WINDOW: usize = 90;

/// The bytes of the narrowest unsigned type that holds a number.
fn bytes_for(largest: usize) -> usize {
    (super::width_of(largest).div_ceil(8) as usize).next_power_of_two()
}

impl Packing {
    /// The bytes of each field's offset in C, on any machine.
    pub fn offset_bytes(&self, model: &Model) -> usize {
        let field = if model.numbers.kind == Number::F64 { 8 } else { 4 };
        bytes_for(self.slots.iter().max().unwrap_or(&0) * field)
    }

    /// The bytes of each field's count of labels.
    pub fn count_bytes(&self, model: &Model) -> usize {
        bytes_for(self.slots.iter().map(|&feature| model.schema.features[feature].label_count()).max().unwrap_or(0))
    }

    pub fn most_flash(&self, model: &Model) -> usize {
        let walk = match self.verdict {
            Verdict::Leaf => 180,
            Verdict::Above(_) => 220,
            Verdict::Votes | Verdict::Largest => 300,
            Verdict::Value { long_offset: 0, .. } => 290,
            Verdict::Value { .. } => 340,
        };
        let numbers = match model.numbers.kind {
            _ if self.nominal_slots == self.slots.len() => 0,
            Number::F64 => 96,
            Number::F32 => 80,
            Number::I32 | Number::I16 => 52,
        };
        let labels = if self.nominal_slots > 0 { LABELS } else { 0 };
        let tables = self.slots.len() * self.offset_bytes(model) + self.nominal_slots * (1 + self.count_bytes(model));
        let windows = if self.windows.is_empty() { 0 } else { WINDOWS + WINDOW * self.windows.len() };
        walk + numbers + windows + labels + self.shared_tests.map_or(0, |_| SHARING) + tables + self.bytes.len()
    }
}
