//! The most that treegen reads. The docs state each of these.

use crate::error::{Error, Result, counted};

pub(crate) struct Limit {
    pub most: usize,
    unit: &'static str,
    holder: &'static str,
    help: &'static str,
}

const SAMPLE: &str = "train on a sample of the rows";

pub(crate) const FILE_BYTES: Limit = Limit { most: 4_000_000_000, unit: "byte", holder: "a file", help: SAMPLE };
pub(crate) const UNPACKED_BYTES: Limit = Limit {
    most: 1_000_000_000,
    unit: "byte",
    holder: "a compressed file, once unpacked,",
    help: "unpack it first, or save it as plain CSV",
};
pub(crate) const LINE_BYTES: Limit = Limit {
    most: 16_000_000,
    unit: "byte",
    holder: "a line",
    help: "check that the file is a table with one row per line",
};
#[cfg(feature = "workbooks")]
pub(crate) const SHEET_ROWS: Limit = Limit { most: 1 << 24, unit: "row", holder: "a sheet", help: SHRINK_SHEET };
#[cfg(feature = "workbooks")]
pub(crate) const SHEET_CELLS: Limit = Limit { most: 20_000_000, unit: "cell", holder: "a sheet", help: SHRINK_SHEET };
#[cfg(feature = "workbooks")]
const SHRINK_SHEET: &str = "delete stray cells outside the table, or save it as CSV";
#[cfg(feature = "parquet")]
pub(crate) const FRAME_CELLS: Limit = Limit { most: 500_000_000, unit: "cell", holder: "a Parquet file", help: SAMPLE };
#[cfg(feature = "parquet")]
pub(crate) const FRAME_ROWS: Limit =
    Limit { most: 2_000_000_000, unit: "row", holder: "a data frame", help: "give it a part at a time" };
pub(crate) const COLUMNS: Limit =
    Limit { most: 200_000, unit: "column", holder: "a table", help: "check the delimiter, or remove columns" };
pub(crate) const CATEGORIES: Limit = Limit {
    most: 100_000,
    unit: "category",
    holder: "a column",
    help: "leave it out with `--ignore`; or group its categories",
};
pub(crate) const CLASSES: Limit =
    Limit { most: 10_000, unit: "label", holder: "the class", help: "choose another column with `--target`" };

pub(crate) const NODES: Limit =
    Limit { most: 20_000_000, unit: "node", holder: "a model", help: "train fewer or smaller trees" };
pub(crate) const NODES_IN_CODE: Limit = Limit {
    most: 2_000_000,
    unit: "node",
    holder: "an ensemble, to become source code,",
    help: "train fewer or smaller trees",
};
pub(crate) const MODEL_BYTES: Limit = Limit {
    most: 1_000_000_000,
    unit: "byte",
    holder: "another library's model",
    help: "train fewer or smaller trees",
};
pub(crate) const MODEL_ITEMS: Limit = Limit {
    most: 20_000_000,
    unit: "object",
    holder: "a model's file",
    help: "save the model alone, without its data",
};
pub(crate) const MEMBERS: Limit =
    Limit { most: 100, unit: "member", holder: "a calibrated model", help: "calibrate with `ensemble=False`" };
const FEWER_STATISTICS: &str = "train with a lower `max_ctr_complexity` or `depth`";
pub(crate) const LOOKUPS: Limit = Limit { most: 20_000, unit: "lookup", holder: "a model", help: FEWER_STATISTICS };
pub(crate) const LOOKUP_VALUES: Limit =
    Limit { most: 200_000_000, unit: "value", holder: "the lookups of a model", help: FEWER_STATISTICS };
pub(crate) const LOOKUP_VALUES_IN_CODE: Limit = Limit {
    most: 20_000_000,
    unit: "value",
    holder: "the lookups of a model, to become source code,",
    help: FEWER_STATISTICS,
};
/// A double holds each key exactly.
pub(crate) const COMBINATIONS: Limit = Limit {
    most: 1_000_000_000_000_000_u64 as usize,
    unit: "possible combination",
    holder: "the categories of one lookup",
    help: FEWER_STATISTICS,
};
pub(crate) const SHAP_SPLITS: Limit = Limit {
    most: 20_000_000,
    unit: "split",
    holder: "the tables for SHAP values, which hold a tree once per label,",
    help: "train fewer or smaller trees",
};
pub(crate) const SHAP_SPLITS_IN_CODE: Limit =
    Limit { most: 1_000_000, holder: "the code for SHAP values, which holds a tree once per label,", ..SHAP_SPLITS };
/// Each takes one bit.
pub(crate) const SHAP_CATEGORIES: Limit = Limit {
    most: 1_000_000_000,
    unit: "category",
    holder: "the splits of a model together, for SHAP values,",
    help: "group the rare categories, or train fewer or smaller trees",
};
pub(crate) const RANKED_PROBABILITIES: Limit = Limit {
    most: 20_000_000,
    unit: "point",
    holder: "the ROC curves of an evaluation",
    help: "test on fewer rows with `--split`, drop `--laplace`, or group the classes",
};

impl Limit {
    pub fn check(&self, amount: usize) -> Result<()> {
        if amount <= self.most {
            return Ok(());
        }
        Err(Error::data(format!("{} may have at most {}", self.holder, counted(self.most, self.unit))).help(self.help))
    }
}
