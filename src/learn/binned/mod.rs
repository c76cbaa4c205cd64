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

pub(super) use bins::{BinSet, BinSetTest, BinnedFeature, EdgeNeighbours};
pub(super) use cuts::Cuts;
pub(super) use histogram::{ClassStatistics, Histogram, LANES, Lanes, RowStatistics, sum};
pub(super) use objective::{Gini, Gradients, Objective};
pub(super) use rows::{Binned, BinnedRows, ClassRows, has_more_categories};
pub(super) use scan::ScoredTest;
pub(super) use tree::{BinTree, NodeTest, TreeLimits};
pub(super) use wide::{CategorySums, WideColumn, WideTest};
