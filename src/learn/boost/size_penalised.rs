//! Boosting for a budget of bytes: splits pay for their bits, all leaves are refitted together, and then rounded.
//!
//! A constant that gives no reason for its value has no recorded derivation. The method as a whole was tuned by trial
//! on the twelve tables that `docs/benchmarks.md` uses for `--max-bytes`.

use rayon::prelude::*;

use super::booster::{BoostParameters, BoostedTree, Booster};
use super::loss::Loss;
use super::settings::least_rows;
use super::size_penalty::SizePenalty;
use crate::learn::binned::{BinTree, Binned, TreeLimits};
use crate::learn::learned::Learned;
use crate::learn::tree_options::SizeOptions;
use crate::math::ordered_key;
use crate::model::{FeatureInput, Node, Tree};

/// The price of a bit, as a share of what the bits of the round before gained. A lower one gives larger trees.
const PRICE_SHARE: f32 = 0.55;
const MOST_LEAVES: usize = 64;
const MOST_ROUNDS: usize = 1500;
/// Boosting is over when a round has come up empty at this many ever lower prices.
const MOST_EMPTY_ROUNDS: usize = 6;
/// The share of a Newton step that a refit takes, since the trees of a round all step at once.
const REFIT_RATE: f32 = 0.7;
/// The longest Newton step of a refit, in units of a score.
const LONGEST_REFIT_STEP: f32 = 2.0;
/// How often the trees that are kept are refitted before their leaves are rounded, and again after.
const FINAL_REFITS: usize = 2;
/// The L2 penalty while a tree is grown, in rows. Refits have their own.
const GROWING_L2_PENALTY: f32 = 1.0;
/// The leaves of each tree in the trial round, which sets the first price of a bit.
const TRIAL_LEAVES: usize = 4;
/// The ensemble grows by one part in this many between two refits.
const GROWTH_PARTS: usize = 6;
/// The finest step of the leaves that is tried lies this many powers of two below the target's standard deviation.
const FINEST_STEP_BITS: i32 = 10;
/// How many powers of two are tried as the step, from the finest up.
const STEPS_TRIED: i32 = 12;
/// The base is a whole number of steps with about this many bits at most, of the 53 that a double holds exactly.
const MOST_BASE_BITS: i32 = 50;
/// Below the exponent of any double. It stands in for that of 0, which would overflow in a subtraction.
const EXPONENT_OF_ZERO: i32 = -2000;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::learn) struct PenalisedParameters {
    pub learning_rate: f32,
    /// The L2 penalty of a refit, in rows: how hard it pulls each leaf towards 0.
    pub l2_penalty: f32,
    pub leaf_bits: u32,
}

#[derive(Clone)]
struct RefittableTree {
    score: usize,
    tree: BinTree,
    leaves: Vec<FittedLeaf>,
}

#[derive(Clone, Copy)]
struct FittedLeaf {
    node: usize,
    value: f32,
    rows: usize,
    /// With the L2 penalty: how much the loss minds a change to the value.
    hessian: f32,
}

impl RefittableTree {
    /// Each leaf as the nearest of `levels` neighbouring multiples of `step`.
    fn rounded(&self, step: f32, levels: f32) -> impl Iterator<Item = f32> {
        let steps = move || self.leaves.iter().map(move |leaf| (leaf.value / step).round());
        let least = steps().fold(f32::MAX, f32::min);
        let most = steps().fold(f32::MIN, f32::max);
        let low = (-levels / 2.0).min(most + 1.0 - levels).max(least);
        steps().map(move |steps| steps.clamp(low, low + levels - 1.0))
    }
}

#[derive(Clone)]
pub(in crate::learn) struct SizePenalisedBooster<'a> {
    booster: Booster<'a>,
    parameters: PenalisedParameters,
    penalty: SizePenalty,
    trees: Vec<RefittableTree>,
    rounds: usize,
    empty_rounds: usize,
}

impl<'a> SizePenalisedBooster<'a> {
    pub fn new(binned: &'a Binned, loss: &'a Loss<'a>, parameters: PenalisedParameters, size: SizeOptions) -> Self {
        let limits = TreeLimits { leaves: MOST_LEAVES, depth: size.max_depth };
        let least_rows = least_rows(loss.table, size);
        let learning_rate = parameters.learning_rate;
        let growing = BoostParameters { limits, learning_rate, least_rows, l2_penalty: GROWING_L2_PENALTY };
        let booster = Booster::new(binned, loss, growing, loss.table.all_rows(), Vec::new());
        let mut penalised = Self {
            booster,
            parameters,
            penalty: SizePenalty::default(),
            trees: Vec::new(),
            rounds: 0,
            empty_rounds: 0,
        };
        // A trial round of small trees shows what a bit is worth.
        let mut trial = penalised.clone();
        trial.booster.parameters.limits.leaves = TRIAL_LEAVES;
        trial.add_round();
        penalised.penalty.per_bit = trial.penalty.per_bit;
        penalised
    }

