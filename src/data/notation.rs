//! How a training file was written, which a second file is taken to share.

use serde::{Deserialize, Serialize};

use crate::options::{DecimalMark, ReadOptions};

/// The usual spellings of a missing value. `Na` is sodium and `Nan` a name, so not all count in every letter case.
pub(crate) const MARKERS_AS_SPELT: [&str; 8] = ["?", "NA", "na", "NaN", "nan", "NAN", "<NA>", "NaT"];
pub(crate) const MARKERS_IN_ANY_CASE: [&str; 3] = ["n/a", "#n/a", "null"];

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
    /// An underscore in a feature's name may stand for a space, as LightGBM writes it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub spaces_are_underscores: bool,
    /// Its library was trained on pandas' categories, and takes the numbers of an array for their codes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub arrays_hold_codes: bool,
}

impl Notation {
    pub fn of_options(options: &ReadOptions) -> Self {
        Self {
            na: options.na.clone(),
            only_na: options.only_na,
            merge_case: options.merge_case,
            decimal: options.decimal,
            encoding: options.encoding.clone(),
            delimiter: options.delimiter.clone(),
            ..Self::default()
        }
    }

    /// The options for another file: its own, and this notation where they say nothing.
    pub fn completing(&self, options: &ReadOptions) -> ReadOptions {
        let mut na = self.na.clone();
        na.extend(options.na.iter().filter(|marker| !self.na.contains(marker)).cloned());
        ReadOptions {
            na,
            only_na: self.only_na || options.only_na,
            merge_case: !options.keep_case && (self.merge_case || options.merge_case),
            encoding: options.encoding.clone().or_else(|| self.encoding.clone()),
            ..options.clone()
        }
    }
}
