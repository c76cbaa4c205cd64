//! A table in small integers, and trees that are grown on it. `compact`, `forest` and `boost` share all of this.

mod bins;
mod histogram;
mod objective;
mod rows;
mod scan;
mod tree;

pub(super) use bins::{BinSet, BinTest, Cuts, Feature};
pub(super) use histogram::{Amounts, ClassAmounts, Histogram, LANES, Lanes, sum};
pub(super) use objective::{Gini, Gradients, Objective};
pub(super) use rows::{Binned, BinnedRows, ClassRows};
pub(super) use scan::Found;
pub(super) use tree::{BinTree, Limits};
