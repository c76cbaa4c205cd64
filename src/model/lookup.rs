//! Features that depend on several inputs at once, as CatBoost's statistics of categories do.
//!
//! Splits number the lookups after the model's own features. A lookup's value is a byte, and is never missing.

use serde::{Deserialize, Serialize};

use super::{Model, Test};
use crate::data::{Attribute, Kind, Schema};

/// The outcomes of a lookup's conditions fit a byte.
pub(crate) const MOST_CONDITIONS: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lookups {
    pub combinations: Vec<Combination>,
    /// In the order of their combinations.
    pub tables: Vec<Lookup>,
}

/// Some categorical features, and the categories that training saw together in them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Combination {
    pub features: Vec<usize>,
    /// Their keys, in rising order. A key has one digit per feature, in that feature's [`radix`].
    pub seen: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lookup {
    pub combination: usize,
    pub conditions: Vec<LookupCondition>,
    /// One run per seen key, and a last run for all other keys. In a run, each condition gives one bit of the place,
    /// the first condition the highest.
    pub values: Vec<u8>,
}

/// A test of two branches, whose second branch gives the bit 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LookupCondition {
    pub feature: usize,
    pub test: Test,
    pub default_branch: usize,
}

/// A digit is a category's index, or one more than the last for a missing value.
pub(crate) fn radix(feature: &Attribute) -> u64 {
    feature.category_count() as u64 + 1
}

impl Combination {
    /// The place of a key among those seen, or their number if it is none of them.
    #[inline]
    pub fn place_of(&self, key: u64) -> usize {
        self.seen.binary_search(&key).unwrap_or(self.seen.len())
    }

    /// How many keys there can be, seen or not.
    pub fn key_count(&self, schema: &Schema) -> u64 {
        self.features.iter().map(|&feature| radix(&schema.features[feature])).fold(1, u64::saturating_mul)
    }

    /// Each feature with its digit in a key.
    pub fn digits(&self, schema: &Schema, mut key: u64) -> Vec<(usize, usize)> {
        let mut digits = Vec::new();
        for &feature in self.features.iter().rev() {
            let radix = radix(&schema.features[feature]);
            digits.push((feature, (key % radix) as usize));
            key /= radix;
        }
        digits
    }
}

impl Lookups {
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub fn conditions(&self) -> impl Iterator<Item = &LookupCondition> {
        self.tables.iter().flat_map(|lookup| &lookup.conditions)
    }

    /// The features that a lookup depends on, in rising order.
    fn features_of(&self, lookup: &Lookup) -> Vec<usize> {
        let mut features = self.combinations[lookup.combination].features.clone();
        features.extend(lookup.conditions.iter().map(|condition| condition.feature));
        features.sort_unstable();
        features.dedup();
        features
    }

    /// What views call each lookup, such as `lookup 3 (city, age)`.
    pub(super) fn attributes(&self, schema: &Schema) -> Vec<Attribute> {
        let attribute = |(index, lookup): (usize, &Lookup)| {
            let features = self.features_of(lookup);
            let names: Vec<_> = features.iter().map(|&feature| schema.features[feature].name()).collect();
            let name = format!("lookup {} ({})", index + 1, names.join(", "));
            Attribute { name, position: schema.width() + index, kind: Kind::Numeric }
        };
        self.tables.iter().enumerate().map(attribute).collect()
    }
}

impl Model {
    /// The lookup that splits know by this number, unless it is one of the model's own features.
    #[inline]
    pub(crate) fn lookup(&self, feature: usize) -> Option<&Lookup> {
        self.lookups.tables.get(feature.checked_sub(self.schema.features.len())?)
    }

    /// The feature itself, or those that a lookup depends on.
    pub(crate) fn features_behind(&self, feature: usize) -> Vec<usize> {
        self.lookup(feature).map_or(vec![feature], |lookup| self.lookups.features_of(lookup))
    }

    /// The raw value of a feature, or the value of a lookup.
    #[inline]
    pub(crate) fn value_of(&self, feature: usize, row: &impl Fn(usize) -> f64) -> f64 {
        match self.lookup(feature) {
            None => row(feature),
            Some(lookup) => self.look_up(lookup, row).into(),
        }
    }

    fn look_up(&self, lookup: &Lookup, row: &impl Fn(usize) -> f64) -> u8 {
        let combination = &self.lookups.combinations[lookup.combination];
        let mut place = combination.place_of(self.key_of(combination, row));
        for LookupCondition { feature, test, default_branch } in &lookup.conditions {
            place = 2 * place + self.branch_of(*feature, test, row(*feature)).unwrap_or(*default_branch);
        }
        lookup.values[place]
    }

    fn key_of(&self, combination: &Combination, row: &impl Fn(usize) -> f64) -> u64 {
        let mut key = 0;
        for &feature in &combination.features {
            key = key * radix(&self.schema.features[feature]) + self.digit_of(feature, row(feature));
        }
        key
    }

    /// What a raw value stands for in a key. A missing one comes after the categories.
    #[inline]
    pub(crate) fn digit_of(&self, feature: usize, value: f64) -> u64 {
        self.category(feature, value).unwrap_or(self.schema.features[feature].category_count()) as u64
    }
}
