//! The best division of a feature's categories into two sets.

use crate::math::Impurity;
use crate::math::at_least;

const EXHAUSTIVE_CATEGORIES: usize = 12;
/// Where there are too many to try every division, categories are lined up by their share of each of
/// this many of the largest classes.
const ORDERINGS: usize = 8;
/// The most times that each category is tried on the other side.
const POLISHING_PASSES: usize = 8;
/// Costs that differ by less than this differ only by rounding.
const COST_NOISE: f64 = 1e-9;

pub(super) struct CategoryDivision {
    /// Whether each category is in the first set, and that set's weight.
    pub members: Vec<bool>,
    pub weight: f64,
    pub cost: f64,
}

struct DivisionSearch<'a> {
    counts: &'a [f64],
    totals: &'a [f64],
    impurity: Impurity,
    min_leaf: f64,
    members: Vec<bool>,
    first_set: Vec<f64>,
}

/// `counts` holds, for each category in turn, the weight of each class.
///
/// The result is exact for two classes (Breiman's ordering) or up to `EXHAUSTIVE_CATEGORIES`, and else a local optimum.
pub(super) fn best(counts: &[f64], totals: &[f64], impurity: Impurity, min_leaf: f64) -> Option<CategoryDivision> {
    let categories = counts.len() / totals.len();
    let classes = totals.len();
    let mut search = DivisionSearch {
        counts,
        totals,
        impurity,
        min_leaf,
        members: vec![false; categories],
        first_set: vec![0.0; classes],
    };
    let lightest = counts.chunks(classes).map(|counts| counts.iter().sum()).fold(f64::INFINITY, f64::min);
    // The ordering finds the best division, but that one may leave a side too light.
    let ordering_is_exact = classes == 2 && at_least(lightest, min_leaf);
    let mut cost = f64::INFINITY;
    let mut members = None;
    if categories <= EXHAUSTIVE_CATEGORIES && !ordering_is_exact {
        // A Gray code: each step moves one category, and the last category stays in the second set.
        for step in 1..1u32 << categories.saturating_sub(1) {
            if search.flip_improves(step.trailing_zeros() as usize, &mut cost) {
                members = Some(search.members.clone());
            }
        }
    } else {
        let mut largest: Vec<_> = (0..classes).collect();
        largest.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        for &class in largest.iter().take(if classes == 2 { 1 } else { ORDERINGS }) {
            members = search.best_prefix(class, &mut cost).or(members);
        }
        if !ordering_is_exact {
            members = members.map(|members| search.polish(members, &mut cost));
        }
    }
    search.set(&members?);
    Some(CategoryDivision { weight: search.first_set.iter().sum(), members: search.members, cost })
}

impl DivisionSearch<'_> {
    fn flip(&mut self, category: usize) {
        self.members[category] ^= true;
        let sign = if self.members[category] { 1.0 } else { -1.0 };
        let counts = &self.counts[category * self.totals.len()..];
        for (sum, count) in self.first_set.iter_mut().zip(counts) {
            *sum += sign * count;
        }
    }

    fn set(&mut self, members: &[bool]) {
        for (category, &is_member) in members.iter().enumerate() {
            if self.members[category] != is_member {
                self.flip(category);
            }
        }
    }

    /// Moves a category across, and lowers `best` if the division is now the best so far.
    fn flip_improves(&mut self, category: usize, best: &mut f64) -> bool {
        self.flip(category);
        let first = self.first_set.iter().copied();
        let second = self.totals.iter().zip(&self.first_set).map(|(total, sum)| total - sum);
        if !at_least(first.clone().sum(), self.min_leaf) || !at_least(second.clone().sum(), self.min_leaf) {
            return false;
        }
        let cost = self.impurity.of(first) + self.impurity.of(second);
        let improves = cost < *best - COST_NOISE;
        if improves {
            *best = cost;
        }
        improves
    }

    /// The best cut of the categories in order of their share of `class`, if it beats `best`.
    fn best_prefix(&mut self, class: usize, best: &mut f64) -> Option<Vec<bool>> {
        let shares: Vec<f64> =
            self.counts.chunks(self.totals.len()).map(|counts| counts[class] / counts.iter().sum::<f64>()).collect();
        let mut order: Vec<_> = (0..shares.len()).collect();
        order.sort_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        let mut members = vec![false; order.len()];
        self.set(&members);
        let last = (0..order.len()).filter(|&at| self.flip_improves(order[at], best)).max()?;
        for &category in order[..=last].iter() {
            members[category] = true;
        }
        Some(members)
    }

    /// Moves single categories across while that helps.
    fn polish(&mut self, members: Vec<bool>, best: &mut f64) -> Vec<bool> {
        self.set(&members);
        for _ in 0..POLISHING_PASSES {
            let before = *best;
            for category in 0..members.len() {
                if !self.flip_improves(category, best) {
                    self.flip(category);
                }
            }
            if *best == before {
                break;
            }
        }
        self.members.clone()
    }
}
