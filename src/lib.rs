//! Learns a pruned C4.5 decision tree from a table, and compiles it into standalone Rust, C, Java, Python,
//! JavaScript, Go or SQL.
//!
//! Read or build a [`Table`], [fit](Model::fit) a [`Model`], then [predict](Model::predict) with it or
//! [emit](Model::emit) it as source code:
//!
//! ```
//! use treegen::{Lang, Model, Options, Table};
//!
//! let options = Options::new().confidence(0.1).lang(Lang::C).name("iris");
//! let table = Table::read("examples/iris.arff", &options)?;
//! let model = Model::fit(&table, &options)?;
//!
//! let answer = model.predict(&[5.1, 3.5, 1.4, 0.2]);
//! assert_eq!(model.schema().labels()[answer.label], "Iris-setosa");
//! assert!(model.emit(&options)?.contains("iris_classify"));
//! # Ok::<(), treegen::Error>(())
//! ```
//!
//! [`Input`] does the same from a path that holds a table, a saved model or another library's model. [`Trainer`] also
//! scores and reports, [`Model::show`] prints and draws, and [`Verifier`] compiles and checks the code.
//! The library prints nothing: notes and errors are values. Work is shared among `rayon`'s threads,
//! and no result depends on their number.
//!
//! # Features
//! - `workbooks` (default) reads xlsx and ods files.
//! - `compression` (default) reads joblib files packed with bz2, xz, lzma or lz4. zlib and gzip need no feature.
//! - `cli` (default) builds the `treegen` command; a library user can turn it off.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod data;
mod describe;
mod emit;
mod error;
mod eval;
mod import;
mod layout;
mod learn;
mod lower;
mod math;
mod model;
mod options;
mod passes;
mod predict;
mod probe;
mod read;
mod verify;
mod view;

pub use api::{Input, OutputFile, Trainer};
pub use data::{Attribute, Schema, Survey, Table, TableBuilder};
pub use error::{Error, ErrorKind, Result};
pub use eval::{ClassScores, Performance, Protocol, Scores, StricterScore, ValueScores};
pub use learn::{FeatureGain, Gains};
pub use model::{IfMissing, LabelRule, Leaf, Link, Model, ModelBuilder, Node, NodeId, Prediction, Split, Test, Tree};
pub use options::{
    Algorithm, Criterion, DecimalMark, Dialect, Lang, Layout, Missing, Number, Options, Prune, Search, SelfTest,
};
pub use predict::{Predictor, Rows};
pub use verify::{Verified, Verifier};
pub use view::{PredictionFormat, Predictions, TreeFormat};

/// What the command, the macro and the build helper are built on. It may change in any release.
#[doc(hidden)]
pub mod front_end {
    pub use crate::api::{Contents, discard_unfinished_files, output_format};
    pub use crate::options::{Arity, OptionSpec, Stage, Tag};
}
