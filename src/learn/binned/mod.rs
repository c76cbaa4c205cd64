//! A table in small integers, and trees that are grown on it. `compact`, `forest` and `boost` share all of this.

mod bins;
mod cuts;
mod histogram;
mod objective;
mod rows;
mod scan;
mod sharp;
mod tree;
mod wide;

pub(super) use bins::{BinSet, BinTest, Feature, Gap};
pub(super) use cuts::Cuts;
pub(super) use histogram::{Amounts, ClassAmounts, Histogram, LANES, Lanes, sum};
pub(super) use objective::{Gini, Gradients, Objective};
pub(super) use rows::{Binned, BinnedRows, ClassRows, has_more_labels};
pub(super) use scan::Found;
pub(super) use tree::{BinTree, Limits, NodeTest};
pub(super) use wide::{LabelSums, WideColumn, WideTest};
