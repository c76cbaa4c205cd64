//! The wording that the views share: tests, counts, colours and aligned columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::data::Attribute;
use crate::error::printable;
use crate::model::{Counts, Model, Numbers, Test};
pub(super) use crate::model::{amount, hundredths};

pub(super) fn label(attribute: &Attribute, index: usize) -> String {
    printable(attribute.label(index))
}

/// The labels that are not among `listed`.
pub(super) fn other_labels(attribute: &Attribute, listed: &[u32]) -> Vec<u32> {
    (0..attribute.label_count() as u32).filter(|label| listed.binary_search(label).is_err()).collect()
}

pub(super) fn label_set(attribute: &Attribute, labels: &[u32], is_in: bool) -> String {
    let is_single = labels.len() == 1;
    let labels = labels.iter().map(|&index| label(attribute, index as usize)).collect::<Vec<_>>().join(", ");
    match (is_single, is_in) {
        (true, true) => format!("= {labels}"),
        (true, false) => format!("!= {labels}"),
        (false, true) => format!("in {{{labels}}}"),
        (false, false) => format!("not in {{{labels}}}"),
    }
}

/// A threshold as a person would write it.
pub(super) fn value(model: &Model, feature: usize, value: f64) -> String {
    model.schema.features[feature].date_format().map_or_else(|| model.numbers.text(value), |format| format.text(value))
}

/// What follows the feature's name on a branch: `<= 0.6`, `= red`. `number` writes a threshold.
pub(super) fn outcome(attribute: &Attribute, test: &Test, branch: usize, number: impl Fn(f64) -> String) -> String {
    match test {
        Test::AtMost(threshold) => format!("{} {}", ["<=", ">"][branch], number(*threshold)),
        Test::Below(threshold) => format!("{} {}", ["<", ">="][branch], number(*threshold)),
        Test::IsKnown => ["is known", "is missing"][branch].to_owned(),
        Test::OneOf(labels) => label_set(attribute, labels, branch == 0),
        Test::EachOf(labels) if branch < labels.len() => label_set(attribute, &labels[branch..=branch], true),
        Test::EachOf(labels) if attribute.label_count() <= labels.len() + 2 => {
            label_set(attribute, &other_labels(attribute, labels), true)
        }
        Test::EachOf(_) => "is any other".to_owned(),
    }
}

pub(super) fn title(model: &Model) -> String {
    format!("Predicts {}", printable(&model.schema.class.name))
}

/// A number to six significant digits.
pub(super) fn figure(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    Numbers::default().text(rounded)
}

/// A figure with this many decimals. A half goes up, as in Weka, where Rust would make it even.
pub(super) fn fixed(figure: f64, decimals: usize) -> String {
    let scale = crate::model::power_of_ten(decimals as i32);
    format!("{:.decimals$}", (figure * scale).round() / scale + 0.0)
}

/// `setosa: 50, virginica: 1`
pub(super) fn class_counts(class: &Attribute, counts: &Counts) -> String {
    counts
        .iter()
        .map(|(index, count)| format!("{}: {}", label(class, index), hundredths(count)))
        .collect::<Vec<_>>()
        .join(", ")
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
        used += c.width().unwrap_or(0);
        used < most
    };
    if text.width() <= most { text.to_owned() } else { text.chars().take_while(fits).chain(['…']).collect() }
}

/// Rows of cells in aligned columns. `is_left` says which columns are text; the others are figures.
pub(super) fn columns(rows: &[Vec<String>], is_left: impl Fn(usize) -> bool) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().min(60).max(*width));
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
