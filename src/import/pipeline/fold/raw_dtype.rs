//! Finding out that a pipeline was fitted on narrow numbers, which most steps do not record.
//!
//! It matters most to XGBoost. Its thresholds are transformed training values, so a step that rounds another way sends
//! every row with such a value down the wrong branch. Those thresholds also give the type away: narrow arithmetic can
//! produce only some numbers, and they are all among those.

use rustc_hash::FxHashSet;

use super::feeds::Feed;
use crate::import::draft::Draft;
use crate::import::pipeline::frame::FrameColumn;
use crate::import::pipeline::operation::Operation;
use crate::import::pipeline::value::Value;
use crate::math::last_double_where;
use crate::model::Test;

/// This many numbers are out of reach by chance, before it counts that the thresholds are not.
const LEAST_EVIDENCE: usize = 16;
/// A threshold beyond all values, which sets the missing ones apart, is no training value. There are few of those.
const EVIDENCE_PER_EXCEPTION: usize = 32;
/// More would only take time.
const MOST_THRESHOLDS: usize = 4096;

/// Whether the thresholds show that these feeds, which assume a narrow type, are those of training.
pub(super) fn are_borne_out(feeds: &[Feed], draft: &Draft) -> bool {
    let mut seen = FxHashSet::default();
    let mut thresholds_out_of_reach = 0;
    let mut neighbours_out_of_reach = 0;
    for split in draft.splits() {
        if let Test::Below(threshold) = split.test
            && seen.len() < MOST_THRESHOLDS
            && seen.insert((split.feature, threshold.to_bits()))
            && let Some(column) = arithmetic_of(&feeds[split.feature].column)
        {
            thresholds_out_of_reach += usize::from(!can_give(&column, threshold));
            neighbours_out_of_reach += usize::from(!can_give(&column, (threshold as f32).next_up().into()));
        }
    }
    neighbours_out_of_reach >= LEAST_EVIDENCE.max(EVIDENCE_PER_EXCEPTION * thresholds_out_of_reach)
}

/// The column without what it does to missing values. `None` if it turns numbers into codes.
fn arithmetic_of(column: &FrameColumn) -> Option<FrameColumn> {
    let mut operations = Vec::new();
    for operation in &column.operations {
        match operation {
            Operation::Impute { .. } | Operation::MarkMissing { .. } | Operation::Sparsify | Operation::Densify(_) => {}
            Operation::Encode(_) | Operation::Bin(_) | Operation::Exceeds(_) | Operation::Indicate { .. } => {
                return None;
            }
            _ => operations.push(operation.clone()),
        }
    }
    Some(FrameColumn { operations, ..*column })
}

/// For a rising column.
fn can_give(column: &FrameColumn, number: f64) -> bool {
    let value = |raw: f64| column.value_of(Value::Number(raw)).number();
    value(last_double_where(|raw| value(raw) < number || value(raw).is_nan()).next_up()) == number
}
