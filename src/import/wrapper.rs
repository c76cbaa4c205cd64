//! What the Python object around a booster adds to it.

use super::document::Part;
use super::draft::numbered;
use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Wrapper {
    /// `None` for a bare booster, whose objective decides.
    pub is_classifier: Option<bool>,
    /// Empty where the classes are just numbered.
    pub classes: Vec<String>,
    /// The rounds that prediction stops after.
    pub rounds: Option<usize>,
}

impl Wrapper {
    pub fn labels(&self, count: usize) -> Result<Vec<String>> {
        if self.classes.is_empty() { numbered(count) } else { Ok(self.classes.clone()) }
    }
}

pub(super) fn short_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// An attribute that `fit` sets.
pub(super) fn fitted<'a>(object: Part<'a>, name: &'static str) -> Result<Part<'a>> {
    object
        .find(name)?
        .ok_or_else(|| Error::data("the model was saved before it was fitted").help("call `fit`, and save it again"))
}
