//! Answering a file of rows a part at a time.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc;

use super::{Input, Need, RawRows, RowReader, files};
use crate::data::Table;
use crate::error::{Error, Result, Spelling};
use crate::model::Model;
use crate::options::Options;
use crate::read::{self, FileStream, Parts};
use crate::view::{PredictionFormat, PredictionWriter};

/// A model that depends on its rows is imported for each part, so its parts are this many times as large.
const SCALE_FOR_IMPORTS: usize = 16;

/// A file of rows to predict, of which only the start has been read.
pub struct RowStream {
    file: FileStream,
    /// How the file is saved, and how errors spell those options.
    options: Options,
    spelling: Spelling,
}

/// What is written for each row.
pub struct PredictionColumns<'a> {
    /// How it is written.
    pub format: PredictionFormat,
    /// The columns that are copied.
    pub kept: &'a [String],
    /// They may ask for reasons and for SHAP values.
    pub options: &'a Options,
}

/// The rows of one part, with their own model if they need one.
type Batch = (Table, Option<Model>);

impl RowStream {
    /// Opens the file, or standard input for `-`.
    pub fn open(path: &Path, options: &Options, spelling: Spelling) -> Result<Self> {
        let file = files::table_stream(path).map_err(|error| error.with_spelling(spelling))?;
        Ok(Self { file, options: options.clone(), spelling })
    }

    /// Writes the answer of each row, and returns the notes on the reading. Any error but one in writing is an
    /// [`Error`] inside the `io::Error`.
    pub fn predict(self, input: &Input, output: &PredictionColumns, out: &mut dyn Write) -> io::Result<Vec<String>> {
        let spelling = self.spelling;
        let of_rows = |error: Error| io::Error::other(error.with_spelling(spelling));
        let writer_for = |model: &Model| {
            PredictionWriter::new(model, output.format, &output.options.emit)
                .map_err(|error| io::Error::other(input.with_fitting_hint(error)))
        };
        let writer = writer_for(input.model())?;
        std::thread::scope(|scope| {
            // The next part is read while this one is answered.
            let (sender, batches) = mpsc::sync_channel(0);
            let reading = scope.spawn(move || self.read(input, output, |batch| sender.send(batch).is_ok()));
            let mut rows_written = 0;
            for (table, own_model) in batches {
                let own_writer = own_model.as_ref().map(writer_for).transpose()?;
                own_writer.as_ref().unwrap_or(&writer).write_rows(&table, rows_written == 0, out)?;
                rows_written += table.row_count();
            }
            let notes = reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(of_rows)?;
            writer.write_end(out)?;
            Ok(notes)
        })
    }

    /// Hands on each part that has rows, until `send` refuses one. It returns the notes.
    fn read(self, input: &Input, output: &PredictionColumns, send: impl Fn(Batch) -> bool) -> Result<Vec<String>> {
        let need = if output.options.emit.explain { Need::Reasons } else { Need::Answers };
        let reader_for = |model: &Model| RowReader::new(model, &self.options, need, output.kept);
        let mut reader = reader_for(input.model());
        let mut scale = 1;
        if input.depends_on_rows() {
            reader.features = (0..input.model().schema.features.len()).collect();
            scale = SCALE_FOR_IMPORTS;
        }
        let parts = Parts::new(self.file, scale, &reader.options, &reader.wanted());
        let mut parts = parts.map_err(Error::for_finished_model)?;
        let mut notes = Vec::new();
        let mut has_rows = false;
        while let Some(source) = parts.next()? {
            let rows = RawRows { source, options: reader.options.clone() };
            let own_model = input.model_for(&rows)?;
            let table = own_model.as_ref().map(reader_for).as_ref().unwrap_or(&reader).read(&rows)?;
            drop(rows);
            for note in table.notes() {
                if !notes.contains(note) {
                    notes.push(note.clone());
                }
            }
            has_rows |= table.row_count() > 0;
            if table.row_count() > 0 && !send((table, own_model)) {
                break;
            }
        }
        if !has_rows {
            return Err(read::no_rows().in_file(parts.path()));
        }
        Ok([notes, parts.notes()].concat())
    }
}
