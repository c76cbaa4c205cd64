//! How a training file was written, which a second file is taken to share.

use serde::{Deserialize, Serialize};

use crate::options::DecimalMark;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Notation {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub na: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_na: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub merge_case: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<DecimalMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<String>,
    /// The names of an imported model's features are made up, so a file's columns may be matched by their places.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub features_are_unnamed: bool,
    /// The name of its class is made up, so any one column that is no feature may be the class.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub class_is_unnamed: bool,
}
