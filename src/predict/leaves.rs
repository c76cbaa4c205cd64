//! An ensemble's leaves, laid out flat.

use crate::model::{Ensemble, Model};

/// Leaves are numbered through all trees.
pub(super) struct FlatLeaves {
    /// The scores that the leaves add to, and how much.
    amounts: Vec<(u32, f64)>,
    /// Where each leaf's amounts start. It is empty if every leaf has just one.
    first_amounts: Vec<usize>,
}

impl FlatLeaves {
    pub fn of(model: &Model) -> Self {
        let mut amounts = Vec::new();
        let mut first_amounts = vec![0];
        for tree in model.trees() {
            for (_, leaf) in tree.leaves() {
                leaf.for_each_amount(tree.adds_to(), 1.0, 0.0, |score, amount| amounts.push((score as u32, amount)));
                first_amounts.push(amounts.len());
            }
        }
        if first_amounts.iter().enumerate().all(|(leaf, &first)| first == leaf) {
            first_amounts = Vec::new();
        }
        Self { amounts, first_amounts }
    }

    /// Adds a leaf to one row's sums.
    #[inline]
    pub fn add(&self, ensemble: &Ensemble, leaf: usize, sums: &mut [f64]) {
        if self.first_amounts.is_empty() {
            let (score, amount) = self.amounts[leaf];
            return ensemble.add(&mut sums[score as usize], amount);
        }
        for &(score, amount) in &self.amounts[self.first_amounts[leaf]..self.first_amounts[leaf + 1]] {
            ensemble.add(&mut sums[score as usize], amount);
        }
    }
}
