use treegen_macros::include_tree;

include_tree!(ball);
include_tree!("indexed.csv", min_laef = 1);
include_tree!("indexed.csv", min_leaf = -1);
include_tree!("indexed.csv", min_leaf);
include_tree!("indexed.csv", prune = reduced_eror);
include_tree!("indexed.csv", confidence = 0.9);
include_tree!("indexed.csv", lang = c);
include_tree!("indexed.csv", name = "two words");

fn main() {}
