//! A forest's splits and leaves against brute force, on each tree's own bag.

use super::bag::Bag;
use crate::data::Table;
use crate::learn::brute_force::{assert_near, best_score, every_split, tables, walk};
use crate::math::Random;
use crate::model::{Leaf, Model, Tree};
use crate::options::{Algorithm, Options};

const SEED: i64 = 7;

/// How often each row is in a tree's bag.
struct BaggedRows<'a> {
    table: &'a Table,
    counts: Vec<i32>,
}

impl BaggedRows<'_> {
    fn sum(&self, rows: &[usize], of_row: impl Fn(usize) -> f64) -> f64 {
        rows.iter().map(|&row| f64::from(self.counts[row]) * of_row(row)).sum()
    }

    fn mean(&self, rows: &[usize], of_row: impl Fn(usize) -> f64) -> f64 {
        self.sum(rows, of_row) / self.sum(rows, |_| 1.0)
    }

    fn share(&self, rows: &[usize], class: usize) -> f64 {
        self.mean(rows, |row| f64::from(self.table.class(row) == Some(class)))
    }

    /// Minus the Gini impurity or the squared error.
    fn score(&self, rows: &[usize]) -> f64 {
        let table = self.table;
        if table.schema.class.is_nominal() {
            let purity: f64 = (0..table.schema.labels().len()).map(|class| self.share(rows, class).powi(2)).sum();
            return -self.sum(rows, |_| 1.0 - purity);
        }
        let mean = self.mean(rows, |row| table.values[row]);
        -self.sum(rows, |row| (table.values[row] - mean).powi(2))
    }

    fn check_leaf(&self, leaf: &Leaf, rows: &[usize]) {
        match leaf {
            // Without the offset that all values share, the tolerance is that much finer.
            Leaf::Scalar(value) => {
                assert_near(self.mean(rows, |row| self.table.values[row] - value), 0.0, "a leaf's mean error")
            }
            Leaf::Shares { parts, whole } => {
                for class in 0..self.table.schema.labels().len() {
                    let part = parts.iter().find(|part| part.0 as usize == class).map_or(0.0, |part| part.1);
                    assert_near(part / whole, self.share(rows, class), "a leaf's share");
                }
            }
        }
    }

    /// A node sees only some features, so its split need only be the best of its own feature.
    fn check(&self, tree: &Tree) {
        let rows = (0..self.counts.len()).filter(|&row| self.counts[row] > 0).collect();
        walk(
            tree,
            self.table,
            rows,
            |split, rows, [first, second]| {
                let best = best_score(&every_split(self.table, rows, split.feature), 1, |rows| self.score(rows));
                assert_near(self.score(first) + self.score(second), best, "a split's score");
            },
            |leaf, rows, _| self.check_leaf(leaf, rows),
        );
    }
}

fn check_forests(classes: usize) {
    let options = Options::new().algorithm(Algorithm::Forest).trees(3).max_depth(4).seed(SEED);
    for table in tables(classes) {
        let model = Model::fit(&table, &options).unwrap();
        assert_eq!(model.tested_features().len(), table.columns.len());
        for (number, tree) in model.trees().iter().enumerate() {
            let counts = Bag::new(&table).draw(&mut Random::new(SEED).fork(number));
            BaggedRows { table: &table, counts }.check(tree);
        }
    }
}

#[test]
fn regression() {
    check_forests(0);
}

#[test]
fn two_classes() {
    check_forests(2);
}

#[test]
fn many_classes() {
    check_forests(5);
}
