//! The tree as a picture.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::outline::{Entry, Outline};
use super::{layout, words};
use crate::model::Counts;

/// Text is set in a 12-pixel monospace font, so that its width is known without measuring it.
const COLUMN: f64 = 7.3;
const MOST_COLUMNS: usize = 32;
const MARGIN: f64 = 12.0;
const LEVEL: f64 = 104.0;
const BOX_HEIGHT: f64 = 54.0;
const LEGEND_LINE: f64 = 20.0;

#[derive(Template)]
#[template(path = "view/tree.svg", escape = "html")]
struct Picture {
    width: f64,
    height: f64,
    title: String,
    title_y: f64,
    boxes: Vec<NodeBox>,
    edges: String,
    legend: Vec<Key>,
}

struct NodeBox {
    x: f64,
    y: f64,
    half_width: f64,
    is_leaf: bool,
    outcome: String,
    title: String,
    rows: String,
    tooltip: String,
    shares: Vec<Share>,
}

/// One class's part of a bar.
pub(super) struct Share {
    pub class: usize,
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
    let (mut passed, scale) = (0.0, length / counts.total());
    let share = |(class, count): (usize, f64)| {
        passed += count;
        Share {
            class,
            colour: words::colour(class),
            start: words::hundredths((passed - count) * scale),
            width: words::hundredths(count * scale),
        }
    };
    counts.iter().map(share).collect()
}

fn text_width(text: &str) -> f64 {
    (text.width() as f64 * COLUMN).ceil()
}

pub(super) fn picture(outline: &Outline) -> String {
    let model = outline.model;
    let mut boxes: Vec<_> = outline.entries.iter().map(|entry| node_box(outline, entry)).collect();
    let widths: Vec<_> = boxes.iter().map(|node| text_width(&node.outcome).max(2.0 * node.half_width)).collect();
    let centres = layout::centres(&outline.entries, &widths, 14.0);
    let tree_width = centres.iter().zip(&widths).map(|(centre, width)| centre + width / 2.0).fold(0.0, f64::max).ceil();
    let width = tree_width.max(text_width(&" ".repeat(MOST_COLUMNS)) + 30.0);
    boxes
        .iter_mut()
        .zip(centres)
        .for_each(|(node, centre)| node.x = (MARGIN + (width - tree_width) / 2.0 + centre).round());

    let mut edges = String::new();
    for (id, split) in outline.entries.iter().enumerate().filter(|(_, entry)| !entry.children.is_empty()) {
        let (parent, bus) = (&boxes[id], boxes[id].y + BOX_HEIGHT + 14.0);
        edges += &format!("M{} {}V{bus}", parent.x, parent.y + BOX_HEIGHT);
        edges.extend(split.children.iter().map(|&child| format!("H{0}v15m0 16v5M{0} {bus}", boxes[child].x)));
    }
    let title_y = boxes.iter().map(|node| node.y).fold(0.0, f64::max) + BOX_HEIGHT + 28.0;
    let (mut x, mut y) = (0.0, title_y + LEGEND_LINE);
    let key = |(class, _)| {
        let text = words::shortened(&words::label(&model.schema.class, class), MOST_COLUMNS);
        let room = text_width(&text) + 30.0;
        if x + room > width.min(900.0) {
            (x, y) = (0.0, y + LEGEND_LINE);
        }
        x += room;
        Key { x: MARGIN + x - room, y, colour: words::colour(class), text }
    };
    let legend = outline.tree.counts(0).into_iter().flat_map(Counts::iter).map(key).collect();
    Picture {
        width: width + 2.0 * MARGIN,
        height: y + MARGIN,
        title: words::shortened(&words::title(model), MOST_COLUMNS),
        title_y,
        boxes,
        edges,
        legend,
    }
    .render()
    .expect("the template only formats text")
        + "\n"
}

fn node_box(outline: &Outline, entry: &Entry) -> NodeBox {
    let (outcome, title) =
        (entry.arrival.map(|arrival| outline.outcome(arrival, true)).unwrap_or_default(), outline.title(entry));
    let tooltip = format!("{outcome}\n{title}\n{}", outline.class_counts(entry)).trim().to_owned();
    let (title, rows) = (words::shortened(&title, MOST_COLUMNS), outline.rows(entry));
    let half_width = (text_width(&title).max(text_width(&rows)) / 2.0).ceil() + 10.0;
    NodeBox {
        x: 0.0,
        y: MARGIN + entry.depth as f64 * LEVEL,
        half_width,
        is_leaf: entry.children.is_empty(),
        outcome: words::shortened(&outcome, MOST_COLUMNS),
        shares: outline.counts(entry).map(|counts| shares(counts, 2.0 * half_width - 16.0)).unwrap_or_default(),
        title,
        rows,
        tooltip,
    }
}
