//! The model's answer for a row. Generated code does the same arithmetic in the same order.

use rayon::prelude::*;

use super::{Model, NodeId, Test, Tree};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::options::{Missing, Number};
use crate::tolerance::above;

/// A model's answer for one row.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// An index into [`Schema::labels`](crate::Schema::labels).
    pub label: usize,
    /// The probability of each label.
    pub probabilities: Vec<f64>,
}

/// The first label, replaced by each later one that is clearly more probable.
fn most_probable(probabilities: &[f64]) -> usize {
    (1..probabilities.len())
        .fold(0, |best, label| if above(probabilities[label], probabilities[best]) { label } else { best })
}

/// What prediction needs of each node, worked out once.
#[derive(Debug, Clone)]
pub(super) struct Routes(Vec<Route>);

#[derive(Debug, Clone, Copy)]
struct Route {
    /// The node's share of its parent's rows.
    share: f64,
    /// For a split, its heaviest child; for a leaf, the node whose counts it answers by.
    fallback: NodeId,
    label: usize,
}

impl Routes {
    pub fn new(tree: &Tree) -> Self {
        let route = |(id, counts): (NodeId, &super::Counts)| Route { share: 1.0, fallback: id, label: counts.label() };
        let mut routes: Vec<_> = tree.answering_counts().into_iter().enumerate().map(route).collect();
        for (id, split) in tree.splits() {
            let total = split.children.iter().fold(0.0, |total, &child| total + tree[child].counts.total());
            routes[id].fallback = split.children[tree.heaviest_branch(split)];
            for &child in &split.children {
                routes[child].share = tree[child].counts.total() / total;
                if tree[child].counts.is_empty() {
                    routes[child].fallback = id;
                }
            }
        }
        Self(routes)
    }
}

/// A model with a rule for missing values. Rows are functions from a feature to its raw value.
#[derive(Clone, Copy)]
pub(crate) struct Predictor<'a> {
    model: &'a Model,
    routes: &'a [Route],
    missing: Missing,
}

impl<'a> Predictor<'a> {
    pub fn new(model: &'a Model, missing: Missing) -> Self {
        Self { model, routes: &model.routes().0, missing }
    }

    /// Follows the row from `node` to a leaf, or to a test that must blend.
    #[inline]
    fn descend(&self, mut node: NodeId, row: &impl Fn(usize) -> f64) -> NodeId {
        while let Some(split) = &self.model.tree[node].split {
            let value = row(split.feature);
            let value = match split.test {
                Test::AtMost(_) => self.model.numbers.round(split.feature, value),
                _ if value >= 0.0
                    && value.fract() == 0.0
                    && value < self.model.schema.features[split.feature].label_count() as f64 =>
                {
                    value
                }
                _ => f64::NAN,
            };
            node = match (split.test.branch(value), self.missing) {
                (Some(branch), _) => split.children[branch],
                (None, Missing::Heaviest) => self.routes[node].fallback,
                (None, Missing::Blend) => break,
            };
        }
        node
    }

    fn probabilities(&self, row: &impl Fn(usize) -> f64, laplace: bool) -> Vec<f64> {
        let tree = &self.model.tree;
        let mut sums = vec![0.0; self.model.schema.labels().len()];
        let mut pending = vec![(0, 1.0)];
        while let Some((start, weight)) = pending.pop() {
            let node = self.descend(start, row);
            let fallback = self.routes[node].fallback;
            if let Some(split) = &tree[node].split {
                // The heaviest branch is summed last, so that generated code can loop in place of recursing.
                let lighter =
                    split.children.iter().rev().filter(|&&child| child != fallback && self.routes[child].share > 0.0);
                pending.extend(
                    [&fallback].into_iter().chain(lighter).map(|&child| (child, weight * self.routes[child].share)),
                );
                continue;
            }
            let counts = &tree[fallback].counts;
            let unit = weight / (counts.total() + if laplace { sums.len() as f64 } else { 0.0 });
            counts.iter().for_each(|(class, count)| sums[class] += unit * count);
            if laplace {
                sums.iter_mut().for_each(|sum| *sum += unit);
            }
        }
        sums
    }

