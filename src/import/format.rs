//! Telling a model's format by its first bytes.

use super::packed::{self, Packing};
use crate::error::Error;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Json,
    Ubjson,
    LightGbm,
    Onnx,
    Pickle,
    Packed(Packing),
    /// Something that people take for a model file, but from which no exact model can be had.
    Unreadable {
        what: &'static str,
        help: &'static str,
    },
}

const SAVE_XGBOOST: &str = "load it in XGBoost, and save it with `save_model(\"model.json\")`";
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
    (&[b"ccopy_reg\n"], "a pickle of protocol 0 or 1", "save it again with the default protocol"),
];

/// The same for files that hold zero bytes. A table's first name could start as they do.
const UNREADABLE_BINARY: &[(&[&[u8]], &str, &str)] = &[
    (&[b"binf", b"CONFIG-offset:"], "XGBoost's old binary format", SAVE_XGBOOST),
    (&[b"CBM1"], "CatBoost's binary format", "save it with `save_model(\"model.json\", format=\"json\")`"),
];

impl Format {
    /// The error for a command that needs rows.
    pub fn error_as_table(self) -> Error {
        let needs_table = |what| Error::usage(format!("this is {what}, where a table of rows is needed"));
        match self {
            Self::Unreadable { what, help } => Error::data(format!("this is {what}")).help(help),
            Self::Packed(_) => {
                needs_table("a compressed file").help("unpack it; of compressed tables, only gzip is read")
            }
            Self::Json => {
                needs_table("a model or other JSON").help("give the table itself; to score a model, add `--test TABLE`")
            }
            _ => needs_table("a model").help("give the table itself; to score a model, add `--test TABLE`"),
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
            _ if in_object.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"")) => {
                let is_own = memchr::memmem::find(text, crate::model::FORMAT.as_bytes()).is_some();
                return (!is_own).then_some(Self::Json);
            }
            _ if lines.next() == Some(b"tree") && lines.next().is_some_and(|line| line.starts_with(b"version=")) => {
                return Some(Self::LightGbm);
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
            .or_else(|| packed::packing(bytes).map(Self::Packed))
    }
}
