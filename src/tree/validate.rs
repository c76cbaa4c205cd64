//! The checks on a model from a file, after which nothing that uses it can go out of bounds.

use rustc_hash::FxHashSet;

use super::{Counts, Numbers, Split, Test, Tree};
use crate::data::{Attribute, Schema, limits};
use crate::error::quoted;

type Checked = Result<(), String>;

fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = FxHashSet::default();
    items.all(|item| seen.insert(item))
}

pub(super) fn check(schema: &Schema, numbers: &Numbers, tree: &Tree, classes: &Counts) -> Checked {
    check_schema(schema)?;
    check_counts(classes, schema)?;
    let scaled = if numbers.kind.largest_integer().is_some() { schema.features.len() } else { 0 };
    require(
        numbers.exponents.len() == scaled,
        "an integer type needs an exponent for each feature, and a float type none",
    )?;
    let exponents = -Numbers::MAX_EXPONENT..=Numbers::MAX_EXPONENT;
    require(numbers.exponents.iter().all(|exponent| exponents.contains(exponent)), "an exponent is out of range")?;
    let most_labels = numbers.kind.largest_integer().unwrap_or(f64::MAX);
    require(
        schema.features.iter().all(|feature| feature.label_count() as f64 <= most_labels),
        "a feature has too many labels for the number type",
    )?;
    require(tree.0.first().is_some_and(|root| !root.counts.is_empty()), "the tree has no rows")?;

    let mut has_parent = vec![false; tree.len()];
    for (id, node) in tree.0.iter().enumerate() {
        let checked = check_counts(&node.counts, schema).and_then(|()| {
            require(id == 0 || has_parent[id], "no earlier node leads to it")?;
            let Some(split) = &node.split else { return Ok(()) };
            for &child in &split.children {
                require(child < tree.len(), "a child is out of range")?;
                require(child > id, "a child is not a later node, which would make a cycle")?;
                require(!std::mem::replace(&mut has_parent[child], true), "a child has two parents")?;
            }
            let has_rows = |&child: &usize| !tree[child].counts.is_empty();
            require(has_rows(&id) && split.children.iter().any(has_rows), "it has a split but no rows")?;
            check_test(split, schema, numbers)
        });
        checked.map_err(|fault| format!("node {id}: {fault}"))?;
    }
    Ok(())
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
    require((1..=limits::CLASSES.most).contains(&schema.labels().len()), "the class has no labels, or too many")?;
    attributes().try_for_each(|attribute| {
        let labels = attribute.labels().unwrap_or_default();
        let sound = labels.len() <= limits::LABELS.most && distinct(labels.iter());
        require(sound, &format!("{} has a label twice, or too many", quoted(&attribute.name)))
    })
}

fn check_counts(counts: &Counts, schema: &Schema) -> Checked {
    require(counts.iter().all(|(class, _)| class < schema.labels().len()), "a class is out of range")?;
    require(counts.0.is_sorted_by(|a, b| a.0 < b.0), "its classes are not in rising order")?;
    // Within these bounds no sum or quotient of counts overflows.
    require(counts.iter().all(|(_, count)| (1e-300..=1e250).contains(&count)), "a count is not a finite number above 0")
}

fn check_test(split: &Split, schema: &Schema, numbers: &Numbers) -> Checked {
    let feature = schema.features.get(split.feature).ok_or("its feature is out of range")?;
    require(
        feature.is_nominal() != matches!(split.test, Test::AtMost(_)),
        "its test does not suit its feature's type",
    )?;
    let branches = match &split.test {
        &Test::AtMost(threshold) => {
            let held = numbers.stored(split.feature, threshold).is_finite()
                && numbers.round(split.feature, threshold) == threshold;
            require(held, "its threshold is not a value of the model's number type")?;
            2
        }
        Test::OneOf(labels) => {
            let in_range = labels.last().is_some_and(|&last| (last as usize) < feature.label_count());
            require(labels.len() < feature.label_count(), "its second branch has no label")?;
            require(in_range && labels.is_sorted_by(|a, b| a < b), "its labels are out of range or order")?;
            2
        }
        Test::EachLabel => feature.label_count(),
    };
    require(split.children.len() == branches && branches > 1, "it has the wrong number of children")
}
