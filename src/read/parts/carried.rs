//! What one part of a file hands on to the next, so that the parts are read as the whole file would be.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::error::counted;
use crate::options::DecimalMark;
use crate::read::delimited::TextLayout;

/// Where a source stands in a file that is read in parts.
#[derive(Clone, Default)]
pub(in crate::read) struct PartContext {
    /// The lines below the header, or else the rows, that earlier parts held.
    pub earlier: usize,
    /// That of the first part, for delimited text.
    pub layout: Option<Arc<TextLayout>>,
    carried: Arc<Mutex<Carried>>,
}

#[derive(Default)]
pub(in crate::read) struct Carried {
    /// Rows of empty cells at the end so far. They count only if another row follows.
    pub empty_rows: usize,
    /// The decimal mark that the file's first rows show, once they have been read.
    pub shown_mark: Option<Option<DecimalMark>>,
    /// The decimal mark of each column that has shown one.
    pub marks: FxHashMap<String, DecimalMark>,
    row_notes: Vec<RowNote>,
}

/// A note that counts some rows.
pub(in crate::read) struct RowNote {
    pub before: &'static str,
    pub rows: usize,
    pub after: String,
}

impl RowNote {
    pub fn text(&self) -> Option<String> {
        (self.rows > 0).then(|| format!("{}{}{}", self.before, counted(self.rows, "row"), self.after))
    }

    pub fn of_last_empty_rows(rows: usize) -> Self {
        Self { before: "left out ", rows, after: " of empty cells at the end".to_owned() }
    }
}

impl PartContext {
    pub fn carried(&self) -> MutexGuard<'_, Carried> {
        self.carried.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add_note(&self, note: RowNote) {
        let notes = &mut self.carried().row_notes;
        match notes.iter_mut().find(|known| known.after == note.after) {
            Some(known) => known.rows += note.rows,
            None => notes.push(note),
        }
    }

    /// The notes that count the rows of all parts.
    pub fn notes(&self) -> Vec<String> {
        let carried = self.carried();
        let last_rows = RowNote::of_last_empty_rows(carried.empty_rows);
        carried.row_notes.iter().chain([&last_rows]).filter_map(RowNote::text).collect()
    }
}
