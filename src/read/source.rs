//! What a file holds, as text or as a data frame, and where an error lies in it.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;

use super::data_frame::{DataFrame, read_parquet};
use super::encoding::{encoding_of, not_decoded, utf16_encoding};
use super::file::LoadedFile;
use super::formats::{check_options_for_parquet, is_parquet, is_workbook};
use super::lines::line_ends;
use super::parts::{PartContext, RowNote};
use super::sheet::Sheet;
use super::skipped::SkippedLines;
use crate::data::limits;
use crate::error::{Error, Result};
use crate::options::ReadOptions;

/// A file as text, or else as a data frame. A workbook's sheet is held as CSV, beside the types of its cells.
#[derive(Default)]
pub(crate) struct Source {
    pub path: String,
    pub text: String,
    /// The encoding that failed to decode some bytes, which now stand as U+FFFD.
    pub(super) undecoded: Option<&'static Encoding>,
    pub(super) sheet: Option<Sheet>,
    pub(super) data_frame: Option<DataFrame>,
    /// `None` if this is all of the file.
    pub(super) part: Option<PartContext>,
    skipped: SkippedLines,
}

impl Source {
    pub fn new(LoadedFile { path, bytes }: LoadedFile, options: &ReadOptions) -> Result<Self> {
        Self::decode(path.clone(), bytes, options).map_err(|error| error.in_file(&path))
    }

    fn decode(path: String, bytes: Vec<u8>, options: &ReadOptions) -> Result<Self> {
        let skipped = SkippedLines::new(&options.skip_lines)?;
        if is_workbook(&bytes) {
            let (text, sheet) = read_sheet(&bytes, options.sheet.as_deref(), &skipped)?;
            return Ok(Self { path, text, sheet: Some(sheet), skipped, ..Self::default() });
        }
        if is_parquet(&bytes) {
            check_options_for_parquet(options)?;
            return Ok(Self::of_frame(path, read_parquet(bytes)?, None));
        }
        let (text, encoding, malformed) = encoding_of(options)?.decode(&bytes);
        let text = match text {
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).expect("it decoded to itself"),
            text => text.into_owned(),
        };
        limits::FILE_BYTES.check(text.len())?;
        let mut line_count = 0;
        let text = skipped.remove_from(text, &mut line_count);
        skipped.check_within(line_count)?;
        Self::of_text(path, text, malformed.then_some(encoding), skipped, None)
    }

    pub(super) fn of_text(
        path: String,
        text: String,
        undecoded: Option<&'static Encoding>,
        skipped: SkippedLines,
        part: Option<PartContext>,
    ) -> Result<Self> {
        let source = Self { path, text, undecoded, skipped, part, ..Self::default() };
        source.check_is_text()?;
        Ok(source)
    }

    pub(super) fn of_frame(path: String, frame: DataFrame, part: Option<PartContext>) -> Self {
        Self { path, data_frame: Some(frame), part, ..Self::default() }
    }

    /// A data frame in memory. Messages call it `name`.
    #[cfg(feature = "parquet")]
    pub fn in_memory(name: &str, frame: DataFrame) -> Self {
        Self::of_frame(name.to_owned(), frame, None)
    }

    /// What messages call it.
    pub(super) fn noun(&self) -> &'static str {
        if self.is_in_memory() { "table" } else { "file" }
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.data_frame.as_ref().is_some_and(|frame| !frame.is_file)
    }

    /// The note's text, unless it counts no rows or must wait for the other parts.
    pub(super) fn noted(&self, note: RowNote) -> Option<String> {
        match &self.part {
            Some(part) if note.rows > 0 => {
                part.add_note(note);
                None
            }
            _ => note.text(),
        }
    }

    /// The lines or rows that earlier parts held.
    pub(super) fn earlier(&self) -> usize {
        self.part.as_ref().map_or(0, |part| part.earlier)
    }

    pub(super) fn refuse_saved_model(&self) -> Result<()> {
        if !self.is_json() {
            return Ok(());
        }
        Err(Error::usage("this is a saved model, where a table of rows is needed").help("give the table itself"))
    }

    /// Whether the text starts as JSON objects do: like a saved model, and like no table.
    pub fn is_json(&self) -> bool {
        self.text
            .trim_start()
            .trim_start_matches('[')
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
    }

    fn check_is_text(&self) -> Result<()> {
        let bytes = self.text.as_bytes();
        if let Some(at) = memchr::memchr(0, bytes) {
            let error = match utf16_encoding(bytes) {
                Some(encoding) => Error::data("the file holds a zero byte, and seems to be UTF-16")
                    .help(format!("say `--encoding {encoding}`")),
                None => Error::data("the file holds a zero byte, so it is neither text nor a model that treegen reads")
                    .help("give a table as CSV, or a model as its library saves it; if this is text, remove the byte"),
            };
            return Err(self.locate(error, at..at + 1));
        }
        let most = limits::LINE_BYTES.most;
        let mut start = 0;
        while start + most < bytes.len() && !self.is_json() {
            match memchr::memrchr2(b'\n', b'\r', &bytes[start..=start + most]) {
                Some(end) => start += end + 1,
                None => {
                    return limits::LINE_BYTES.check(most + 1).map_err(|error| self.locate(error, start..start + 1));
                }
            }
        }
        Ok(())
    }

    /// The number that an editor or a spreadsheet shows for the line that holds a byte.
    pub(super) fn line_at(&self, byte: usize) -> usize {
        if let Some(sheet) = &self.sheet {
            return sheet.rows.get(sheet.row_at(byte)).map_or(1, |row| row.number);
        }
        let bytes = self.text.as_bytes();
        // The line feed of a pair belongs to the line that the pair ends.
        let before = &bytes[..byte - usize::from(bytes[..byte].ends_with(b"\r") && bytes.get(byte) == Some(&b'\n'))];
        self.skipped.number_in_file(self.earlier() + line_ends(before) + 1)
    }

    /// Adds the line that holds `span` to an error.
    pub(super) fn locate(&self, error: Error, span: Range<usize>) -> Error {
        if self.data_frame.is_some() {
            return error;
        }
        let bytes = self.text.as_bytes();
        let at = span.start.min(self.text.len());
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[..at]).map_or(0, |end| end + 1);
        let end = memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length);
        error.on_line(self.line_at(at), &self.text[start..end], at - start..span.end.max(at) - start)
    }

    /// Refuses bytes that did not decode within `span`, which is not a comment.
    #[inline]
    pub fn check_decoded(&self, span: Range<usize>) -> Result<()> {
        let Some(encoding) = self.undecoded else { return Ok(()) };
        let Some(at) = memchr::memmem::find(&self.text.as_bytes()[span.clone()], "\u{fffd}".as_bytes()) else {
            return Ok(());
        };
        Err(self.locate(not_decoded(encoding), span.start + at..span.start + at + 3))
    }
}

#[cfg(feature = "workbooks")]
use super::workbook::read as read_sheet;

#[cfg(not(feature = "workbooks"))]
fn read_sheet(_: &[u8], _: Option<&str>, _: &SkippedLines) -> Result<(String, Sheet)> {
    Err(Error::data("this is a workbook, and treegen was built without its workbook reader")
        .help("turn on the `workbooks` feature of the treegen crate that you depend on, or save the sheet as CSV"))
}
