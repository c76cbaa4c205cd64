use treegen_macros::include_tree;

include_tree!("/no/such/table.csv");
include_tree!("ragged.csv");
include_tree!("indexed.csv", target = "C lass");

fn main() {}
