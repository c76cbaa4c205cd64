//! The checks on a model, after which nothing that uses it can go out of bounds or overflow.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    Counts, Ensemble, FeatureInput, IfMissing, LabelRule, Leaf, Link, ModelBuilder, Node, Output, Split, Test, Tree,
};
use crate::data::{Attribute, Schema, limits};
use crate::error::{counted, quoted};
use crate::math::MAX_EXACT_EXPONENT;
use crate::options::Number;

pub(super) type Checked = Result<(), String>;

/// Within these bounds no sum or quotient of counts overflows.
const COUNTS: std::ops::RangeInclusive<f64> = 1e-300..=1e250;

/// The same for sums in 32 bits, and for a sigmoid's slope.
const LARGEST_F32: f64 = 1e30;
/// A link may use its score three times, so the expression of a chain grows fast.
const MOST_LINKS: usize = 4;

pub(super) fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = FxHashSet::default();
    items.all(|item| seen.insert(item))
}

pub(super) fn check(model: &ModelBuilder) -> Checked {
    let ModelBuilder { origin, schema, inputs, ensemble, output, .. } = model;
    let trees = &ensemble.trees;
    check_schema(schema)?;
    check_counts(&origin.classes, schema)?;
    let weights = &origin.class_weights;
    let labels = schema.labels().len();
    require(
        weights.is_empty() || weights.len() == labels && weights.iter().all(|weight| COUNTS.contains(weight)),
        "it needs a finite class weight per label, or none",
    )?;
    require(inputs.len() == schema.features.len(), "a feature is out of range")?;
    inputs.iter().zip(&schema.features).try_for_each(|(input, feature)| check_input(input, feature))?;
    check_ensemble(ensemble)?;
    check_output(output, ensemble, schema)?;
    require(!trees.is_empty(), "it has no tree")?;
    let most = limits::NODES.most;
    require(trees.iter().map(Tree::len).sum::<usize>() <= most, &format!("it has over {}", counted(most, "node")))?;
    let checker = Checker {
        schema,
        inputs,
        ensemble,
        was_learned: origin.rows > 0,
        may_blend: ensemble.is_plain_tree(),
        is_scalar: ensemble.has_scalar_leaves(),
    };
    let fault = |(index, tree): (usize, &Tree)| {
        checker.tree(tree).err().map(|fault| if trees.len() > 1 { format!("tree {index}: {fault}") } else { fault })
    };
    trees.par_iter().enumerate().find_map_first(fault).map_or(Ok(()), Err)?;
    require(!ensemble.laplace || (checker.may_blend && !checker.is_scalar), "only one tree of shares can be smoothed")
}

fn check_schema(schema: &Schema) -> Checked {
    let attributes = || schema.features.iter().chain([&schema.class]);
    let positions = || attributes().map(|a| a.position).chain(schema.left_out.iter().map(|column| column.position));
    require(schema.width() <= limits::COLUMNS.most, "it has too many columns")?;
    require(!schema.features.is_empty(), "it has no features")?;
    require(distinct(attributes().map(Attribute::name)), "two columns have the same name")?;
    require(
        distinct(positions()) && positions().all(|at| at < schema.width()),
        "the columns' positions are out of order",
    )?;
    require(schema.class.date_format().is_none(), "it predicts a date")?;
    require(
        schema.class.categories().is_none_or(|labels| (1..=limits::CLASSES.most).contains(&labels.len())),
        "the class has no labels, or too many",
    )?;
    attributes().try_for_each(|attribute| {
        let categories = attribute.categories().unwrap_or_default();
        let is_sound = categories.len() <= limits::CATEGORIES.most && distinct(categories.iter());
        require(is_sound, &format!("{} has a category twice, or too many", quoted(&attribute.name)))
    })
}

fn check_input(input: &FeatureInput, feature: &Attribute) -> Checked {
    let largest_integer = input.number.largest_integer();
    let most_exponent = if largest_integer.is_some() { MAX_EXACT_EXPONENT } else { 0 };
    require((-most_exponent..=most_exponent).contains(&input.exponent), "an exponent is out of range")?;
    require(
        largest_integer.is_none_or(|largest| feature.category_count() as f64 <= largest),
        "a feature has too many categories for the number type",
    )?;
    require(
        !input.has_other_category || feature.category_count() > 0,
        "only a feature with categories can have one for all others",
    )?;
    let Some(marker) = input.missing_marker else { return Ok(()) };
    require(
        input.number == Number::F64 && !feature.is_nominal(),
        "a number can mean missing only in a feature of 64-bit floats",
    )?;
    require(
        marker.least <= marker.most && marker.least.abs().max(marker.most.abs()) <= LARGEST_F32,
        "the numbers that mean missing are out of range or order",
    )
}

