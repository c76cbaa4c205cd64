//! Raw numbers that the estimator takes for missing, such as a zero of a sparse matrix or the logarithm of −1.
//!
//! They lie amid the numbers that a threshold divides. Tests around them would double the subtrees below, so the model
//! marks them as missing where it can.

use std::rc::Rc;

use super::feeds::Feed;
use super::pieces::{MonotonePiece, PieceFinder};
use crate::error::Result;
use crate::import::pipeline::frame::FrameColumn;
use crate::import::pipeline::operation::Operation;
use crate::import::pipeline::value::Value;
use crate::model::MissingMarker;

/// Only the first few are tried, since a column has one such stretch or none in all but contrived pipelines.
const MOST_CANDIDATES: usize = 8;

/// The numbers that take the default branch and, where an imputer keeps NaN from it, the number that NaN stands for.
pub(super) fn of_raw_column(feeds: &[&Feed], finder: &mut PieceFinder) -> Result<Option<(MissingMarker, Option<f64>)>> {
    let mut columns = Vec::new();
    for feed in feeds.iter().filter(|feed| feed.is_tested) {
        columns.push((&feed.column, finder.pieces_of(&feed.column)?));
    }
    Ok(shared_marker(&columns))
}

fn shared_marker(columns: &[(&FrameColumn, Rc<[MonotonePiece]>)]) -> Option<(MissingMarker, Option<f64>)> {
    let all_give = |first: f64, second: f64| columns.iter().all(|(column, _)| give_the_same(column, first, second));
    let is_constant = |MonotonePiece { first, last }: MonotonePiece| {
        let has_no_turn =
            |pieces: &[MonotonePiece]| !pieces.iter().any(|piece| first < piece.first && piece.first <= last);
        all_give(first, last) && columns.iter().all(|(_, pieces)| has_no_turn(pieces))
    };
    let mut candidates = Vec::new();
    for (column, pieces) in columns.iter().filter(|(_, pieces)| pieces.len() > 1) {
        candidates.extend(pieces.iter().filter(|piece| is_marked(column, piece.first)).take(MOST_CANDIDATES));
    }
    let piece = candidates.into_iter().take(MOST_CANDIDATES).find(|&piece| is_constant(piece))?;
    let marker = MissingMarker { least: piece.first, most: piece.last };
    if all_give(f64::NAN, piece.first) {
        return Some((marker, None));
    }
    let mut fills = columns.iter().flat_map(|(column, _)| &column.operations).filter_map(|operation| match operation {
        Operation::Impute { fill, .. } => Some(fill.number()),
        _ => None,
    });
    let fill = fills.next().filter(|&fill| fill.is_finite() && all_give(f64::NAN, fill))?;
    Some((marker, Some(fill)))
}

fn give_the_same(column: &FrameColumn, first: f64, second: f64) -> bool {
    column.value_of(Value::Number(first)) == column.value_of(Value::Number(second))
}

/// Whether the estimator or an imputer takes this number for missing.
fn is_marked(column: &FrameColumn, raw: f64) -> bool {
    let is_its_marker = |operation: &Operation| match operation {
        Operation::Impute { marker, .. } => marker.value == Value::Number(raw),
        Operation::MarkMissing { range, .. } => range.contains(raw),
        _ => false,
    };
    column.value_of(Value::Number(raw)).is_missing() || column.operations.iter().any(is_its_marker)
}
