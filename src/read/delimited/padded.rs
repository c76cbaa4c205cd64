//! Cells are trimmed, but a model from another library may have ` a` beside `a`, or a category ` ?`.

use rustc_hash::FxHashSet;

use super::frame::Frame;
use super::records::{Record, trim};
use crate::data::Schema;
use crate::data::loosely;
use crate::read::cells::Cells;

/// Each column of a file whose feature has categories that trimming would change, with those categories.
/// `None` stands for any text.
#[derive(Default)]
pub(super) struct PaddedCategories<'a>(Vec<(usize, Option<FxHashSet<&'a str>>)>);

impl<'a> PaddedCategories<'a> {
    pub fn new(schema: &'a Schema, frame: &Frame) -> Self {
        let mut columns = Vec::new();
        for feature in &schema.features {
            let categories = feature.categories().unwrap_or_default().iter().map(String::as_str);
            let padded: FxHashSet<_> = categories.filter(|&category| trim(category) != category).collect();
            if padded.is_empty() {
                continue;
            }
            let mut names = frame.names.iter().flatten();
            let column = names.position(|name| loosely(name) == loosely(&feature.name)).unwrap_or(feature.position);
            if column < frame.width {
                columns.push((column, Some(padded)));
            }
        }
        Self(columns)
    }

    /// For a model that does not know its categories yet.
    pub fn any(frame: &Frame) -> Self {
        Self((0..frame.width).map(|column| (column, None)).collect())
    }

    /// Undoes the trimming of the row that was just pushed, where a cell is such a category letter for letter.
    pub fn restore(&self, record: &Record, columns: &mut [Cells]) {
        for (column, categories) in &self.0 {
            let cell = record.untrimmed(*column);
            if categories.as_ref().is_none_or(|categories| categories.contains(cell)) {
                columns[*column].pop();
                columns[*column].push(cell);
            }
        }
    }
}
