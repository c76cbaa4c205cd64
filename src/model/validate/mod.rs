//! The checks on a model, after which nothing that uses it can go out of bounds or overflow.

mod lookups;
mod output;
mod tree;

pub(super) use tree::reach;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Counts, Ensemble, FeatureInput, ModelBuilder, Tree};
use crate::data::{Attribute, Schema, Unlisted, limits};
use crate::error::{counted, quoted};
use crate::math::MAX_EXACT_EXPONENT;
use crate::options::Number;
use tree::Checker;

pub(super) type Checked = Result<(), String>;

/// Within these bounds no sum or quotient of counts overflows.
const COUNTS: std::ops::RangeInclusive<f64> = 1e-300..=1e250;

/// The same for sums in 32 bits, and for a sigmoid's slope.
const LARGEST_F32: f64 = 1e30;

pub(super) fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = FxHashSet::default();
    items.all(|item| seen.insert(item))
}

pub(super) fn check(model: &ModelBuilder) -> Checked {
    let ModelBuilder { origin, schema, inputs, lookups, ensemble, output, .. } = model;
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
    output::check(output, ensemble, schema)?;
    require(!trees.is_empty(), "it has no tree")?;
    let most = limits::NODES.most;
    require(trees.iter().map(Tree::len).sum::<usize>() <= most, &format!("it has over {}", counted(most, "node")))?;
    let checker = Checker {
        schema,
        inputs,
        lookup_count: lookups.tables.len(),
        ensemble,
        was_learned: origin.rows > 0,
        may_blend: ensemble.is_plain_tree() && output.calibration.is_none(),
        is_scalar: ensemble.has_scalar_leaves(),
    };
    lookups::check(lookups, &checker)?;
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
        input.unlisted == Unlisted::Missing || feature.category_count() > 0,
        "only a feature with categories can have one for all others",
    )?;
    let Some(marker) = input.missing_marker else {
        return require(input.fill.is_none(), "only a feature with numbers that mean missing can have a fill");
    };
    require(
        input.fill.is_none_or(|fill| fill.is_finite() && !marker.contains(fill)),
        "a feature's fill is itself missing",
    )?;
    require(
        input.number == Number::F64 && !feature.is_nominal(),
        "a number can mean missing only in a feature of 64-bit floats",
    )?;
    require(
        marker.least <= marker.most && marker.least.is_finite() && marker.most.is_finite(),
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

fn check_counts(counts: &Counts, schema: &Schema) -> Checked {
    require(counts.iter().all(|(class, _)| class < schema.labels().len()), "a class is out of range")?;
    require(counts.0.is_sorted_by(|a, b| a.0 < b.0), "its classes are not in rising order")?;
    require(counts.iter().all(|(_, count)| COUNTS.contains(&count)), "a count is not a finite number above 0")
}
