//! What the Python object around a booster adds to it.

use super::document::Part;
use super::draft::numbered;
use super::faults::unfamiliar;
use crate::error::{Error, Result};

#[derive(Default, Clone)]
pub(super) struct Wrapper {
    /// `None` for a bare booster, whose objective decides.
    pub is_classifier: Option<bool>,
    /// Empty where the classes are just numbered.
    pub classes: Vec<String>,
    /// The rounds that prediction stops after.
    pub rounds: Option<usize>,
    /// The trees per round and score, which old XGBoost keeps only here.
    pub parallel_trees: Option<usize>,
    /// The value that it says is missing.
    pub missing: Option<f64>,
}

impl Wrapper {
    /// For a pickled object of this class, with its booster.
    pub fn around<'a>(object: Part<'a>, class: &str) -> Result<(Self, Part<'a>)> {
        if class.ends_with(".Booster") {
            return Ok((Self::default(), object));
        }
        Ok((
            Self { is_classifier: Some(class.ends_with("Classifier")), ..Self::default() },
            fitted(object, "_Booster")?,
        ))
    }

    pub fn labels(&self, count: usize) -> Result<Vec<String>> {
        if self.classes.is_empty() { numbered(count) } else { Ok(self.classes.clone()) }
    }
}

pub(super) fn short_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// An attribute that `fit` sets.
pub(super) fn fitted<'a>(object: Part<'a>, name: &'static str) -> Result<Part<'a>> {
    if let Some(attribute) = object.find(name)? {
        return Ok(attribute);
    }
    // The names of such attributes end in an underscore.
    if object.entries()?.any(|(name, value)| name.ends_with('_') && !value.is_unset()) {
        return Err(unfamiliar(format!("it lacks `{name}`")));
    }
    Err(unfitted())
}

pub(super) fn unfitted() -> Error {
    Error::data("the model was saved before it was fitted").help("call `fit`, and save it again")
}
