//! The few thresholds that a packed model may use, each the roundest number near a cut.
//!
//! The learners see each number as the count of thresholds below it, so they can learn no other threshold.

use rayon::prelude::*;

use crate::data::{Column, Table};
use crate::layout::packed;
use crate::learn::binned::{Binned, BinnedFeature, EdgeNeighbours};
use crate::math::{from_ordered_key, ordered_key};
use crate::model::{FeatureInput, Node, Test, Tree};
use crate::options::Number;

/// They make 64 bins.
const EVEN_CUTS: usize = 63;
/// A threshold keeps this share of the distance between the values beside it away from each.
const MARGIN: f64 = 0.25;
/// Unless the target changes there, it may also move into each neighbouring bin by one part in this many.
const BIN_PARTS: f64 = 3.0;

pub(super) struct RoundThresholds {
    /// By feature, in rising order.
    thresholds: Vec<Vec<f64>>,
}

/// The key from `low` to `high` that ends in the most zero bits.
fn roundest(low: u64, high: u64) -> u64 {
    (0..u64::BITS).rev().map(|zeros| high >> zeros << zeros).find(|&key| key >= low).unwrap_or(high)
}

fn thresholds(feature: &BinnedFeature, input: &FeatureInput) -> Vec<f64> {
    let neighbours = feature.neighbours();
    let threshold = |(cut, &EdgeNeighbours { below, above, is_sharp }): (usize, &EdgeNeighbours)| {
        // A cut stays off the values beside it, unless its bins hold so many values that none is special.
        let from = cut.checked_sub(1).map_or(below, |before| neighbours[before].above);
        let to = neighbours.get(cut + 1).map_or(above, |after| after.below);
        let between = [(1.0 - MARGIN) * below + MARGIN * above, MARGIN * below + (1.0 - MARGIN) * above];
        let near =
            [between[0] - (below / BIN_PARTS - from / BIN_PARTS), between[1] + (to / BIN_PARTS - above / BIN_PARTS)];
        let wanted = if is_sharp { between } else { near };
        let [low, high] = wanted.map(|end| packed::key(input, input.round_down(end)).into());
        let key = roundest(low, high) as u32;
        let keyed = packed::threshold_of_key(input, key).or(packed::threshold_of_key(input, key - 1))?;
        if input.number != Number::F64 || (near[0].min(below)..near[1].max(above)).contains(&keyed) {
            return Some(keyed);
        }
        // The values differ only in later digits than a key has, so the code will need a window.
        Some(from_ordered_key(roundest(ordered_key(wanted[0]), ordered_key(wanted[1]))))
    };
    let mut thresholds: Vec<_> =
        neighbours.iter().enumerate().filter_map(threshold).filter(|value| value.is_finite()).collect();
    thresholds.sort_by(f64::total_cmp);
    thresholds.dedup();
    thresholds
}

impl RoundThresholds {
    pub fn new(table: &Table, inputs: &[FeatureInput]) -> Self {
        let mut all = vec![Vec::new(); table.columns.len()];
        for feature in Binned::evenly(table, EVEN_CUTS).features {
            all[feature.index] = thresholds(&feature, &inputs[feature.index]);
        }
        Self { thresholds: all }
    }

    fn count_below(&self, feature: usize, value: f64) -> f64 {
        self.thresholds[feature].partition_point(|&threshold| threshold < value) as f64
    }

    /// The table with each number as its count of thresholds, less that of 0 so that a sparse column stays sparse.
    pub fn quantised(&self, table: &Table) -> Table {
        let count = |(feature, column): (usize, &Column)| {
            let zero = self.count_below(feature, 0.0);
            if table.schema.features[feature].is_nominal() {
                column.clone()
            } else {
                column.map(table.row_count(), |value| {
                    if value.is_nan() { value } else { self.count_below(feature, value) - zero }
                })
            }
        };
        Table { columns: table.columns.par_iter().enumerate().map(count).collect::<Vec<_>>().into(), ..table.clone() }
    }

    /// Turns a tree of those counts into one of the table's own values.
    pub fn restore(&self, tree: &mut Tree) {
        for node in tree.nodes_mut() {
            if let Node::Split(split) = node
                && let Test::AtMost(count) = &mut split.test
            {
                *count =
                    self.thresholds[split.feature][(count.floor() + self.count_below(split.feature, 0.0)) as usize];
            }
        }
    }
}
