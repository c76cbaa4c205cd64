//! One round of boosting: a tree per score, each a Newton step on the loss.

use rayon::prelude::*;

use super::loss::Loss;
use super::prices::Prices;
use crate::learn::binned::{
    BinTree, Binned, Found, Gradients, Histogram, LabelSums, Lanes, Limits, NodeTest, Objective, sum,
};
use crate::math::Random;

/// What the sums over all rows are scaled to, which leaves room for rounding.
const FULL_SCALE: f32 = 1e9;
/// A histogram of more cells than this is shared between threads.
const CELLS_PER_TASK: usize = 200_000;
/// No leaf moves a score further than this before the learning rate, however sure the model was of a wrong label.
const LONGEST_STEP: f32 = 10.0;
/// The share of the features that each tree sees, and the share of those that each node looks at.
const FEATURE_SHARE: f64 = 0.6;
/// Each tree sees at least this many features, if the table has them.
const FEW_FEATURES: usize = 12;
/// The share of the trees that cut each feature at random. They smooth the steps that the others leave.
const RANDOM_SHARE: f64 = 0.5;
/// The chance with which a row of mean importance is kept for a tree.
const ROW_SHARE: f32 = 0.8;
/// As `Gradients` has it, in rows of the mean weight.
const LABEL_DAMPING: f32 = 10.0;
const LEAST_GAIN: f32 = 1e-6;

#[derive(Clone, Copy)]
pub(in crate::learn) struct Recipe {
    pub limits: Limits,
    pub learning_rate: f32,
    pub least_rows: i32,
    /// As `Gradients` has it, in rows of the mean weight.
    pub damping: f32,
}

/// A tree with the value of each of its nodes that is a leaf.
pub(in crate::learn) struct Step {
    pub tree: BinTree,
    pub values: Vec<f32>,
    /// What its splits improve the objective by.
    pub gain: f32,
}

#[derive(Clone)]
pub(in crate::learn) struct Booster<'a> {
    pub binned: &'a Binned,
    pub loss: &'a Loss<'a>,
    pub recipe: Recipe,
    random: Random,
    pub training: Vec<u32>,
    pub held_out: Vec<u32>,
    pub base: Vec<f32>,
    pub scores: Vec<Vec<f32>>,
    pub answers: Vec<Vec<f32>>,
}

/// Memory that one tree leaves for the next.
#[derive(Default)]
struct Scratch {
    derivatives: [Vec<f32>; 2],
    amounts: Vec<Lanes>,
    histograms: Vec<Histogram>,
}

thread_local!(static SCRATCH: std::cell::Cell<Scratch> = std::cell::Cell::default());

impl<'a> Booster<'a> {
    pub fn new(
        binned: &'a Binned,
        loss: &'a Loss<'a>,
        recipe: Recipe,
        mut training: Vec<u32>,
        held_out: Vec<u32>,
        random: Random,
    ) -> Self {
        training.sort_unstable();
        let base = loss.start(&training);
        let scores: Vec<_> = base.iter().map(|&base| vec![base; loss.weights.len()]).collect();
        let mut answers = scores.clone();
        loss.answer(&scores, &mut answers);
        Self { binned, loss, recipe, random, training, held_out, base, scores, answers }
    }

    /// Grows the trees of one round and adds them to the scores.
    ///
    /// With `prices`, each split must pay. Nothing is then left to chance: too few trees would average it out.
    pub fn round(&mut self, number: usize, prices: Option<&Prices>) -> Vec<Step> {
        let mut scores = std::mem::take(&mut self.scores);
        let random = self.random.fork(number);
        let step = |(score, scores): (usize, &mut Vec<f32>)| {
            let mut scratch = SCRATCH.take();
            let (step, mut others) = self.step(score, random.fork(score), prices, &mut scratch);
            SCRATCH.set(scratch);
            let mut add =
                |leaf: usize, rows: &[u32]| rows.iter().for_each(|&row| scores[row as usize] += step.values[leaf]);
            (0..step.tree.len())
                .filter(|&node| step.tree.is_leaf(node))
                .for_each(|leaf| add(leaf, step.tree.rows(leaf)));
            others.extend(&self.held_out);
            step.tree.route(&self.binned.rows, others, add);
            step
        };
        let steps = scores.par_iter_mut().with_max_len(1).enumerate().map(step).collect();
        self.loss.answer(&scores, &mut self.answers);
        self.scores = scores;
        steps
    }

