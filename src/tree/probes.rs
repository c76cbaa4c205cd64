//! Made-up rows that reach every leaf, both sides of every threshold and every missing case.

use super::{Model, NodeId, Numbers, Split, Test};
use crate::random::Random;

/// How often to look for a row whose label depends on which branch of one split it takes.
const TRIES: usize = 40;

/// What the tests so far allow one feature to be.
#[derive(Clone)]
enum Allowed {
    Between(f64, f64),
    Labels(Vec<u32>),
}

struct Prober<'a> {
    model: &'a Model,
    /// Decides how far above a threshold its neighbour lies.
    grid: &'a Numbers,
    tested: Vec<usize>,
    labels: Vec<usize>,
    allowed: Vec<Allowed>,
    undo: Vec<(usize, Allowed)>,
    random: Random,
}

/// Visits rows that hold a value for each of the tree's tested features.
pub(crate) fn probes(model: &Model, grid: &Numbers, mut visit: impl FnMut(&[f64])) {
    let (tree, tested) = (&model.tree, model.tree.tested_features());
    let anything = |&feature: &usize| match model.schema.features[feature].labels() {
        Some(labels) => Allowed::Labels((0..labels.len() as u32).collect()),
        None => Allowed::Between(f64::NEG_INFINITY, f64::INFINITY),
    };
    let (allowed, labels) =
        (tested.iter().map(anything).collect(), tree.answering_counts().iter().map(|counts| counts.label()).collect());
    visit(&vec![f64::NAN; tested.len()]);
    let mut prober = Prober { model, grid, tested, labels, allowed, undo: Vec::new(), random: Random::new(1) };

    let mut pending = vec![(0, None::<(&Split, usize)>, 0)];
    while let Some((id, arrival, mark)) = pending.pop() {
        prober.rewind(mark);
        let is_reached = arrival.is_none_or(|(split, branch)| prober.take(split, branch));
        if let Some(split) = tree[id].split.as_ref().filter(|_| is_reached) {
            let mark = prober.undo.len();
            pending.extend(
                split.children.iter().enumerate().rev().map(|(branch, &child)| (child, Some((split, branch)), mark)),
            );
            prober.probe(split, &mut visit);
        }
    }
}

impl Prober<'_> {
    fn slot(&self, split: &Split) -> usize {
        self.tested.partition_point(|&feature| feature < split.feature)
    }

    fn above(&self, split: &Split, threshold: f64) -> f64 {
        let next = self.grid.step(split.feature, self.grid.round(split.feature, threshold), 1);
        // Many processors are set to take subnormal numbers for 0.
        if threshold == 0.0 { next.max(f32::MIN_POSITIVE.into()) } else { next }
    }

    /// Narrows what is allowed to one branch of a split, if any row can take it.
    fn take(&mut self, split: &Split, branch: usize) -> bool {
        let slot = self.slot(split);
        let narrowed = match (&self.allowed[slot], &split.test) {
            (&Allowed::Between(least, most), &Test::AtMost(threshold)) => {
                let (least, most) = if branch == 0 {
                    (least, most.min(threshold))
                } else {
                    (least.max(self.above(split, threshold)), most)
                };
                (least <= most).then_some(Allowed::Between(least, most))
            }
            (Allowed::Labels(labels), Test::EachLabel) => {
                labels.binary_search(&(branch as u32)).ok().map(|at| Allowed::Labels(vec![labels[at]]))
            }
            (Allowed::Labels(labels), test) => {
                let labels: Vec<_> =
                    labels.iter().copied().filter(|&label| test.branch(f64::from(label)) == Some(branch)).collect();
                (!labels.is_empty()).then_some(Allowed::Labels(labels))
            }
            _ => None,
        };
        narrowed.map(|narrowed| self.undo.push((slot, std::mem::replace(&mut self.allowed[slot], narrowed)))).is_some()
    }

    fn rewind(&mut self, mark: usize) {
        for (slot, allowed) in self.undo.drain(mark..).rev() {
            self.allowed[slot] = allowed;
        }
    }

    /// Walks at random to a leaf, with the feature of `held` at `value`, and gives that leaf's label.
    fn wander(&mut self, mut id: NodeId, held: &Split, value: f64) -> usize {
        while let Some(split) = &self.model.tree[id].split {
            let (width, first) = (split.children.len(), self.random.below(split.children.len()));
            let branch = match split.test.branch(value).filter(|_| split.feature == held.feature) {
                Some(branch) => branch,
                None => (first..width).chain(0..first).find(|&branch| self.take(split, branch)).unwrap_or(0),
            };
            id = split.children[branch];
        }
        self.labels[id]
    }

    fn probe(&mut self, split: &Split, visit: &mut impl FnMut(&[f64])) {
        let (slot, mark) = (self.slot(split), self.undo.len());
        let values: Vec<f64> = match (&split.test, &self.allowed[slot]) {
            (&Test::AtMost(threshold), _) => vec![threshold, self.above(split, threshold)],
            (_, Allowed::Labels(labels)) => labels.iter().map(|&label| f64::from(label)).collect(),
            _ => Vec::new(),
        };
        // A misplaced threshold shows in the label only where its two sides disagree.
        for _ in 0..TRIES {
            self.rewind(mark);
            let child = |value: f64| split.children[split.test.branch(value).unwrap_or(0)];
            let labels: Vec<_> = values.iter().take(2).map(|&value| self.wander(child(value), split, value)).collect();
            if labels.first() != labels.last() {
                break;
            }
        }
        let example = |allowed: &Allowed| match *allowed {
            Allowed::Between(least, most) => [most, least].into_iter().find(|bound| bound.is_finite()).unwrap_or(0.0),
            Allowed::Labels(ref labels) => f64::from(labels[0]),
        };
        let mut row: Vec<_> = self.allowed.iter().map(example).collect();
        for value in values.into_iter().chain([f64::NAN]) {
            row[slot] = value;
            visit(&row);
        }
        self.rewind(mark);
    }
}
