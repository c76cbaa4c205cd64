//! Working the steps into the splits, so that the trees test the raw columns.
//!
//! Each feature of an estimator is a function of one raw column. So a split of that feature sends each raw value one
//! way, and becomes a set of categories or a threshold of the raw column.

mod categories;
mod feeds;
mod markers;
mod pieces;
mod raw_dtype;
mod routes;
mod trees;

use super::Member;
use super::steps::{RawColumns, StepReader};
use super::value::Value;
use crate::error::{Result, listed};
use crate::import::draft::{Draft, MissingRule, refusal};
use crate::import::faults::damaged;
use crate::model::MissingMarker;
use feeds::Feed;
use pieces::PieceFinder;
use routes::Router;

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
        feeds.push(feeds::of_member(member, &mut reader, raw.count, missing_value)?);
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
    let mut finder = PieceFinder::default();
    let inputs = declare_inputs(&mut draft, &feeds, &mut finder)?;
    let is_missing = |feed: &Feed| feed.is_tested && feed.column.value_of(Value::MISSING).is_missing();
    if first.missing_rule == MissingRule::Rejected && feeds.iter().flatten().any(is_missing) {
        draft.missing_rule = MissingRule::Rejected;
    }

    let mut routed = Vec::new();
    for (member, feeds) in members.iter().zip(&feeds) {
        routed.push((
            &member.draft.ensemble,
            Router::new(feeds, &inputs, &mut finder).route_all(&member.draft.ensemble)?,
        ));
    }
    trees::add_all(&mut draft, &routed)?;
    Ok(draft)
}

fn raw_columns(member: &Member) -> Result<RawColumns> {
    let own = || RawColumns { count: member.draft.width(), names: member.draft.given_names() };
    Ok(RawColumns::of_steps(&member.steps)?.unwrap_or_else(own))
}

/// Gives each raw column its type, and leaves out the named ones that reach no estimator.
fn declare_inputs(draft: &mut Draft, feeds: &[Vec<Feed>], finder: &mut PieceFinder) -> Result<Vec<RawInput>> {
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
        } else if let Some((marker, fill)) = markers::of_raw_column(feeds, finder)? {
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
