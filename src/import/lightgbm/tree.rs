//! One tree, and LightGBM's rules for zeros and missing values.

use super::section::Section;
use crate::error::{Result, quoted};
use crate::import::draft::{BinarySplit, Draft, SourceNode, lists, refusal, set_bits};
use crate::import::faults::{as_index, at, damaged, run};
use crate::model::{MissingMarker, Node};

const KEYS: &str = "num_leaves num_cat split_feature split_gain threshold decision_type left_child right_child \
    leaf_value leaf_weight leaf_count internal_value internal_weight internal_count cat_boundaries cat_threshold \
    is_linear shrinkage";

// The bits of a decision type.
const IS_CATEGORICAL: u8 = 1;
const DEFAULT_IS_LEFT: u8 = 2;
const ZERO_IS_MISSING: u8 = 4;
const NAN_IS_MISSING: u8 = 8;

pub(super) struct TreeArrays {
    features: Vec<usize>,
    thresholds: Vec<f64>,
    decisions: Vec<u8>,
    children: [Vec<i32>; 2],
    leaves: Vec<f64>,
    leaf_rows: Vec<f64>,
    set_starts: Vec<usize>,
    set_words: Vec<f64>,
}

impl TreeArrays {
    pub fn new(section: &Section) -> Result<Self> {
        if section.words("is_linear").any(|flag| flag != "0") {
            return Err(refusal("linear leaves", "train with `linear_tree=False`"));
        }
        if let Some(key) = section.0.keys().filter(|key| !lists(KEYS, key)).min() {
            return Err(refusal(
                format!("the field {}, which is from a newer LightGBM", quoted(key)),
                "update treegen",
            ));
        }
        Ok(Self {
            features: section.numbers("split_feature")?,
            thresholds: section.numbers("threshold")?,
            decisions: section.numbers("decision_type")?,
            children: [section.numbers("left_child")?, section.numbers("right_child")?],
            leaves: section.numbers("leaf_value")?,
            leaf_rows: section.numbers("leaf_count")?,
            set_starts: section.numbers("cat_boundaries")?,
            set_words: section.numbers("cat_threshold")?,
        })
    }

    pub fn features_with_zero_missing(&self) -> impl Iterator<Item = usize> {
        let splits = self.features.iter().zip(&self.decisions);
        splits
            .filter(|&(_, decision)| decision & (IS_CATEGORICAL | ZERO_IS_MISSING) == ZERO_IS_MISSING)
            .map(|(&feature, _)| feature)
    }

    /// The features with a threshold that is not halfway between two whole numbers.
    pub fn features_with_fractions(&self) -> impl Iterator<Item = usize> {
        /// LightGBM puts a threshold a little above the midpoint.
        const SLACK: f64 = 1e-6;
        let is_fraction = |threshold: f64| (2.0 * threshold - (2.0 * threshold).round()).abs() > SLACK;
        let splits = self.features.iter().zip(&self.thresholds);
        splits.filter(move |&(_, &threshold)| is_fraction(threshold)).map(|(&feature, _)| feature)
    }

    /// Leaves are numbered after the splits.
    pub fn add_to(&self, draft: &mut Draft, score: usize) -> Result<()> {
        let splits = self.features.len();
        let cover = |node: usize| self.leaf_rows.get(node.checked_sub(splits)?).copied();
        draft.add_tree(score, (0, splits), cover, |draft, node| match node.checked_sub(splits) {
            Some(leaf) => Ok(SourceNode::Node(Node::scalar(at(&self.leaves, leaf)?))),
            None => self.split(draft, node),
        })
    }

    fn child(&self, side: usize, node: usize) -> Result<usize> {
        let child = at(&self.children[side], node)?;
        match usize::try_from(child) {
            Ok(split) => at(&self.features, split).map(|_| split),
            Err(_) => Ok(self.features.len() + !child as usize),
        }
    }

    fn split(&self, draft: &Draft, node: usize) -> Result<SourceNode> {
        let feature = self.features[node];
        let threshold = at(&self.thresholds, node)?;
        let decision = at(&self.decisions, node)?;
        let mut split = BinarySplit {
            feature,
            passing: self.child(0, node)?,
            failing: self.child(1, node)?,
            missing_passes: false,
        };
        if decision >= ZERO_IS_MISSING | NAN_IS_MISSING {
            return Err(damaged(format!("{decision} is no `decision_type`")));
        }
        if decision & IS_CATEGORICAL != 0 {
            let set = as_index(threshold)?;
            let start = at(&self.set_starts, set)?;
            let end = at(&self.set_starts, set + 1)?;
            let words = run(&self.set_words, start, end.wrapping_sub(start))?;
            draft.work_limit.spend(words.len())?;
            return draft.one_of(set_bits(words), split);
        }
        // A split with no kind of missing value takes NaN for 0.
        let has_default = decision & (ZERO_IS_MISSING | NAN_IS_MISSING) != 0;
        let zero_passes = 0.0 <= threshold;
        split.missing_passes = if has_default { decision & DEFAULT_IS_LEFT != 0 } else { zero_passes };
        // Ordered categories are tested by their codes.
        if let Some(categories) = draft.feature(feature)?.categories() {
            let passes = |&code: &usize| match code {
                0 if decision & ZERO_IS_MISSING != 0 => split.missing_passes,
                _ => code as f64 <= threshold,
            };
            return draft.one_of((0..categories.len()).filter(passes), split);
        }
        if decision & NAN_IS_MISSING != 0
            && split.missing_passes != zero_passes
            && draft.inputs.get(feature).is_some_and(|input| input.missing_marker.is_some())
        {
            return Err(refusal(
                "a feature in which 0 is missing for only some trees",
                "train all rounds with one `zero_as_missing`",
            ));
        }
        // Values within `MissingMarker::ZERO.most` of 0 become 0 before they are tested.
        Ok(match threshold {
            _ if !(MissingMarker::ZERO.least..MissingMarker::ZERO.most).contains(&threshold) => {
                draft.at_most(threshold, split)
            }
            _ if zero_passes => draft.at_most(MissingMarker::ZERO.most, split),
            _ => draft.below(MissingMarker::ZERO.least, split),
        })
    }
}
