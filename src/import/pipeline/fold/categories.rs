//! Which raw columns are categorical, and what their categories are.

use rustc_hash::FxHashSet;

use super::feeds::Feed;
use crate::data::{Unlisted, limits};
use crate::error::Result;
use crate::import::draft::name_for_others;
use crate::import::pipeline::frame::FrameColumn;
use crate::import::pipeline::operation::{Encoding, Operation, UnseenRule};
use crate::import::pipeline::value::{Category, Value};

pub(super) struct RawCategories {
    pub names: Vec<String>,
    pub values: Vec<Value>,
    pub unlisted: Unlisted,
    pub is_unseen_rejected: bool,
}

/// The first thing that a column does with a raw value, apart from replacing markers.
enum Use<'a> {
    Encoded(&'a Encoding),
    Indicated,
    AsNumber,
}

/// Also gives the markers on the way there, which must be told from the values that are not listed.
fn use_of(column: &FrameColumn) -> (Use<'_>, Vec<Category>) {
    let mut markers = Vec::new();
    for operation in &column.operations {
        match operation {
            Operation::Sparsify | Operation::Densify(_) | Operation::WholeCode => {}
            Operation::Impute { marker, .. } => markers.push(marker.clone()),
            &Operation::MarkMissing { marker, .. } => markers.push(Category::number(marker)),
            Operation::Indicate { marker } => return (Use::Indicated, [markers, vec![marker.clone()]].concat()),
            Operation::Encode(encoding) => return (Use::Encoded(encoding), markers),
            _ => break,
        }
    }
    (Use::AsNumber, markers)
}

pub(super) fn encodes_text(column: &FrameColumn) -> bool {
    let is_text = |category: &Category| matches!(category.value, Value::Text(_));
    // An imputer may fill numbers with text.
    let is_fill = |category: &Category| {
        column
            .operations
            .iter()
            .any(|operation| matches!(operation, Operation::Impute { fill, .. } if *fill == category.value))
    };
    matches!(use_of(column).0, Use::Encoded(encoding) if encoding.categories.iter().any(|it| is_text(it) && !is_fill(it)))
}

/// `None` unless the raw column is encoded, and no tree tests it as a number.
pub(super) fn of_raw_column(feeds: &[&Feed]) -> Result<Option<RawCategories>> {
    let mut encodings: Vec<&Encoding> = Vec::new();
    let mut markers = Vec::new();
    for feed in feeds {
        let (kind, own_markers) = use_of(&feed.column);
        match kind {
            Use::AsNumber if feed.is_tested => return Ok(None),
            // The columns of one one-hot encoding follow each other.
            Use::Encoded(encoding) if encodings.last().is_none_or(|&last| !std::ptr::eq(last, encoding)) => {
                encodings.push(encoding);
            }
            _ => {}
        }
        markers.extend(own_markers);
    }
    if encodings.is_empty() {
        return Ok(None);
    }

    let has_rule = |rule| encodings.iter().any(|encoding| encoding.unseen == rule);
    let has_other = has_rule(UnseenRule::Encoded) || has_rule(UnseenRule::OtherCode);
    let has_text = encodings.iter().flat_map(|it| &it.categories).any(|it| matches!(it.value, Value::Text(_)));
    // Without a category for all others, a marker is unlisted and so missing anyway.
    markers.retain(|marker| has_other && (!has_text || matches!(marker.value, Value::Text(_))));

    let mut names = Vec::new();
    let mut values = Vec::new();
    let mut known = FxHashSet::default();
    for Category { value, name } in encodings.iter().flat_map(|encoding| &encoding.categories).chain(&markers) {
        if !value.is_missing() && *value != Value::None && known.insert(name) {
            names.push(name.clone());
            values.push(value.clone());
            limits::CATEGORIES.check(names.len())?;
        }
    }
    let are_codes = encodings.iter().all(|encoding| encoding.unseen == UnseenRule::OtherCode)
        && values.iter().zip(0..).all(|(value, code)| value.number() == f64::from(code));
    let unlisted = match (has_other, are_codes) {
        (false, _) => Unlisted::Missing,
        (true, true) => Unlisted::OtherCode,
        (true, false) => Unlisted::OtherName,
    };
    if has_other {
        names.push(name_for_others(&names));
        values.push(Value::Unseen);
    }
    Ok(Some(RawCategories { names, values, unlisted, is_unseen_rejected: has_rule(UnseenRule::Rejected) }))
}
