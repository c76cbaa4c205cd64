//! The checks on one tree.

use super::{COUNTS, Checked, is_summable, require};
use crate::data::Schema;
use crate::model::{Ensemble, FeatureInput, IfMissing, Leaf, Node, Split, Test, Tree};
use crate::options::Number;

/// Marks each of `children` as reached, which none may be twice.
pub(in crate::model) fn reach(children: &[usize], is_reached: &mut [bool]) -> Checked {
    children.iter().try_for_each(|&child| {
        require(child != 0, "a child is the root, which would make a cycle")?;
        let is_reached = is_reached.get_mut(child).ok_or("a child is out of range")?;
        require(!std::mem::replace(is_reached, true), "a child has two parents")
    })
}

pub(super) struct Checker<'a> {
    pub schema: &'a Schema,
    pub inputs: &'a [FeatureInput],
    pub lookup_count: usize,
    pub ensemble: &'a Ensemble,
    pub was_learned: bool,
    pub may_blend: bool,
    /// The kind of the first leaf.
    pub is_scalar: bool,
}

impl Checker<'_> {
    pub fn tree(&self, tree: &Tree) -> Checked {
        require(tree.len() > 0, "it has no nodes")?;
        require(tree.adds_to < self.ensemble.score_count(), "the score that it adds to is out of range")?;
        let are_covers_sound = tree.covers.iter().all(|cover| (0.0..=*COUNTS.end()).contains(cover));
        require(are_covers_sound, "a leaf's cover is not a finite number")?;
        let has_counts = tree.leaves_are_counts();
        let mut is_reached = vec![false; tree.len()];
        let mut pending = vec![0];
        while let Some(id) = pending.pop() {
            let checked = match &tree[id] {
                Node::Split(split) => reach(&split.children, &mut is_reached).and_then(|()| self.split(split)),
                Node::Leaf(leaf) => self.leaf(leaf, has_counts && self.was_learned),
            };
            checked.map_err(|fault| format!("node {id}: {fault}"))?;
            pending.extend(tree[id].children());
        }
        Ok(())
    }

    fn leaf(&self, leaf: &Leaf, has_counts: bool) -> Checked {
        let is_scalar = matches!(leaf, Leaf::Scalar(_));
        require(self.is_scalar == is_scalar, "the model mixes scalar leaves and shares")?;
        let is_summable = |value: f64| {
            require(is_summable(value, self.ensemble), "a leaf's value is not a finite number of the scores' type")
        };
        match leaf {
            &Leaf::Scalar(value) => is_summable(value),
            Leaf::Shares { parts, whole } => {
                require(
                    parts.iter().all(|part| (part.0 as usize) < self.ensemble.score_count()),
                    "a score is out of range",
                )?;
                require(parts.is_sorted_by(|a, b| a.0 < b.0), "its scores are not in rising order")?;
                require(
                    !has_counts || parts.iter().all(|(_, count)| COUNTS.contains(count)),
                    "a count is not a finite number above 0",
                )?;
                let is_exact = *whole == 1.0 || self.ensemble.precision == Number::F64;
                require(
                    COUNTS.contains(whole) && is_exact,
                    "its whole is not a finite number above 0, or 1 for 32-bit scores",
                )?;
                parts.iter().try_for_each(|&(_, part)| is_summable(part).and(is_summable(part / whole)))
            }
        }
    }

    /// A test of one of the model's own features. Gives its number of branches.
    pub fn test(&self, feature: usize, test: &Test) -> Result<usize, String> {
        let attribute = self.schema.features.get(feature).ok_or("its feature is out of range")?;
        let input = &self.inputs[feature];
        require(attribute.is_nominal() == test.categories().is_some(), "its test does not suit its feature's type")?;
        if let Some(threshold) = test.threshold() {
            let is_held = input.stored(threshold).is_finite() && input.round(threshold) == threshold;
            require(is_held, "its threshold is not a value of the model's number type")?;
        }
        if let Some(categories) = test.categories() {
            let is_in_range = categories.last().is_some_and(|&last| (last as usize) < attribute.category_count());
            require(is_in_range && categories.is_sorted_by(|a, b| a < b), "its categories are out of range or order")?;
        }
        require(
            !matches!(test, Test::Below(_)) || input.number.largest_integer().is_none(),
            "integers are tested with `at_most`",
        )?;
        Ok(test.branch_count(attribute.category_count()))
    }

    fn split(&self, split: &Split) -> Checked {
        let lookups = self.inputs.len()..self.inputs.len() + self.lookup_count;
        let branches = if lookups.contains(&split.feature) {
            let is_byte = matches!(split.test, Test::AtMost(bound) if f64::from(bound as u8) == bound);
            require(is_byte, "a lookup is tested with `at_most` and a whole number up to 255")?;
            2
        } else {
            self.test(split.feature, &split.test)?
        };
        require(split.children.len() == branches && branches > 1, "it has the wrong number of children")?;
        require(branches == 2 || self.lookup_count == 0, "in a model with lookups, every split has two branches")?;
        match &split.missing {
            &IfMissing::Branch(branch) => require(branch < branches, "the branch of a missing value is out of range"),
            IfMissing::Blend(weights) => {
                require(self.may_blend, "only a model that is one plain tree can blend")?;
                let are_sound = weights.iter().all(|weight| *weight == 0.0 || COUNTS.contains(weight))
                    && weights.iter().any(|&weight| weight > 0.0);
                require(
                    weights.len() == branches && are_sound,
                    "a blend needs a finite weight per branch, and one above 0",
                )
            }
        }
    }
}
