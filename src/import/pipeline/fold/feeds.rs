//! What feeds each of an estimator's features: one raw column, and the operations on it.

use std::rc::Rc;

use super::raw_dtype;
use crate::data::{Unlisted, boolean_number, limits};
use crate::error::Result;
use crate::import::faults::damaged;
use crate::import::pipeline::Member;
use crate::import::pipeline::dtype::Dtype;
use crate::import::pipeline::frame::{FrameColumn, SymbolicFrame};
use crate::import::pipeline::operation::{Encoding, Operation, UnseenRule};
use crate::import::pipeline::steps::StepReader;
use crate::import::pipeline::value::{Category, Value};
use crate::math::last_double_where;
use crate::model::{MissingMarker, Test};
use crate::options::Number;

/// A member's feature, as a function of a raw column.
pub(super) struct Feed {
    pub column: FrameColumn,
    pub is_tested: bool,
}

/// The raw columns are doubles, unless the estimator's thresholds show that they were narrower.
pub(super) fn of_member(
    member: &Member,
    reader: &mut StepReader,
    width: usize,
    missing_value: Option<f64>,
) -> Result<Vec<Feed>> {
    limits::COLUMNS.check(width)?;
    let mut feeds_of =
        |dtype| through_steps(member, reader, SymbolicFrame::of_raw_columns(width, dtype), missing_value);
    if !member.steps.is_empty() && member.draft.splits().any(|split| matches!(split.test, Test::Below(_))) {
        for dtype in [Dtype::Int8, Dtype::F32] {
            let feeds = feeds_of(dtype)?;
            if raw_dtype::are_borne_out(&feeds, &member.draft) {
                return Ok(feeds);
            }
        }
    }
    feeds_of(Dtype::F64)
}

/// Takes the raw columns through the steps, and then through what the estimator itself does to a value.
fn through_steps(
    member: &Member,
    reader: &mut StepReader,
    mut frame: SymbolicFrame,
    missing_value: Option<f64>,
) -> Result<Vec<Feed>> {
    let Member { steps, draft } = member;
    if let Some(marker) = missing_value {
        frame.apply(&mark_missing(marker, if steps.is_empty() { draft.number } else { Number::F64 }));
    }
    for &step in steps {
        frame = reader.apply(step, frame)?;
    }
    frame.require_width(draft.width())?;
    if frame.is_sparse {
        frame.apply(&Operation::Densify(if draft.absent_is_missing { f64::NAN } else { 0.0 }));
    }
    if let Some(marker) = draft.missing_value {
        frame.apply(&mark_missing(marker, draft.number));
    }

    let mut feeds = Vec::new();
    for (feature, mut column) in frame.columns.into_iter().enumerate() {
        let input = &draft.inputs[feature];
        if let Some(range) = input.missing_marker {
            // Only LightGBM's `zero_as_missing` gives an estimator such a range.
            column.operations.push(Operation::MarkMissing { marker: 0.0, range });
        }
        if let Some(names) = draft.feature(feature)?.categories() {
            if draft.is_of_codes(feature) {
                column.operations.push(Operation::WholeCode);
            }
            column = own_encoding(column, names, input.unlisted)?;
        } else if draft.number == Number::F32 {
            column.operations.push(Operation::Round(Dtype::F32));
        }
        feeds.push(Feed { column, is_tested: false });
    }
    for split in draft.splits() {
        feeds.get_mut(split.feature).ok_or_else(|| damaged("a feature is out of range"))?.is_tested = true;
    }
    Ok(feeds)
}

/// Every number that the estimator's type rounds to the marker is missing.
fn mark_missing(marker: f64, number: Number) -> Operation {
    let rounded = |value: f64| if number == Number::F32 { f64::from(value as f32) } else { value };
    let least = last_double_where(|value| rounded(value) < rounded(marker)).next_up();
    let most = last_double_where(|value| rounded(value) <= rounded(marker));
    Operation::MarkMissing { marker, range: MissingMarker { least, most } }
}

/// The column as the index of one of the estimator's own categories, or NaN.
fn own_encoding(column: FrameColumn, names: &[String], unlisted: Unlisted) -> Result<FrameColumn> {
    let listed = &names[..names.len() - usize::from(unlisted != Unlisted::Missing)];
    // The estimator keeps only the names. They stand for numbers if they all read as numbers and no text comes here.
    let as_number = |name: &String| name.parse().ok().or(boolean_number(name));
    let gets_text =
        column.operations.iter().any(|operation| matches!(operation, Operation::Impute { fill: Value::Text(_), .. }));
    let numbers: Option<Vec<f64>> = listed.iter().map(as_number).collect();
    let by_number = numbers.filter(|_| !gets_text).map(|numbers| {
        let category = |(number, name): (f64, &String)| Category { value: Value::Number(number), name: name.clone() };
        numbers.into_iter().zip(listed).map(category).collect()
    });
    let by_text = listed.iter().map(|name| Category::text(name)).collect();

    let only_marks = column.operations.iter().all(|operation| matches!(operation, Operation::MarkMissing { .. }));
    let unseen = match unlisted {
        Unlisted::Missing if only_marks => UnseenRule::Missing,
        Unlisted::OtherCode => UnseenRule::OtherCode,
        _ => UnseenRule::Encoded,
    };
    let with_missing = |mut categories: Vec<Category>| {
        categories.push(Category::number(f64::NAN));
        Encoding::new(categories, unseen)
    };
    let encoding = by_number.and_then(with_missing).or_else(|| with_missing(by_text));
    let encoding = encoding.ok_or_else(|| damaged("a feature has a category twice"))?;
    let other = if unlisted == Unlisted::Missing { f64::NAN } else { listed.len() as f64 };
    let codes = (0..listed.len()).map(|index| index as f64).chain([f64::NAN, other]).collect();
    Ok(column.then([Operation::Encode(Rc::new(encoding)), Operation::Code(codes)]))
}
