//! An ensemble's leaves, laid out flat.

use rustc_hash::FxHashMap;

use crate::model::{Ensemble, Leaf, Model};

/// Pure leaves of one class share an entry. A deep forest then has only a few, which stay in the nearest cache.
pub(super) struct FlatLeaves {
    /// The entry of each leaf, counting through all trees.
    entries: Vec<u32>,
    /// The scores that the entries add to, and how much.
    amounts: Vec<(u32, f64)>,
    /// Where each entry's amounts start. It is empty if every entry has just one.
    first_amounts: Vec<usize>,
}

impl FlatLeaves {
    pub fn of(model: &Model) -> Self {
        let mut entries = Vec::new();
        let mut amounts = Vec::new();
        let mut first_amounts = vec![0];
        let mut pure_entries = FxHashMap::default();
        for tree in model.trees() {
            for (_, leaf) in tree.leaves() {
                let first = amounts.len();
                leaf.for_each_amount(tree.adds_to(), 1.0, 0.0, |score, amount| amounts.push((score as u32, amount)));
                let new_entry = first_amounts.len() as u32 - 1;
                let entry = match (leaf, &amounts[first..]) {
                    (Leaf::Shares { .. }, &[(score, amount)]) => {
                        *pure_entries.entry((score, amount.to_bits())).or_insert(new_entry)
                    }
                    _ => new_entry,
                };
                if entry == new_entry {
                    first_amounts.push(amounts.len());
                } else {
                    amounts.truncate(first);
                }
                entries.push(entry);
            }
        }
        if first_amounts.iter().enumerate().all(|(entry, &first)| first == entry) {
            first_amounts = Vec::new();
        }
        Self { entries, amounts, first_amounts }
    }

    #[inline]
    pub fn entry(&self, leaf: usize) -> u32 {
        self.entries[leaf]
    }

    /// Adds an entry to one row's sums.
    #[inline]
    pub fn add(&self, ensemble: &Ensemble, entry: u32, sums: &mut [f64]) {
        let entry = entry as usize;
        if self.first_amounts.is_empty() {
            let (score, amount) = self.amounts[entry];
            return ensemble.add(&mut sums[score as usize], amount);
        }
        for &(score, amount) in &self.amounts[self.first_amounts[entry]..self.first_amounts[entry + 1]] {
            ensemble.add(&mut sums[score as usize], amount);
        }
    }
}
