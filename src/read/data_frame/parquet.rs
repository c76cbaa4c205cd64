//! Parquet files, whole or a run of rows at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, FieldRef, Schema};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Compression;
use parquet::file::reader::ChunkReader;

use super::{DataFrame, DataFrameColumn};
use crate::data::limits;
use crate::error::{Error, Result, printable};
use crate::read::file::RandomAccess;

/// A part has about this many cells, and at least this many rows.
const CELLS_PER_PART: usize = 1 << 19;
const LEAST_ROWS_PER_PART: usize = 256;

/// Tells from the names of all columns which of them to read.
type Selection<'a> = &'a dyn Fn(&[&str]) -> Vec<bool>;

pub(in crate::read) struct ParquetParts {
    batches: ParquetRecordBatchReader,
    /// Each column's name and, if it is read, its place in a batch.
    columns: Vec<(String, Option<usize>)>,
    row_count: usize,
}

pub(in crate::read) fn read_parquet(bytes: Vec<u8>) -> Result<DataFrame> {
    let mut parts = ParquetParts::new(RandomAccess::Memory(bytes), 1, &|names| vec![true; names.len()])?;
    limits::FRAME_CELLS.check(parts.row_count.saturating_mul(parts.columns.len()))?;
    let mut batches = Vec::new();
    while let Some(batch) = parts.next_batch()? {
        batches.push(batch);
    }
    parts.frame_of(&batches)
}

impl ParquetParts {
    /// A part is `scale` times the usual size.
    pub fn new(file: RandomAccess, scale: usize, selection: Selection) -> Result<Self> {
        match file {
            RandomAccess::File(file) => Self::of_reader(file, scale, selection),
            RandomAccess::Memory(bytes) => Self::of_reader(Bytes::from(bytes), scale, selection),
        }
    }

    fn of_reader(file: impl ChunkReader + 'static, scale: usize, selection: Selection) -> Result<Self> {
        let metadata = parsed(|| {
            let stored = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new())?;
            let fields: Vec<_> = stored.schema().fields().iter().map(with_string_views).collect();
            let schema = Schema::new_with_metadata(fields, stored.schema().metadata().clone());
            ArrowReaderMetadata::try_new(
                stored.metadata().clone(),
                ArrowReaderOptions::new().with_schema(Arc::new(schema)),
            )
        })?;
        limits::COLUMNS.check(metadata.schema().fields().len())?;
        let mut chunks = metadata.metadata().row_groups().iter().flat_map(|group| group.columns());
        if chunks.any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO)) {
            return Err(Error::data("this Parquet file is compressed with Brotli or LZO")
                .help("save it with Snappy, Zstandard, gzip or LZ4"));
        }
        let order = order_of_columns(metadata.schema());
        let names: Vec<_> = order.iter().map(|&field| metadata.schema().field(field).name().as_str()).collect();
        let selected = order.iter().zip(selection(&names)).filter(|&(_, is_read)| is_read);
        let mut read: Vec<_> = selected.map(|(&field, _)| field).collect();
        read.sort_unstable();
        let columns =
            names.iter().zip(&order).map(|(&name, field)| (name.to_owned(), read.binary_search(field).ok())).collect();
        let row_count = usize::try_from(metadata.metadata().file_metadata().num_rows()).unwrap_or(usize::MAX);
        let rows_per_part = (scale * CELLS_PER_PART / read.len().max(8)).max(LEAST_ROWS_PER_PART);
        let projection = ProjectionMask::roots(metadata.parquet_schema(), read);
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata);
        let batches = parsed(|| builder.with_projection(projection).with_batch_size(rows_per_part).build())?;
        Ok(Self { batches, columns, row_count })
    }

    /// The next rows, with how many they are.
    pub fn next(&mut self) -> Result<Option<(DataFrame, usize)>> {
        let Some(batch) = self.next_batch()? else { return Ok(None) };
        let row_count = batch.num_rows();
        Ok(Some((self.frame_of(&[batch])?, row_count)))
    }

    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        parsed(|| self.batches.next().transpose())
    }

    fn frame_of(&self, batches: &[RecordBatch]) -> Result<DataFrame> {
        let column = |(name, place): &(String, Option<usize>)| DataFrameColumn {
            name: name.clone(),
            chunks: batches.iter().filter_map(|batch| Some(batch.column((*place)?).clone())).collect(),
            has_codes: false,
        };
        let row_count = batches.iter().map(RecordBatch::num_rows).sum();
        Ok(DataFrame { is_file: true, ..DataFrame::new(self.columns.iter().map(column).collect(), row_count, true)? })
    }
}

/// The crate panics on some damaged files.
fn parsed<T, E: std::fmt::Display>(parse: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(parse)) {
        Ok(Ok(parsed)) => return Ok(parsed),
        Ok(Err(error)) => printable(&error.to_string()),
        Err(_) => "it is damaged".to_owned(),
    };
    Err(Error::data(format!("cannot read this Parquet file: {cause}"))
        .help("check that it is whole; or save it again with only the usual types"))
}

/// A view points into the file's dictionary, so a repeated string is not copied for each row.
fn with_string_views(field: &FieldRef) -> Field {
    match field.data_type() {
        DataType::Utf8 | DataType::LargeUtf8 => Field::clone(field).with_data_type(DataType::Utf8View),
        _ => Field::clone(field),
    }
}

/// pandas stores its index last, where it would be taken for the target. A named one goes first, as it does in CSV.
/// One with no name is no column.
fn order_of_columns(schema: &Schema) -> Vec<usize> {
    let from_pandas = schema.metadata().get("pandas").and_then(|text| serde_json::from_str(text).ok());
    let from_pandas: serde_json::Value = from_pandas.unwrap_or_default();
    let index_names = from_pandas["index_columns"].as_array().map_or(&[][..], Vec::as_slice);
    let name = |field: usize| schema.field(field).name().as_str();
    let mut order: Vec<_> =
        (0..schema.fields().len()).filter(|&field| !name(field).starts_with("__index_level_")).collect();
    order.sort_by_key(|&field| !index_names.iter().any(|index| index == name(field)));
    order
}
