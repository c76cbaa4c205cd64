//! What callers of a model rely on: its features, their categories and units, and its labels.
//!
//! Generated code describes this in its header, so that `--check` can say how a new version would differ:
//!
//! ```text
//! Interface 5b0c17e2 (f64): width, colour {red, green} -> fits {no, yes}
//! ```

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::data::Attribute;
use crate::error::{listed, quoted};
use crate::model::Model;

const OPENING: &str = "Interface ";
/// What stands in place of a list, or the end of one, that is too long for a header.
const ELLIPSIS: &str = "...";
const MOST_CATEGORIES: usize = 40;
const MOST_FEATURE_BYTES: usize = 1500;
const LONGEST_NAME: usize = 60;

pub(crate) struct Interface {
    /// Of everything, including what a header leaves out or cannot spell.
    checksum: u32,
    number: String,
    features: Vec<InterfaceColumn>,
    /// Whether `features` has them all.
    is_whole: bool,
    class: InterfaceColumn,
}

struct InterfaceColumn {
    name: String,
    kind: ColumnKind,
}

#[derive(PartialEq)]
enum ColumnKind {
    /// With the power of ten that it is multiplied by.
    Number(i32),
    Categories(Vec<String>),
    /// With their checksum, which a header has in place of a long list.
    UnlistedCategories(u32),
}

impl Interface {
    pub fn of(model: &Model) -> Self {
        let column = |attribute: &Attribute, exponent: i32| InterfaceColumn {
            name: attribute.name.clone(),
            kind: match attribute.categories() {
                Some(categories) => ColumnKind::Categories(categories.to_vec()),
                None => ColumnKind::Number(exponent),
            },
        };
        let features = model.schema.features.iter().zip(&model.inputs);
        let features: Vec<_> = features.map(|(feature, input)| column(feature, input.exponent)).collect();
        let class = column(&model.schema.class, 0);
        let number = model.number().to_string();

        let mut everything = vec![json!(number)];
        for column in features.iter().chain([&class]) {
            everything.push(match &column.kind {
                ColumnKind::Number(exponent) => json!([column.name, exponent]),
                ColumnKind::Categories(categories) => json!([column.name, categories]),
                ColumnKind::UnlistedCategories(checksum) => json!([column.name, checksum]),
            });
        }
        Self { checksum: checksum(&json!(everything)), number, features, is_whole: true, class }
    }

    /// The paragraph for a header.
    pub fn description(&self) -> String {
        let mut features = Vec::new();
        let mut bytes = 0;
        for feature in &self.features {
            let text = feature.description();
            bytes += text.len();
            if bytes > MOST_FEATURE_BYTES {
                features.push(ELLIPSIS.to_owned());
                break;
            }
            features.push(text);
        }
        let Self { checksum, number, class, .. } = self;
        format!("{OPENING}{checksum:08x} ({number}): {} -> {}", features.join(", "), class.description())
    }

    /// Reads the description in the header of generated code, in any language.
    pub fn from_source(source: &str) -> Option<Self> {
        let mut comments = source.lines().map_while(|line| Some(line.split_once(' ')?.1));
        let mut text = comments.find_map(|comment| comment.strip_prefix(OPENING))?.to_owned();
        text.extend(comments.take_while(|comment| comment.starts_with(' ')));

        let (checksum, rest) = text.split_once(" (")?;
        let (number, rest) = rest.split_once("):")?;
        let (features, class) = rest.split_once(" -> ")?;
        let mut features = split_columns(features);
        let is_whole = features.pop_if(|last| *last == ELLIPSIS).is_none();
        Some(Self {
            checksum: u32::from_str_radix(checksum, 16).ok()?,
            number: number.to_owned(),
            features: features.into_iter().map(InterfaceColumn::parse).collect::<Option<_>>()?,
            is_whole,
            class: InterfaceColumn::parse(class.trim())?,
        })
    }

