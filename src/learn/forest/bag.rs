//! The rows that one tree of a forest learns from.

use crate::data::Table;
use crate::math::Random;

/// Draws rows in proportion to their weights.
pub(super) struct Bag {
    /// The running sum of the weights, or nothing where all are equal.
    ends: Vec<f64>,
    rows: usize,
    /// A few heavy rows tell as much as few rows. Drawing more would put each of them in every bag.
    size: usize,
}

impl Bag {
    pub fn new(table: &Table) -> Self {
        let rows = table.row_count();
        let mut total = 0.0;
        let Some(weights) = &table.weights else { return Self { ends: Vec::new(), rows, size: rows } };
        let ends = weights.iter().map(|weight| {
            total += weight;
            total
        });
        let ends: Vec<_> = ends.collect();
        let size = (1.0 / weights.iter().map(|weight| (weight / total).powi(2)).sum::<f64>()).round() as usize;
        Self { ends, rows, size: size.max(1) }
    }

    /// How often each row was drawn.
    pub fn draw(&self, random: &mut Random) -> Vec<i32> {
        let mut counts = vec![0; self.rows];
        for _ in 0..self.size {
            let row = match self.ends.last() {
                None => random.below(self.rows),
                Some(total) => {
                    let point = random.fraction() * total;
                    self.ends.partition_point(|&end| end <= point).min(self.rows - 1)
                }
            };
            counts[row] += 1;
        }
        counts
    }
}
