#![deny(warnings)]

treegen_macros::include_tree!("indexed.csv");
treegen_macros::include_tree!("indexed.csv", name = hushed, quiet);

fn main() {}
