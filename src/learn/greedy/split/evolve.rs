//! Mitrofanov's split search: one feature by the separation of its class means, then its threshold
//! by differential evolution. `docs/learners.md` lists what the paper leaves open and our choices.

use super::{Candidate, Known, Shape, Splitter, categorical};
use crate::learn::sample::Sample;
use crate::math::Random;
use crate::math::at_least;

/// The paper's number. It leaves the constants below open.
const EVALUATIONS: usize = 300;
const POPULATION: usize = 15;
/// One kind of mutation moves towards one of this many best members.
const ELITE: usize = POPULATION / 5;
/// How many generations' scale factors are remembered, and the scale of the Cauchy distribution around each.
const MEMORY: usize = 5;
const FACTOR_SPREAD: f64 = 0.1;
const STRATEGIES: usize = 4;
/// A class with no more weight than this is only what rounding left of it.
const WEIGHT_NOISE: f64 = 1e-9;

/// The test of the best separated feature that can split at all.
pub(super) fn candidate(splitter: &Splitter, sample: &Sample, random: &mut Random) -> Option<Candidate> {
    let known = sample.lists.iter().map(|list| Known::new(sample, list, &splitter.levels[list.feature as usize]));
    let mut features: Vec<_> = known.map(|known| (separation(&known), known)).collect();
    features.sort_by(|a, b| b.0.total_cmp(&a.0));
    features.iter().find_map(|(_, known)| {
        if known.levels.is_nominal {
            categorical::candidate(splitter, known)
        } else {
            threshold(splitter, known, random)
        }
    })
}

/// The share of the feature's variance that lies between its class means, so that units do not
/// matter. A categorical feature counts as one indicator a category.
fn separation(known: &Known) -> f64 {
    // The variance between the class means of a quantity whose sum in each class is given.
    let between = |sums: &[f64]| {
        let of_classes: f64 = sums
            .iter()
            .zip(&*known.totals)
            .filter(|(_, total)| **total > WEIGHT_NOISE)
            .map(|(sum, total)| sum * sum / total)
            .sum();
        of_classes - sums.iter().sum::<f64>().powi(2) / known.weight
    };
    let mut explained = 0.0;
    let mut variance = 0.0;
    if known.levels.is_nominal {
        known.for_each_value(|_, counts| {
            let weight: f64 = counts.iter().sum();
            explained += between(counts);
            variance += weight - weight * weight / known.weight;
        });
    } else {
        let mut sums = vec![0.0; known.totals.len()];
        let mut origin = None;
        known.for_each(|rank, class, weight| {
            let value = known.levels.value(rank);
            let value = value - *origin.get_or_insert(value);
            sums[class] += weight * value;
            variance += weight * value * value;
        });
        explained = between(&sums);
        variance -= sums.iter().sum::<f64>().powi(2) / known.weight;
    }
    let share = explained / variance * known.weight / known.node_weight;
    if share.is_finite() { share } else { 0.0 }
}

fn threshold(splitter: &Splitter, known: &Known, random: &mut Random) -> Option<Candidate> {
    let settings = splitter.settings;
    // Each class's running weight by rank, and the cuts that leave both sides enough rows.
    let mut running = vec![Vec::<(u32, f64)>::new(); known.totals.len()];
    let mut cuts = Vec::new();
    let mut low = 0.0;
    let mut last = 0;
    known.for_each(|rank, class, weight| {
        if rank != last && at_least(low, settings.min_leaf) && at_least(known.weight - low, settings.min_leaf) {
            cuts.push((last, rank, low));
        }
        let before = running[class].last().map_or(0.0, |&(_, sum)| sum);
        running[class].push((rank, before + weight));
        low += weight;
        last = rank;
    });
    let least = known.levels.value(cuts.first()?.0);
    let most = known.levels.value(cuts.last()?.1);
    let cut_at = |place: f64| {
        let value = least * (1.0 - place) + most * place;
        cuts[cuts.partition_point(|cut| known.levels.value(cut.0) <= value).max(1) - 1]
    };
    let cost = |place: f64| {
        let below = cut_at(place).0;
        let low = running
            .iter()
            .map(|sums| sums[..sums.partition_point(|&(rank, _)| rank <= below)].last().map_or(0.0, |&(_, sum)| sum));
        let low: Vec<f64> = low.collect();
        settings.impurity.of(low.iter().copied())
            + settings.impurity.of(known.totals.iter().zip(&low).map(|(total, low)| total - low))
    };
    let best = if cuts.len() == 1 { 0.0 } else { minimise(cost, random) };
    let gain = splitter.gain(known, settings.impurity.of(known.totals.iter().copied()) - cost(best));
    let (below, above, low_weight) = cut_at(best);
    Some(splitter.two_way(known, gain, low_weight, Shape::Cut(below, above)))
}

/// The point of `[0, 1]` with the least cost that SHADE finds. With one variable there is nothing to
/// cross over, so only the scale factor adapts.
fn minimise(cost: impl Fn(f64) -> f64, random: &mut Random) -> f64 {
    let spread = (0..POPULATION).map(|index| (index as f64 + random.fraction()) / POPULATION as f64);
    let mut population: Vec<(f64, f64)> = spread.map(|place| (place, cost(place))).collect();
    let mut memory = [0.5; MEMORY];
    let mut successes = [1.0; STRATEGIES];
    let mut trials = [2.0; STRATEGIES];
    for generation in 0..EVALUATIONS / POPULATION - 1 {
        population.sort_by(|a, b| a.1.total_cmp(&b.1));
        let parents = population.clone();
        let rates: [f64; STRATEGIES] = std::array::from_fn(|strategy| successes[strategy] / trials[strategy]);
        let mut factor_squares = 0.0;
        let mut factors = 0.0;
        for member in &mut population {
            let mut draw = random.fraction() * rates.iter().sum::<f64>();
            let strategy = rates
                .iter()
                .take(STRATEGIES - 1)
                .take_while(|&&rate| {
                    draw -= rate;
                    draw > 0.0
                })
                .count();
            let factor = scale_factor(memory[random.below(MEMORY)], random);
            let good = parents[random.below(ELITE)].0;
            let [a, b, c] = [(); 3].map(|()| parents[random.below(POPULATION)].0);
            let base = match strategy {
                0 => c,
                1 => parents[0].0,
                2 => member.0 + factor * (good - member.0),
                _ => member.0 + factor * (c - member.0),
            };
            let mutant = base + factor * (a - b);
            let place = if (0.0..=1.0).contains(&mutant) { mutant } else { member.0.midpoint(mutant.clamp(0.0, 1.0)) };
            let improvement = member.1 - cost(place);
            trials[strategy] += 1.0;
            if improvement > 0.0 {
                successes[strategy] += 1.0;
                factor_squares += improvement * factor * factor;
                factors += improvement * factor;
            }
            if improvement >= 0.0 {
                *member = (place, member.1 - improvement);
            }
        }
        if factors > 0.0 {
            memory[generation % MEMORY] = factor_squares / factors;
        }
    }
    population.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.5, |(place, _)| place)
}

/// A draw from a Cauchy distribution around `centre`, above 0 and at most 1.
fn scale_factor(centre: f64, random: &mut Random) -> f64 {
    loop {
        let factor = centre + FACTOR_SPREAD * libm::tan(std::f64::consts::PI * (random.fraction() - 0.5));
        if factor > 0.0 {
            return factor.min(1.0);
        }
    }
}
