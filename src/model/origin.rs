//! What is known of where a model came from. It serves headers and views, and decides no answer.

use serde::{Deserialize, Serialize};

use super::Counts;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Origin {
    /// The file's name, without its folder.
    pub table: String,
    /// The training rows; 0 where they are not known.
    pub rows: usize,
    /// Whether the rows had weights, which counts are then sums of.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_weighted: bool,
    /// The weight of each class, pruning rows included.
    pub classes: Counts,
    /// What each class's rows counted for in training, where the classes were weighed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub class_weights: Vec<f64>,
    /// The mean of the training rows, for regression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// The reading and learning options.
    pub flags: Vec<String>,
    /// Whether it was learned for a budget of bytes, which only the packed layout keeps to.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_packed: bool,
    /// Whether a test on some row would go the other way with 32-bit floats.
    pub needs_f64: bool,
    /// How many rows get another label from the heaviest branch than from blending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_by_heaviest: Option<usize>,
    /// Sentences for the header of generated code, such as which library trained the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// Signs that the model may not be called as it was trained. They are notes, and stand in the header too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<String>,
}
