//! The weight of each class among some rows.

use serde::{Deserialize, Serialize};

use crate::math::above;

/// The classes that occur, in rising order, each with its weight. Most nodes hold few classes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts(pub Vec<(u32, f64)>);

impl Counts {
    /// From the weight of every class.
    pub fn of_totals(totals: &[f64]) -> Self {
        Self((0..).zip(totals.iter().copied()).filter(|&(_, total)| total > 0.0).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.0.iter().map(|&(class, count)| (class as usize, count))
    }

    pub fn total(&self) -> f64 {
        self.0.iter().fold(0.0, |total, (_, count)| total + count)
    }

    pub fn of(&self, class: usize) -> f64 {
        self.0.binary_search_by_key(&(class as u32), |entry| entry.0).map_or(0.0, |at| self.0[at].1)
    }

    /// The first class with the most weight, and that weight.
    pub fn majority(&self) -> (usize, f64) {
        self.iter().fold((0, 0.0), |best, entry| if above(entry.1, best.1) { entry } else { best })
    }

    /// The weight outside the majority class.
    pub fn errors(&self) -> f64 {
        (self.total() - self.majority().1).max(0.0)
    }
}

/// Adds up weights by class at a cost that depends only on the classes that it meets.
#[derive(Clone)]
pub(crate) struct Tally {
    weights: Vec<f64>,
    met: Vec<u32>,
}

impl Tally {
    pub fn new(classes: usize) -> Self {
        Self { weights: vec![0.0; classes], met: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, class: u32, weight: f64) {
        let sum = &mut self.weights[class as usize];
        if *sum == 0.0 && weight > 0.0 {
            self.met.push(class);
        }
        *sum += weight;
    }

    pub fn add_all(&mut self, counts: &Counts) {
        counts.0.iter().for_each(|&(class, count)| self.add(class, count));
    }

    /// The sums so far; the tally starts again.
    pub fn take(&mut self) -> Counts {
        self.met.sort_unstable();
        Counts(self.met.drain(..).map(|class| (class, std::mem::take(&mut self.weights[class as usize]))).collect())
    }
}

pub(crate) fn hundredths(count: f64) -> f64 {
    (count * 100.0).round() / 100.0
}

/// `48 rows` or `47 of 48 rows`; with weights, `weight 47 of 48`.
pub(crate) fn amount(part: Option<f64>, whole: f64, is_weighted: bool) -> String {
    let part = part.map_or(String::new(), |part| format!("{} of ", hundredths(part)));
    let whole = hundredths(whole);
    match is_weighted {
        true => format!("weight {part}{whole}"),
        false => format!("{part}{whole} {}", if whole == 1.0 { "row" } else { "rows" }),
    }
}
