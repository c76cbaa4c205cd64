//! The wording of categories, tests, numbers and counts.

use crate::data::Attribute;
use crate::error::{printable, shell_word};
use crate::model::{Counts, Model, Test};
use crate::options::Number;

/// A label of the class, or a category of a feature.
pub(crate) fn label(attribute: &Attribute, index: usize) -> String {
    printable(attribute.category(index))
}

/// The categories that are not among `listed`.
pub(crate) fn other_categories(attribute: &Attribute, listed: &[u32]) -> Vec<u32> {
    (0..attribute.category_count() as u32).filter(|category| listed.binary_search(category).is_err()).collect()
}

pub(crate) fn category_set(attribute: &Attribute, categories: &[u32], is_in: bool) -> String {
    let is_single = categories.len() == 1;
    let categories = categories.iter().map(|&index| label(attribute, index as usize)).collect::<Vec<_>>().join(", ");
    match (is_single, is_in) {
        (true, true) => format!("= {categories}"),
        (true, false) => format!("!= {categories}"),
        (false, true) => format!("in {{{categories}}}"),
        (false, false) => format!("not in {{{categories}}}"),
    }
}

/// A threshold as a person would write it.
pub(crate) fn value(model: &Model, feature: usize, value: f64) -> String {
    model.attribute(feature).date_format().map_or_else(|| model.number().text(value), |format| format.text(value))
}

/// What follows the feature's name on a branch: `<= 0.6`, `= red`. `number` writes a threshold.
pub(crate) fn outcome(attribute: &Attribute, test: &Test, branch: usize, number: impl Fn(f64) -> String) -> String {
    match test {
        Test::AtMost(threshold) => format!("{} {}", ["<=", ">"][branch], number(*threshold)),
        Test::Below(threshold) => format!("{} {}", ["<", ">="][branch], number(*threshold)),
        Test::IsKnown => ["is known", "is missing"][branch].to_owned(),
        Test::OneOf(categories) => category_set(attribute, categories, branch == 0),
        Test::EachOf(categories) if branch < categories.len() => {
            category_set(attribute, &categories[branch..=branch], true)
        }
        Test::EachOf(categories) if attribute.category_count() <= categories.len() + 2 => {
            category_set(attribute, &other_categories(attribute, categories), true)
        }
        Test::EachOf(_) => "is any other".to_owned(),
    }
}

const USUAL_DIGITS: usize = 6;
/// Enough for any double.
const MOST_DIGITS: usize = 17;

/// A number to six significant digits.
pub(crate) fn figure(value: f64) -> String {
    rounded(value, USUAL_DIGITS)
}

/// The significant digits for numbers that are shown together: six, or more if it takes that to tell any two apart,
/// and to show each to a thousandth of their range.
pub(crate) fn digits_to_tell_apart(mut values: Vec<f64>) -> usize {
    values.sort_by(f64::total_cmp);
    values.dedup();
    let place = |size: f64| libm::log10(size).floor();
    let digits = |low: f64, high: f64| (place(low.abs().max(high.abs())) - place(high - low) + 1.0) as usize;
    let of_neighbours = values.windows(2).map(|pair| digits(pair[0], pair[1])).max().unwrap_or(0);
    let of_range = if let [low, .., high] = values[..] { digits(low, high).saturating_add(3) } else { 0 };
    of_neighbours.max(of_range).clamp(USUAL_DIGITS, MOST_DIGITS)
}

pub(crate) fn rounded(value: f64, digits: usize) -> String {
    Number::F64.text(format!("{value:.0$e}", digits - 1).parse().unwrap_or(value))
}

/// `setosa: 50, virginica: 1`
pub(crate) fn class_counts(class: &Attribute, counts: &Counts) -> String {
    counts
        .iter()
        .map(|(index, count)| format!("{}: {}", label(class, index), hundredths(count)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(crate) fn hundredths(count: f64) -> f64 {
    (count * 100.0).round() / 100.0
}

/// `48 rows` or `47 of 48 rows`; with weights, `weight 47 of 48`.
pub(crate) fn amount(part: Option<f64>, whole: f64, is_weighted: bool) -> String {
    let part = part.map_or(String::new(), |part| format!("{} of ", hundredths(part)));
    let whole = hundredths(whole);
    if is_weighted {
        return format!("weight {part}{whole}");
    }
    format!("{part}{whole} {}", if whole == 1.0 { "row" } else { "rows" })
}

/// `--threshold yes=`, for a shell.
pub(crate) fn start_of_threshold_flag(label: &str) -> String {
    let separator = if label.starts_with('-') { "=" } else { " " };
    printable(&format!("--threshold{separator}{}", shell_word(&format!("{label}="))))
}
