//! Choosing the number of rounds on held-out rows.

use rayon::prelude::*;

use super::booster::{BoostParameters, Booster};
use super::loss::Loss;
use super::stochastic;
use crate::data::limits;
use crate::learn::Progress;
use crate::learn::binned::Binned;
use crate::learn::context::FitContext;

const MOST_ROUNDS: usize = 2000;
/// Further folds are held out in turn until this many rows have been.
const ROWS_TO_HOLD_OUT: usize = 1500;
/// A round is the best so far only if it takes this share of the first loss off the best one.
const LEAST_IMPROVEMENT: f64 = 1e-3;
/// Past the best round, boosting goes on until the learning rates add up to `PATIENCE`, and then for one part in
/// `PATIENCE_PARTS` of the rounds that it took to get there.
const PATIENCE: f32 = 2.0;
const PATIENCE_PARTS: usize = 4;
/// All of the rows bear more rounds than some of them do, by one part in this many.
const EXTRA_PARTS: usize = 5;
/// The end is not known, so each round stands for one part in this many of the progress that is left.
const PROGRESS_PARTS: f64 = 150.0;

/// Boosts on some of the rows until the loss on the others stops falling.
pub(super) fn best_rounds(
    context: &FitContext,
    binned: &Binned,
    loss: &Loss,
    parameters: BoostParameters,
    progress: Progress,
) -> usize {
    let booster = |[training, held_out]: [Vec<u32>; 2]| Booster::new(binned, loss, parameters, training, held_out);
    let mut boosters: Vec<_> = context.held_out_folds(ROWS_TO_HOLD_OUT).into_iter().map(booster).collect();
    let held_out_loss = |boosters: &[Booster]| {
        boosters.iter().map(|booster| loss.total(&booster.answers, &booster.held_out)).sum::<f64>()
    };
    let first_loss = held_out_loss(&boosters);
    let mut best_round = 1;
    let mut best_loss = first_loss;
    let mut most_nodes = 0;
    let mut reported = 0.0;
    for round in 1..=MOST_ROUNDS {
        let nodes = boosters.par_iter_mut().enumerate().map(|(fold, booster)| {
            let trees = stochastic::round(booster, &context.resampling.random().fork(fold).fork(round));
            trees.iter().map(|boosted| boosted.tree.len()).sum::<usize>()
        });
        most_nodes = nodes.max().unwrap_or(0).max(most_nodes);
        let patience = best_round / PATIENCE_PARTS + (PATIENCE / parameters.learning_rate) as usize;
        // The model must still fit into source code. With no rows held out, its later trees are as large as its first.
        if round - best_round > patience || round * most_nodes > limits::NODES_IN_CODE.most / 2 {
            break;
        }
        let now = held_out_loss(&boosters);
        if now < best_loss - first_loss * LEAST_IMPROVEMENT {
            best_round = round;
            best_loss = now;
        }
        let advance = (1.0 - reported) / PROGRESS_PARTS;
        progress.advance(advance);
        reported += advance;
    }
    progress.advance(1.0 - reported);
    best_round + best_round / EXTRA_PARTS
}
