//! Reading a file of rows a part at a time, so that memory does not grow with the file.

mod carried;
mod text;

pub(super) use carried::{PartContext, RowNote};

use super::data_frame::ParquetParts;
use super::file::FileStream;
use super::formats::{check_options_for_parquet, is_parquet, is_workbook};
use super::{Source, Wanted};
use crate::error::Result;
use crate::options::ReadOptions;
use text::TextParts;

pub(crate) struct Parts {
    path: String,
    kind: FileKind,
    /// For the next part.
    part: PartContext,
}

enum FileKind {
    /// A short file, or a workbook.
    Whole(Option<Box<Source>>),
    Text(Box<TextParts>),
    Parquet(Box<ParquetParts>),
}

impl Parts {
    /// A part is `scale` times the usual size.
    pub fn new(file: FileStream, scale: usize, options: &ReadOptions, wanted: &Wanted) -> Result<Self> {
        let path = file.path.clone();
        let mut part = PartContext::default();
        let kind = FileKind::of(file, scale, options, wanted, &mut part).map_err(|error| error.in_file(&path))?;
        Ok(Self { path, kind, part })
    }

    /// Each part must be read before the next.
    pub fn next(&mut self) -> Result<Option<Source>> {
        let found = match &mut self.kind {
            FileKind::Whole(source) => return Ok(source.take().map(|source| *source)),
            FileKind::Text(parts) => parts.next(&self.part),
            FileKind::Parquet(parts) => parts.next().map(|found| {
                found.map(|(frame, rows)| (Source::of_frame(self.path.clone(), frame, Some(self.part.clone())), rows))
            }),
        };
        let Some((source, length)) = found.map_err(|error| error.in_file(&self.path))? else { return Ok(None) };
        self.part.earlier += length;
        Ok(Some(source))
    }

    /// The notes that count the rows of all parts.
    pub fn notes(&self) -> Vec<String> {
        self.part.notes()
    }

    pub fn path(&self) -> &str {
        &self.path
    }
}

impl FileKind {
    fn of(
        file: FileStream,
        scale: usize,
        options: &ReadOptions,
        wanted: &Wanted,
        part: &mut PartContext,
    ) -> Result<Self> {
        super::check_options(options, true)?;
        if is_parquet(&file.head) {
            check_options_for_parquet(options)?;
            let parts = ParquetParts::new(file.with_random_access()?, scale, &|names| wanted.used(names, true))?;
            Ok(Self::Parquet(Box::new(parts)))
        } else if file.rest.is_none() || is_workbook(&file.head) {
            Ok(Self::Whole(Some(Box::new(Source::new(file.loaded()?, options)?))))
        } else {
            Ok(Self::Text(Box::new(TextParts::new(file, scale, options, wanted, part)?)))
        }
    }
}
