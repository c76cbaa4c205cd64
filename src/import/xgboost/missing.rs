//! XGBoost can take other values than NaN for missing, and its files do not say which.

use std::collections::BTreeMap;

use crate::error::{Result, listed};
use crate::import::draft::{Draft, MissingRule};
use crate::import::wrapper::Wrapper;

/// Where a feature is 1 or missing, XGBoost tells the two apart just outside twice that, or just below 0.
const THRESHOLDS_AROUND_ONE: [f32; 3] = [2.00001, 2.000_001, -9.536_743e-7];

pub(super) fn add_remarks(draft: &mut Draft, wrapper: &Wrapper) -> Result<()> {
    if wrapper.missing.is_none() {
        draft.missing_rule = MissingRule::Unrecorded;
    }
    let mut is_one_or_missing = BTreeMap::new();
    for split in draft.splits() {
        let is_around_one = split.test.threshold().is_some_and(|at| THRESHOLDS_AROUND_ONE.contains(&(at as f32)));
        *is_one_or_missing.entry(split.feature).or_insert(true) &= is_around_one;
    }
    let mut names = Vec::new();
    for (feature, _) in is_one_or_missing.into_iter().filter(|&(_, is_so)| is_so) {
        names.push(draft.feature(feature)?.name.clone());
    }
    if !names.is_empty() {
        draft.cautions.push(format!(
            "the model tells 1 only from a missing value in {}, so it was probably trained on a sparse matrix, where \
             every 0 is missing. If so, say `--missing-value 0`",
            listed(names)
        ));
    }
    Ok(())
}
