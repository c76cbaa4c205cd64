//! What a table's columns are called and what they hold.

use serde::{Deserialize, Serialize};

use super::DateFormat;
use crate::error::{counted, quoted};

/// The features and the class of a table or a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schema {
    pub(crate) features: Vec<Attribute>,
    pub(crate) class: Attribute,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) left_out: Vec<LeftOut>,
}

/// A feature or the class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    pub(crate) name: String,
    /// Its place among all of the file's columns, from 0.
    pub(crate) position: usize,
    #[serde(flatten)]
    pub(crate) kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Kind {
    Numeric,
    /// Milliseconds since 1970 in UTC.
    Date {
        #[serde(default, skip_serializing_if = "DateFormat::is_iso")]
        format: DateFormat,
    },
    /// A feature's categories, or the labels of the class.
    Nominal {
        /// Versions 1 and 2 of the saved model have the other name.
        #[serde(alias = "labels")]
        categories: Vec<String>,
    },
}

/// A column of the file that is neither a feature nor the class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LeftOut {
    pub name: String,
    pub position: usize,
}

impl Schema {
    /// The features in the table's order, without the class or any column left out.
    pub fn features(&self) -> &[Attribute] {
        &self.features
    }

    /// The column that is predicted.
    pub fn class(&self) -> &Attribute {
        &self.class
    }

    /// The class's labels; a prediction is an index into them. A regression model has none.
    pub fn labels(&self) -> &[String] {
        self.class.categories().unwrap_or_default()
    }

    pub(crate) fn summary(&self, rows: usize) -> String {
        let rows = if rows > 0 { counted(rows, "row") + ", " } else { String::new() };
        let predicted = match self.class.categories() {
            Some(labels) => format!("class {} with {}", self.class, counted(labels.len(), "label")),
            None => format!("value {}", self.class),
        };
        format!("{rows}{}, {predicted}", counted(self.features.len(), "feature"))
    }

    /// How many columns the file had.
    pub(crate) fn width(&self) -> usize {
        self.features.len() + 1 + self.left_out.len()
    }
}

impl Attribute {
    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The categories of a nominal column; `None` for numbers and dates. Those of the class are its labels.
    pub fn categories(&self) -> Option<&[String]> {
        match &self.kind {
            Kind::Nominal { categories } => Some(categories),
            _ => None,
        }
    }

    pub(crate) fn is_nominal(&self) -> bool {
        self.categories().is_some()
    }

    pub(crate) fn date_format(&self) -> Option<&DateFormat> {
        match &self.kind {
            Kind::Date { format } => Some(format),
            _ => None,
        }
    }

    /// The category at `index`, which the caller knows to exist.
    pub(crate) fn category(&self, index: usize) -> &str {
        &self.categories().unwrap_or_default()[index]
    }

    pub(crate) fn category_count(&self) -> usize {
        self.categories().map_or(0, <[_]>::len)
    }
}

/// The column's name in backticks, safe to show on a terminal.
impl std::fmt::Display for Attribute {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&quoted(&self.name))
    }
}
