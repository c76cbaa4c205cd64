//! The answers for a whole table. Many rows advance through a tree a level at a time, with no branch on
//! their values, which is several times faster than mispredicting one's way down row by row. A sum of
//! trees goes by its ranks where it has them. Otherwise, what is not a plain threshold is left to the reference predictor.

use std::ops::Range;

use rayon::prelude::*;

use super::ranking::Scorer;
use super::{Answer, Model, Node, NodeId, Prediction, Predictor, Test, Tree};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::options::Number;

const BLOCK: usize = 512;
/// Predictions are worked out in runs that have about this many scores together.
const SCORES_AT_ONCE: usize = 1 << 19;

/// A node that compares a raw value with a threshold; any other node has `is_test` off.
#[derive(Clone, Copy, Default)]
struct Comparison {
    threshold: f64,
    children: [u32; 2],
    feature: u32,
    is_test: bool,
}

/// What takes a block of rows through the trees.
enum Route<'a> {
    Ranks(Box<Scorer<'a>>),
    /// Those of each tree.
    Comparisons(Vec<Vec<Comparison>>),
}

impl Predictor<'_> {
    pub fn answers(&self, table: &Table) -> Vec<Answer> {
        let Some(tree) = self.model.only_tree() else {
            return self.of_scores(&self.route(), table, 0..table.row_count(), |_, scores| self.answer_of(scores));
        };
        let leaf_answer = |node: &Node| match node {
            Node::Leaf(leaf) => Some(self.leaf_answer(tree, leaf)),
            Node::Split(_) => None,
        };
        let comparisons = self.comparisons(tree);
        let leaf_answers = Vec::from_iter(tree.nodes().iter().map(leaf_answer));
        let answer = |(index, node)| {
            let row = row_of(table, index);
            leaf_answers[self.descend(tree, node, &row)].unwrap_or_else(|| self.answer(&row))
        };
        let block = |rows: Range<usize>| rows.clone().zip(advance(&comparisons, table, rows)).map(answer);
        blocks(0..table.row_count(), BLOCK).flat_map_iter(block).collect()
    }

    /// The same with probabilities, in runs of rows so that they need not all be in memory.
    pub fn predictions(&self, table: &Table) -> impl Iterator<Item = Vec<Prediction>> {
        let route = self.route();
        let rows = table.row_count();
        let step = SCORES_AT_ONCE / self.model.schema.labels().len().max(8);
        let prediction = move |row: usize, scores: &[f64]| self.prediction_of(scores.to_vec(), row_of(table, row));
        (0..rows)
            .step_by(step)
            .map(move |first| self.of_scores(&route, table, first..rows.min(first + step), prediction))
    }

    fn route(&self) -> Route<'_> {
        let comparisons = || self.model.trees().par_iter().map(|tree| self.comparisons(tree)).collect();
        Scorer::of(*self).map_or_else(|| Route::Comparisons(comparisons()), |scorer| Route::Ranks(scorer.into()))
    }

    /// What `finish` makes of each row's number and scores.
    fn of_scores<T: Send>(
        &self,
        route: &Route,
        table: &Table,
        rows: Range<usize>,
        finish: impl Fn(usize, &[f64]) -> T + Sync,
    ) -> Vec<T> {
        let scoring = &self.model.scoring;
        let block = |rows: Range<usize>| {
            let mut sums = match route {
                Route::Ranks(scorer) => scorer.sums(table, rows.clone()),
                Route::Comparisons(comparisons) => self.sums(comparisons, table, rows.clone()),
            };
            scoring.divide(&mut sums);
            Vec::from_iter(rows.zip(sums.chunks_exact(scoring.base.len())).map(|(row, scores)| finish(row, scores)))
        };
        let size = if let Route::Ranks(scorer) = route { scorer.rows_per_block() } else { BLOCK };
        let share = rows.len().div_ceil(rayon::current_num_threads()).max(1);
        blocks(rows, size.min(share)).flat_map_iter(block).collect()
    }

    /// The sums of all trees, row after row.
    fn sums(&self, comparisons: &[Vec<Comparison>], table: &Table, rows: Range<usize>) -> Vec<f64> {
        let base = &self.model.scoring.base;
        let mut sums = base.repeat(rows.len());
        for (tree, comparisons) in self.model.trees().iter().zip(comparisons) {
            let reached = rows.clone().zip(advance(comparisons, table, rows.clone()));
            for ((row, node), sums) in reached.zip(sums.chunks_exact_mut(base.len())) {
                self.add_tree(tree, node, &row_of(table, row), 0.0, sums);
            }
        }
        sums
    }

    fn comparisons(&self, tree: &Tree) -> Vec<Comparison> {
        let numbers = &self.model.numbers;
        let mut comparisons = vec![Comparison::default(); tree.len()];
        for (id, split) in tree.splits().filter(|(_, split)| !numbers.is_zero_missing(split.feature)) {
            let threshold = match split.test {
                Test::AtMost(threshold) if numbers.kind == Number::F64 => threshold,
                Test::AtMost(_) | Test::Below(_) => numbers.last_of_first_branch(split.feature, &split.test),
                _ => continue,
            };
            let children = [split.children[0] as u32, split.children[1] as u32];
            comparisons[id] = Comparison { threshold, children, feature: split.feature as u32, is_test: true };
        }
        comparisons
    }
}

fn row_of(table: &Table, row: usize) -> impl Fn(usize) -> f64 {
    move |feature| table.columns[feature].get(row)
}

fn blocks(rows: Range<usize>, size: usize) -> impl ParallelIterator<Item = Range<usize>> {
    let end = rows.end;
    rows.into_par_iter().step_by(size).map(move |first| first..end.min(first + size))
}

/// The node at which each row meets a leaf, a missing value or another kind of test.
fn advance(comparisons: &[Comparison], table: &Table, rows: Range<usize>) -> impl Iterator<Item = NodeId> + use<> {
    let mut nodes = [0u32; BLOCK];
    let mut active: [u16; BLOCK] = std::array::from_fn(|row| row as u16);
    let mut count = if comparisons[0].is_test { rows.len() } else { 0 };
    while count > 0 {
        for index in 0..std::mem::take(&mut count) {
            let row = usize::from(active[index]);
            let comparison = &comparisons[nodes[row] as usize];
            let value = table.columns[comparison.feature as usize].get(rows.start + row);
            if !value.is_nan() {
                nodes[row] = comparison.children[usize::from(value > comparison.threshold)];
                active[count] = row as u16;
                count += usize::from(comparisons[nodes[row] as usize].is_test);
            }
        }
    }
    nodes.into_iter().map(|node| node as NodeId)
}

impl Model {
    /// The label of each row of the training table, or of one from [`Model::read_rows`].
    pub fn classify_table(&self, table: &Table) -> Result<Vec<usize>> {
        if self.predicts_value() {
            return Err(Error::usage("the model predicts a value, not a label").help("call `predict_table`"));
        }
        Ok(self.predict_table(table)?.into_iter().map(|label| label as usize).collect())
    }

    /// The value of each row, or for a model of labels its label's index.
    pub fn predict_table(&self, table: &Table) -> Result<Vec<f64>> {
        self.check_schema(table)?;
        Ok(self.predictor().answers(table).into_iter().map(Answer::number).collect())
    }
}
