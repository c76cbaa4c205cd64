//! The top levels of a tree, for a picture that fits a page.

use crate::describe::Outline;

/// One box of a picture.
pub(super) struct Shown {
    /// The entries that it stands for: one, or the lighter branches of a wide test together.
    pub entries: Vec<usize>,
    pub depth: usize,
    pub children: Vec<usize>,
    /// The leaves that are folded into it, or 0 if it hides nothing.
    pub hidden_leaves: usize,
}

/// Opens a level at a time, heavier nodes first, while at most `most_ends` boxes have no children.
/// Parents come before their children.
pub(super) fn top_levels(outline: &Outline, most_ends: usize) -> Vec<Shown> {
    let entries = &outline.entries;
    let mut leaves = vec![1; outline.entries.len()];
    for (id, entry) in entries.iter().enumerate().rev().filter(|(_, entry)| !entry.children.is_empty()) {
        leaves[id] = entry.children.iter().map(|&child| leaves[child]).sum();
    }
    let weights = outline.tree.covers_or_even_shares();
    let weight = |id: usize| weights[entries[id].node];
    let closed = |ids: Vec<usize>| {
        let hidden = ids.iter().map(|&id| leaves[id]).sum::<usize>();
        let depth = entries[ids[0]].depth;
        Shown { entries: ids, depth, children: Vec::new(), hidden_leaves: if hidden > 1 { hidden } else { 0 } }
    };
    let mut shown = vec![closed(vec![0])];
    let mut level = 0..1;
    let mut ends = 1;
    while !level.is_empty() {
        let mut order: Vec<_> = level.clone().filter(|&at| shown[at].entries.len() == 1).collect();
        order.sort_by(|&a, &b| weight(shown[b].entries[0]).total_cmp(&weight(shown[a].entries[0])));
        for at in order {
            let mut branches = entries[shown[at].entries[0]].children.clone();
            let room = most_ends - ends + 1;
            if branches.is_empty() || room < branches.len().min(3) {
                continue;
            }
            let mut rest = Vec::new();
            if branches.len() > room {
                branches.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
                rest = branches.split_off(room - 1);
                branches.sort_unstable();
            }
            let first = shown.len();
            shown.extend(branches.into_iter().map(|id| closed(vec![id])));
            if !rest.is_empty() {
                shown.push(closed(rest));
            }
            shown[at].children = (first..shown.len()).collect();
            shown[at].hidden_leaves = 0;
            ends += shown.len() - first - 1;
        }
        level = level.end..shown.len();
    }
    shown
}
