//! The state of boosting: each row's scores, to which every round adds one tree per score.

use rayon::prelude::*;

use super::loss::Loss;
use super::newton::TreeBuffers;
use crate::learn::binned::{BinTree, Binned, TreeLimits};

#[derive(Clone, Copy)]
pub(super) struct BoostParameters {
    pub limits: TreeLimits,
    pub learning_rate: f32,
    pub least_rows: i32,
    /// In rows of the mean weight.
    pub l2_penalty: f32,
}

/// A tree with the value of each of its nodes that is a leaf.
pub(super) struct BoostedTree {
    pub tree: BinTree,
    pub values: Vec<f32>,
    /// What its splits improve the objective by.
    pub gain: f32,
}

#[derive(Clone)]
pub(super) struct Booster<'a> {
    pub binned: &'a Binned,
    pub loss: &'a Loss<'a>,
    pub parameters: BoostParameters,
    pub training: Vec<u32>,
    pub held_out: Vec<u32>,
    pub base: Vec<f32>,
    pub scores: Vec<Vec<f32>>,
    pub answers: Vec<Vec<f32>>,
}

thread_local!(static BUFFERS: std::cell::Cell<TreeBuffers> = std::cell::Cell::default());

impl<'a> Booster<'a> {
    pub fn new(
        binned: &'a Binned,
        loss: &'a Loss<'a>,
        parameters: BoostParameters,
        mut training: Vec<u32>,
        held_out: Vec<u32>,
    ) -> Self {
        training.sort_unstable();
        let base = loss.start(&training);
        let scores: Vec<_> = base.iter().map(|&base| vec![base; loss.weights.len()]).collect();
        let mut answers = scores.clone();
        loss.answer(&scores, &mut answers);
        Self { binned, loss, parameters, training, held_out, base, scores, answers }
    }

    /// Has `grow` make a tree for each score, and adds the trees to the scores.
    ///
    /// `grow` finds the score's derivatives in the buffers, and also returns the training rows that it left out.
    pub fn round(
        &mut self,
        grow: impl Fn(&Self, usize, &mut TreeBuffers) -> (BoostedTree, Vec<u32>) + Sync,
    ) -> Vec<BoostedTree> {
        let mut scores = std::mem::take(&mut self.scores);
        let add_tree = |(score, scores): (usize, &mut Vec<f32>)| {
            let mut buffers = BUFFERS.take();
            self.loss.derivatives(score, &self.answers[score], &mut buffers.derivatives);
            let (boosted, mut unseen) = grow(self, score, &mut buffers);
            BUFFERS.set(buffers);
            let mut add = |leaf: usize, rows: &[u32]| {
                for &row in rows {
                    scores[row as usize] += boosted.values[leaf];
                }
            };
            for leaf in boosted.tree.leaves() {
                add(leaf, boosted.tree.rows(leaf));
            }
            unseen.extend(&self.held_out);
            boosted.tree.route(&self.binned.rows, unseen, add);
            boosted
        };
        let trees = scores.par_iter_mut().with_max_len(1).enumerate().map(add_tree).collect();
        self.loss.answer(&scores, &mut self.answers);
        self.scores = scores;
        trees
    }
}
