//! Tables in memory: a schema and its columns.

mod builder;
mod column;
mod folds;
mod labels;
pub(crate) mod limits;
mod schema;
mod table;

pub use builder::TableBuilder;
pub(crate) use column::Column;
pub(crate) use folds::Folds;
pub(crate) use labels::sorted_labels;
pub use schema::{Attribute, Schema};
pub(crate) use schema::{Kind, LeftOut, Spelling};
pub(crate) use table::NO_CLASS;
pub use table::Table;
