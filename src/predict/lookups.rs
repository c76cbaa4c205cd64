//! The lookups of a block of rows, from its bins.

use std::ops::Range;

use super::Rows;
use crate::layout::bins::BinnedTrees;
use crate::model::Model;

/// Writes the lookups' bins. The bins lie quantiser after quantiser, and the others are known.
pub(super) fn look_up(model: &Model, trees: &BinnedTrees, rows: Rows, block: Range<usize>, bins: &mut [u8]) {
    let count = block.len();
    let (own_bins, lookup_bins) = bins.split_at_mut(trees.first_lookup() * count);
    let mut outputs = lookup_bins.chunks_exact_mut(count);
    let mut tests = trees.conditions.iter();
    let mut bits = vec![0u8; count];
    for lookups in model.lookups.tables.chunk_by(|a, b| a.combination == b.combination) {
        let combination = &model.lookups.combinations[lookups[0].combination];
        let place_of = |row: usize| combination.place_of(model.key_of(combination, &rows.row(row)));
        let places: Vec<_> = block.clone().map(place_of).collect();
        for (lookup, output) in lookups.iter().zip(&mut outputs) {
            let width = lookup.conditions.len();
            bits.fill(0);
            for test in tests.by_ref().take(width) {
                let mask = test.mask as u8;
                let bound = test.bound as u8;
                for (bits, &bin) in bits.iter_mut().zip(&own_bins[test.quantiser as usize * count..]) {
                    *bits = *bits << 1 | u8::from(bin & mask > bound);
                }
            }
            for ((bin, place), &bits) in output.iter_mut().zip(&places).zip(&bits) {
                *bin = lookup.values[place << width | usize::from(bits)];
            }
        }
    }
}
