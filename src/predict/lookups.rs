//! The lookups of a block of rows, from its bins.

use std::ops::Range;

use super::Rows;
use super::sweep::Bytes;
use crate::layout::bins::BinnedTrees;
use crate::model::{Combination, Model, radix};

/// A combination with no more keys than this has a table of their places, which spares a search.
const MOST_LISTED_KEYS: u64 = 4096;

/// For each combination, the place of every key, or nothing if they are too many.
pub(super) struct KeyPlaces(Vec<Vec<u16>>);

impl KeyPlaces {
    pub fn of(model: &Model) -> Self {
        let places = |combination: &Combination| match combination.key_count(&model.schema) {
            count @ ..=MOST_LISTED_KEYS => (0..count).map(|key| combination.place_of(key) as u16).collect(),
            _ => Vec::new(),
        };
        Self(model.lookups.combinations.iter().map(places).collect())
    }

    /// Writes the lookups' bins. Those of the other quantisers are known.
    pub fn look_up(&self, model: &Model, trees: &BinnedTrees, rows: Rows, block: Range<usize>, bins: &mut [Bytes]) {
        let (own_bins, lookup_bins) = bins.split_at_mut(trees.first_lookup());
        let mut outputs = lookup_bins.iter_mut();
        let mut tests = trees.conditions.iter();
        let mut bits = vec![0u8; block.len()];
        let mut digits = vec![Vec::new(); if model.lookups.is_empty() { 0 } else { model.inputs.len() }];
        for lookups in model.lookups.tables.chunk_by(|a, b| a.combination == b.combination) {
            let combination = &model.lookups.combinations[lookups[0].combination];
            let mut keys = vec![0; block.len()];
            for &feature in &combination.features {
                if digits[feature].is_empty() {
                    digits[feature] =
                        block.clone().map(|row| model.digit_of(feature, rows.get(row, feature))).collect();
                }
                let radix = radix(&model.schema.features[feature]);
                for (key, digit) in keys.iter_mut().zip(&digits[feature]) {
                    *key = *key * radix + digit;
                }
            }
            let listed = &self.0[lookups[0].combination];
            let place_of =
                |key: u64| if listed.is_empty() { combination.place_of(key) } else { listed[key as usize].into() };
            let places: Vec<_> = keys.into_iter().map(place_of).collect();
            for (lookup, output) in lookups.iter().zip(&mut outputs) {
                let values = &lookup.values[..];
                let width = lookup.conditions.len();
                bits.fill(0);
                for test in tests.by_ref().take(width) {
                    let mask = test.mask as u8;
                    let bound = test.bound as u8;
                    for (bits, &bin) in bits.iter_mut().zip(&own_bins[test.quantiser as usize]) {
                        *bits = *bits << 1 | u8::from(bin & mask > bound);
                    }
                }
                for ((bin, place), &bits) in output.iter_mut().zip(&places).zip(&bits) {
                    *bin = values[place << width | usize::from(bits)];
                }
            }
        }
    }
}
