//! The columns between two steps of a pipeline, each as a function of one raw column.

use super::dtype::Dtype;
use super::operation::Operation;
use super::value::Value;
use crate::data::limits;
use crate::error::{Error, Result, counted};
use crate::import::faults::damaged;

const MOST_OPERATIONS: usize = 64;

#[derive(Clone)]
pub(super) struct FrameColumn {
    /// The raw column that it comes from.
    pub source: usize,
    pub operations: Vec<Operation>,
}

#[derive(Clone, Default)]
pub(super) struct SymbolicFrame {
    pub columns: Vec<FrameColumn>,
    pub is_sparse: bool,
    pub dtype: Dtype,
}

impl FrameColumn {
    pub fn value_of(&self, raw: Value) -> Value {
        self.operations.iter().fold(raw, |value, operation| operation.apply(value))
    }

    pub fn then(mut self, operations: impl IntoIterator<Item = Operation>) -> Self {
        self.operations.extend(operations);
        self
    }
}

impl SymbolicFrame {
    pub fn of_raw_columns(count: usize, dtype: Dtype) -> Self {
        let columns = (0..count).map(|source| FrameColumn { source, operations: Vec::new() }).collect();
        Self { columns, is_sparse: false, dtype }
    }

    /// The same kind of frame, with the columns at these places.
    pub fn select(&self, places: impl IntoIterator<Item = usize>) -> Result<Self> {
        let column = |place: usize| self.columns.get(place).cloned().ok_or_else(|| damaged("a column is out of range"));
        Ok(Self { columns: places.into_iter().map(column).collect::<Result<_>>()?, ..*self })
    }

    pub fn apply(&mut self, operation: &Operation) {
        for column in &mut self.columns {
            column.operations.push(operation.clone());
        }
    }

    /// Gives each column the operation for its own one of `parameters`.
    pub fn apply_each<T>(&mut self, parameters: Vec<T>, operation: impl Fn(T) -> Operation) -> Result<()> {
        self.require_width(parameters.len())?;
        for (column, parameter) in self.columns.iter_mut().zip(parameters) {
            column.operations.push(operation(parameter));
        }
        Ok(())
    }

    /// Gives the frame this type, and rounds its values to it.
    pub fn convert(&mut self, dtype: Dtype) {
        self.dtype = dtype;
        if matches!(dtype, Dtype::F16 | Dtype::F32) {
            self.apply(&Operation::Round(dtype));
        }
    }

    /// Like `apply_each`, for arithmetic in the frame's own type.
    pub fn compute_each(&mut self, parameters: Vec<f64>, operation: impl Fn(f64) -> Operation) -> Result<()> {
        self.apply_each(parameters, operation)?;
        self.convert(self.dtype);
        Ok(())
    }

    pub fn set_sparse(&mut self, is_sparse: bool) {
        if self.is_sparse != is_sparse {
            self.apply(&if is_sparse { Operation::Sparsify } else { Operation::Densify(0.0) });
            self.is_sparse = is_sparse;
        }
    }

    /// Puts frames side by side.
    pub fn joined(frames: Vec<Self>, is_sparse: bool) -> Self {
        let dtype = frames.iter().map(|frame| frame.dtype).reduce(Dtype::joined).unwrap_or_default();
        let mut columns = Vec::new();
        for mut frame in frames {
            frame.set_sparse(is_sparse);
            columns.append(&mut frame.columns);
        }
        Self { columns, is_sparse, dtype }
    }

    pub fn require_width(&self, width: usize) -> Result<()> {
        if self.columns.len() == width {
            return Ok(());
        }
        let given = counted(self.columns.len(), "column");
        Err(Error::data(format!("a step of the pipeline was fitted on {}, but gets {given}", counted(width, "column")))
            .help("fit the whole pipeline in one call, and save it again"))
    }

    /// How many operations it holds, which must be within the limits.
    pub fn checked_size(&self) -> Result<usize> {
        limits::COLUMNS.check(self.columns.len())?;
        if self.columns.iter().any(|column| column.operations.len() > MOST_OPERATIONS) {
            let most = counted(MOST_OPERATIONS, "operation");
            return Err(
                Error::data(format!("a pipeline may apply at most {most} to one column")).help("use fewer steps")
            );
        }
        Ok(self.columns.iter().map(|column| 1 + column.operations.len()).sum())
    }
}
