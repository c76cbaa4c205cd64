//! The settings of gradient boosting.

use super::booster::BoostParameters;
use crate::data::Table;
use crate::error::Result;
use crate::learn::settings::require;
use crate::learn::tree_options::{SizeOptions, tree_count};
use crate::options::LearnOptions;

/// These two are LightGBM's defaults as well.
const LEAVES: usize = 31;
const LEARNING_RATE: f64 = 0.1;
/// The fewest rows in a leaf by default, unless that is more than one in `SMALL_TABLE_PARTS` of the table's.
const CLASSIFICATION_MIN_LEAF: i32 = 10;
const REGRESSION_MIN_LEAF: i32 = 5;
const SMALL_TABLE_PARTS: i32 = 10;
/// In rows of the mean weight.
const CLASSIFICATION_L2_PENALTY: f32 = 0.1;
const REGRESSION_L2_PENALTY: f32 = 1.0;

#[derive(Clone)]
pub(in crate::learn) struct BoostSettings {
    /// Without a number, it is chosen on held-out rows.
    pub rounds: Option<usize>,
    pub learning_rate: f64,
    pub size: SizeOptions,
}

impl BoostSettings {
    pub fn new(options: &LearnOptions) -> Result<Self> {
        let learning_rate = options.learning_rate.unwrap_or(LEARNING_RATE);
        require(learning_rate > 0.0 && learning_rate <= 1.0, "`--learning-rate` must be above 0 and at most 1")?;
        Ok(Self { size: SizeOptions::new(options)?, rounds: tree_count(options)?, learning_rate })
    }

    /// With the defaults that depend on the table filled in.
    pub(super) fn parameters(&self, table: &Table) -> BoostParameters {
        BoostParameters {
            limits: self.size.limits(LEAVES),
            learning_rate: self.learning_rate as f32,
            least_rows: least_rows(table, self.size),
            l2_penalty: if table.schema.class.is_nominal() { CLASSIFICATION_L2_PENALTY } else { REGRESSION_L2_PENALTY },
        }
    }
}

/// The fewest rows in a leaf of a boosted tree.
pub(super) fn least_rows(table: &Table, size: SizeOptions) -> i32 {
    let most = if table.schema.class.is_nominal() { CLASSIFICATION_MIN_LEAF } else { REGRESSION_MIN_LEAF };
    let default = (table.row_count() as i32 / SMALL_TABLE_PARTS).clamp(1, most);
    size.min_leaf.map_or(default, |asked| asked as i32)
}
