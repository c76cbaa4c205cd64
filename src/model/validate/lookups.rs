//! The checks on lookups.

use super::tree::Checker;
use super::{Checked, require};
use crate::data::{Schema, limits};
use crate::model::{Combination, Lookups, MOST_CONDITIONS, radix};

pub(super) fn check(lookups: &Lookups, checker: &Checker) -> Checked {
    let Lookups { combinations, tables } = lookups;
    if combinations.is_empty() && tables.is_empty() {
        return Ok(());
    }
    require((1..=limits::LOOKUPS.most).contains(&tables.len()), "it has no lookup, or too many")?;
    require(checker.ensemble.trees.len() > 1, "only an ensemble can have lookups")?;
    require(checker.inputs[0].number.largest_integer().is_none(), "a model with lookups takes floats")?;
    require(tables.is_sorted_by_key(|lookup| lookup.combination), "its lookups are out of order")?;
    for combination in combinations {
        check_combination(combination, checker.schema)?;
    }
    for lookup in tables {
        let combination = combinations.get(lookup.combination).ok_or("a lookup's combination is out of range")?;
        require(lookup.conditions.len() <= MOST_CONDITIONS, "a lookup has too many conditions")?;
        for condition in &lookup.conditions {
            let branches = checker.test(condition.feature, &condition.test)?;
            require(branches == 2 && condition.default_branch < 2, "a lookup's condition needs two branches")?;
        }
        let length = (combination.seen.len() + 1) << lookup.conditions.len();
        require(lookup.values.len() == length, "a lookup has the wrong number of values")?;
    }
    Ok(())
}

fn check_combination(combination: &Combination, schema: &Schema) -> Checked {
    let mut key_count = 1u64;
    for &feature in &combination.features {
        let attribute = schema.features.get(feature).filter(|attribute| attribute.is_nominal());
        key_count = key_count.saturating_mul(radix(attribute.ok_or("only categories can be combined")?));
    }
    require(key_count <= limits::COMBINATIONS.most as u64, "a combination has too many categories")?;
    let seen = &combination.seen;
    require(
        seen.is_sorted_by(|a, b| a < b) && seen.iter().all(|&key| key < key_count),
        "a combination's keys are out of range or order",
    )
}
