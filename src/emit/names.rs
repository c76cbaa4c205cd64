//! From any text to a unique ASCII identifier.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use crate::lower::Program;

const LONGEST: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Case {
    Snake,
    Screaming,
    UpperCamel,
    LowerCamel,
}

/// Lower-case words. Symbols that carry meaning are spelt out, so `<=50K` and `>50K` stay apart.
fn words(text: &str) -> Vec<String> {
    let ascii = deunicode::deunicode_with_tofu(&text.replace('µ', "u").replace('°', " deg "), " ");
    let bytes = &ascii.trim().as_bytes()[..ascii.trim().len().min(4 * LONGEST)];
    let is_bare = !bytes.iter().any(u8::is_ascii_alphanumeric);
    let mut spelt = String::new();
    for (at, &byte) in bytes.iter().enumerate() {
        let before = at.checked_sub(1).map_or(b' ', |at| bytes[at]);
        let after = bytes.get(at + 1).copied().unwrap_or(b' ');
        let is_in_word = before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric();
        let word = match (byte, after) {
            _ if byte.is_ascii_alphanumeric() => {
                spelt.push(byte as char);
                continue;
            }
            (b'\'', _) if is_in_word => continue,
            (b'=', _) if matches!(before, b'<' | b'>' | b'!') => continue,
            (b'<', b'=') => "at most",
            (b'>', b'=') => "at least",
            (b'!', b'=') => "not",
            (b'<', _) => "under",
            (b'>', _) => "over",
            (b'=', _) => "equals",
            (b'+', _) => "plus",
            (b'%', _) => "percent",
            (b'&', _) => "and",
            (b'-', _) if before.is_ascii_digit() && after.is_ascii_digit() => "to",
            (b'-', _) if at + 1 == bytes.len() || (after.is_ascii_digit() && !before.is_ascii_alphanumeric()) => {
                "minus"
            }
            (b'.', _) if after.is_ascii_digit() && (at == 0 || before.is_ascii_digit()) => "point",
            (b'?', _) if is_bare => "question",
            (b'*', _) if is_bare => "star",
            (b'#', _) if is_bare => "hash",
            (b'/', _) if is_bare => "slash",
            (b'.', _) if is_bare => "dot",
            _ => "",
        };
        spelt.extend([" ", word, " "]);
    }
    let snake = spelt.to_snake_case();
    let words: Vec<_> =
        snake[..snake.len().min(LONGEST)].split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect();
    if words.is_empty() { vec![if text.trim().is_empty() { "blank" } else { "symbol" }.to_owned()] } else { words }
}

fn join(words: &[String], case: Case) -> String {
    let mut name = String::new();
    for word in words.iter().filter(|word| !word.is_empty()) {
        let is_camel = matches!(case, Case::UpperCamel | Case::LowerCamel);
        let joins_digits =
            name.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit());
        if !name.is_empty() && (!is_camel || joins_digits) {
            name.push('_');
        }
        let capitals = match case {
            Case::Screaming => word.len(),
            Case::UpperCamel => 1,
            Case::LowerCamel => usize::from(!name.is_empty()),
            Case::Snake => 0,
        };
        name.extend([&word[..capitals].to_ascii_uppercase(), &word[capitals..]]);
    }
    name
}

/// Words that can start an identifier.
fn leading_words(text: &str) -> Vec<String> {
    let mut words = words(text);
    if words[0].starts_with(|c: char| c.is_ascii_digit()) {
        words[0].insert(0, 'v');
    }
    words
}

/// One scope's names, which differ even ignoring case.
pub(super) struct Names {
    case: Case,
    reserved: Vec<String>,
    /// Each name in lower case, with the number to try next when it is asked for again.
    taken: FxHashMap<String, usize>,
}

impl Names {
    /// `reserved` holds words separated by spaces.
    pub fn new(case: Case, reserved: &str) -> Self {
        let mut reserved: Vec<_> = reserved.split_whitespace().map(str::to_ascii_lowercase).collect();
        reserved.sort();
        Self { case, reserved, taken: FxHashMap::default() }
    }

    pub fn add(&mut self, text: &str) -> String {
        self.add_between("", text, "", &[])
    }

    /// A name for `text` between two fixed words. The names with `companions` appended are taken with it.
    pub fn add_between(&mut self, prefix: &str, text: &str, suffix: &str, companions: &[&str]) -> String {
        let mut words = [vec![prefix.to_ascii_lowercase()], leading_words(text)].concat();
        let spell = |words: &[String], number: usize| {
            let number = if number > 1 { number.to_string() } else { String::new() };
            join(&[words, &[number, suffix.to_owned()]].concat(), self.case)
        };
        let family = |name: &str| {
            [""].iter().chain(companions).map(|companion| name.to_ascii_lowercase() + companion).collect::<Vec<_>>()
        };
        let is_reserved = |name: &str| family(name).iter().any(|name| self.reserved.binary_search(name).is_ok());
        let is_field = prefix.is_empty() && matches!(self.case, Case::Snake | Case::LowerCamel);
        if !is_field && is_reserved(&spell(&words, 1)) {
            words.push("label".to_owned());
        }
        let first = spell(&words, 1).to_ascii_lowercase();
        let mut number = self.taken.get(&first).copied().unwrap_or(1);
        let name = loop {
            let mut name = spell(&words, number);
            number += 1;
            if is_field && is_reserved(&name) {
                name.push('_');
            }
            if !is_reserved(&name) && !family(&name).iter().any(|name| self.taken.contains_key(name)) {
                break name;
            }
        };
        self.taken.extend(family(&name).into_iter().map(|name| (name, 2)));
        self.taken.entry(first).and_modify(|next| *next = number.max(2));
        name
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A name for `text` that needs to differ from no other.
pub(super) fn name_in(case: Case, text: &str) -> String {
    join(&leading_words(text), case)
}

/// The tested columns, each by the spellings that a caller may have meant for it: the letters and digits, in lower
/// case, of its name and of its identifier.
pub(super) fn near_names(program: &Program) -> BTreeMap<String, &str> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut columns = BTreeMap::new();
    for &feature in &program.slots {
        let column = program.fields[feature].attribute.name();
        columns.insert(letters(column), column);
        columns.entry(letters(&name_in(Case::Snake, column))).or_insert(column);
    }
    columns.remove("");
    columns
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names<const N: usize>(case: Case, reserved: &str, texts: [&str; N]) -> [String; N] {
        let mut names = Names::new(case, reserved);
        texts.map(|text| names.add(text))
    }

    #[test]
    fn symbols_are_spelt_out() {
        let texts = ["<=50K", ">50K", "+", "-", "0", "5more", "0-4", "0.4", "Iris-setosa", "A+", "-1", "длина", ""];
        let spelt = [
            "AtMost50k",
            "Over50k",
            "Plus",
            "Minus",
            "V0",
            "V5more",
            "V0To4",
            "V0Point4",
            "IrisSetosa",
            "APlus",
            "Minus1",
            "Dlina",
            "Blank",
        ];
        assert_eq!(names(Case::UpperCamel, "", texts), spelt);
    }

    #[test]
    fn clashes_and_keywords_are_avoided() {
        let texts = ["weight (kg)", "Weight-KG", "weight kg 2", "type", "Type"];
        assert_eq!(names(Case::Snake, "type", texts), ["weight_kg", "weight_kg_2", "weight_kg_2_2", "type_", "type_2"]);
        assert_eq!(names(Case::UpperCamel, "Self", ["self", "yes", "Yes"]), ["SelfLabel", "Yes", "Yes2"]);
    }
}
