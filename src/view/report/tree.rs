//! One tree as pictures, as a list that folds, and as rules.

use super::escaped_length;
use crate::describe::{Entry, Outline, rules};
use crate::view::svg::{self, Share};
use crate::view::words::shortened;

/// The picture is folded until it fits a wide and a narrow screen, in pixels.
const PICTURE_WIDTHS: [f64; 2] = [1100.0, 460.0];
/// The list opens whole levels while it stays within this many lines.
const MOST_LINES_OPEN: usize = 60;
/// The list and the rules each keep to about this many bytes of HTML.
const MOST_LIST_BYTES: usize = 200_000;
const MOST_RULE_BYTES: usize = 60_000;
/// The markup of a line, and of each class in its bar.
const BYTES_PER_LINE: usize = 220;
const BYTES_PER_SHARE: usize = 60;
const LONGEST_TEXT: usize = 200;

pub(super) struct TreeView {
    pub pictures: [String; 2],
    pub lines: Vec<TreeLine>,
    /// Whether the list lacks the deepest levels.
    pub is_cut: bool,
    pub has_counts: bool,
}

pub(super) struct TreeLine {
    pub depth: usize,
    pub is_split: bool,
    pub is_open: bool,
    pub is_shown: bool,
    pub branch: String,
    pub answer: Option<String>,
    pub rows: String,
    pub counts: String,
    pub shares: Vec<Share>,
}

impl TreeView {
    pub fn new(outline: &Outline) -> Self {
        let entries = &outline.entries;
        let mut by_depth: Vec<_> = (0..entries.len()).collect();
        by_depth.sort_by_key(|&entry| entries[entry].depth);
        let first_hidden = by_depth.get(MOST_LINES_OPEN).map_or(usize::MAX, |&entry| entries[entry].depth.clamp(2, 12));
        let mut lines = Vec::new();
        let mut bytes = 0;
        for entry in by_depth {
            let line = TreeLine::new(outline, &entries[entry], first_hidden);
            bytes += line.bytes();
            if bytes > MOST_LIST_BYTES {
                break;
            }
            lines.push((entry, line));
        }
        lines.sort_by_key(|&(entry, _)| entry);
        Self {
            pictures: PICTURE_WIDTHS.map(|width| svg::picture(outline, Some(width))),
            is_cut: lines.len() < entries.len(),
            lines: lines.into_iter().map(|(_, line)| line).collect(),
            has_counts: outline.counts(&entries[0]).is_some(),
        }
    }
}

impl TreeLine {
    fn new(outline: &Outline, entry: &Entry, first_hidden: usize) -> Self {
        let short = |text: String| shortened(&text, LONGEST_TEXT);
        Self {
            depth: entry.depth,
            is_split: !entry.children.is_empty(),
            is_open: entry.depth + 1 < first_hidden,
            is_shown: entry.depth < first_hidden,
            branch: short(outline.condition(entry, true).unwrap_or("All rows".to_owned())),
            answer: entry.children.is_empty().then(|| short(outline.title(entry))),
            rows: outline.rows(entry),
            counts: short(outline.class_counts(entry)),
            shares: outline.counts(entry).map(|counts| svg::shares(counts, 100.0)).unwrap_or_default(),
        }
    }

    fn bytes(&self) -> usize {
        let texts = [&self.branch, &self.counts].into_iter().chain(&self.answer);
        let text: usize = texts.map(|text| escaped_length(text)).sum();
        BYTES_PER_LINE + text + BYTES_PER_SHARE * self.shares.len()
    }
}

/// The rules with the most training rows, in the tree's order, and whether that is all of them.
pub(super) fn rules(outline: &Outline) -> (String, bool) {
    let covers = outline.tree.covers_or_even_shares();
    let mut leaves: Vec<_> =
        outline.entries.iter().enumerate().filter(|(_, entry)| entry.children.is_empty()).collect();
    leaves.sort_by(|a, b| covers[b.1.node].total_cmp(&covers[a.1.node]));
    let mut lines = Vec::new();
    let mut bytes = 0;
    for &(place, leaf) in &leaves {
        let line = rules::line(outline, leaf);
        bytes += escaped_length(&line);
        if bytes > MOST_RULE_BYTES {
            break;
        }
        lines.push((place, line));
    }
    lines.sort();
    let is_whole = lines.len() == leaves.len();
    (lines.into_iter().map(|(_, line)| line).collect(), is_whole)
}
