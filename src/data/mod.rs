//! Tables in memory: a schema and its columns.

mod builder;
mod categories;
mod column;
mod dates;
mod folds;
pub(crate) mod limits;
mod notation;
mod schema;
mod spelt;
mod survey;
mod synonyms;
mod table;

pub use builder::TableBuilder;
pub(crate) use categories::{Unlisted, sorted_categories};
pub(crate) use column::Column;
pub(crate) use dates::DateFormat;
#[cfg(feature = "workbooks")]
pub(crate) use dates::{date_text, time_text};
pub(crate) use folds::{Folds, Mixing, rows_by_group};
pub(crate) use notation::{MARKERS_AS_SPELT, MARKERS_IN_ANY_CASE, Notation};
pub use schema::{Attribute, Schema};
pub(crate) use schema::{Kind, LeftOut};
pub(crate) use spelt::{SpeltColumn, loosely};
pub use survey::Survey;
pub(crate) use survey::SurveyedColumn;
pub(crate) use synonyms::{LARGEST_EXACT_INTEGER, Synonyms, boolean_number};
pub use table::Table;
pub(crate) use table::{KeptColumn, NO_CLASS, Units};
