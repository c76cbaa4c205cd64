//! From a path to bytes: files, standard input and gzip.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::data::limits::{self, Limit};
use crate::error::{Error, Result};

const GZIP_START: &[u8] = b"\x1f\x8b";
/// A file is read in parts of about this size. One that is no longer is read whole.
pub(super) const PART_BYTES: usize = 1 << 22;

/// Tells by a file's first bytes that it is no table of text, so that its lines may be of any length.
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
        let shown = name_of(path);
        let bytes = if path.as_os_str() == "-" {
            read_within(io::stdin().lock(), 0, &limits::FILE_BYTES, is_not_a_table)
        } else {
            let file = open(path)?;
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

/// A file of which only the start has been read, with any gzip undone.
pub(crate) struct FileStream {
    pub path: String,
    pub head: Vec<u8>,
    /// `None` if the head is all of it.
    pub(super) rest: Option<Box<dyn Read + Send>>,
    /// The file itself, if it lies on a disk just as it is read.
    on_disk: Option<File>,
}

#[cfg_attr(not(feature = "parquet"), allow(dead_code))]
pub(super) enum RandomAccess {
    File(File),
    Memory(Vec<u8>),
}

impl FileStream {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let mut stream = Self { path: name_of(path), head: Vec::new(), rest: None, on_disk: None };
        if path.as_os_str() == "-" {
            stream.read_head(Box::new(io::stdin()))?;
        } else {
            let file = open(path)?;
            stream.on_disk = file.try_clone().ok().filter(|file| file.metadata().is_ok_and(|found| found.is_file()));
            stream.read_head(Box::new(file))?;
        }
        if stream.head.starts_with(GZIP_START) {
            stream.on_disk = None;
            let packed = stream.take_all();
            stream.read_head(Box::new(flate2::read::MultiGzDecoder::new(packed)))?;
        }
        Ok(stream)
    }

    fn read_head(&mut self, mut reader: Box<dyn Read + Send>) -> Result<()> {
        let read = reader.by_ref().take(PART_BYTES as u64).read_to_end(&mut self.head);
        let length = read.map_err(|error| unreadable(error).in_file(&self.path))?;
        self.rest = (length == PART_BYTES).then_some(reader);
        Ok(())
    }

    /// The head and the rest as one.
    fn take_all(&mut self) -> Box<dyn Read + Send> {
        let head = Cursor::new(std::mem::take(&mut self.head));
        Box::new(head.chain(self.rest.take().unwrap_or_else(|| Box::new(io::empty()))))
    }

    pub(super) fn loaded(mut self) -> Result<LoadedFile> {
        let bytes = match self.rest {
            None => self.head,
            Some(_) => read_within(self.take_all(), 0, &limits::FILE_BYTES, |_| true)?,
        };
        Ok(LoadedFile { path: self.path, bytes })
    }

    pub(super) fn with_random_access(mut self) -> Result<RandomAccess> {
        match self.on_disk.take() {
            Some(file) => Ok(RandomAccess::File(file)),
            None => Ok(RandomAccess::Memory(self.loaded()?.bytes)),
        }
    }
}

fn name_of(path: &Path) -> String {
    if path.as_os_str() == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(Error::data(format!("cannot read {}, which is a folder", name_of(path)))
            .help("give one file; for a folder of Parquet parts, run the command on each"));
    }
    File::open(path).map_err(|error| Error::data(format!("cannot read {}: {error}", name_of(path))))
}

pub(super) fn unreadable(error: io::Error) -> Error {
    Error::data(format!("cannot read the file: {error}"))
}

/// Reads to the end, and stops as soon as the whole or a line is past its limit.
fn read_within(mut reader: impl Read, size: usize, limit: &Limit, is_not_a_table: NotATable) -> Result<Vec<u8>> {
    limit.check(size)?;
    let mut bytes = Vec::with_capacity(size + 1);
    loop {
        // Twice the limit, because UTF-16 takes two bytes a character.
        let step = 2 * limits::LINE_BYTES.most + 2;
        let read = reader.by_ref().take(step as u64).read_to_end(&mut bytes);
        let read = read.map_err(unreadable)?;
        limit.check(bytes.len())?;
        if read < step {
            return Ok(bytes);
        }
        if memchr::memchr2(b'\n', b'\r', &bytes[bytes.len() - read..]).is_none() && !is_not_a_table(&bytes) {
            limits::LINE_BYTES.check(read)?;
        }
    }
}