    fn add_round(&mut self) {
        let mut gain = 0.0;
        let mut bits = 0.0;
        let round = self.penalty.round(&mut self.booster);
        for (score, BoostedTree { mut tree, values, gain: own }) in round.into_iter().enumerate() {
            if tree.is_leaf(0) {
                self.booster.base[score] += values[0];
                continue;
            }
            gain += own;
            bits += tree.tests().iter().map(|test| self.penalty.buy(test, &self.booster.binned.rows.wide)).sum::<f32>();
            let leaf =
                |node: usize| FittedLeaf { node, value: values[node], rows: tree.rows(node).len(), hessian: 1.0 };
            let leaves = tree.leaves().map(leaf).collect();
            tree.forget_rows();
            self.trees.push(RefittableTree { score, tree, leaves });
        }
        self.rounds += 1;
        if bits == 0.0 {
            self.empty_rounds += 1;
            self.penalty.per_bit /= 2.0;
        } else {
            self.empty_rounds = 0;
            self.penalty.per_bit = PRICE_SHARE * gain / bits;
        }
    }

    fn leaf_count(&self) -> usize {
        self.trees.iter().map(|fitted| fitted.leaves.len()).sum()
    }

    fn is_over(&self) -> bool {
        // A new set of many categories takes so many bits that it pays only once the price has been halved more often.
        let wide = &self.booster.binned.rows.wide;
        let more_rounds = wide.iter().map(|column| column.category_count.ilog2() as usize).max().unwrap_or(0);
        self.rounds >= MOST_ROUNDS || self.empty_rounds >= MOST_EMPTY_ROUNDS + more_rounds
    }

    /// Boosts on until the model no longer `fits` or has `most_leaves`, and returns the most of it that does fit.
    pub fn within(&mut self, most_leaves: usize, fits: impl Fn(Learned) -> bool) -> Option<Learned> {
        let first_fit = |penalised: &Self, count: usize| fits(penalised.ensemble(count, penalised.best_exponent()));
        while !self.is_over()
            && self.leaf_count() < most_leaves
            && (self.trees.is_empty() || first_fit(self, self.trees.len()))
        {
            let wanted = self.leaf_count() + self.leaf_count() / GROWTH_PARTS;
            while !self.is_over() && self.leaf_count() <= wanted {
                self.add_round();
            }
            self.refit(None);
        }
        let counts: Vec<_> = (1..=self.trees.len()).collect();
        let mut count = counts.partition_point(|&count| first_fit(self, count));
        let mut kept = self.clone();
        while count > 0 {
            kept.keep_first(count);
            for _ in 0..FINAL_REFITS {
                kept.refit(None);
            }
            let mut rounded = kept.clone();
            let exponent = kept.best_exponent();
            rounded.round_base(exponent);
            for _ in 0..FINAL_REFITS {
                rounded.refit(Some(exponent));
            }
            let fitting = (1..=count).rev().find(|&fewer| fits(rounded.ensemble(fewer, exponent)))?;
            if fitting == count {
                return Some(rounded.ensemble(count, exponent));
            }
            count = fitting;
        }
        None
    }

    fn keep_first(&mut self, count: usize) {
        let Booster { binned, loss, training, scores, answers, .. } = &mut self.booster;
        for RefittableTree { score, tree, leaves } in self.trees.drain(count..) {
            tree.route(&binned.rows, training.clone(), |node, rows| {
                let value = leaves[leaves.partition_point(|leaf| leaf.node < node)].value;
                for &row in rows.iter() {
                    scores[score][row as usize] -= value;
                }
            });
        }
        loss.answer(scores, answers);
    }

    /// A power of two in the table's unit, as a step of the scores.
    fn step(&self, exponent: i32) -> f32 {
        (libm::ldexp(1.0, exponent) / self.booster.loss.standardised.deviation) as f32
    }

    fn levels(&self) -> f32 {
        (1 << self.parameters.leaf_bits) as f32
    }

