//! The markup of messages and notes, which only this module reads.
//!
//! A message writes an option as the command's flag in backticks, with or without a value: `` `--min-leaf` `` or
//! `` `--missing heaviest` ``. A hint puts `; ` or `; or ` between suggestions that can be followed separately.

use std::ops::Range;

/// An option that a message speaks of.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionMention {
    /// The name with underscores, as [`Options::set`](crate::Options::set) takes it. A few names, such as `test`, are
    /// only the command's.
    pub name: String,
    /// The value that the message gives it, which may be a placeholder such as `COLUMN`.
    pub value: Option<String>,
}

/// How a front end writes an option. With `None` it stays the command's flag.
pub type Spelling = fn(&OptionMention) -> Option<String>;

/// Each option in `text`, with its place between the backticks.
pub(super) fn mentions(text: &str) -> Vec<(Range<usize>, OptionMention)> {
    let mut mentions = Vec::new();
    let mut done = 0;
    while let Some(offset) = text[done..].find("`--") {
        let start = done + offset + 1;
        let Some(length) = text[start..].find('`') else { break };
        let end = start + length;
        let words = &text[start + "--".len()..end];
        let (flag, value) = match words.split_once([' ', '=']) {
            Some((flag, value)) => (flag, Some(without_shell_quotes(value))),
            None => (words, None),
        };
        mentions.push((start..end, OptionMention { name: flag.replace('-', "_"), value }));
        done = end + 1;
    }
    mentions
}

/// Undoes [`shell_word`](super::shell_word).
fn without_shell_quotes(word: &str) -> String {
    match word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inner) => inner.replace("'\"'\"'", "'"),
        None => word.to_owned(),
    }
}

/// A message or a note with its options in a front end's spelling.
pub fn spell_options(text: &str, spelling: Spelling) -> String {
    let mut spelt = String::new();
    let mut done = 0;
    for (place, mention) in mentions(text) {
        if let Some(option) = spelling(&mention) {
            spelt += &text[done..place.start];
            spelt += &option;
            done = place.end;
        }
    }
    spelt + &text[done..]
}

/// The hint without the suggestions that speak of an option which `is_refused`. `None` if that leaves nothing.
pub(super) fn without_suggestions(hint: &str, is_refused: impl Fn(&OptionMention) -> bool) -> Option<String> {
    let can_be_followed = |suggestion: &&str| !mentions(suggestion).iter().any(|(_, mention)| is_refused(mention));
    let kept = hint.split("; ").filter(can_be_followed).collect::<Vec<_>>().join("; ");
    match kept.strip_prefix("or ").unwrap_or(&kept) {
        "" => None,
        kept => Some(kept.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_found_with_their_values() {
        let text = "`a` needs `--min-leaf`, `--self-test=200` or `--ignore 'my id'`, not `--open";
        let found: Vec<_> = mentions(text).into_iter().map(|(_, mention)| (mention.name, mention.value)).collect();
        let expected = [("min_leaf", None), ("self_test", Some("200")), ("ignore", Some("my id"))];
        assert_eq!(found, expected.map(|(name, value)| (name.to_owned(), value.map(str::to_owned))));
    }

    #[test]
    fn a_spelling_changes_only_the_options_that_it_knows() {
        let spelling: Spelling = |mention| (mention.name == "min_leaf").then(|| mention.name.clone());
        assert_eq!(spell_options("é `--test FILE`, `--min-leaf 2`.", spelling), "é `--test FILE`, `min_leaf`.");
    }

    #[test]
    fn suggestions_are_dropped_whole() {
        let is_refused = |mention: &OptionMention| mention.name == "nominal";
        assert_eq!(without_suggestions("say `--nominal`; or correct it", is_refused).unwrap(), "correct it");
        assert_eq!(without_suggestions("say `--nominal all`", is_refused), None);
    }
}
