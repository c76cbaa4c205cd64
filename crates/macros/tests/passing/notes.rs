// A note about the table must not fail the build.
#![deny(warnings)]

treegen_macros::include_tree!("indexed.csv");
treegen_macros::include_tree!("indexed.csv", name = hushed, quiet);

fn main() {}
