//! Options in messages, as the macro's arguments.

use treegen::{OptionMention, Options};

/// `min_leaf = 2` for the command's `--min-leaf 2`.
pub fn as_argument(mention: &OptionMention) -> Option<String> {
    let spec = Options::spec(&mention.name).ok()?;
    let name = spec.name;
    Some(match &mention.value {
        None => name.to_owned(),
        Some(word) if !spec.choices.is_empty() => format!("{name} = {}", word.replace('-', "_")),
        Some(number) if number.parse::<f64>().is_ok() => format!("{name} = {number}"),
        Some(text) => format!("{name} = {text:?}"),
    })
}
