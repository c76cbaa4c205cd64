//! A model's lookups as arrays.

use super::array::Array;
use super::bin_tables::{of_bins, test_arrays};
use super::ir::{Scalar, TableName};
use super::tables::Tables;
use crate::layout::bins::BinnedTrees;
use crate::model::{Combination, Lookups, Model, radix};

pub(super) fn arrays(model: &Model, bins: &BinnedTrees, tables: &Tables) -> Vec<Array> {
    let Lookups { combinations, tables: lookups } = &*model.lookups;
    let digits = || combinations.iter().flat_map(|combination| &combination.features);
    let mut seen_keys = Vec::new();
    let mut lookup_counts = vec![0; combinations.len()];
    for combination in combinations {
        seen_keys.push(-1.0);
        seen_keys.extend(combination.seen.iter().map(|&key| key as f64));
    }
    for lookup in lookups {
        lookup_counts[lookup.combination] += 1;
    }
    let mut arrays = vec![
        Array::of_starts(
            TableName::FirstDigit,
            "Where the digits of each combination's key start.",
            combinations.iter().map(|combination| combination.features.len()),
        ),
        Array::of_indices(
            TableName::DigitSlot,
            "Which of the tested values each digit is.",
            digits().map(|&feature| tables.slot_of[feature]),
        ),
        Array::narrowest(
            TableName::DigitRadix,
            Scalar::F64,
            "How many values each digit has. The last means missing.",
            digits().map(|&feature| radix(&model.schema.features[feature]) as f64).collect(),
        ),
        Array::of_starts(
            TableName::FirstSeenKey,
            "Where each combination's keys start.",
            combinations.iter().map(|combination| combination.seen.len() + 1),
        ),
        Array::narrowest(
            TableName::SeenKey,
            Scalar::F64,
            "For each combination: -1, and then the keys that training saw, rising.",
            seen_keys,
        ),
        Array::of_starts(TableName::FirstLookup, "Where each combination's lookups start.", lookup_counts),
        Array::of_starts(
            TableName::FirstCondition,
            "Where each lookup's conditions start.",
            lookups.iter().map(|lookup| lookup.conditions.len()),
        ),
        Array::of_starts(
            TableName::FirstLookupValue,
            "Where each lookup's values start.",
            lookups.iter().map(|lookup| lookup.values.len()),
        ),
        of_bins(
            bins,
            TableName::LookupValue,
            "Each lookup's bin, by the place of its key and then by the outcomes of its conditions.",
            lookups.iter().flat_map(|lookup| &lookup.values).map(|&value| value.into()),
        ),
    ];
    let names = [TableName::ConditionQuantiser, TableName::ConditionMask, TableName::ConditionBound];
    arrays.extend(test_arrays(bins, names, &bins.conditions));
    arrays
}

pub(super) fn key_places(model: &Model) -> [Array; 2] {
    let combinations = &model.lookups.combinations;
    let key_count = |combination: &Combination| combination.key_count(&model.schema);
    let places =
        combinations.iter().flat_map(|combination| (0..key_count(combination)).map(|key| combination.place_of(key)));
    [
        Array::of_starts(
            TableName::FirstKeyPlace,
            "Where each combination's keys start.",
            combinations.iter().map(|combination| key_count(combination) as usize),
        ),
        Array::of_indices(
            TableName::KeyPlace,
            "Each key's place among those that training saw, or their number if it is none of them.",
            places,
        ),
    ]
}