    pub fn label(&self, row: impl Fn(usize) -> f64) -> usize {
        let node = self.descend(0, &row);
        match self.model.tree[node].split {
            None => self.routes[node].label,
            Some(_) => most_probable(&self.probabilities(&row, false)),
        }
    }

    pub fn predict(&self, row: impl Fn(usize) -> f64) -> Prediction {
        Prediction { probabilities: self.probabilities(&row, self.model.laplace), label: self.label(row) }
    }

    pub fn predict_row(&self, table: &Table, row: usize) -> Prediction {
        self.predict(|feature| table.columns[feature].get(row))
    }

    /// The label of every row. Many rows advance a level at a time, with no branch on their values,
    /// which is several times faster than mispredicting one's way down the tree row by row.
    pub fn labels(&self, table: &Table) -> Vec<usize> {
        const BLOCK: usize = 512;
        let steps = self.threshold_steps();
        let mut labels = vec![0; table.row_count()];
        labels.par_chunks_mut(BLOCK).enumerate().for_each(|(block, labels)| {
            let value = |row: usize, feature: usize| table.columns[feature].get(block * BLOCK + row);
            let mut nodes = [0u32; BLOCK];
            let mut active: [u16; BLOCK] = std::array::from_fn(|row| row as u16);
            let mut count = if steps[0].is_test { labels.len() } else { 0 };
            while count > 0 {
                for index in 0..std::mem::take(&mut count) {
                    let row = usize::from(active[index]);
                    let step = &steps[nodes[row] as usize];
                    let value = value(row, step.feature as usize);
                    if !value.is_nan() {
                        nodes[row] = step.children[usize::from(value > step.threshold)];
                        active[count] = row as u16;
                        count += usize::from(steps[nodes[row] as usize].is_test);
                    }
                }
            }
            for (row, label) in labels.iter_mut().enumerate() {
                let node = self.descend(nodes[row] as usize, &|feature| value(row, feature));
                *label = match self.model.tree[node].split {
                    None => self.routes[node].label,
                    Some(_) => self.label(|feature| value(row, feature)),
                };
            }
        });
        labels
    }

    fn threshold_steps(&self) -> Vec<ThresholdStep> {
        let mut steps = vec![ThresholdStep::default(); self.model.tree.len()];
        for (id, split) in self.model.tree.splits() {
            if let (&Test::AtMost(threshold), Number::F64) = (&split.test, self.model.numbers.kind) {
                let children = [split.children[0] as u32, split.children[1] as u32];
                steps[id] = ThresholdStep { threshold, children, feature: split.feature as u32, is_test: true };
            }
        }
        steps
    }
}

/// A node that compares a value as it stands with a threshold; any other node has `is_test` off.
#[derive(Clone, Copy, Default)]
struct ThresholdStep {
    threshold: f64,
    children: [u32; 2],
    feature: u32,
    is_test: bool,
}

impl Model {
    pub(crate) fn predictor(&self) -> Predictor<'_> {
        Predictor::new(self, self.missing)
    }

    /// The answer for one row, which has a value for each feature: a number in the data's own units,
    /// a label's index, or NaN for missing. It is what generated code answers for the same row.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let model = Model::fit(&Table::read("examples/iris.arff", &Options::new())?, &Options::new())?;
    /// let answer = model.predict(&[5.1, 3.5, f64::NAN, 0.2]);
    /// assert_eq!(model.schema().labels()[answer.label], "Iris-setosa");
    /// assert_eq!(answer.probabilities, [1.0, 0.0, 0.0]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `row` does not have one value for each feature.
    pub fn predict(&self, row: &[f64]) -> Prediction {
        assert_eq!(row.len(), self.schema.features.len(), "a row needs one value for each feature");
        self.predictor().predict(|feature| row[feature])
    }

    /// The label of each row of the training table, or of one from [`Model::read_rows`].
    pub fn classify_table(&self, table: &Table) -> Result<Vec<usize>> {
        self.check_schema(table)?;
        Ok(self.predictor().labels(table))
    }

    pub(crate) fn check_schema(&self, table: &Table) -> Result<()> {
        if table.schema == self.schema {
            return Ok(());
        }
        Err(Error::usage("the table's columns are not the model's").help("read it with `Model::read_rows`"))
    }
}
