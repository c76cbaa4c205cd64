//! Made-up rows that reach every leaf of every tree, both sides of every threshold and every missing case.

use std::rc::Rc;

use crate::math::Random;
use crate::model::{Answer, FeatureInput, Lookup, LookupCondition, Model, Node, NodeId, Split, Test, Tree};
use crate::options::Number;

/// How often to look for a row whose answer depends on which branch of one split it takes.
const TRIES: usize = 40;
/// The categories that a test does not list all go one way, so only this many of them are tried.
const MOST_UNLISTED: usize = 32;
/// A lookup has too many values to try them all.
const ROWS_PER_LOOKUP: usize = 8;

/// What the tests so far allow one feature to be.
#[derive(Clone)]
struct Allowed {
    values: AllowedValues,
    may_be_missing: bool,
}

#[derive(Clone)]
enum AllowedValues {
    Between(f64, f64),
    Categories(Rc<[u32]>),
}

struct Prober<'a> {
    model: &'a Model,
    /// The type whose next value is a threshold's neighbour.
    spacing: Number,
    tested: Vec<usize>,
    allowed: Vec<Allowed>,
    undo: Vec<(usize, Allowed)>,
    random: Random,
}

/// Visits rows that hold one value per tested feature.
pub(crate) fn probes(model: &Model, spacing: Number, mut visit: impl FnMut(&[f64])) {
    let tested = model.tested_features();
    let anything = |&feature: &usize| {
        let values = match model.schema.features[feature].categories() {
            Some(categories) => AllowedValues::Categories((0..categories.len() as u32).collect()),
            None => AllowedValues::Between(f64::NEG_INFINITY, f64::INFINITY),
        };
        Allowed { values, may_be_missing: true }
    };
    visit(&vec![f64::NAN; tested.len()]);
    let allowed = tested.iter().map(anything).collect();
    let mut prober = Prober { model, spacing, tested, allowed, undo: Vec::new(), random: Random::new(1) };
    for tree in model.trees() {
        let mut pending = vec![(0, None::<(&Split, usize)>, 0)];
        while let Some((id, arrival, mark)) = pending.pop() {
            prober.rewind(mark);
            let is_reached = arrival.is_none_or(|(split, branch)| prober.take(split, branch));
            if let Some(split) = tree[id].split().filter(|_| is_reached) {
                let mark = prober.undo.len();
                for (branch, &child) in split.children.iter().enumerate().rev() {
                    pending.push((child, Some((split, branch)), mark));
                }
                if model.lookup(split.feature).is_none() {
                    prober.probe(tree, split, &mut visit);
                }
            }
        }
    }
    prober.rewind(0);
    for lookup in &model.lookups.tables {
        prober.probe_lookup(lookup, &mut visit);
    }
}

