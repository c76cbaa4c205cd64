//! From a path to bytes: files, standard input and gzip.

use std::io::{self, Read};
use std::path::Path;

use crate::data::limits::{self, Limit};
use crate::error::{Error, Result};

const GZIP_START: &[u8] = b"\x1f\x8b";

/// Tells by a file's first bytes that it is no table, so that its lines may be of any length.
type NotATable = fn(&[u8]) -> bool;

/// A file's name for messages, and its bytes with any gzip undone.
#[derive(Debug, Clone)]
pub(crate) struct LoadedFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl LoadedFile {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path, is_not_a_table: NotATable) -> Result<Self> {
        let shown = if path.as_os_str() == "-" { "<stdin>".to_owned() } else { path.display().to_string() };
        let unreadable = |error: io::Error| Error::data(format!("cannot read {shown}: {error}"));
        let bytes = if path.as_os_str() == "-" {
            read_within(io::stdin().lock(), 0, &limits::FILE_BYTES, is_not_a_table)
        } else {
            let file = std::fs::File::open(path).map_err(unreadable)?;
            let size = file.metadata().map_or(0, |metadata| usize::try_from(metadata.len()).unwrap_or(usize::MAX));
            read_within(file, size, &limits::FILE_BYTES, is_not_a_table)
        };
        Self::new(&shown, bytes.map_err(|error| error.in_file(&shown))?, is_not_a_table)
    }

    pub fn new(path: &str, bytes: Vec<u8>, is_not_a_table: NotATable) -> Result<Self> {
        let bytes = if bytes.starts_with(GZIP_START) {
            read_within(flate2::read::MultiGzDecoder::new(&bytes[..]), 0, &limits::UNPACKED_BYTES, is_not_a_table)
        } else {
            limits::FILE_BYTES.check(bytes.len()).map(|()| bytes)
        };
        Ok(Self { path: path.to_owned(), bytes: bytes.map_err(|error| error.in_file(path))? })
    }
}

/// Reads to the end, and stops as soon as the whole or a line is past its limit.
fn read_within(mut reader: impl Read, size: usize, limit: &Limit, is_not_a_table: NotATable) -> Result<Vec<u8>> {
    limit.check(size)?;
    let mut bytes = Vec::with_capacity(size + 1);
    loop {
        // Twice the limit, because UTF-16 takes two bytes a character.
        let step = 2 * limits::LINE_BYTES.most + 2;
        let read = reader.by_ref().take(step as u64).read_to_end(&mut bytes);
        let read = read.map_err(|error| Error::data(format!("cannot read the file: {error}")))?;
        limit.check(bytes.len())?;
        if read < step {
            return Ok(bytes);
        }
        if memchr::memchr2(b'\n', b'\r', &bytes[bytes.len() - read..]).is_none() && !is_not_a_table(&bytes) {
            limits::LINE_BYTES.check(read)?;
        }
    }
}
