//! Opening files. The readers of tables and the importers meet only here and in [`Contents`](super::Contents).

use std::path::Path;

use crate::error::Result;
use crate::import::Format;
use crate::options::ReadOptions;
use crate::read::{FileStream, LoadedFile, Source, is_parquet};

fn is_not_text(bytes: &[u8]) -> bool {
    Format::of(bytes).is_some() || is_parquet(bytes)
}

pub(super) fn open(path: &Path) -> Result<LoadedFile> {
    LoadedFile::open(path, is_not_text)
}

pub(super) fn from_bytes(name: &str, bytes: &[u8]) -> Result<LoadedFile> {
    LoadedFile::new(name, bytes.to_vec(), is_not_text)
}

/// Starts on a file that should be a table.
pub(super) fn table_stream(path: &Path) -> Result<FileStream> {
    let stream = FileStream::open(path)?;
    match Format::of(&stream.head) {
        Some(format) => Err(format.error_as_table().in_file(&stream.path)),
        None => Ok(stream),
    }
}

/// The text of a file that should be a table. If it is something else that treegen knows, the error says what.
pub(super) fn table_source(file: LoadedFile, options: &ReadOptions) -> Result<Source> {
    match Format::of(&file.bytes) {
        Some(format) => Err(format.error_as_table().in_file(&file.path)),
        None => Source::new(file, options),
    }
}