impl Prober<'_> {
    fn slot(&self, feature: usize) -> usize {
        self.tested.partition_point(|&other| other < feature)
    }

    /// The last number that takes the first branch of a threshold, and the first that takes the second.
    fn sides(&self, feature: usize, test: &Test, threshold: f64) -> [f64; 2] {
        let input = FeatureInput { number: self.spacing, ..self.model.inputs[feature] };
        // Many processors are set to take subnormal numbers for 0.
        let is_float_zero = threshold == 0.0 && self.spacing.largest_integer().is_none();
        let least_normal = f64::from(f32::MIN_POSITIVE);
        let [mut low, mut high] = match test {
            Test::Below(_) if is_float_zero => [-least_normal, threshold],
            Test::Below(_) => [input.next_down(input.round(threshold)), threshold],
            _ if is_float_zero => [threshold, least_normal],
            _ => [threshold, input.next_up(input.round(threshold))],
        };
        if let Some(marker) = input.missing_marker {
            if marker.contains(low) {
                low = marker.least.next_down();
            }
            if marker.contains(high) {
                high = marker.most.next_up();
            }
        }
        [low, high]
    }

    /// Narrows what is allowed to one branch of a split, if any row can take it.
    fn take(&mut self, split: &Split, branch: usize) -> bool {
        if self.model.lookup(split.feature).is_some() {
            return true;
        }
        let slot = self.slot(split.feature);
        let values = match (&self.allowed[slot].values, &split.test) {
            (&AllowedValues::Between(least, most), test) => {
                match (test.threshold().map(|threshold| self.sides(split.feature, &split.test, threshold)), branch) {
                    (Some([low, _]), 0) => AllowedValues::Between(least, most.min(low)),
                    (Some([_, high]), _) => AllowedValues::Between(least.max(high), most),
                    (None, 0) => AllowedValues::Between(least, most),
                    (None, _) => AllowedValues::Between(f64::INFINITY, f64::NEG_INFINITY),
                }
            }
            (AllowedValues::Categories(categories), Test::EachOf(listed)) if branch < listed.len() => {
                AllowedValues::Categories(
                    categories.binary_search(&listed[branch]).map(|at| categories[at]).into_iter().collect(),
                )
            }
            (AllowedValues::Categories(categories), test) => AllowedValues::Categories(
                categories
                    .iter()
                    .copied()
                    .filter(|&category| test.branch(f64::from(category)) == Some(branch))
                    .collect(),
            ),
        };
        let takes_missing = split
            .missing_branch(self.model.missing)
            .map_or_else(|| split.blend_weights()[branch] > 0.0, |taken| taken == branch);
        let narrowed = Allowed { values, may_be_missing: self.allowed[slot].may_be_missing && takes_missing };
        let is_possible = narrowed.may_be_missing || !narrowed.example().is_nan();
        if is_possible {
            self.undo.push((slot, std::mem::replace(&mut self.allowed[slot], narrowed)));
        }
        is_possible
    }

    fn rewind(&mut self, mark: usize) {
        for (slot, allowed) in self.undo.drain(mark..).rev() {
            self.allowed[slot] = allowed;
        }
    }

    /// Walks at random to a leaf, with the feature of `held` at `value`, and gives that leaf's answer.
    fn wander(&mut self, tree: &Tree, mut id: NodeId, held: &Split, value: f64) -> Answer {
        loop {
            let split = match &tree[id] {
                Node::Split(split) => split,
                Node::Leaf(leaf) => return self.model.leaf_answer(leaf),
            };
            let width = split.children.len();
            let first = self.random.below(split.children.len());
            let branch = match split.test.branch(value).filter(|_| split.feature == held.feature) {
                Some(branch) => branch,
                None => (first..width).chain(0..first).find(|&branch| self.take(split, branch)).unwrap_or(0),
            };
            id = split.children[branch];
        }
    }

    /// The values to try at a split, apart from the missing one.
    fn values(&self, split: &Split) -> Vec<f64> {
        let allowed = &self.allowed[self.slot(split.feature)];
        match (&allowed.values, split.test.threshold()) {
            (&AllowedValues::Between(least, most), Some(threshold)) => {
                // A threshold outside the allowed range is met from the range's end.
                self.sides(split.feature, &split.test, threshold)
                    .iter()
                    .filter(|_| least <= most)
                    .map(|side| side.clamp(least, most))
                    .collect()
            }
            (AllowedValues::Between(..), None) => vec![allowed.example()],
            (AllowedValues::Categories(categories), _) => {
                let listed = split.test.categories().unwrap_or_default();
                let unlisted =
                    categories.iter().filter(|category| listed.binary_search(category).is_err()).take(MOST_UNLISTED);
                listed
                    .iter()
                    .filter(|category| categories.binary_search(category).is_ok())
                    .chain(unlisted)
                    .map(|&category| f64::from(category))
                    .collect()
            }
        }
    }

    fn probe(&mut self, tree: &Tree, split: &Split, visit: &mut impl FnMut(&[f64])) {
        let slot = self.slot(split.feature);
        let mark = self.undo.len();
        let values = self.values(split);
        // In one tree, a misplaced threshold shows only where its two sides disagree. In an ensemble, the scores show it.
        let tries = if self.model.is_ensemble() { 0 } else { TRIES };
        for _ in 0..tries {
            self.rewind(mark);
            let child = |value: f64| split.children[split.test.branch(value).unwrap_or(0)];
            let answers: Vec<_> =
                values.iter().take(2).map(|&value| self.wander(tree, child(value), split, value)).collect();
            if answers.first() != answers.last() {
                break;
            }
        }
        let mut row: Vec<_> = self.allowed.iter().map(Allowed::example).collect();
        let marked = self.model.inputs[split.feature].missing_marker.map(|marker| marker.least.midpoint(marker.most));
        for value in values.into_iter().chain([f64::NAN]).chain(marked) {
            row[slot] = value;
            visit(&row);
        }
        self.rewind(mark);
    }

    /// A few rows with categories that the lookup has seen together, each just to one side of every condition.
    fn probe_lookup(&mut self, lookup: &Lookup, visit: &mut impl FnMut(&[f64])) {
        let model = self.model;
        let combination = &model.lookups.combinations[lookup.combination];
        for _ in 0..ROWS_PER_LOOKUP {
            let mut row: Vec<_> = self.allowed.iter().map(Allowed::example).collect();
            for LookupCondition { feature, test, .. } in &lookup.conditions {
                let choices = match (test.threshold(), test.categories()) {
                    (Some(threshold), _) => self.sides(*feature, test, threshold),
                    (_, Some(listed)) => [listed[0].into(), f64::NAN],
                    _ => [0.0, f64::NAN],
                };
                row[self.slot(*feature)] = choices[self.random.below(2)];
            }
            // One choice in so many stands for the keys that it has not seen.
            let key = combination.seen.get(self.random.below(combination.seen.len() + 1));
            for (feature, category) in key.map_or(Vec::new(), |&key| combination.digits(&model.schema, key)) {
                row[self.slot(feature)] = category as f64;
            }
            visit(&row);
        }
    }
}

impl Allowed {
    /// NaN if no value is allowed.
    fn example(&self) -> f64 {
        match self.values {
            AllowedValues::Between(least, most) if least > most => f64::NAN,
            AllowedValues::Between(least, most) => {
                [most, least].into_iter().find(|bound| bound.is_finite()).unwrap_or(1.0f64.clamp(least, most))
            }
            AllowedValues::Categories(ref categories) => {
                categories.first().map_or(f64::NAN, |&category| f64::from(category))
            }
        }
    }
}
