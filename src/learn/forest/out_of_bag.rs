//! A forest's score on the rows that each of its trees has not seen.

use super::BaggedTree;
use crate::data::Table;
use crate::learn::dependence::{Dependence, copies_may_matter, unit_of_error};
use crate::learn::learned::{Finding, Likeness};
use crate::model::{LabelRule, Leaf, Node};

/// For each row, the sums of the trees that have not seen it, and how many those are.
pub(super) struct Votes {
    sums: Vec<f64>,
    voters: Vec<u32>,
    scores: usize,
}

impl Votes {
    pub fn new(rows: usize, scores: usize) -> Self {
        Self { sums: vec![0.0; rows * scores], voters: vec![0; rows], scores }
    }

    pub fn add(&mut self, grown: &BaggedTree) {
        for &(row, leaf) in &grown.unseen {
            let sums = &mut self.sums[row as usize * self.scores..];
            self.voters[row as usize] += 1;
            match &grown.tree[leaf as usize] {
                Node::Leaf(Leaf::Scalar(value)) => sums[0] += value,
                Node::Leaf(Leaf::Shares { parts, whole }) => {
                    for &(label, part) in parts {
                        sums[label as usize] += part / whole;
                    }
                }
                Node::Split(_) => {}
            }
        }
    }

    pub fn finding(&self, table: &Table, class_weights: &[f64]) -> Option<Finding> {
        let mut weight = 0.0;
        let mut loss = 0.0;
        for (row, sums) in self.sums.chunks(self.scores).enumerate().filter(|&(row, _)| self.voters[row] > 0) {
            let own = table.weight(row) / table.class(row).and_then(|class| class_weights.get(class)).unwrap_or(&1.0);
            weight += own;
            loss += own
                * match table.value(row) {
                    Some(value) => (sums[0] / f64::from(self.voters[row]) - value).powi(2),
                    None => f64::from(table.class(row) != Some(LabelRule::Largest.choose(sums))),
                };
        }
        if weight == 0.0 {
            return None;
        }
        let error = loss / weight;
        Some(Finding::OutOfBag { error, doubt: doubt(table, error) })
    }
}

/// A row that is left out of a bag may have a neighbour or a copy in it.
fn doubt(table: &Table, mean_error: f64) -> Option<Likeness> {
    match Dependence::of(table) {
        Dependence { has_runs: true, .. } => Some(Likeness::Runs),
        Dependence { copies: Some((_, share)), .. } if copies_may_matter(share, mean_error / unit_of_error(table)) => {
            Some(Likeness::Copies)
        }
        _ => None,
    }
}
