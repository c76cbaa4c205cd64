//! Cutting a long file of text into parts, each of which is the header and then some whole rows.

use std::io::Read;
use std::sync::Arc;

use encoding_rs::Decoder;

use super::PartContext;
use crate::data::limits;
use crate::error::Result;
use crate::options::ReadOptions;
use crate::read::encoding::encoding_of;
use crate::read::file::{FileStream, PART_BYTES, unreadable};
use crate::read::lines::line_ends;
use crate::read::skipped::SkippedLines;
use crate::read::{Source, Wanted, arff, delimited};

pub(super) struct TextParts {
    path: String,
    /// `None` once it has ended.
    reader: Option<Box<dyn Read + Send>>,
    decoder: Decoder,
    is_malformed: bool,
    skipped: SkippedLines,
    lines_read: usize,
    part_bytes: usize,
    /// What has been read but not decoded.
    bytes: Vec<u8>,
    /// All that stands above the rows.
    header: String,
    /// Whole lines that no part has had yet, and then the start of another.
    lines: String,
    unfinished_line: String,
}

impl TextParts {
    /// The file is longer than its head. This finds the header, and gives `part` the layout.
    /// A part is `scale` times the usual size.
    pub fn new(
        file: FileStream,
        scale: usize,
        options: &ReadOptions,
        wanted: &Wanted,
        part: &mut PartContext,
    ) -> Result<Self> {
        let mut parts = Self {
            reader: file.rest,
            path: file.path,
            decoder: encoding_of(options)?.new_decoder(),
            is_malformed: false,
            skipped: SkippedLines::new(&options.skip_lines)?,
            lines_read: 0,
            part_bytes: scale * PART_BYTES,
            bytes: file.head,
            header: String::new(),
            lines: String::new(),
            unfinished_line: String::new(),
        };
        let header_length = loop {
            parts.read_more()?;
            // The header or the first rows may go on past what has been read.
            match parts.find_header(options, wanted, part) {
                Err(_) if parts.may_read_more() => {}
                found => break found?,
            }
        };
        parts.header = parts.lines.drain(..header_length).collect();
        Ok(parts)
    }

    fn find_header(&self, options: &ReadOptions, wanted: &Wanted, part: &mut PartContext) -> Result<usize> {
        let mut source = self.source(self.lines.clone(), part)?;
        source.refuse_saved_model()?;
        if arff::is_arff(&source) {
            return arff::header_length(&source);
        }
        let dialect = delimited::find_dialect(&source, options, Some(wanted))?;
        if self.may_read_more() {
            source.text.truncate(dialect.end_of_whole_rows(&source.text, dialect.start));
        }
        let layout = delimited::find_layout(&source, dialect, options, Some(wanted))?;
        let length = layout.header_length(&source.text);
        part.layout = Some(Arc::new(layout));
        Ok(length)
    }

    /// A row is no longer than a line may be. Past that, the reader of rows says what is wrong.
    fn may_read_more(&self) -> bool {
        self.reader.is_some() && self.lines.len() <= limits::LINE_BYTES.most
    }

    /// The next part, with how many lines it has below the header.
    pub fn next(&mut self, part: &PartContext) -> Result<Option<(Source, usize)>> {
        if self.lines.len() < self.part_bytes / 2 {
            self.read_more()?;
        }
        let end = loop {
            match self.end_of_rows(part) {
                0 if self.may_read_more() => self.read_more()?,
                0 => break self.lines.len(),
                end => break end,
            }
        };
        if end == 0 {
            return Ok(None);
        }
        let rest = self.lines.split_off(end);
        let mut text = std::mem::replace(&mut self.lines, rest);
        let line_count = line_ends(text.as_bytes());
        text.insert_str(0, &self.header);
        Ok(Some((self.source(text, part)?, line_count)))
    }

    fn end_of_rows(&self, part: &PartContext) -> usize {
        match &part.layout {
            Some(layout) if self.reader.is_some() => layout.dialect.end_of_whole_rows(&self.lines, 0),
            _ => self.lines.len(),
        }
    }

    fn source(&self, text: String, part: &PartContext) -> Result<Source> {
        let undecoded = self.is_malformed.then(|| self.decoder.encoding());
        Source::of_text(self.path.clone(), text, undecoded, self.skipped.clone(), Some(part.clone()))
    }

    /// Adds at least one line to `lines`, unless the file has ended.
    fn read_more(&mut self) -> Result<()> {
        let known_length = self.lines.len();
        while let Some(reader) = self.reader.as_mut().filter(|_| self.lines.len() == known_length) {
            let bytes = &mut self.bytes;
            reader.take((self.part_bytes - bytes.len()) as u64).read_to_end(bytes).map_err(unreadable)?;
            let is_last = bytes.len() < self.part_bytes;
            let mut text = std::mem::take(&mut self.unfinished_line);
            text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).expect("a part is small"));
            self.is_malformed |= self.decoder.decode_to_string(bytes, &mut text, is_last).2;
            bytes.clear();
            if is_last {
                self.reader = None;
            } else {
                // A carriage return at the very end may be half of a line break.
                let end = text.trim_end_matches('\r').rfind(['\n', '\r']).map_or(0, |end| end + 1);
                self.unfinished_line = text.split_off(end);
                limits::LINE_BYTES.check(self.unfinished_line.len())?;
            }
            // The earlier lines are few, so they go into the new text's memory.
            let mut text = self.skipped.remove_from(text, &mut self.lines_read);
            text.insert_str(0, &self.lines);
            self.lines = text;
            if is_last {
                self.skipped.check_within(self.lines_read)?;
            }
        }
        Ok(())
    }
}