/// Whether a number can be summed with millions like it.
fn is_summable(value: f64, ensemble: &Ensemble) -> bool {
    if ensemble.precision == Number::F32 {
        value.abs() <= LARGEST_F32 && f64::from(value as f32) == value
    } else {
        value.abs() <= *COUNTS.end()
    }
}

fn check_ensemble(ensemble: &Ensemble) -> Checked {
    require(ensemble.precision.largest_integer().is_none(), "scores are summed as floats")?;
    require(
        ensemble.base.iter().all(|&base| is_summable(base, ensemble)),
        "a base is not a finite number of the scores' type",
    )?;
    require(ensemble.divisor >= 1.0 && is_summable(ensemble.divisor, ensemble), "the divisor is not a number from 1")
}

fn check_output(output: &Output, ensemble: &Ensemble, schema: &Schema) -> Checked {
    let Output { links, label_rule } = output;
    require(links.len() <= MOST_LINKS, &format!("it has over {MOST_LINKS} links"))?;
    for (place, link) in links.iter().enumerate() {
        match link {
            Link::Identity => Err("it lists a link that does nothing".to_owned()),
            Link::Sigmoid(slope) => {
                require((1.0 / LARGEST_F32..=LARGEST_F32).contains(slope), "a sigmoid's slope is not above 0")
            }
            Link::Softmax => require(place == 0, "softmax can only be the first link"),
            _ => Ok(()),
        }?;
    }
    let scores = ensemble.score_count();
    let labels = schema.labels().len();
    let gives_probabilities = matches!(links.last(), None | Some(Link::Sigmoid(_) | Link::Softmax | Link::Step));
    let is_sound = match *label_rule {
        _ if !schema.class.is_nominal() => scores == 1 && !output.has_softmax(),
        _ if !gives_probabilities => false,
        LabelRule::Above(cutoff) | LabelRule::AtLeast(cutoff) => {
            labels == 2 && scores == 1 && is_summable(cutoff, ensemble) && !output.has_softmax()
        }
        LabelRule::Cutoff { label, at_least } => {
            labels == 2 && scores == 2 && label < 2 && is_summable(at_least, ensemble)
        }
        LabelRule::Largest => labels == scores,
        LabelRule::ClearlyLargest => labels == scores && ensemble.precision == Number::F64,
    };
    require(is_sound, "its scores, links and label rule do not suit what it predicts")
}

fn check_counts(counts: &Counts, schema: &Schema) -> Checked {
    require(counts.iter().all(|(class, _)| class < schema.labels().len()), "a class is out of range")?;
    require(counts.0.is_sorted_by(|a, b| a.0 < b.0), "its classes are not in rising order")?;
    require(counts.iter().all(|(_, count)| COUNTS.contains(&count)), "a count is not a finite number above 0")
}

/// Marks each of `children` as reached, which none may be twice.
pub(super) fn reach(children: &[usize], is_reached: &mut [bool]) -> Checked {
    children.iter().try_for_each(|&child| {
        require(child != 0, "a child is the root, which would make a cycle")?;
        let is_reached = is_reached.get_mut(child).ok_or("a child is out of range")?;
        require(!std::mem::replace(is_reached, true), "a child has two parents")
    })
}

struct Checker<'a> {
    schema: &'a Schema,
    inputs: &'a [FeatureInput],
    ensemble: &'a Ensemble,
    was_learned: bool,
    may_blend: bool,
    /// The kind of the first leaf.
    is_scalar: bool,
}

impl Checker<'_> {
    fn tree(&self, tree: &Tree) -> Checked {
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

    fn split(&self, split: &Split) -> Checked {
        let feature = self.schema.features.get(split.feature).ok_or("its feature is out of range")?;
        let input = &self.inputs[split.feature];
        require(
            feature.is_nominal() == split.test.categories().is_some(),
            "its test does not suit its feature's type",
        )?;
        if let Some(threshold) = split.test.threshold() {
            let is_held = input.stored(threshold).is_finite() && input.round(threshold) == threshold;
            require(is_held, "its threshold is not a value of the model's number type")?;
        }
        if let Some(categories) = split.test.categories() {
            let is_in_range = categories.last().is_some_and(|&last| (last as usize) < feature.category_count());
            require(is_in_range && categories.is_sorted_by(|a, b| a < b), "its categories are out of range or order")?;
        }
        let branches = split.test.branch_count(feature.category_count());
        require(split.children.len() == branches && branches > 1, "it has the wrong number of children")?;
        require(
            !matches!(split.test, Test::Below(_)) || input.number.largest_integer().is_none(),
            "integers are tested with `at_most`",
        )?;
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
