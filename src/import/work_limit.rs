//! A bound on work. Parts of a file can point at one another, so a small file could describe a huge model.

use std::cell::Cell;

use super::faults::damaged;
use crate::error::Result;

pub(super) struct WorkLimit(Cell<usize>);

impl WorkLimit {
    /// What a node of a tree costs, where a number costs 1.
    pub const NODE: usize = 4;

    /// Several times what a sound file of any format needs.
    pub fn for_bytes(bytes: usize) -> Self {
        Self(Cell::new(bytes.saturating_mul(16).saturating_add(1 << 20)))
    }

    pub fn spend(&self, amount: usize) -> Result<()> {
        let left =
            self.0.get().checked_sub(amount).ok_or_else(|| damaged("it describes far more than its size can hold"))?;
        self.0.set(left);
        Ok(())
    }
}
