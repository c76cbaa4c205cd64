//! Keys for thresholds that need more than the high 32 bits of a double, as in a column with a large offset.
//!
//! A window is a short stretch of one feature's doubles, in equal steps.

use std::collections::BTreeSet;

use super::keys::key_of_threshold;
use crate::math::ordered_key;
use crate::model::Model;
use crate::options::Number;

#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub feature: usize,
    /// The ordered key of its first threshold.
    pub start: u64,
    /// A step is 2 to this power of ordered keys.
    pub shift: u32,
}

impl Window {
    /// Every value past the window counts this many steps.
    pub const STEPS: u32 = 1 << 12;
    /// The keys of steps lie like those of round numbers from 1 up, so that both kinds of threshold take few bits.
    pub const FIRST_KEY: u32 = 0xbff0_0000;
    pub const KEY_STEP: u32 = 1 << 16;

    /// As few windows as hold every threshold that has no key of its own.
    pub(super) fn of_model(model: &Model) -> Vec<Self> {
        let mut keys = BTreeSet::new();
        for split in model.splits().filter(|_| model.number() == Number::F64) {
            if let Some(threshold) = split.test.threshold()
                && key_of_threshold(&model.inputs[split.feature], threshold).is_none()
            {
                keys.insert((split.feature, ordered_key(threshold)));
            }
        }
        let mut windows = Vec::<Self>::new();
        for (feature, key) in keys {
            if let Some(last) = windows.last_mut().filter(|last| last.feature == feature) {
                let finer = Self { shift: last.shift.min((key - last.start).trailing_zeros()), ..*last };
                if finer.steps_to(key).is_some() {
                    *last = finer;
                    continue;
                }
            }
            windows.push(Self { feature, start: key, shift: u64::BITS - 1 });
        }
        windows
    }

    fn steps_to(&self, key: u64) -> Option<u32> {
        let distance = key.checked_sub(self.start)?;
        let steps = distance >> self.shift;
        (steps << self.shift == distance && steps < Self::STEPS.into()).then_some(steps as u32)
    }

    /// The key of a threshold, if it lies on a step.
    pub(super) fn key(&self, feature: usize, threshold: f64) -> Option<u32> {
        let steps = self.steps_to(ordered_key(threshold)).filter(|_| feature == self.feature)?;
        Some(Self::FIRST_KEY + steps * Self::KEY_STEP)
    }
}
