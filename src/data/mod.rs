//! Tables in memory: a schema and its columns.

mod builder;
mod column;
mod dates;
mod folds;
mod labels;
pub(crate) mod limits;
mod notation;
mod schema;
mod survey;
mod table;

pub use builder::TableBuilder;
pub(crate) use column::Column;
pub(crate) use dates::DateFormat;
#[cfg(feature = "workbooks")]
pub(crate) use dates::{date_text, time_text};
pub(crate) use folds::{Folds, Mixing, rows_by_group};
pub(crate) use labels::sorted_labels;
pub(crate) use notation::Notation;
pub use schema::{Attribute, Schema};
pub(crate) use schema::{Kind, LeftOut};
pub use survey::Survey;
pub(crate) use survey::SurveyedColumn;
pub use table::Table;
pub(crate) use table::{KeptColumn, NO_CLASS, Units};
