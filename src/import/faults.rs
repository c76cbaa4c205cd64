//! The errors for a file that is not as it should be, and indexing that returns them.

use std::fmt::Display;

use crate::error::{Error, Result};

pub(super) fn damaged(fault: impl Display) -> Error {
    Error::data(format!("the model is damaged: {fault}")).help("save it again from the library that trained it")
}

/// For a file that may well be sound.
pub(super) fn unfamiliar(difference: impl Display) -> Error {
    Error::data(format!("the model is not laid out as treegen expects: {difference}"))
        .help("check that its library can load it, and that treegen's docs list the version that saved it")
}

/// An item of an array that the file names by its place.
pub(super) fn at<T: Copy>(items: &[T], index: usize) -> Result<T> {
    items.get(index).copied().ok_or_else(|| damaged("an index is out of range"))
}

/// A run of such an array.
pub(super) fn run<T>(items: &[T], start: usize, length: usize) -> Result<&[T]> {
    items.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| damaged("an index is out of range"))
}

pub(super) fn as_index(number: f64) -> Result<usize> {
    let is_index = number >= 0.0 && number.fract() == 0.0 && number <= f64::from(u32::MAX);
    if is_index { Ok(number as usize) } else { Err(damaged(format!("{number} stands where an index should"))) }
}
