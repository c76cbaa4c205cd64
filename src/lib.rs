//! Compiles decision trees and tree ensembles into standalone Rust, C, Java, Python, JavaScript, Go or SQL.
//! It learns them from a table, or imports them from XGBoost, LightGBM, scikit-learn, CatBoost or ONNX.
//!
//! ```
//! use treegen::{Lang, Model, Options, Protocol, Table, Trainer};
//!
//! // Load a table, and fit a model to it.
//! let options = Options::new().confidence(0.1).lang(Lang::C).name("iris");
//! let table = Table::read("examples/iris.arff", &options)?;
//! let model = Model::fit(&table, &options)?;
//!
//! // Predict a row.
//! let answer = model.predict(&[5.1, 3.5, 1.4, 0.2]);
//! assert_eq!(model.schema().labels()[answer.label], "Iris-setosa");
//!
//! // Evaluate these options on rows that were held out.
//! let scores = Trainer::new(&table, &options)?.evaluate(&Protocol::CrossValidation(10))?;
//! assert!(scores.accuracy > 0.9);
//!
//! // Emit source code, and save the model.
//! assert!(model.emit(&options)?.contains("iris_classify"));
//! let saved = model.to_json();
//! assert_eq!(Model::from_json(&saved)?.leaf_count(), model.leaf_count());
//! # Ok::<(), treegen::Error>(())
//! ```
//!
//! | Job | Call |
//! |---|---|
//! | Load | [`Table::read`] for a table, [`Model::parse`] for a model, [`Model::read_rows`] for rows to predict, [`Model::read_labelled_rows`] for rows to score |
//! | Fit | [`Model::fit`] |
//! | Predict | [`Model::predict`] for one row, a [`Predictor`] for many |
//! | Explain | An [`Explainer`] for SHAP values |
//! | Evaluate | [`Trainer::evaluate`] for options, [`Model::score`] for a finished model; [`Trainer::evaluate_regression`] and [`Model::score_regression`] where the target is a number |
//! | Emit | [`Model::emit`] |
//! | Save | [`Model::to_json`] |
//!
//! [`Input::open`] takes a path as the command does: it loads a model, or fits one to a table. [`Model::show`] prints
//! and draws, and [`Verifier`] compiles and checks the code.
//!
//! The library prints nothing: notes and errors are values. Work is shared among `rayon`'s threads,
//! and no result depends on their number.
//!
//! # Features
//! - `workbooks` (default) reads xlsx and ods files.
//! - `parquet` (default) reads Parquet files.
//! - `compression` (default) reads joblib files packed with bz2, xz, lzma or lz4. zlib and gzip need no feature.
//! - `cli` (default) builds the `treegen` command; a library user can turn it off.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod api;
#[cfg(feature = "cli")]
mod cli;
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
pub use error::{Error, ErrorKind, OptionMention, Result};
pub use eval::{ClassScores, FeatureGain, Gains, Protocol, Scores, StricterScore, ValueScores};
pub use model::{IfMissing, LabelRule, Leaf, Link, Model, ModelBuilder, Node, NodeId, Prediction, Split, Test, Tree};
pub use options::{
    Algorithm, Criterion, DecimalMark, Dialect, Lang, Layout, Missing, Number, Options, Prune, Search, SelfTest,
};
pub use predict::{Explainer, Predictor, Rows};
pub use verify::{Verified, Verifier};
pub use view::{PredictionFormat, TreeFormat};

/// What the command, the macro and the build helper are built on. It may change in any release.
#[doc(hidden)]
pub mod front_end {
    pub use crate::api::{
        Contents, Need, PredictionColumns, Purpose, RawRows, RowReader, RowStream, discard_unfinished_files,
        output_format,
    };
    #[cfg(feature = "cli")]
    pub use crate::cli::run_command;
    pub use crate::error::{Spelling, spell_options};
    pub use crate::eval::Performance;
    pub use crate::options::{Arity, CommandKind, OptionGroup, OptionSpec, Stage, Tag};
    #[cfg(feature = "parquet")]
    pub use crate::read::{DataFrame, DataFrameColumn};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
