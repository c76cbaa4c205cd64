//! The answers for a whole table. Many rows advance through a tree a level at a time, with no branch on
//! their values, which is several times faster than mispredicting one's way down row by row. Whatever
//! is not a plain threshold is left to the reference predictor.

use std::ops::Range;

use rayon::prelude::*;

use super::{Answer, Model, Node, NodeId, Prediction, Predictor, Test, Tree};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::options::Number;

const BLOCK: usize = 512;

/// A node that compares a raw value with a threshold; any other node has `is_test` off.
#[derive(Clone, Copy, Default)]
struct Comparison {
    threshold: f64,
    children: [u32; 2],
    feature: u32,
    is_test: bool,
}

impl Predictor<'_> {
    pub fn answers(&self, table: &Table) -> Vec<Answer> {
        let trees = self.model.trees();
        let comparisons: Vec<_> = trees.par_iter().map(|tree| self.comparisons(tree)).collect();
        let leaf_answers: Vec<_> = self
            .model
            .only_tree()
            .into_iter()
            .flat_map(|tree| {
                tree.nodes().iter().map(move |node| match node {
                    Node::Leaf(leaf) => Some(self.leaf_answer(tree, leaf)),
                    Node::Split(_) => None,
                })
            })
            .collect();
        let block = |block: usize| {
            let rows = block * BLOCK..table.row_count().min((block + 1) * BLOCK);
            let row = |row: usize| move |feature: usize| table.columns[feature].get(row);
            if let [tree] = trees {
                let answer = |(index, node)| {
                    leaf_answers[self.descend(tree, node, &row(index))].unwrap_or_else(|| self.answer(&row(index)))
                };
                return rows.clone().zip(advance(&comparisons[0], table, rows)).map(answer).collect();
            }
            let mut sums = vec![self.model.scoring.base.clone(); rows.len()];
            for (tree, comparisons) in trees.iter().zip(&comparisons) {
                for ((index, node), sums) in rows.clone().zip(advance(comparisons, table, rows.clone())).zip(&mut sums)
                {
                    self.add_tree(tree, node, &row(index), 0.0, sums);
                }
            }
            sums.iter_mut().for_each(|sums| self.model.scoring.divide(sums));
            sums.iter().map(|scores| self.answer_of(scores)).collect::<Vec<_>>()
        };
        (0..table.row_count().div_ceil(BLOCK)).into_par_iter().flat_map_iter(block).collect()
    }

    /// The same with probabilities, for some of the rows.
    pub fn predictions(&self, table: &Table, rows: Range<usize>) -> Vec<Prediction> {
        rows.into_par_iter().map(|row| self.predict(|feature| table.columns[feature].get(row))).collect()
    }

    fn comparisons(&self, tree: &Tree) -> Vec<Comparison> {
        let (numbers, mut comparisons) = (&self.model.numbers, vec![Comparison::default(); tree.len()]);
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
