//! The tree as a picture.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::folding::{self, Shown};
use super::{layout, words};
use crate::describe::Outline;
use crate::error::counted;
use crate::model::{Counts, Tally};

/// Text is set in a 12-pixel monospace font, so that its width is known without measuring it.
const COLUMN: f64 = 7.3;
const LINE: f64 = 15.0;
const MOST_COLUMNS: usize = 22;
/// Longer texts are cut short, and the classes after this many have no key in the legend.
const LONGEST_TEXT: usize = 200;
const MOST_KEYS: usize = 100;
/// With more classes than this, a bar leaves out those that have less than that share of it.
const MOST_SHARES: usize = 40;
const MOST_LEGEND_COLUMNS: usize = 32;
/// The sizes that a folded picture tries, largest first.
const MOST_ENDS: [usize; 9] = [24, 18, 14, 12, 10, 8, 6, 5, 4];
const MARGIN: f64 = 12.0;
const GAP: f64 = 14.0;
const LEGEND_LINE: f64 = 20.0;

#[derive(Template)]
#[template(path = "view/tree.svg", escape = "html")]
struct Picture {
    width: f64,
    height: f64,
    title: Vec<String>,
    title_y: f64,
    boxes: Vec<NodeBox>,
    edges: String,
    legend: Vec<Key>,
}

struct NodeBox {
    x: f64,
    y: f64,
    half_width: f64,
    height: f64,
    is_leaf: bool,
    is_folded: bool,
    outcome: Vec<String>,
    title: Vec<String>,
    rows: String,
    tooltip: String,
    shares: Vec<Share>,
}

/// One class's part of a bar.
pub(super) struct Share {
    pub colour: String,
    pub start: f64,
    pub width: f64,
}

struct Key {
    x: f64,
    y: f64,
    colour: String,
    text: String,
}

pub(super) fn shares(counts: &Counts, length: f64) -> Vec<Share> {
    let mut passed = 0.0;
    let scale = length / counts.total();
    let share = |(class, count): (usize, f64)| {
        passed += count;
        Share {
            colour: words::colour(class),
            start: words::hundredths((passed - count) * scale),
            width: words::hundredths(count * scale),
        }
    };
    let least = if counts.iter().count() > MOST_SHARES { length / MOST_SHARES as f64 } else { 0.0 };
    counts.iter().map(share).filter(|share| share.width >= least).collect()
}

fn text_width(text: &str) -> f64 {
    (text.width() as f64 * COLUMN).ceil()
}

fn widest(lines: &[String]) -> f64 {
    lines.iter().map(|line| text_width(line)).fold(0.0, f64::max)
}

fn wrapped(text: &str) -> Vec<String> {
    let text = words::shortened(text, LONGEST_TEXT);
    let lines = textwrap::wrap(&text, MOST_COLUMNS).into_iter().map(String::from);
    lines.filter(|line| !line.is_empty()).collect()
}

/// The whole tree or, to fit `most_width` pixels, its top levels.
pub(super) fn picture(outline: &Outline, most_width: Option<f64>) -> String {
    let Some(most_width) = most_width else { return laid_out(outline, usize::MAX / 2).to_string() + "\n" };
    let mut pictures = MOST_ENDS.into_iter().map(|ends| laid_out(outline, ends));
    let fitting = pictures.find(|picture| picture.width <= most_width);
    fitting.unwrap_or_else(|| laid_out(outline, 3)).to_string() + "\n"
}

