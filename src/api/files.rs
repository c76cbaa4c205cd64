//! Opening files. The readers of tables and the importers meet only here and in [`Contents`](super::Contents).

use std::path::Path;

use crate::error::Result;
use crate::import::Format;
use crate::options::ReadOptions;
use crate::read::{LoadedFile, Source};

fn is_foreign(bytes: &[u8]) -> bool {
    Format::of(bytes).is_some()
}

pub(super) fn open(path: &Path) -> Result<LoadedFile> {
    LoadedFile::open(path, is_foreign)
}

pub(super) fn from_bytes(name: &str, bytes: &[u8]) -> Result<LoadedFile> {
    LoadedFile::new(name, bytes.to_vec(), is_foreign)
}

/// The text of a file that should be a table. If it is something else that treegen knows, the error says what.
pub(super) fn table_source(file: LoadedFile, options: &ReadOptions) -> Result<Source> {
    match Format::of(&file.bytes) {
        Some(format) => Err(format.error_as_table().in_file(&file.path)),
        None => Source::new(file, options),
    }
}