    /// The power of two whose multiples are nearest to the leaves.
    fn best_exponent(&self) -> i32 {
        let error = |&exponent: &i32| {
            let step = self.step(exponent);
            let pairs =
                self.trees.iter().flat_map(|fitted| fitted.leaves.iter().zip(fitted.rounded(step, self.levels())));
            let error: f32 = pairs.map(|(leaf, steps)| leaf.hessian * (leaf.value - steps * step).powi(2)).sum();
            ordered_key(error.into())
        };
        let standardised = &self.booster.loss.standardised;
        let finest_useful = libm::ilogb(standardised.deviation) - FINEST_STEP_BITS;
        let finest_exact = libm::ilogb(standardised.mean).max(EXPONENT_OF_ZERO) - MOST_BASE_BITS;
        let finest = finest_useful.max(finest_exact);
        (finest..finest + STEPS_TRIED).min_by_key(error).unwrap_or(finest)
    }

    fn base(&self, score: usize, exponent: i32) -> f64 {
        let standardised = &self.booster.loss.standardised;
        let base = f64::from(self.booster.base[score]) * standardised.deviation + standardised.mean;
        libm::ldexp(libm::ldexp(base, -exponent).round(), exponent)
    }

    fn round_base(&mut self, exponent: i32) {
        let standardised = &self.booster.loss.standardised;
        for score in 0..self.booster.base.len() {
            let rounded = ((self.base(score, exponent) - standardised.mean) / standardised.deviation) as f32;
            let change = rounded - std::mem::replace(&mut self.booster.base[score], rounded);
            for own in self.booster.scores[score].iter_mut() {
                *own += change;
            }
        }
    }

    /// Moves each tree's leaves to suit all of the others, and with an `exponent` onto multiples of that power of two.
    fn refit(&mut self, exponent: Option<i32>) {
        let step = exponent.map(|exponent| self.step(exponent));
        let levels = self.levels();
        let l2_penalty = self.parameters.l2_penalty;
        let Booster { binned, loss, training, scores, answers, .. } = &mut self.booster;
        for round in self.trees.chunk_by_mut(|earlier, later| earlier.score < later.score) {
            let mut own_scores: Vec<_> = round.iter().map(|fitted| std::mem::take(&mut scores[fitted.score])).collect();
            round.par_iter_mut().zip(&mut own_scores).for_each(|(fitted, scores)| {
                let mut derivatives = [Vec::new(), Vec::new()];
                let mut reached = Vec::new();
                let before: Vec<_> = fitted.leaves.iter().map(|leaf| leaf.value).collect();
                loss.derivatives(fitted.score, &answers[fitted.score], &mut derivatives);
                fitted.tree.route(&binned.rows, training.clone(), |node, rows| {
                    let place = fitted.leaves.partition_point(|leaf| leaf.node < node);
                    let [gradient, hessian] = derivatives
                        .each_ref()
                        .map(|of_rows| rows.iter().map(|&row| of_rows[row as usize]).sum::<f32>());
                    let leaf = &mut fitted.leaves[place];
                    leaf.hessian = hessian + l2_penalty;
                    let newton_step = (gradient + l2_penalty * leaf.value) / leaf.hessian;
                    leaf.value -= REFIT_RATE * newton_step.clamp(-LONGEST_REFIT_STEP, LONGEST_REFIT_STEP);
                    reached.push((place, rows.to_vec()));
                });
                if let Some(step) = step {
                    let rounded: Vec<_> = fitted.rounded(step, levels).collect();
                    for (leaf, steps) in fitted.leaves.iter_mut().zip(rounded) {
                        leaf.value = steps * step;
                    }
                }
                for (place, rows) in reached {
                    let change = fitted.leaves[place].value - before[place];
                    for &row in rows.iter() {
                        scores[row as usize] += change;
                    }
                }
            });
            for (fitted, own) in round.iter().zip(own_scores) {
                scores[fitted.score] = own;
            }
            loss.answer(scores, answers);
        }
    }

    /// The first `count` trees, with their leaves rounded.
    fn ensemble(&self, count: usize, exponent: i32) -> Learned {
        let Booster { binned, loss, .. } = &self.booster;
        let step = self.step(exponent);
        let inputs = vec![FeatureInput::default(); loss.table.columns.len()];
        let tree = |fitted: &RefittableTree| -> Tree {
            let steps: Vec<_> = fitted.rounded(step, self.levels()).collect();
            let leaf = |node: usize| {
                let place = fitted.leaves.partition_point(|leaf| leaf.node < node);
                (Node::scalar(libm::ldexp(steps[place].into(), exponent) + 0.0), fitted.leaves[place].rows as f64)
            };
            fitted.tree.to_tree(binned, &inputs, leaf).adding_to(loss.model_score(fitted.score))
        };
        let base: Vec<_> = (0..loss.score_count()).map(|score| self.base(score, exponent)).collect();
        loss.model(&base, self.trees[..count].iter().map(tree).collect())
    }
}
