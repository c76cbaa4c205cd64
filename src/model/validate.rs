//! The checks on a model, after which nothing that uses it can go out of bounds or overflow.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Counts, IfMissing, LabelRule, Leaf, Link, Node, Numbers, Origin, Scoring, Split, Test, Tree};
use crate::data::{Attribute, Schema, limits};
use crate::error::{counted, quoted};
use crate::options::Number;

pub(super) type Checked = Result<(), String>;

/// Within these bounds no sum or quotient of counts overflows.
const COUNTS: std::ops::RangeInclusive<f64> = 1e-300..=1e250;

pub(super) fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = FxHashSet::default();
    items.all(|item| seen.insert(item))
}

pub(super) fn check(schema: &Schema, numbers: &Numbers, scoring: &Scoring, origin: &Origin, trees: &[Tree]) -> Checked {
    check_schema(schema)?;
    check_counts(&origin.classes, schema)?;
    let weights = &origin.class_weights;
    let labels = schema.labels().len();
    require(
        weights.is_empty() || weights.len() == labels && weights.iter().all(|weight| COUNTS.contains(weight)),
        "it needs a finite class weight per label, or none",
    )?;
    check_numbers(numbers, schema)?;
    check_scoring(scoring, schema)?;
    require(!trees.is_empty(), "it has no tree")?;
    let most = limits::NODES.most;
    require(trees.iter().map(Tree::len).sum::<usize>() <= most, &format!("it has over {}", counted(most, "node")))?;
    let is_scalar = trees[0].leaves().next().is_some_and(|(_, leaf)| matches!(leaf, Leaf::Scalar(_)));
    let checker =
        Checker { schema, numbers, scoring, may_blend: trees.len() == 1 && scoring.keeps_leaves(), is_scalar };
    let fault = |(index, tree): (usize, &Tree)| {
        checker.tree(tree).err().map(|fault| if trees.len() > 1 { format!("tree {index}: {fault}") } else { fault })
    };
    trees.par_iter().enumerate().find_map_first(fault).map_or(Ok(()), Err)?;
    require(!scoring.laplace || (checker.may_blend && !is_scalar), "only one tree of shares can be smoothed")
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
        schema.class.labels().is_none_or(|labels| (1..=limits::CLASSES.most).contains(&labels.len())),
        "the class has no labels, or too many",
    )?;
    attributes().try_for_each(|attribute| {
        let labels = attribute.labels().unwrap_or_default();
        let is_sound = labels.len() <= limits::LABELS.most && distinct(labels.iter());
        require(is_sound, &format!("{} has a label twice, or too many", quoted(&attribute.name)))
    })
}

fn check_numbers(numbers: &Numbers, schema: &Schema) -> Checked {
    let scaled = if numbers.kind.largest_integer().is_some() { schema.features.len() } else { 0 };
    require(numbers.exponents.len() == scaled, "an integer type needs an exponent per feature, and a float type none")?;
    let exponents = -Numbers::MAX_EXPONENT..=Numbers::MAX_EXPONENT;
    require(numbers.exponents.iter().all(|exponent| exponents.contains(exponent)), "an exponent is out of range")?;
    let most_labels = numbers.kind.largest_integer().unwrap_or(f64::MAX);
    require(
        schema.features.iter().all(|feature| feature.label_count() as f64 <= most_labels),
        "a feature has too many labels for the number type",
    )?;
    let has_labels = |&feature: &usize| schema.features.get(feature).is_some_and(|feature| feature.label_count() > 0);
    require(
        numbers.last_label_is_other.is_sorted() && numbers.last_label_is_other.iter().all(has_labels),
        "only a feature with labels can have one for all others",
    )?;
    let is_f64 = |&feature: &usize| {
        numbers.kind == Number::F64 && schema.features.get(feature).is_some_and(|feature| !feature.is_nominal())
    };
    require(
        numbers.zero_is_missing.is_sorted() && numbers.zero_is_missing.iter().all(is_f64),
        "zero can be missing only in a feature of 64-bit floats",
    )
}

/// Whether a number can be summed with millions like it.
fn is_summable(value: f64, scoring: &Scoring) -> bool {
    if scoring.sum_as == Number::F32 {
        value.abs() <= 1e30 && f64::from(value as f32) == value
    } else {
        value.abs() <= *COUNTS.end()
    }
}

