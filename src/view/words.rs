//! What the views share: titles, figures, colours and aligned columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub(super) use crate::describe::words::{amount, hundredths};
pub(super) use crate::describe::words::{class_counts, figure, label, outcome};
use crate::error::printable;
use crate::model::Model;

pub(super) fn title(model: &Model) -> String {
    format!("Predicts {}", printable(&model.schema.class.name))
}

/// A note as a sentence of its own.
pub(super) fn sentence(note: &str) -> String {
    let mut letters = note.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// A figure with this many decimals. A half goes up, as in Weka, where Rust would make it even.
pub(super) fn fixed(figure: f64, decimals: usize) -> String {
    let scale = crate::math::power_of_ten(decimals as i32);
    format!("{:.decimals$}", (figure * scale).round() / scale + 0.0)
}

/// Okabe and Ito's colours, which colour-blind readers can tell apart; then hues a golden angle apart.
pub(super) fn colour(class: usize) -> String {
    const FIRST: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bd1f"];
    FIRST.get(class).map_or_else(
        || format!("hsl({}, 55%, {}%)", class * 1375 / 10 % 360, 38 + class % 3 * 13),
        |colour| (*colour).to_owned(),
    )
}

/// The text cut to about `most` columns.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0).max(1);
        used < most
    };
    if text.width().max(text.chars().count()) <= most {
        text.to_owned()
    } else {
        text.chars().take_while(fits).chain(['…']).collect()
    }
}

/// Rows of cells in aligned columns. `is_left` says which columns are text; the others are figures.
pub(super) fn columns(rows: &[Vec<String>], is_left: impl Fn(usize) -> bool) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().min(60).max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let cell = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column].saturating_sub(cell.width()));
            if is_left(column) { format!("{cell}{padding}") } else { padding + cell }
        };
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
