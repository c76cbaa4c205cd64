//! From a row's scores to its probabilities or value, and to its label.

use serde::{Deserialize, Serialize};

use super::arithmetic::ScoreList;
use super::{Calibration, Link};
use crate::math::EPSILON;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Output {
    /// The steps from the scores to probabilities or a value, in order. None is `Identity`.
    pub links: Vec<Link>,
    /// It follows the links.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    /// It looks at the scores, so that no label depends on how a language rounds `exp`. Only with a calibration does it
    /// look at the probabilities.
    pub label_rule: LabelRule,
    /// The steps from the scores to those that callers get, where their library reports them on another scale.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reporting_links: Vec<Link>,
}

/// How the scores choose a label.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LabelRule {
    /// The first label with the largest score.
    Largest,
    /// The first label, replaced by each later one whose score is larger by over 1e-6, as in C4.5.
    ClearlyLargest,
    /// Of two labels with one score: the second where the score is above this.
    Above(f64),
    /// Of two labels with one score: the second where the score is at least this.
    AtLeast(f64),
    /// Of two labels with a score each, as in a tree or a forest: one label where its own score reaches a cutoff, and
    /// otherwise the other.
    Cutoff {
        /// 0 or 1.
        label: usize,
        /// The least score that gives this label.
        at_least: f64,
    },
}

/// A rule that compares one score with a number.
#[derive(Clone, Copy)]
pub(crate) struct Cutoff {
    pub score: usize,
    pub cutoff: f64,
    pub includes_cutoff: bool,
    /// The label of the rows past the cutoff. The rest get the other one.
    pub label: usize,
}

impl LabelRule {
    /// `None` for the rules that look for the largest score.
    pub(crate) fn cutoff(self) -> Option<Cutoff> {
        match self {
            Self::Largest | Self::ClearlyLargest => None,
            Self::Above(cutoff) => Some(Cutoff { score: 0, cutoff, includes_cutoff: false, label: 1 }),
            Self::AtLeast(cutoff) => Some(Cutoff { score: 0, cutoff, includes_cutoff: true, label: 1 }),
            Self::Cutoff { label, at_least } => {
                Some(Cutoff { score: label, cutoff: at_least, includes_cutoff: true, label })
            }
        }
    }

    /// A later label takes the lead where its score exceeds the leader's by more than this.
    pub(crate) fn margin(self) -> f64 {
        if self == Self::ClearlyLargest { EPSILON } else { 0.0 }
    }

    pub(crate) fn prefers(self, later: f64, best: f64) -> bool {
        later - best > self.margin()
    }

    pub(crate) fn takes_one_score(self) -> bool {
        matches!(self, Self::Above(_) | Self::AtLeast(_))
    }

    pub(crate) fn choose(self, scores: &[f64]) -> usize {
        if let Some(Cutoff { score, cutoff, includes_cutoff, label }) = self.cutoff() {
            let is_past = if includes_cutoff { scores[score] >= cutoff } else { scores[score] > cutoff };
            return if is_past { label } else { 1 - label };
        }
        let mut best = 0;
        for label in 1..scores.len() {
            if self.prefers(scores[label], scores[best]) {
                best = label;
            }
        }
        best
    }
}

impl Output {
    pub fn new(link: Link, label_rule: LabelRule) -> Self {
        let mut output = Self { links: Vec::new(), calibration: None, label_rule, reporting_links: Vec::new() };
        output.add_link(link);
        output
    }

    pub fn add_link(&mut self, link: Link) {
        if link != Link::Identity {
            self.links.push(link);
        }
    }

    /// Whether the scores are already the probabilities or the value.
    pub fn is_identity(&self) -> bool {
        self.links.is_empty() && self.calibration.is_none() && !self.label_rule.takes_one_score()
    }

    /// Whether the label is that of the leading score.
    pub fn follows_leading_score(&self) -> bool {
        self.calibration.is_none() && self.label_rule.cutoff().is_none()
    }

    #[inline]
    pub fn apply_links<L: ScoreList + ?Sized>(&self, scores: &mut L) {
        for link in &self.links {
            link.apply(scores);
        }
    }

    /// Turns the scores into those that callers get.
    pub fn report<L: ScoreList + ?Sized>(&self, scores: &mut L) {
        for link in &self.reporting_links {
            link.apply(scores);
        }
    }

    pub fn value(&self, scores: &[f64]) -> f64 {
        let mut value = [scores[0]];
        self.apply_links(&mut value[..]);
        value[0]
    }

    pub fn label(&self, scores: &[f64]) -> usize {
        let Some(calibration) = &self.calibration else { return self.label_rule.choose(scores) };
        let mut probabilities = vec![0.0; calibration.scores_per_member().max(2)];
        self.write_probabilities(scores, &mut probabilities);
        self.label_rule.choose(&probabilities)
    }

    /// Writes one probability per label.
    pub fn write_probabilities(&self, scores: &[f64], probabilities: &mut [f64]) {
        if let Some(calibration) = &self.calibration {
            self.write_calibrated(calibration, scores, probabilities);
        } else if self.label_rule.takes_one_score() {
            probabilities[1] = self.value(scores);
            probabilities[0] = 1.0 - probabilities[1];
        } else {
            probabilities.copy_from_slice(scores);
            self.apply_links(probabilities);
        }
    }

    fn write_calibrated(&self, calibration: &Calibration, scores: &[f64], probabilities: &mut [f64]) {
        let count = calibration.scores_per_member();
        let mut scores = scores.to_vec();
        probabilities.fill(0.0);
        for (shares, curves) in scores.chunks_exact_mut(count).zip(calibration.curves.chunks_exact(count)) {
            calibration.apply(&self.links, shares, |scores| {
                for (score, curve) in scores.iter_mut().zip(curves) {
                    *score = curve.at(*score);
                }
            });
            if let [second] = *shares {
                probabilities[0] += 1.0 - second;
                probabilities[1] += second;
                continue;
            }
            for (sum, share) in probabilities.iter_mut().zip(shares) {
                *sum += *share;
            }
        }
        for sum in probabilities {
            *sum /= calibration.members as f64;
        }
    }
}