    /// Also returns the training rows that the tree was not grown on.
    fn step(
        &self,
        score: usize,
        mut random: Random,
        prices: Option<&Prices>,
        scratch: &mut Scratch,
    ) -> (Step, Vec<u32>) {
        let Scratch { derivatives, amounts, histograms: spare } = scratch;
        let recipe = self.recipe;
        self.loss.derivatives(score, &self.answers[score], derivatives);
        if prices.is_none() {
            thin(derivatives, random.below(1 << 30) as u32);
        }
        let [slope_scale, curvature_scale] =
            derivatives.each_ref().map(|amounts| FULL_SCALE / size_of_all(amounts).max(1e-6));
        let mut rows = self.training.clone();
        let mut others = self.training.clone();
        let [slopes, curvatures] = &*derivatives;
        let mut drawn = 0;
        for (at, &row) in self.training.iter().enumerate() {
            rows[drawn] = row;
            others[at - drawn] = row;
            drawn += usize::from(curvatures[row as usize] > 0.0 || prices.is_some());
        }
        rows.truncate(drawn);
        others.truncate(self.training.len() - drawn);
        amounts.resize(slopes.len(), Lanes::default());
        for row in rows.iter().map(|&row| row as usize) {
            amounts[row] =
                Gradients::amount(1, (curvatures[row] * curvature_scale) as i32, (slopes[row] * slope_scale) as i32);
        }
        let objective = Gradients {
            least_rows: recipe.least_rows,
            damping: recipe.damping * curvature_scale,
            label_damping: LABEL_DAMPING * curvature_scale,
        };
        let unit = slope_scale * (slope_scale / curvature_scale);

        // The wide columns are numbered after the features.
        let features = &self.binned.features;
        let wide = &self.binned.rows.wide;
        let mut chosen: Vec<_> = (0..features.len() + wide.len()).collect();
        random.shuffle(&mut chosen);
        let share = if prices.is_some() { 1.0 } else { FEATURE_SHARE };
        chosen.truncate(((chosen.len() as f64 * share).ceil() as usize).max(FEW_FEATURES));
        chosen.sort_unstable();
        let (chosen_bins, chosen_wide) = chosen.split_at(chosen.partition_point(|&feature| feature < features.len()));
        let mut kept: Vec<Option<Histogram>> = Vec::new();
        let is_random = random.fraction() < RANDOM_SHARE;
        let tree = BinTree::grow(&self.binned.rows, rows, recipe.limits, |tree, node, family| {
            kept.resize_with(tree.len(), || None);
            let (rows, may_split) = (tree.rows(node), |rows: &[u32]| rows.len() >= 2 * recipe.least_rows as usize);
            // The larger child's histogram is what the smaller one leaves of their parent's.
            let parent = family.and_then(|[parent, sibling]| Some((kept[parent].take()?, sibling)));
            if !may_split(rows) && parent.as_ref().is_none_or(|&(_, sibling)| !may_split(tree.rows(sibling))) {
                spare.extend(parent.map(|parent| parent.0).or(kept[node].take()));
                return None;
            }
            let histogram = kept[node]
                .take()
                .unwrap_or_else(|| self.histogram(rows, chosen_bins, amounts, spare.pop().unwrap_or_default()));
            if let Some((mut rest, sibling)) = parent {
                rest.subtract(&histogram);
                kept[sibling] = Some(rest);
            }
            let sure = chosen[random.below(chosen.len())];
            let draws = &mut random;
            let mut is_open = |feature: usize| feature == sure || draws.fraction() < FEATURE_SHARE;
            let of_wide = |&feature: &usize| {
                let sums = || LabelSums::new(wide, feature - features.len(), rows, &amounts[..]);
                match prices {
                    _ if !may_split(rows) => None,
                    Some(prices) => prices.best_wide(&sums(), wide, &objective, unit),
                    None if is_open(feature) => sums().best_test(&objective),
                    None => None,
                }
            };
            let wide_test = Found::best(chosen_wide.iter().filter_map(of_wide)).map(|found| found.map(NodeTest::Wide));
            let bin_test = if let Some(prices) = prices {
                prices.best(&histogram, features, &objective, unit)
            } else if is_random {
                Found::best(histogram.random_tests(features, &objective, draws))
            } else {
                may_split(rows).then(|| Found::best(histogram.best_tests(features, &objective, is_open))).flatten()
            };
            let found = Found::best(bin_test.map(|found| found.map(NodeTest::Bins)).into_iter().chain(wide_test));
            let found = found
                .filter(|found| found.gain > (LEAST_GAIN * unit).max(1e-6 * objective.undivided(&histogram.totals)));
            if found.is_some() {
                kept[node] = Some(histogram)
            } else {
                spare.push(histogram)
            }
            found
        });
        spare.extend(kept.into_iter().flatten());

        let mut values = vec![0.0; tree.len()];
        let mut gain = 0.0;
        let mut all = Lanes::default();
        for leaf in (0..tree.len()).filter(|&node| tree.is_leaf(node)) {
            let sums = tree.rows(leaf).iter().fold(Lanes::default(), |sums, &row| sum(sums, amounts[row as usize]));
            let curvature = sums[Gradients::CURVATURE] as f32 / curvature_scale + recipe.damping;
            let step = -sums[Gradients::SLOPE] as f32 / slope_scale / curvature;
            let longest = if self.loss.labels.is_empty() { f32::MAX } else { LONGEST_STEP };
            values[leaf] = recipe.learning_rate * step.clamp(-longest, longest);
            gain += objective.undivided(&[sums]);
            all = sum(all, sums);
        }
        (Step { tree, values, gain: (gain - objective.undivided(&[all])) / unit }, others)
    }