    /// What callers of this interface would notice in a newer one, a sentence each.
    pub fn changes(&self, new: &Self) -> Vec<String> {
        if self.checksum == new.checksum {
            return Vec::new();
        }
        let mut changes = Vec::new();
        if self.number != new.number {
            changes.push(format!("numbers are {}, and were {}", quoted(&new.number), quoted(&self.number)));
        }
        let [old_names, new_names] =
            [self, new].map(|side| side.features.iter().map(|feature| feature.name.clone()).collect::<Vec<_>>());
        // Where a list is cut short, a name that it lacks may only have been left out.
        let compared = if self.is_whole && new.is_whole { usize::MAX } else { old_names.len().min(new_names.len()) };
        let [old_names, new_names] = [&old_names, &new_names].map(|names| &names[..compared.min(names.len())]);
        changes.extend(list_changes("Features", old_names, new_names, self.is_whole && new.is_whole));

        changes.extend(self.class.changes("Label", &new.class));
        let old_features: FxHashMap<_, _> = self.features.iter().map(|feature| (&feature.name, feature)).collect();
        for feature in &new.features {
            if let Some(old) = old_features.get(&feature.name) {
                changes.extend(old.changes(&feature.name, feature));
            }
        }
        if self.class.name != new.class.name {
            changes.push(format!("it predicts {}, and not {}", quoted(&new.class.name), quoted(&self.class.name)));
        }
        if changes.is_empty() {
            changes.push("a name or a category differs where the header does not spell it out".to_owned());
        } else if !(self.is_whole && new.is_whole) {
            changes.push("other features may differ too, since the header has no room for them all".to_owned());
        }
        changes
    }
}

impl InterfaceColumn {
    fn description(&self) -> String {
        let name = word(&self.name);
        match &self.kind {
            ColumnKind::Number(0) => name,
            ColumnKind::Number(exponent) => format!("{name} x1e{exponent}"),
            ColumnKind::Categories(categories) if categories.len() <= MOST_CATEGORIES => {
                format!("{name} {{{}}}", categories.iter().map(|text| word(text)).collect::<Vec<_>>().join(", "))
            }
            ColumnKind::Categories(categories) => format!("{name} {{{ELLIPSIS}{:08x}}}", checksum(&json!(categories))),
            ColumnKind::UnlistedCategories(checksum) => format!("{name} {{{ELLIPSIS}{checksum:08x}}}"),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
        let rest = rest.trim();
        let kind = match rest.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(list) => match list.strip_prefix(ELLIPSIS) {
                Some(digits) => ColumnKind::UnlistedCategories(u32::from_str_radix(digits, 16).ok()?),
                None => ColumnKind::Categories(list.split(',').map(|word| word.trim().to_owned()).collect()),
            },
            None if rest.is_empty() => ColumnKind::Number(0),
            None => ColumnKind::Number(rest.strip_prefix("x1e")?.parse().ok()?),
        };
        Some(Self { name: name.to_owned(), kind })
    }

    fn changes(&self, title: &str, new: &Self) -> Vec<String> {
        match (&self.kind, &new.kind) {
            (old, new) if old == new => Vec::new(),
            (ColumnKind::Categories(old), ColumnKind::Categories(new)) => list_changes(title, old, new, true),
            (ColumnKind::Number(_), ColumnKind::Number(_)) => vec![format!("{} has another unit", quoted(title))],
            (ColumnKind::Number(_), _) | (_, ColumnKind::Number(_)) => {
                vec![format!("{} has another type", quoted(title))]
            }
            _ => vec![format!("{} has other categories, too many for the header to list", quoted(title))],
        }
    }
}

fn checksum(value: &serde_json::Value) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(value.to_string().as_bytes());
    crc.sum()
}

/// A name as one word that no comment would alter, and that holds none of the description's own marks.
fn word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+.<>=%".contains(c);
    let ascii = deunicode::deunicode(text);
    let word: String = ascii.chars().map(|c| if is_plain(c) { c } else { '_' }).take(LONGEST_NAME).collect();
    if word.is_empty() || word == "->" || word.starts_with(ELLIPSIS) { format!("_{word}") } else { word }
}

/// Divides a list at the commas that are outside braces.
fn split_columns(text: &str) -> Vec<&str> {
    let mut is_in_braces = false;
    let ends_column = |c: char| {
        if c == '{' || c == '}' {
            is_in_braces = c == '{';
        }
        c == ',' && !is_in_braces
    };
    text.split(ends_column).map(str::trim).collect()
}

/// Unless the lists `are_whole`, a name that only one has is reported as moved.
fn list_changes(title: &str, old: &[String], new: &[String], are_whole: bool) -> Vec<String> {
    let [old_places, new_places]: [FxHashMap<_, _>; 2] = [old, new].map(|names| names.iter().zip(0..).collect());
    let mut lost = Vec::new();
    let mut gained = Vec::new();
    let mut moved = Vec::new();
    if are_whole {
        lost.extend(old.iter().filter(|name| !new_places.contains_key(name)));
    }
    for (place, name) in new.iter().enumerate() {
        match old_places.get(name) {
            _ if old.get(place) == Some(name) => {}
            None if are_whole => gained.push(name),
            _ => moved.push(name),
        }
    }
    let findings = [("loses", lost), ("gains", gained), ("has another position for", moved)];
    let findings = findings.into_iter().filter(|(_, names)| !names.is_empty());
    findings.map(|(change, names)| format!("{} {change} {}", quoted(title), listed(names))).collect()
}
