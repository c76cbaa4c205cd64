//! Tables built in memory.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attribute, Column, Kind, Schema, Table, limits, sorted_categories};
use crate::error::{Error, Result, counted, quoted};

/// Builds a [`Table`] a column at a time.
///
/// ```
/// let table = treegen::Table::builder("doors")
///     .numeric("width", [0.6, 0.9, f64::NAN])
///     .nominal("wood", [Some("oak"), None, Some("pine")])
///     .class("fits", ["no", "yes", "yes"])?;
/// assert_eq!(table.schema().labels(), ["no", "yes"]);
/// assert_eq!(table.row(0), [0.6, 0.0]);
/// # Ok::<(), treegen::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct TableBuilder {
    name: String,
    columns: Vec<(Attribute, Vec<f64>)>,
    weights: Option<Vec<f64>>,
}

impl Table {
    /// Starts a table in memory. The header of generated code gives `name` as its source.
    pub fn builder(name: impl Into<String>) -> TableBuilder {
        TableBuilder { name: name.into(), columns: Vec::new(), weights: None }
    }
}

impl TableBuilder {
    fn column(mut self, name: String, kind: Kind, values: Vec<f64>) -> Self {
        self.columns.push((Attribute { name, position: self.columns.len(), kind }, values));
        self
    }

    /// Adds a feature of numbers, with NaN for missing.
    pub fn numeric(self, name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        self.column(name.into(), Kind::Numeric, values.into_iter().collect())
    }

    /// Adds a nominal feature, with `None` for missing. The categories are numbered in sorted order.
    pub fn nominal<'a>(self, name: impl Into<String>, values: impl IntoIterator<Item: Into<Option<&'a str>>>) -> Self {
        let mut seen = Vec::new();
        let mut indices = FxHashMap::default();
        let mut index = |category| {
            *indices.entry(category).or_insert_with(|| {
                seen.push(category);
                seen.len() - 1
            })
        };
        let values: Vec<_> = values.into_iter().map(|value| value.into().map(&mut index)).collect();
        let (categories, sorted) = sorted_categories(&seen);
        let values = values.into_iter().map(|value| value.map_or(f64::NAN, |index| sorted[index])).collect();
        self.column(name.into(), Kind::Nominal { categories }, values)
    }

    /// Gives each row a weight in place of 1.
    pub fn weights(mut self, weights: impl IntoIterator<Item = f64>) -> Self {
        self.weights = Some(weights.into_iter().collect());
        self
    }

    /// Adds the column to predict, and finishes the table.
    pub fn class<'a>(
        self,
        name: impl Into<String>,
        labels: impl IntoIterator<Item: Into<Option<&'a str>>>,
    ) -> Result<Table> {
        self.nominal(name, labels).finished()
    }

    /// Adds a column of numbers to predict, with NaN for missing, and finishes the table.
    pub fn value(self, name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Result<Table> {
        self.numeric(name, values).finished()
    }

    fn finished(mut self) -> Result<Table> {
        self.check().map_err(|error| error.in_file(&self.name))?;
        let (class, classes) = self.columns.pop().expect("the class was just added");
        let rows = classes.len();
        let (features, columns) =
            self.columns.into_iter().map(|(feature, values)| (feature, Column::Dense(values))).unzip();
        let schema = Arc::new(Schema { features, class, left_out: Vec::new() });
        Ok(Table {
            weights: self.weights,
            ..Table::new(self.name, schema, columns, Some(Column::Dense(classes)), rows)
        })
    }

    fn check(&self) -> Result<()> {
        let (class, classes) = self.columns.last().expect("the class was just added");
        limits::COLUMNS.check(self.columns.len())?;
        limits::CLASSES.check(class.category_count())?;
        let mut names = FxHashSet::default();
        for (attribute, values) in &self.columns {
            limits::CATEGORIES.check(attribute.category_count())?;
            let fault = if !names.insert(&attribute.name) {
                "is there twice".to_owned()
            } else if values.len() != classes.len() {
                format!("has {}, but the class has {}", counted(values.len(), "row"), classes.len())
            } else if values.iter().any(|value| value.is_infinite()) {
                "holds an infinite value".to_owned()
            } else {
                continue;
            };
            return Err(Error::data(format!("column {} {fault}", quoted(&attribute.name))));
        }
        match &self.weights {
            Some(weights) if weights.len() != classes.len() || !weights.iter().all(|w| w.is_finite() && *w >= 0.0) => {
                Err(Error::data("each row needs one weight that is finite and not negative"))
            }
            _ => Ok(()),
        }
    }
}
