//! Calibrated probabilities: each score goes through a curve of its own, and several members are averaged.

use serde::{Deserialize, Serialize};

use super::Link;
use super::arithmetic::{Arithmetic, Doubles, ScoreList};

/// The scores lie member after member. A member has one score per label, or just one for the second of two labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Calibration {
    pub members: usize,
    /// One per score.
    pub curves: Vec<Curve>,
    /// Whether a sigmoid follows each curve, as in Platt's method.
    pub has_sigmoid: bool,
}

/// Straight segments, in rising order. Each holds from its start, and the first also holds below that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Curve(pub Vec<Segment<f64>>);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Segment<Value> {
    pub start: Value,
    /// The curve's value at the start.
    pub height: Value,
    pub slope: Value,
}

impl<Value> Segment<Value> {
    pub fn at<A: Arithmetic<Value = Value>>(self, math: &A, score: Value) -> Value {
        math.add(math.multiply(self.slope, math.subtract(score, self.start)), self.height)
    }
}

impl Curve {
    pub fn at(&self, score: f64) -> f64 {
        let passed = self.0[1..].partition_point(|segment| segment.start <= score);
        self.0[passed].at(&Doubles, score)
    }
}

impl Calibration {
    pub fn scores_per_member(&self) -> usize {
        self.curves.len() / self.members
    }

    /// Turns one member's scores into its probabilities. `through_curves` puts each through its own curve.
    pub fn apply<L: ScoreList + ?Sized>(&self, links: &[Link], scores: &mut L, through_curves: impl FnOnce(&mut L)) {
        for link in links {
            link.apply(scores);
        }
        through_curves(scores);
        if self.has_sigmoid {
            Link::Sigmoid(1.0).apply(scores);
        }
        let count = self.scores_per_member();
        if count == 1 {
            return;
        }
        let total = scores.total();
        scores.map(|math, share| {
            // Where all shares are 0, each counts as 1.
            let added = math.subtract(math.number(1.0), math.one_if_positive(total.clone()));
            let all_added = math.multiply(math.number(count as f64), added.clone());
            math.divide(math.add(share, added), math.add(total.clone(), all_added))
        });
    }
}
