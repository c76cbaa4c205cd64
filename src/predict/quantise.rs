//! From the values of a block of rows to their bins.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Rows;
use crate::layout::bins::{BinEdges, Quantiser};
use crate::model::Model;

/// This many searches go in step, so that none waits for its own last comparison.
const SEARCHES: usize = 8;
/// The rows whose values of one feature are at hand together.
const ROWS_AT_ONCE: usize = 256;

/// Gives `keep` each quantiser's number, each row's place in the block, and its bin.
#[inline]
pub(super) fn quantise(
    model: &Model,
    quantisers: &[Quantiser],
    rows: Rows,
    block: Range<usize>,
    mut keep: impl FnMut(usize, usize, u32),
) {
    let mut buffer = vec![0.0; block.len().min(ROWS_AT_ONCE)];
    for first in block.clone().step_by(ROWS_AT_ONCE) {
        let values = &mut buffer[..ROWS_AT_ONCE.min(block.end - first)];
        for (number, quantiser) in quantisers.iter().enumerate() {
            let mut keep = |place: usize, bin: u32| keep(number, first - block.start + place, bin);
            let input = model.input(quantiser.feature);
            match &quantiser.edges {
                BinEdges::Thresholds(edges) => {
                    rows.copy_values(quantiser.feature, first, values);
                    if input.missing_marker.is_some() {
                        for value in values.iter_mut() {
                            *value = input.tested(*value);
                        }
                    }
                    search(edges, values, quantiser.missing_bin, keep);
                }
                BinEdges::Categories(bins) => {
                    rows.copy_values(quantiser.feature, first, values);
                    for (place, &value) in values.iter().enumerate() {
                        let category = input.category(value, bins.len());
                        keep(place, category.map_or(quantiser.missing_bin, |category| bins[category].into()));
                    }
                }
                BinEdges::Lookup => {
                    for place in 0..values.len() {
                        keep(place, model.value_of(quantiser.feature, &rows.row(first + place)) as u32);
                    }
                }
            }
        }
    }
}

/// A value's bin is the number of edges below it.
#[inline]
fn search(edges: &[f64], values: &[f64], missing_bin: u32, mut keep: impl FnMut(usize, u32)) {
    let bin = |value: f64, passed: usize| select_unpredictable(value.is_nan(), missing_bin, passed as u32);
    let (groups, _) = if edges.is_empty() { (&[][..], values) } else { values.as_chunks::<SEARCHES>() };
    for (group, values) in groups.iter().enumerate() {
        let mut starts = [0; SEARCHES];
        let mut size = edges.len();
        while size > 1 {
            let half = size / 2;
            for (start, &value) in starts.iter_mut().zip(values) {
                *start = select_unpredictable(value > edges[*start + half], *start + half, *start);
            }
            size -= half;
        }
        for (lane, (&start, &value)) in starts.iter().zip(values).enumerate() {
            keep(group * SEARCHES + lane, bin(value, start + usize::from(value > edges[start])));
        }
    }
    for (place, &value) in values.iter().enumerate().skip(groups.len() * SEARCHES) {
        keep(place, bin(value, edges.partition_point(|&edge| value > edge)));
    }
}