fn check_scoring(scoring: &Scoring, schema: &Schema) -> Checked {
    let Scoring { base, divisor, link, label_rule, .. } = scoring;
    require(scoring.sum_as.largest_integer().is_none(), "scores are summed as floats")?;
    require(base.iter().all(|&base| is_summable(base, scoring)), "a base is not a finite number of the scores' type")?;
    require(*divisor >= 1.0 && is_summable(*divisor, scoring), "the divisor is not a number from 1")?;
    require(
        !matches!(link, Link::Sigmoid(slope) if !(1e-30..=1e30).contains(slope)),
        "a sigmoid's slope is not above 0",
    )?;
    let is_sound = match (schema.class.labels(), *label_rule) {
        (None, _) => base.len() == 1 && *link != Link::Softmax,
        (Some(labels), LabelRule::Above(cutoff) | LabelRule::AtLeast(cutoff)) => {
            (labels.len(), base.len()) == (2, 1)
                && is_summable(cutoff, scoring)
                && matches!(link, Link::Identity | Link::Sigmoid(_) | Link::Step)
        }
        (Some(labels), rule) => {
            let is_exact = rule == LabelRule::Largest || scoring.sum_as == Number::F64;
            labels.len() == base.len() && is_exact && matches!(link, Link::Identity | Link::Sigmoid(_) | Link::Softmax)
        }
    };
    require(is_sound, "its scores, link and label rule do not suit what it predicts")
}

pub(super) fn check_counts(counts: &Counts, schema: &Schema) -> Checked {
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
    numbers: &'a Numbers,
    scoring: &'a Scoring,
    may_blend: bool,
    /// The kind of the first leaf.
    is_scalar: bool,
}

impl Checker<'_> {
    fn tree(&self, tree: &Tree) -> Checked {
        require(tree.len() > 0, "it has no nodes")?;
        require(tree.adds_to < self.scoring.base.len(), "the score that it adds to is out of range")?;
        require(tree.counts.is_empty() || tree.counts.len() == tree.len(), "only some of its nodes have counts")?;
        let has_cover = tree.cover.len() == tree.len() && tree.cover.iter().all(|rows| (0.0..=1e250).contains(rows));
        require(tree.cover.is_empty() || has_cover, "a leaf's rows are not a finite number")?;
        let mut is_reached = vec![false; tree.len()];
        let mut pending = vec![0];
        while let Some(id) = pending.pop() {
            let checked = match &tree[id] {
                Node::Split(split) => reach(&split.children, &mut is_reached).and_then(|()| self.split(split)),
                Node::Leaf(leaf) => self.leaf(leaf),
            };
            let checked =
                checked.and_then(|()| tree.counts(id).map_or(Ok(()), |counts| check_counts(counts, self.schema)));
            checked.map_err(|fault| format!("node {id}: {fault}"))?;
            pending.extend(tree[id].children());
        }
        Ok(())
    }

    fn leaf(&self, leaf: &Leaf) -> Checked {
        let is_scalar = matches!(leaf, Leaf::Scalar(_));
        require(self.is_scalar == is_scalar, "the model mixes scalar leaves and shares")?;
        let is_summable = |value: f64| {
            require(is_summable(value, self.scoring), "a leaf's value is not a finite number of the scores' type")
        };
        match leaf {
            &Leaf::Scalar(value) => is_summable(value),
            Leaf::Shares { parts, whole } => {
                require(
                    parts.iter().all(|part| (part.0 as usize) < self.scoring.base.len()),
                    "a score is out of range",
                )?;
                require(parts.is_sorted_by(|a, b| a.0 < b.0), "its scores are not in rising order")?;
                let is_exact = *whole == 1.0 || self.scoring.sum_as == Number::F64;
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
        require(feature.is_nominal() == split.test.labels().is_some(), "its test does not suit its feature's type")?;
        if let Some(threshold) = split.test.threshold() {
            let is_held = self.numbers.stored(split.feature, threshold).is_finite()
                && self.numbers.round(split.feature, threshold) == threshold;
            require(is_held, "its threshold is not a value of the model's number type")?;
        }
        if let Some(labels) = split.test.labels() {
            let is_in_range = labels.last().is_some_and(|&last| (last as usize) < feature.label_count());
            require(is_in_range && labels.is_sorted_by(|a, b| a < b), "its labels are out of range or order")?;
        }
        let branches = split.test.branch_count(feature.label_count());
        require(split.children.len() == branches && branches > 1, "it has the wrong number of children")?;
        require(
            !matches!(split.test, Test::Below(_)) || self.numbers.kind.largest_integer().is_none(),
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