    fn histogram(&self, rows: &[u32], chosen: &[usize], amounts: &[Lanes], mut histogram: Histogram) -> Histogram {
        let Binned { features, rows: table } = self.binned;
        histogram.reset(features, chosen.iter().copied(), 1);
        let has_idle_threads = self.answers.len() < rayon::current_num_threads();
        if has_idle_threads && rows.len() * table.width > CELLS_PER_TASK.max(8 * histogram.size()) {
            let (first, second) = rows.split_at(rows.len() / 2);
            let half = |rows, histogram| self.histogram(rows, chosen, amounts, histogram);
            let (mut first, second) = rayon::join(|| half(first, histogram), || half(second, Histogram::default()));
            first.add(&second);
            return first;
        }
        histogram.add_rows(table, rows, amounts);
        histogram
    }
}

/// Keeps each row that matters little only by chance, and scales it up to stand for those that are dropped.
/// Late in boosting that is most rows. This is minimal variance sampling (Ibragimov and Gusev, 2019).
fn thin(derivatives: &mut [Vec<f32>; 2], seed: u32) {
    let total = derivatives.iter().map(|amounts| size_of_all(amounts)).sum::<f32>();
    let [slopes, curvatures] = derivatives;
    let scale = ROW_SHARE * slopes.len() as f32 / total.max(f32::MIN_POSITIVE);
    for (row, (slope, curvature)) in (seed..).zip(slopes.iter_mut().zip(curvatures)) {
        let mixed = row.wrapping_mul(0x9E37_79B1);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B);
        let chance = (slope.abs() + *curvature) * scale;
        let factor = if chance >= 1.0 { 1.0 } else { 1.0 / chance };
        let factor = if ((mixed >> 8) as i32 as f32) < chance * 16_777_216.0 { factor } else { 0.0 };
        *slope *= factor;
        *curvature = (*curvature + f32::MIN_POSITIVE) * factor;
    }
}

/// The sum of the sizes, in a fixed order that vectorises.
fn size_of_all(amounts: &[f32]) -> f32 {
    let part = |amounts: &[f32]| {
        let (eights, rest) = amounts.as_chunks::<8>();
        let mut sums = [0f32; 8];
        eights.iter().for_each(|eight| (0..8).for_each(|lane| sums[lane] += eight[lane].abs()));
        f64::from(sums.iter().chain(rest).map(|sum| sum.abs()).sum::<f32>())
    };
    amounts.chunks(1 << 14).map(part).sum::<f64>() as f32
}
