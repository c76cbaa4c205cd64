//! Telling a model's format by its first bytes.

use super::catboost;
use super::compression::{self, Compression};
use crate::error::Error;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Json,
    Ubjson,
    LightGbm,
    CatBoost,
    Onnx,
    Pickle,
    Compressed(Compression),
    /// Something that people take for a model or a table, but that treegen does not read.
    Unreadable {
        what: &'static str,
        help: &'static str,
    },
}

pub(super) const OLD_XGBOOST: &str = "XGBoost's old binary format";

const SAVE_XGBOOST: &str = "save the model itself with `save_model(\"model.json\")`";
const CONVERT_XGBOOST: &str = "load it in an XGBoost from 1.0 to 3.0, and save it with `save_model(\"model.json\")`";
const SAVE_AS_CSV: &str = "save the table as CSV";
const SAVE_NATIVELY: &str = "give a table as CSV, or a model as XGBoost, LightGBM, scikit-learn or CatBoost saves it";
const TRAIN_HERE: &str = "give treegen the table instead; by default it learns the tree that J48 does";
const PICKLE_IT: &str = "save the model itself with `joblib.dump(model, \"model.joblib\")`";

/// How each starts, what it is, and what to do.
const UNREADABLE: &[(&[&[u8]], &str, &str)] = &[
    (&[b"booster[0]:"], "XGBoost's `dump_model` output, which lacks the base score", SAVE_XGBOOST),
    (&[b"\xac\xed\0\x05"], "a serialised Java object, such as a Weka model", TRAIN_HERE),
    (
        &[b"=== Run information", b"=== Classifier model", b"J48 pruned tree", b"J48 unpruned tree"],
        "a printout from Weka, whose numbers are rounded",
        TRAIN_HERE,
    ),
    (&[b"|--- "], "scikit-learn's `export_text` output, whose numbers are rounded", PICKLE_IT),
    (&[b"digraph Tree {"], "a Graphviz picture of a tree, whose numbers are rounded", PICKLE_IT),
    (&[b"ccopy_reg\n"], "a pickle of protocol 0 or 1", "save it again with `protocol=4`"),
    (&[b"%PDF-"], "a PDF document", SAVE_AS_CSV),
    (&[b"version https://git-lfs."], "a pointer of Git LFS, and not the file itself", "run `git lfs pull`"),
    (
        &[b"<!DOCTYPE html", b"<!doctype html", b"<html"],
        "a web page",
        "download the file itself, and not the page about it",
    ),
    (&[b"<?xml"], "XML", SAVE_NATIVELY),
];

/// The same for files that hold zero bytes. A table's first name could start as they do.
const UNREADABLE_BINARY: &[(&[&[u8]], &str, &str)] = &[
    (&[b"binf", b"CONFIG-offset:"], OLD_XGBOOST, CONVERT_XGBOOST),
    (&[b"ARROW1", b"FEA1"], "an Arrow or Feather file", "save the table as Parquet or CSV"),
    (&[b"\x93NUMPY"], "a NumPy array", SAVE_AS_CSV),
    (&[b"SQLite format 3"], "an SQLite database", SAVE_AS_CSV),
    (&[b"\x89HDF"], "an HDF5 file", SAVE_NATIVELY),
    (
        &[b"X\n\0", b"RDX2\n", b"RDX3\n"],
        "an object that R saved",
        "save a table with `write.csv`, or a model with `xgb.save` or `lgb.save`",
    ),
    (&[b"\x28\xb5\x2f\xfd"], "compressed with Zstandard", "unpack it first"),
    (&[b"ZF0x"], "a compressed file of joblib before 0.10", "load it, and save it again with a newer joblib"),
];

impl Format {
    /// The error for a command that needs rows.
    pub fn error_as_table(self) -> Error {
        let needs_table = |what| Error::usage(format!("this is {what}, where a table of rows is needed"));
        match self {
            Self::Unreadable { what, help } => Error::data(format!("this is {what}")).help(help),
            Self::Compressed(_) => {
                needs_table("a compressed file").help("unpack it; of compressed tables, only gzip is read")
            }
            Self::Json => needs_table("a model or other JSON").help("give the table as CSV"),
            _ => needs_table("a model").help("give the table itself"),
        }
    }

    /// `None` for what may be a table, or a model that treegen saved.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
        let head = &text[..text.len().min(4096)];
        let in_object = head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start().strip_prefix(b"{");
        let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        match bytes {
            [0x80, 2..=5, ..] => return Some(Self::Pickle),
            [b'{', b'L', 0, ..] => return Some(Self::Ubjson),
            // The first field is the version, a small number.
            [0x08, 1..=30, 0x12..=0x42, ..] => return Some(Self::Onnx),
            // A table's first name could start so, but holds no zero byte.
            _ if bytes.starts_with(catboost::MAGIC) && head.contains(&0) => return Some(Self::CatBoost),
            _ if in_object.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"")) => {
                let is_own = memchr::memmem::find(text, crate::model::FORMAT.as_bytes()).is_some();
                return (!is_own).then_some(Self::Json);
            }
            _ if lines.next() == Some(b"tree")
                && lines
                    .next()
                    .is_some_and(|line| line.starts_with(b"version=") || line.starts_with(b"num_class=")) =>
            {
                return Some(Self::LightGbm);
            }
            _ if head.starts_with(b"<") && memchr::memmem::find(head, b"<PMML").is_some() => {
                return Some(Self::Unreadable { what: "PMML, which treegen does not read", help: SAVE_NATIVELY });
            }
            _ if is_bare_old_xgboost(bytes) => {
                return Some(Self::Unreadable { what: OLD_XGBOOST, help: CONVERT_XGBOOST });
            }
            _ => {}
        }
        // Weka's command line prints its options first.
        let is_from_weka = head.starts_with(b"Options: ") && memchr::memmem::find(head, b"\n=== ").is_some();
        let head = if is_from_weka { b"=== Classifier model" } else { head };
        let binary = if head.contains(&0) { UNREADABLE_BINARY } else { &[] };
        let unreadable =
            UNREADABLE.iter().chain(binary).find(|(starts, ..)| starts.iter().any(|start| head.starts_with(start)));
        unreadable
            .map(|&(_, what, help)| Self::Unreadable { what, help })
            .or_else(|| compression::detect(bytes).map(Self::Compressed))
    }
}

/// Its first versions start with no mark, but with settings of a fixed size and then the names of the objective and
/// the booster, each after its length in 64 bits.
fn is_bare_old_xgboost(bytes: &[u8]) -> bool {
    const SETTINGS_BYTES: usize = 136;
    const LENGTH_BYTES: usize = 8;
    let Some(&[length, 0, 0, 0, 0, 0, 0, 0]) = bytes.get(SETTINGS_BYTES..SETTINGS_BYTES + LENGTH_BYTES) else {
        return false;
    };
    let booster = bytes.get(SETTINGS_BYTES + 2 * LENGTH_BYTES + usize::from(length)..).unwrap_or_default();
    booster.starts_with(b"gb") || booster.starts_with(b"dart")
}
