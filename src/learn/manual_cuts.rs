//! The cuts that are asked for by hand, with `--cut`.

use crate::error::{Error, Result};
use crate::learn::CountedTree;
use crate::model::Test;

/// Turns the nodes with these printed numbers into leaves.
pub(super) fn apply(tree: CountedTree, cuts: &[usize]) -> Result<CountedTree> {
    if cuts.is_empty() {
        return Ok(tree);
    }
    let numbers = printed_numbers(&tree);
    if let Some(cut) = cuts.iter().find(|&&cut| !tree.splits().any(|(id, _)| numbers[id] == cut)) {
        let error = Error::usage(format!("`--cut {cut}` names no node that has branches"));
        return Err(error.help("`treegen show --format nodes`, without `--cut`, numbers the nodes"));
    }
    Ok(tree.cut(|id| cuts.contains(&numbers[id])))
}

/// Each split's number in `show --format nodes`, which has a line for every category of a test.
fn printed_numbers(tree: &CountedTree) -> Vec<usize> {
    let mut lines_below = vec![0; tree.len()];
    for (id, split) in tree.splits().rev() {
        lines_below[id] = split.width + split.children.iter().map(|&child| lines_below[child]).sum::<usize>();
    }
    let mut numbers = vec![1; tree.len()];
    for (id, split) in tree.splits() {
        let mut passed = 0;
        for (branch, &child) in split.children.iter().enumerate() {
            let place = match &split.test {
                Test::EachOf(categories) => categories.get(branch).map_or(0, |&category| category as usize),
                _ => branch,
            };
            numbers[child] = numbers[id] + 1 + place + passed;
            passed += lines_below[child];
        }
    }
    numbers
}
