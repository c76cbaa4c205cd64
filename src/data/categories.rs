//! The order of categories that no header declares.

/// Sorts distinct categories, as numbers if all are numbers and else by code point, so that reordering
/// rows renumbers nothing. Also returns each category's new index, in the order given.
pub(crate) fn sorted_categories(categories: &[impl AsRef<str>]) -> (Vec<String>, Vec<f64>) {
    let text = |index: usize| categories[index].as_ref();
    let number = |index| text(index).replacen(',', ".", 1).parse::<f64>().ok().filter(|value| value.is_finite());
    let mut order: Vec<usize> = (0..categories.len()).collect();
    order.sort_by_key(|&index| text(index));
    if let Some(numbers) = (0..categories.len()).map(number).collect::<Option<Vec<_>>>() {
        order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
    }
    let mut indices = vec![0.0; categories.len()];
    for (new, &old) in order.iter().enumerate() {
        indices[old] = new as f64;
    }
    (order.into_iter().map(|index| text(index).to_owned()).collect(), indices)
}

/// What a feature makes of a value that is none of its categories.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Unlisted {
    #[default]
    Missing,
    /// The last category stands for every other value, such as one that training never saw.
    OtherName,
    /// The categories are a library's codes 0, 1, 2 and so on, and the last stands for every other number.
    OtherCode,
}
