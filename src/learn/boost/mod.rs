//! Gradient boosting: small trees, each of which mends what the ones before it got wrong.

mod booster;
mod diet;
mod loss;
mod prices;

use rayon::prelude::*;

use super::binned::{Binned, Cuts};
use super::ensemble::{Job, Learned, tidied};
use super::size_limit::SizeLimit;
use super::{Progress, Settings};
use crate::data::{Table, limits};
use crate::error::{Result, counted};
use crate::math::Random;
use crate::model::Node;
use booster::{Booster, Recipe, Step};
pub(super) use diet::{Diet, Plan};
pub(super) use loss::Loss;

const LEAVES: usize = 31;
const LEARNING_RATE: f64 = 0.1;
const MOST_ROUNDS: usize = 2000;
/// Further folds are held out in turn until this many rows have been.
const ROWS_TO_HOLD_OUT: usize = 1500;
/// A round is the best so far only if it takes this share of the first loss off the best one.
const LEAST_IMPROVEMENT: f64 = 1e-3;

pub(super) fn least_rows(table: &Table, settings: &Settings) -> i32 {
    let usual = (table.row_count() as i32 / 10).clamp(1, if table.schema.class.is_nominal() { 10 } else { 5 });
    settings.asked_min_leaf.map_or(usual, |asked| asked as i32)
}

fn recipe(&Job { table, settings, .. }: &Job) -> Recipe {
    Recipe {
        limits: settings.limits(LEAVES),
        learning_rate: settings.learning_rate.unwrap_or(LEARNING_RATE) as f32,
        least_rows: least_rows(table, settings),
        damping: if table.schema.class.is_nominal() { 0.1 } else { 1.0 },
    }
}

pub(super) fn learn(job: &Job) -> Result<Learned> {
    let table = job.table;
    let settings = job.settings;
    // Bins of fewer than four rows would only fit noise.
    let binned = Binned::evenly(table, (table.row_count() / 4).clamp(32, Cuts::MOST));
    let loss = Loss::new(table);
    let recipe = recipe(job);
    let (rounds, progress) = match settings.trees {
        Some(rounds) => (rounds, job.progress),
        None => (best_rounds(job, &binned, &loss, recipe, job.progress.part(2)), job.progress.part(2)),
    };
    let limit = SizeLimit { rounds, trees_per_round: loss.score_count(), most_leaves: recipe.limits.leaves };
    let mut booster = Booster::new(&binned, &loss, recipe, table.all_rows(), Vec::new(), Random::new(settings.seed));
    let deviation = loss.standardised.deviation;
    let in_units = |score: f32| tidied(f64::from(score) * deviation, deviation);
    let base: Vec<_> =
        booster.base.iter().map(|&base| tidied(in_units(base) + loss.standardised.mean, deviation)).collect();
    let mut model = loss.model(&base, Vec::new());
    let mut nodes = 0;
    for round in 0..rounds {
        let steps = booster.round(round, None);
        nodes += steps.iter().map(|step| step.tree.len()).sum::<usize>();
        if settings.trees.is_some() {
            limit.check(nodes, round + 1, settings)?;
        } else if round > 0 && nodes > limits::NODES_IN_CODE.most {
            break;
        }
        for (score, Step { tree, values, .. }) in steps.into_iter().enumerate() {
            let leaf = |node: usize| (Node::scalar(in_units(values[node])), tree.rows(node).len() as f64);
            model.ensemble.trees.push(tree.to_tree(&binned, job.inputs, leaf).adding_to(loss.model_score(score)));
            model.needs_f64 |= tree.needs_f64(&binned.features);
        }
        progress.advance(1.0 / rounds as f64);
    }
    if settings.trees.is_none() {
        let done = counted(model.ensemble.trees.len() / loss.score_count(), "round");
        model.remarks.push(format!("Boosted for {done}, as chosen on held-out rows"));
    }
    Ok(model)
}

/// Boosts on some of the rows until the loss on the others stops falling.
fn best_rounds(job: &Job, binned: &Binned, loss: &Loss, recipe: Recipe, progress: Progress) -> usize {
    let booster = |(fold, [training, held_out]): (usize, [Vec<u32>; 2])| {
        Booster::new(binned, loss, recipe, training, held_out, Random::new(job.settings.seed).fork(fold))
    };
    let mut boosters: Vec<_> = job.held_out_folds(ROWS_TO_HOLD_OUT).into_iter().enumerate().map(booster).collect();
    let held_out_loss = |boosters: &[Booster]| {
        boosters.iter().map(|booster| loss.total(&booster.answers, &booster.held_out)).sum::<f64>()
    };
    let first = held_out_loss(&boosters);
    let mut best = (1, first);
    let mut largest_round = 0;
    let mut reported = 0.0;
    for round in 1..=MOST_ROUNDS {
        let sizes = boosters
            .par_iter_mut()
            .map(|booster| booster.round(round, None).iter().map(|step| step.tree.len()).sum::<usize>());
        largest_round = sizes.max().unwrap_or(0).max(largest_round);
        let patience = best.0 / 4 + (2.0 / recipe.learning_rate) as usize;
        // The model must still fit into source code. With no rows held out, its later trees are as large as its first.
        if round - best.0 > patience || round * largest_round > limits::NODES_IN_CODE.most / 2 {
            break;
        }
        let now = held_out_loss(&boosters);
        if now < best.1 - first * LEAST_IMPROVEMENT {
            best = (round, now);
        }
        // The end is not known, so each round stands for a share of what is left.
        progress.advance((1.0 - reported) / 150.0);
        reported += (1.0 - reported) / 150.0;
    }
    progress.advance(1.0 - reported);
    // All of the rows bear more rounds than some of them.
    best.0 + best.0 / 5
}