fn laid_out(outline: &Outline, most_ends: usize) -> Picture {
    let model = outline.model;
    let shown = folding::top_levels(outline, most_ends);
    let mut boxes: Vec<_> = shown.iter().map(|node| node_box(outline, node)).collect();
    let widths: Vec<_> = boxes.iter().map(|node| widest(&node.outcome).max(2.0 * node.half_width)).collect();
    let centres = layout::centres(&shown, &widths, 14.0);
    let tree_width = centres.iter().zip(&widths).map(|(centre, width)| centre + width / 2.0).fold(0.0, f64::max).ceil();
    let title = wrapped(&words::title(model));
    let width = tree_width.max(text_width(&" ".repeat(MOST_LEGEND_COLUMNS)) + 30.0);

    // Each level has room for its longest condition and its tallest box.
    let mut levels = vec![(0.0f64, 0.0f64); shown.iter().map(|node| node.depth + 1).max().unwrap_or(1)];
    for (node, drawn) in shown.iter().zip(&boxes) {
        let (above, height) = &mut levels[node.depth];
        *above = above.max(drawn.outcome.len() as f64 * LINE);
        *height = height.max(drawn.height);
    }
    let mut bottom = MARGIN - 2.0 * GAP;
    let mut buses = Vec::new();
    let mut tops = Vec::new();
    for (above, height) in levels {
        buses.push(bottom + GAP);
        tops.push(bottom + 2.0 * GAP + above + if above > 0.0 { 6.0 } else { 0.0 });
        bottom = tops[tops.len() - 1] + height;
    }
    for ((drawn, node), centre) in boxes.iter_mut().zip(&shown).zip(centres) {
        drawn.x = (MARGIN + (width - tree_width) / 2.0 + centre).round();
        drawn.y = tops[node.depth];
    }
    let mut edges = String::new();
    for (parent, node) in boxes.iter().zip(&shown).filter(|(_, node)| !node.children.is_empty()) {
        let bus = buses[node.depth + 1];
        edges += &format!("M{} {}V{bus}", parent.x, parent.y + parent.height);
        for child in node.children.iter().map(|&child| &boxes[child]) {
            let text_top = child.y - 6.0 - child.outcome.len() as f64 * LINE;
            edges += &format!("H{0}V{text_top}M{0} {1}v5M{0} {bus}", child.x, child.y - 5.0);
        }
    }

    let title_y = bottom + 28.0;
    let mut x = 0.0;
    let mut y = title_y + (title.len() - 1) as f64 * LINE + LEGEND_LINE;
    let key = |(class, _)| {
        let text = words::shortened(&words::label(&model.schema.class, class), MOST_LEGEND_COLUMNS);
        let room = text_width(&text) + 30.0;
        if x + room > width.min(900.0) {
            x = 0.0;
            y += LEGEND_LINE;
        }
        x += room;
        Key { x: MARGIN + x - room, y, colour: words::colour(class), text }
    };
    let legend =
        outline.counts(&outline.entries[0]).into_iter().flat_map(Counts::iter).take(MOST_KEYS).map(key).collect();
    Picture { width: width + 2.0 * MARGIN, height: y + MARGIN, title, title_y, boxes, edges, legend }
}

fn node_box(outline: &Outline, node: &Shown) -> NodeBox {
    let model = outline.model;
    let entry = &outline.entries[node.entries[0]];
    let mut tally = Tally::new(model.schema.labels().len());
    for counts in node.entries.iter().filter_map(|&id| outline.counts(&outline.entries[id])) {
        tally.add_all(counts);
    }
    let counts = tally.take();
    let outcome = match (entry.arrival, node.entries.len()) {
        (None, _) => String::new(),
        (Some(arrival), 1) => outline.outcome(arrival, true),
        (_, branches) => format!("{branches} other branches"),
    };
    let (title, rows) = match node.hidden_leaves {
        0 => (outline.title(entry), outline.rows(entry)),
        leaves => {
            let total: f64 = node.entries.iter().filter_map(|&id| outline.total(&outline.entries[id])).sum();
            let rows = (total > 0.0).then(|| words::amount(None, total, model.origin.is_weighted));
            (format!("+ {}", counted(leaves, "leaf")), rows.unwrap_or_default())
        }
    };
    let tooltip =
        format!("{outcome}\n{title}\n{}", words::class_counts(&model.schema.class, &counts)).trim().to_owned();
    let tooltip = words::shortened(&tooltip, 2 * LONGEST_TEXT);
    let title = wrapped(&title);
    let half_width = (widest(&title).max(text_width(&rows)) / 2.0).ceil() + 10.0;
    let below_title = if rows.is_empty() {
        12.0
    } else if counts.is_empty() {
        28.0
    } else {
        39.0
    };
    NodeBox {
        x: 0.0,
        y: 0.0,
        half_width,
        height: title.len().max(1) as f64 * LINE + below_title,
        is_leaf: entry.children.is_empty(),
        is_folded: node.hidden_leaves > 0,
        outcome: wrapped(&outcome),
        shares: shares(&counts, 2.0 * half_width - 16.0),
        title,
        rows,
        tooltip,
    }
}
