//! From a row's scores to its probabilities or value, and to its label.

use serde::{Deserialize, Serialize};

use super::link::{Arithmetic, Doubles, Link};
use crate::math::above;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Output {
    /// The steps from the scores to probabilities or a value, in order. None is `Identity`.
    pub links: Vec<Link>,
    /// It looks at the scores, so that no label depends on how a language rounds `exp`.
    pub label_rule: LabelRule,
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

    /// Whether a later label's score takes the lead from the best so far.
    pub(crate) fn prefers(self, later: f64, best: f64) -> bool {
        if self == Self::ClearlyLargest { above(later, best) } else { later > best }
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
        let mut output = Self { links: Vec::new(), label_rule };
        output.add_link(link);
        output
    }

    pub fn add_link(&mut self, link: Link) {
        if link != Link::Identity {
            self.links.push(link);
        }
    }

    pub fn has_softmax(&self) -> bool {
        self.links.first() == Some(&Link::Softmax)
    }

    /// Whether the scores are already the probabilities or the value.
    pub fn is_identity(&self) -> bool {
        self.links.is_empty() && !self.label_rule.takes_one_score()
    }

    /// One score through the links, after any softmax.
    pub fn linked<A: Arithmetic>(&self, math: &A, score: A::Value) -> A::Value {
        self.links.iter().fold(score, |value, link| link.apply(math, value))
    }

    pub fn value(&self, scores: &[f64]) -> f64 {
        self.linked(&Doubles, scores[0])
    }

    /// Writes one probability per label.
    pub fn write_probabilities(&self, scores: &[f64], probabilities: &mut [f64]) {
        if self.label_rule.takes_one_score() {
            probabilities[1] = self.value(scores);
            probabilities[0] = 1.0 - probabilities[1];
            return;
        }
        probabilities.copy_from_slice(scores);
        if self.has_softmax() {
            softmax(probabilities);
        }
        for probability in probabilities {
            *probability = self.linked(&Doubles, *probability);
        }
    }
}

fn softmax(scores: &mut [f64]) {
    let largest = scores.iter().copied().fold(f64::MIN, f64::max);
    let mut total = 0.0;
    for score in scores.iter_mut() {
        *score = libm::exp(*score - largest);
        total += *score;
    }
    for score in scores {
        *score /= total;
    }
}
