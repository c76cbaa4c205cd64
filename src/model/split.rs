//! A node that tests a feature.

use serde::{Deserialize, Serialize};

use crate::options::Missing;

/// A node's index in its tree.
pub type NodeId = usize;

/// A test of one feature, with a child per branch.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// An index into [`Schema::features`](crate::Schema::features). In a CatBoost model, a larger one stands for a
    /// statistic of several features.
    pub feature: usize,
    /// Which branch a value takes.
    pub test: Test,
    /// The node that each branch leads to.
    pub children: Vec<NodeId>,
    /// Where a missing value goes.
    pub missing: IfMissing,
}

/// Which branch a value takes. Thresholds are in the data's own units, and categories are indices in rising order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Test {
    /// Values up to and including the threshold take the first branch, and the rest the second.
    AtMost(f64),
    /// Values below the threshold take the first branch, and the rest the second.
    Below(f64),
    /// Every number takes the first branch, so that only a missing one can take the second.
    IsKnown,
    /// These categories take the first branch, and the rest the second.
    OneOf(Vec<u32>),
    /// Each of these categories has its own branch. Any other categories share one more.
    EachOf(Vec<u32>),
}

/// Where a missing value goes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IfMissing {
    /// Down this branch.
    Branch(usize),
    /// Down every branch. Their answers count in proportion to these weights.
    Blend(Vec<f64>),
}

impl Test {
    /// The branch of a number or of a category's index, or `None` if it is NaN.
    #[inline]
    pub fn branch(&self, value: f64) -> Option<usize> {
        if value.is_nan() {
            return None;
        }
        Some(match self {
            Self::AtMost(threshold) => usize::from(value > *threshold),
            Self::Below(threshold) => usize::from(value >= *threshold),
            Self::IsKnown => 0,
            Self::OneOf(categories) => usize::from(categories.binary_search(&(value as u32)).is_err()),
            // Most tests list every category.
            Self::EachOf(categories) if categories.get(value as usize) == Some(&(value as u32)) => value as usize,
            Self::EachOf(categories) => categories.binary_search(&(value as u32)).unwrap_or(categories.len()),
        })
    }

    pub(crate) fn threshold(&self) -> Option<f64> {
        match *self {
            Self::AtMost(threshold) | Self::Below(threshold) => Some(threshold),
            _ => None,
        }
    }

    /// The categories that it lists, if it is a test of categories.
    pub(crate) fn categories(&self) -> Option<&[u32]> {
        match self {
            Self::OneOf(categories) | Self::EachOf(categories) => Some(categories),
            _ => None,
        }
    }

    /// Its branches, on a feature with this many categories.
    pub(crate) fn branch_count(&self, category_count: usize) -> usize {
        match self {
            Self::EachOf(categories) => category_count.min(categories.len() + 1),
            _ => 2,
        }
    }

    /// Its branches as J48 prints and counts them: one per category, even where categories share one.
    pub(crate) fn width(&self, category_count: usize) -> usize {
        if matches!(self, Self::EachOf(_)) { category_count } else { 2 }
    }
}

impl Split {
    /// The one branch that a missing value takes, or `None` if it takes them all.
    #[inline]
    pub(crate) fn missing_branch(&self, rule: Missing) -> Option<usize> {
        (rule == Missing::Heaviest || matches!(self.missing, IfMissing::Branch(_))).then(|| self.default_branch())
    }

    /// The branch of a missing value, or the first of the heaviest where it blends.
    pub(crate) fn default_branch(&self) -> usize {
        match &self.missing {
            &IfMissing::Branch(branch) => branch,
            IfMissing::Blend(weights) => {
                /// Without a margin, rounding would decide between branches of equal weight.
                const MARGIN: f64 = 1e-9;
                let mut heaviest = 0;
                for branch in 1..weights.len() {
                    if weights[branch] > weights[heaviest] * (1.0 + MARGIN) {
                        heaviest = branch;
                    }
                }
                heaviest
            }
        }
    }

    /// Each branch's weight in a blend; nothing where a missing value takes one branch.
    pub(crate) fn blend_weights(&self) -> &[f64] {
        match &self.missing {
            IfMissing::Blend(weights) => weights,
            IfMissing::Branch(_) => &[],
        }
    }
}
