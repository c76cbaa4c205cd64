//! Gradient boosting: small trees, each of which mends what the ones before it got wrong.

mod booster;
mod loss;

use rayon::prelude::*;

use super::Progress;
use super::binned::{Binned, Cuts};
use super::ensemble::{Ensemble, Job};
use crate::data::limits;
use crate::error::{Result, counted};
use crate::math::Random;
use crate::model::Node;
use booster::{Booster, Recipe, Step};
use loss::Loss;

const LEAVES: usize = 31;
const LEARNING_RATE: f64 = 0.1;
const MOST_ROUNDS: usize = 2000;
const FOLDS: usize = 5;
/// Further folds are held out in turn until this many rows have been.
const ROWS_TO_HOLD_OUT: usize = 1500;
/// A round is the best so far only if it takes this share of the first loss off the best one.
const LEAST_IMPROVEMENT: f64 = 1e-3;

fn recipe(job: &Job) -> Recipe {
    let (least_rows, damping) = if job.table.schema.class.is_nominal() { (10, 0.1) } else { (5, 1.0) };
    let least_rows = (job.table.row_count() as i32 / 10).clamp(1, least_rows);
    Recipe {
        limits: job.settings.limits(LEAVES),
        learning_rate: job.settings.learning_rate.unwrap_or(LEARNING_RATE) as f32,
        least_rows: job.settings.asked_min_leaf.map_or(least_rows, |asked| asked as i32),
        damping,
    }
}

pub(super) fn learn(job: &Job) -> Result<Ensemble> {
    let (table, settings) = (job.table, job.settings);
    // Bins of fewer than four rows would only fit noise.
    let binned = Binned::evenly(table, (table.row_count() / 4).clamp(32, Cuts::MOST));
    let (loss, recipe) = (Loss::new(table), recipe(job));
    let (rounds, progress) = match settings.trees {
        Some(rounds) => (rounds, job.progress),
        None => (best_rounds(job, &binned, &loss, recipe, job.progress.part(2)), job.progress.part(2)),
    };
    limits::NODES.check(rounds * loss.score_count())?;
    let mut booster = Booster::new(&binned, &loss, recipe, table.all_rows(), Vec::new(), Random::new(settings.seed));
    let in_units = |score: f32| loss.standardised.tidied(f64::from(score) * loss.standardised.deviation);
    let base: Vec<_> =
        booster.base.iter().map(|&base| loss.standardised.tidied(in_units(base) + loss.standardised.mean)).collect();
    let remarks = settings
        .trees
        .is_none()
        .then(|| format!("Boosted for {}, as chosen on held-out rows", counted(rounds, "round")));
    let mut model = Ensemble {
        scoring: loss.scoring(&base),
        trees: Vec::new(),
        needs_f64: false,
        remarks: remarks.into_iter().collect(),
    };
    let mut nodes = 0;
    for round in 0..rounds {
        for (score, Step { tree, values }) in booster.round(round).into_iter().enumerate() {
            let leaf = |node: usize| (Node::scalar(in_units(values[node])), tree.rows(node).len() as f64);
            model.trees.push(tree.to_tree(&binned.features, job.numbers, leaf).adding_to(loss.model_score(score)));
            model.needs_f64 |= tree.needs_f64(&binned.features);
            nodes += tree.len();
        }
        limits::NODES.check(nodes)?;
        progress.advance(1.0 / rounds as f64);
    }
    Ok(model)
}

/// Boosts on some of the rows until the loss on the others stops falling.
fn best_rounds(job: &Job, binned: &Binned, loss: &Loss, recipe: Recipe, progress: Progress) -> usize {
    let folds = job.settings.folds(job.table, job.table.all_rows(), FOLDS);
    let wanted = (ROWS_TO_HOLD_OUT * folds.len()).div_ceil(job.table.row_count()).min(folds.len());
    // The last folds come first, since rows in order are best tested on the latest.
    let booster = |fold: usize| {
        let random = Random::new(job.settings.seed).fork(fold);
        Booster::new(binned, loss, recipe, folds.others(fold), folds.held_out(fold).to_vec(), random)
    };
    let usable =
        (0..folds.len()).rev().filter(|&fold| (1..job.table.row_count()).contains(&folds.held_out(fold).len()));
    let mut boosters: Vec<_> = usable.take(wanted).map(booster).collect();
    let held_out_loss = |boosters: &[Booster]| {
        boosters.iter().map(|booster| loss.total(&booster.answers, &booster.held_out)).sum::<f64>()
    };
    let first = held_out_loss(&boosters);
    let (mut best, mut nodes, mut reported) = ((1, first), 0, 0.0);
    for round in 1..=MOST_ROUNDS {
        let sizes = boosters
            .par_iter_mut()
            .map(|booster| booster.round(round).iter().map(|step| step.tree.len()).sum::<usize>());
        nodes += sizes.max().unwrap_or(0);
        let patience = best.0 / 4 + (2.0 / recipe.learning_rate) as usize;
        // The model must still fit into source code.
        if round - best.0 > patience || nodes > limits::NODES_IN_CODE.most / 2 {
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
