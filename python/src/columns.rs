//! Python's columns as Arrow's arrays, which the library reads.

use std::panic::AssertUnwindSafe;
use std::ptr::NonNull;
use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, Int64Builder, LargeStringBuilder};
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::{ArrayRef, BooleanArray, DictionaryArray, Int32Array, RecordBatchReader, make_array};
use arrow_buffer::{Buffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyFloat, PyString};
use treegen::Error;
use treegen::front_end::{DataFrame, DataFrameColumn};

use crate::errors::{raised, raised_in_memory};

/// One column's values.
#[pyclass(frozen, from_py_object)]
#[derive(Clone, Default)]
pub struct Column {
    chunks: Vec<ArrayRef>,
    has_codes: bool,
}

fn arrow_error(error: ArrowError) -> PyErr {
    raised(Error::data(format!("cannot read the table: {error}")))
}

impl Column {
    fn of(array: ArrayRef) -> Self {
        Self { chunks: vec![array], has_codes: false }
    }
}

#[pymethods]
impl Column {
    /// One that nothing will read.
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Borrows the memory of a NumPy array. `data_type` is as Arrow prints it.
    #[staticmethod]
    fn of_memory(
        bytes: PyReadonlyArray1<u8>,
        data_type: &str,
        is_missing: Option<PyReadonlyArray1<bool>>,
    ) -> PyResult<Self> {
        let data_type: DataType = data_type.parse().map_err(arrow_error)?;
        let nulls =
            is_missing.map(|flags| flags.as_array().iter().map(|is_missing| !is_missing).collect::<NullBuffer>());
        let memory = bytes.as_slice()?;
        let Some(width) = data_type.primitive_width() else {
            let truths = memory.iter().map(|&byte| byte != 0).collect();
            return Ok(Self::of(Arc::new(BooleanArray::new(truths, nulls))));
        };
        let owner = Arc::new(AssertUnwindSafe(bytes.as_any().clone().unbind()));
        // SAFETY: the buffer holds a reference to the array, and NumPy neither frees nor moves memory while it has a view.
        let buffer = unsafe { Buffer::from_custom_allocation(NonNull::from(memory).cast(), memory.len(), owner) };
        let data = ArrayData::builder(data_type).len(memory.len() / width).add_buffer(buffer).nulls(nulls);
        Ok(Self::of(make_array(data.align_buffers(true).build().map_err(arrow_error)?)))
    }

    /// `None` unless each value is a string, `None` or NaN.
    #[staticmethod]
    fn of_texts(py: Python, values: PyReadonlyArray1<Py<PyAny>>) -> PyResult<Option<Self>> {
        /// Equal strings are nearly always one object, so this many are remembered by their addresses.
        const SLOTS: usize = 509;
        let mut remembered = [(0, None); SLOTS];
        let mut texts = LargeStringBuilder::with_capacity(0, 0);
        let mut keys = Int64Builder::with_capacity(values.len()?);
        // As a view, a field of a structured array would get the wrong stride.
        for value in values.as_slice()? {
            let address = value.as_ptr().addr();
            let slot = &mut remembered[address % SLOTS];
            if slot.0 != address {
                let value = value.bind(py);
                if let Ok(text) = value.cast::<PyString>() {
                    *slot = (address, Some(texts.len() as i64));
                    texts.append_value(text.to_str()?);
                } else if value.is_none() || value.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan()) {
                    *slot = (address, None);
                } else {
                    return Ok(None);
                }
            }
            keys.append_option(slot.1);
        }
        let dictionary = DictionaryArray::try_new(keys.finish(), Arc::new(texts.finish())).map_err(arrow_error)?;
        Ok(Some(Self::of(Arc::new(dictionary))))
    }

    /// The column whose rows are these places in this one, with −1 for missing. `are_codes` says that they are those
    /// of a pandas category.
    fn at(&self, places: PyReadonlyArray1<i32>, are_codes: bool) -> PyResult<Self> {
        let keys: Int32Array = places.as_array().iter().map(|&place| (place >= 0).then_some(place)).collect();
        let dictionary = DictionaryArray::try_new(keys, self.chunks[0].clone()).map_err(arrow_error)?;
        Ok(Self { has_codes: are_codes, ..Self::of(Arc::new(dictionary)) })
    }
}

/// The named columns of an object that has `__arrow_c_stream__`, and its number of rows.
#[pyfunction]
pub fn read_arrow(table: &Bound<PyAny>) -> PyResult<(Vec<(String, Column)>, usize)> {
    let capsule = table.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: a capsule of that name holds a stream, which its consumer may move out.
    let reader = unsafe { RecordBatchStreamReader::from_raw(stream.cast().as_ptr()) }.map_err(arrow_error)?;
    let schema = reader.schema();
    let mut columns: Vec<_> = schema.fields().iter().map(|field| (field.name().clone(), Column::new())).collect();
    let mut row_count = 0;
    for batch in reader {
        let batch = batch.map_err(arrow_error)?;
        row_count += batch.num_rows();
        for ((_, column), array) in columns.iter_mut().zip(batch.columns()) {
            column.chunks.push(array.clone());
        }
    }
    Ok((columns, row_count))
}

/// Columns of equal length.
#[pyclass(frozen)]
pub struct Columns {
    columns: Vec<(String, Column)>,
    row_count: usize,
    is_named: bool,
}

#[pymethods]
impl Columns {
    #[new]
    fn new(columns: Vec<(String, Column)>, row_count: usize, is_named: bool) -> Self {
        Self { columns, row_count, is_named }
    }
}

impl Columns {
    pub fn data_frame(&self) -> PyResult<DataFrame> {
        let column = |(name, column): &(String, Column)| DataFrameColumn {
            name: name.clone(),
            chunks: column.chunks.clone(),
            has_codes: column.has_codes,
        };
        DataFrame::new(self.columns.iter().map(column).collect(), self.row_count, self.is_named)
            .map_err(raised_in_memory)
    }
}
