//! How rows are drawn and divided into folds: `--seed` and `--in-order`.

use crate::data::{Folds, Mixing, Table};
use crate::math::Random;
use crate::options::LearnOptions;

/// Weka's default, so that folds are Weka's.
const SEED: i64 = 1;

#[derive(Clone, Copy)]
pub(crate) struct Resampling {
    pub seed: i64,
    pub in_order: bool,
}

impl Resampling {
    pub(super) fn new(options: &LearnOptions) -> Self {
        Self { seed: options.seed.unwrap_or(SEED), in_order: options.in_order }
    }

    pub fn random(self) -> Random {
        Random::new(self.seed)
    }

    pub(super) fn keeping_order(self) -> Self {
        Self { in_order: true, ..self }
    }

    /// `count` folds of some rows, for a learner to test itself on.
    pub(super) fn folds(self, table: &Table, rows: Vec<u32>, count: usize) -> Folds {
        let count = count.min(rows.len());
        let random = &mut self.random();
        Folds::new(table, rows, count, if self.in_order { Mixing::InOrder } else { Mixing::Shuffled(random) })
    }
}
