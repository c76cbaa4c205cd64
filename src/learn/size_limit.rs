//! Refusing an ensemble as soon as its first trees show that it would be too large.

use crate::data::limits;
use crate::error::{Result, counted};

/// The trees that are asked for. `--trees` counts rounds, and a forest's round has one tree.
pub(super) struct SizeLimit {
    pub rounds: usize,
    pub trees_per_round: usize,
    pub most_leaves: usize,
}

impl SizeLimit {
    /// `nodes` are those of the first `rounds_done`, which stand for the rest.
    pub fn check(&self, nodes: usize, rounds_done: usize, is_for_code: bool) -> Result<()> {
        let limit = if is_for_code { &limits::NODES_IN_CODE } else { &limits::NODES };
        let nodes_per_round = nodes.div_ceil(rounds_done);
        limit.check(nodes_per_round.saturating_mul(self.rounds)).map_err(|error| {
            // Both are the most that trees can take, so that the advice is sure to work.
            let rounds = limit.most / self.trees_per_round / (2 * self.most_leaves - 1);
            let leaves = (limit.most / self.trees_per_round / self.rounds).div_ceil(2);
            let trees = counted(self.rounds * self.trees_per_round, "tree");
            error.help(match (rounds, leaves) {
                (1.., 2..) => {
                    format!("this one has {trees}; it fits with `--trees {rounds}`, or with `--max-leaves {leaves}`")
                }
                (1.., _) => format!("this one has {trees}; it fits with `--trees {rounds}`"),
                (_, 2..) => format!("this one has {trees}; it fits with `--max-leaves {leaves}`"),
                _ => format!("this one has {trees}; drop `--trees` and `--max-leaves`"),
            })
        })
    }
}
