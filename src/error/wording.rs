//! Users' text and counts as messages show them.

use std::fmt::Write as _;

/// A user's text on one line, with nothing that could steer a terminal or reorder what it shows.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}') {
            let _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A user's text as a message quotes it.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

/// The first few of `names`, quoted.
pub(crate) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(12).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A hint for a name that is not among `known`: the likeliest one, or else the list.
pub(crate) fn suggest<'a>(wrong: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let folded = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let wrong = folded(wrong);
    let likeness = |name| (strsim::normalized_damerau_levenshtein(&wrong, &folded(name)), name);
    match known.clone().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness >= 0.6 => format!("did you mean {}?", quoted(name)),
        _ => format!("the choices are {}", listed(known)),
    }
}

/// `1 row`, `2,451 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let number = groups.collect::<Vec<_>>().join(",");
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "leaf") => format!("{number} leaves"),
        (_, "category") => format!("{number} categories"),
        (_, "class") => format!("{number} classes"),
        _ => format!("{number} {noun}s"),
    }
}

/// A user's text as one word of a shell command.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._-=/".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', "'\"'\"'")) }
}

/// `94.8%`
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
