//! Working the steps into the splits, so that the trees test the raw columns.
//!
//! Each feature of an estimator is a function of one raw column. So a split of that feature sends each raw value one
//! way, and becomes a set of categories or a threshold of the raw column.

mod categories;
mod markers;
mod pieces;
mod routes;
mod trees;

use std::rc::Rc;

use super::Member;
use super::frame::{Column, Frame};
use super::operation::{Encoding, Operation, UnseenRule};
use super::steps::{RawColumns, StepReader};
use super::value::{Category, Value};
use crate::data::{Unlisted, boolean_number};
use crate::error::{Result, listed};
use crate::import::draft::{Draft, MissingRule, refusal};
use crate::import::faults::damaged;
use crate::math::last_double_where;
use crate::model::MissingMarker;
use crate::options::Number;
use routes::Router;

/// A member's feature, as a function of a raw column.
struct Feed {
    column: Column,
    is_tested: bool,
}

/// What the model makes of one raw column.
#[derive(Default)]
struct RawInput {
    /// Its number among the model's features, unless the pipeline drops it.
    feature: usize,
    /// The value of each category, if it has them.
    categories: Option<Vec<Value>>,
    /// Numbers that take the default branch.
    marker: Option<MissingMarker>,
}

pub(super) fn fold<'a>(members: Vec<Member<'a>>, missing_value: Option<f64>) -> Result<Draft<'a>> {
    let raw = raw_columns(&members[0])?;
    let mut reader = StepReader::default();
    let mut feeds = Vec::new();
    for member in &members {
        if raw_columns(member)? != raw {
            return Err(damaged("its members take different columns"));
        }
        feeds.push(feeds_of(member, &mut reader, raw.count, missing_value)?);
    }

    let first = &members[0].draft;
    let mut draft = first.with_features(raw.count, raw.names)?;
    if !reader.names.is_empty() {
        draft.notation.spaces_are_underscores = false;
        draft.remarks.push(format!("Steps folded into the tests: {}.", reader.names.join(", ")));
    }
    if let Some(marker) = missing_value.or(first.missing_value) {
        draft.remarks.push(format!("The number {marker} is missing, as NaN is."));
    }
    let inputs = declare_inputs(&mut draft, &feeds)?;
    let is_missing = |feed: &Feed| feed.is_tested && feed.column.value_of(Value::MISSING).is_missing();
    if first.missing_rule == MissingRule::Rejected && feeds.iter().flatten().any(is_missing) {
        draft.missing_rule = MissingRule::Rejected;
    }

    let mut routed = Vec::new();
    for (member, feeds) in members.iter().zip(&feeds) {
        routed.push((&member.draft.ensemble, Router::new(feeds, &inputs).route_all(&member.draft.ensemble)?));
    }
    trees::add_all(&mut draft, &routed)?;
    Ok(draft)
}

fn raw_columns(member: &Member) -> Result<RawColumns> {
    let own = || RawColumns { count: member.draft.width(), names: member.draft.given_names() };
    Ok(RawColumns::of_steps(&member.steps)?.unwrap_or_else(own))
}

/// Takes the raw columns through the steps, and then through what the estimator itself does to a value.
fn feeds_of(member: &Member, reader: &mut StepReader, width: usize, missing_value: Option<f64>) -> Result<Vec<Feed>> {
    let Member { steps, draft } = member;
    crate::data::limits::COLUMNS.check(width)?;
    let mut frame = Frame::of_raw_columns(width);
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
            column.operations.push(Operation::MarkMissing { marker: 0.0, range });
        }
        if let Some(names) = draft.feature(feature)?.categories() {
            column = own_encoding(column, names, input.unlisted)?;
        } else if draft.number == Number::F32 {
            column.operations.push(Operation::RoundToF32);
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
fn own_encoding(column: Column, names: &[String], unlisted: Unlisted) -> Result<Column> {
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

/// Gives each raw column its type, and leaves out the named ones that reach no estimator.
fn declare_inputs(draft: &mut Draft, feeds: &[Vec<Feed>]) -> Result<Vec<RawInput>> {
    let mut feeds_by_source = vec![Vec::new(); draft.width()];
    for feed in feeds.iter().flatten() {
        feeds_by_source[feed.column.source].push(feed);
    }
    let mut inputs = Vec::new();
    let mut is_kept = Vec::new();
    let mut rejecting = Vec::new();
    let mut feature = 0;
    for (source, feeds) in feeds_by_source.iter().enumerate() {
        let mut input = RawInput { feature, ..RawInput::default() };
        if let Some(found) = categories::of_raw_column(feeds)? {
            if found.is_unseen_rejected {
                rejecting.push(draft.feature(source)?.name.clone());
            }
            draft.set_categories(source, found.names)?;
            draft.inputs[source].unlisted = found.unlisted;
            input.categories = Some(found.values);
        } else if feeds.iter().any(|feed| feed.is_tested && categories::encodes_text(&feed.column)) {
            let part = format!("a pipeline that takes {} both as text and as a number", draft.feature(source)?);
            return Err(refusal(part, "give each of the two steps a column of its own"));
        } else if let Some((marker, fill)) = markers::of_raw_column(feeds) {
            draft.inputs[source].missing_marker = Some(marker);
            draft.inputs[source].fill = fill;
            input.marker = Some(marker);
        }
        // Callers know unnamed columns by their places, so those all stay.
        is_kept.push(!feeds.is_empty() || draft.notation.features_are_unnamed);
        feature += usize::from(is_kept[source]);
        inputs.push(input);
    }
    if !rejecting.is_empty() {
        let columns = listed(rejecting);
        draft.remarks.push(format!("The pipeline rejects an unseen category in {columns}. Here it counts as missing."));
    }
    draft.keep_features(&is_kept);
    Ok(inputs)
}
