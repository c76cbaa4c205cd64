//! Errors and notes, with options spelt as keyword arguments.

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use treegen::front_end::{Spelling, spell_options};
use treegen::{Error, OptionMention, Options};

use crate::options::keyword;

pyo3::create_exception!(treegen, TreegenError, PyValueError, "Says what is wrong, and what to do about it.");

pub fn raised(error: Error) -> PyErr {
    TreegenError::new_err(error.with_spelling(as_keyword).to_string())
}

/// For an error in a data frame or a fitted model, which have no file to name.
pub fn raised_in_memory(error: Error) -> PyErr {
    raised(error.without_file())
}

/// An estimator takes its target as `y`.
pub fn naming_y(notes: &[String]) -> Vec<String> {
    let as_argument: Spelling = |mention| (mention.name == "target").then(|| "y".to_owned());
    notes.iter().map(|note| spell_options(note, as_argument)).collect()
}

pub fn spelt(notes: &[String]) -> Vec<String> {
    notes.iter().map(|note| spell_options(note, as_keyword)).collect()
}

/// `min_leaf=2` for the command's `--min-leaf 2`.
fn as_keyword(mention: &OptionMention) -> Option<String> {
    let spec = Options::spec(&mention.name).ok()?;
    let keyword = keyword(spec.name);
    Some(match (spec.value_type(), &mention.value) {
        ("bool", _) => format!("{keyword}=True"),
        (_, None) => format!("{keyword}="),
        ("u32" | "i64" | "f32" | "f64" | "SelfTest", Some(number)) => format!("{keyword}={number}"),
        (_, Some(text)) => format!("{keyword}={text:?}"),
    })
}
