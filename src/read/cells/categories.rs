//! Columns of categories.

use std::borrow::Cow;
use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{FEW_CODES, Fault, TextColumn};
use crate::data::{Synonyms, limits, sorted_categories};
use crate::error::{Error, quoted};

/// What to do with categories that differ only in letter case.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::read) enum LetterCase {
    Refuse,
    Merge,
    Keep,
}

/// A column's distinct cells in order of appearance, and each row's index among them.
pub(super) struct Distinct<'a> {
    pub entries: Vec<DistinctCell<'a>>,
    indices: Vec<u32>,
    has_na_category: bool,
}

pub(super) struct DistinctCell<'a> {
    pub text: &'a str,
    pub first_row: usize,
    pub rows: usize,
    pub is_missing: bool,
}

impl<'a> Distinct<'a> {
    pub fn present(&self) -> impl Iterator<Item = &DistinctCell<'a>> + Clone {
        self.entries.iter().filter(|entry| !entry.is_missing)
    }

    pub fn present_rows(&self) -> usize {
        self.present().map(|entry| entry.rows).sum()
    }

    /// There are many categories, with under two rows each on average.
    pub fn hardly_repeats(&self) -> bool {
        let categories = self.present().count();
        categories > FEW_CODES && 2 * categories > self.present_rows()
    }

    pub fn note_on_na(&self, column: &str) -> Option<String> {
        let note = || {
            format!("`NA` in column {} is read as a code like the others; `--na NA` makes it missing", quoted(column))
        };
        (self.has_na_category && self.present().any(|entry| entry.text.len() > 2)).then(note)
    }

    fn values(&self, of_entry: &[f64]) -> Vec<f64> {
        self.indices.iter().map(|&index| of_entry[index as usize]).collect()
    }
}

/// `3` for `3.0` or `3.0e+00`, which is how data frames and NumPy write whole numbers.
fn whole_number(text: &str) -> Option<Cow<'_, str>> {
    if text.contains("e+") || text.contains("E+") {
        return text
            .parse::<f64>()
            .ok()
            .filter(|value| value.fract() == 0.0 && value.abs() < 1e15)
            .map(|value| (value as i64).to_string().into());
    }
    let (whole, zeros) = text.split_once(['.', ',']).unwrap_or((text, ""));
    (whole.parse::<i64>().is_ok() && zeros.bytes().all(|byte| byte == b'0')).then_some(whole.into())
}

/// The same for texts that look the same: accents composed, and any run of spaces one space.
fn appearance(text: &str) -> String {
    let visible = text.split_whitespace().collect::<Vec<_>>().join(" ").replace(['\u{200b}', '\u{feff}', '\u{ad}'], "");
    if visible.is_ascii() { visible } else { visible.nfc().collect() }
}

/// The same for texts that differ only in letter case, letter width or a final full stop.
fn likeness(text: &str) -> String {
    let folded = appearance(text).nfkc().collect::<String>().to_lowercase();
    folded.strip_suffix('.').filter(|word| word.ends_with(char::is_alphanumeric)).unwrap_or(&folded).to_owned()
}

fn difference(a: &str, b: &str) -> &'static str {
    if a.to_lowercase() == b.to_lowercase() { "letter case" } else { "letter case, letter width or a final full stop" }
}

impl<'a> TextColumn<'a> {
    pub(super) fn distinct(&self) -> Distinct<'a> {
        let mut entries = Vec::<DistinctCell>::new();
        let mut known = FxHashMap::default();
        let index = |(first_row, text): (usize, &'a str)| {
            let index = *known.entry(text).or_insert_with(|| {
                let is_missing = self.markers.is_missing(text)
                    || text.parse().is_ok_and(|value| self.markers.is_given_number(value));
                entries.push(DistinctCell { text, first_row, rows: 0, is_missing });
                entries.len() - 1
            });
            entries[index].rows += 1;
            index as u32
        };
        let indices = self.cells.iter().enumerate().map(index).collect();

        let code = self.markers.code_among(entries.iter().filter(|entry| !entry.is_missing).map(|entry| entry.text));
        let na = entries.iter_mut().find(|entry| Some(entry.text) == code);
        let has_na_category = na.is_some();
        if let Some(entry) = na {
            entry.is_missing = false;
        }
        Distinct { entries, indices, has_na_category }
    }

    /// A download that broke off leaves the start of a category, which would pass for a category of its own.
    fn refuse_cut_category(&self, distinct: &Distinct) -> Result<(), Fault> {
        let is_last_and_new = |entry: &&DistinctCell| self.cells.may_be_cut && entry.first_row + 1 == self.cells.len();
        let Some(last) = distinct.present().last().filter(is_last_and_new) else { return Ok(()) };
        let Some(whole) = distinct.present().find(|entry| entry.rows > 1 && entry.text.starts_with(last.text)) else {
            return Ok(());
        };
        let message =
            format!("the file stops at {}, which may be the start of {}", quoted(last.text), quoted(whole.text));
        let help = "get the whole file; or, if this is a category of its own, end the file with a line break";
        Err(self.fault(last.first_row, Error::data(message).help(help)))
    }

    /// The distinct cells just as they are written, and each row's index among them.
    pub(in crate::read) fn texts(&self) -> (Vec<String>, Vec<f64>) {
        let distinct = self.distinct();
        let mut texts = Vec::new();
        let index = |entry: &DistinctCell| {
            if !entry.is_missing {
                texts.push(entry.text.to_owned());
            }
            if entry.is_missing { f64::NAN } else { texts.len() as f64 - 1.0 }
        };
        let of_entry: Vec<_> = distinct.entries.iter().map(index).collect();
        (texts, distinct.values(&of_entry))
    }

    /// A number for each row's cell. Cells that could be one thing share it, since a divided group flatters a score.
    pub(in crate::read) fn groups(&self) -> Vec<f64> {
        let distinct = self.distinct();
        let mut numbers = FxHashMap::default();
        let number = |entry: &DistinctCell| {
            let key = likeness(&whole_number(entry.text).unwrap_or(entry.text.into()));
            let next = numbers.len() as f64;
            if entry.is_missing { f64::NAN } else { *numbers.entry(key).or_insert(next) }
        };
        distinct.values(&distinct.entries.iter().map(number).collect::<Vec<_>>())
    }

    /// The sorted categories, and each row's index among them.
    pub(in crate::read) fn categories(&self, case: LetterCase) -> Result<(Vec<String>, Vec<f64>), Fault> {
        self.categories_of(&self.distinct(), case)
    }

    pub(super) fn categories_of(
        &self,
        distinct: &Distinct,
        case: LetterCase,
    ) -> Result<(Vec<String>, Vec<f64>), Fault> {
        self.refuse_cut_category(distinct)?;
        // `1.000` could be a thousand, unless the column also has `0.000`.
        let has_thousands =
            |entry: &DistinctCell| entry.text.rsplit_once(['.', ',']).is_some_and(|(_, zeros)| zeros == "000");
        let all_whole = distinct.present().all(|entry| whole_number(entry.text).is_some())
            && (!distinct.present().any(has_thousands)
                || distinct.present().any(|entry| matches!(entry.text, "0.000" | "0,000")));
        let mut groups: FxHashMap<String, usize> = FxHashMap::default();
        let mut spellings: Vec<(Cow<str>, usize)> = Vec::new();
        let mut group_of = Vec::new();
        for entry in &distinct.entries {
            if entry.is_missing {
                group_of.push(None);
                continue;
            }
            let text = match whole_number(entry.text) {
                Some(number) if all_whole => number,
                _ => entry.text.into(),
            };
            let key = if case == LetterCase::Keep { appearance(&text) } else { likeness(&text) };
            let group = *groups.entry(key).or_insert(spellings.len());
            group_of.push(Some(group));
            match spellings.get_mut(group) {
                None => spellings.push((text, entry.rows)),
                Some((other, _)) if case == LetterCase::Refuse && appearance(other) != appearance(&text) => {
                    let message = format!(
                        "{} and {} in column {} differ only in {}",
                        quoted(other),
                        quoted(&text),
                        quoted(self.name),
                        difference(other, &text)
                    );
                    let help = "say `--merge-case` if they are one category, or `--keep-case` if they are two";
                    return Err(self.fault(entry.first_row, Error::data(message).help(help)));
                }
                // The commonest spelling stands for all, whatever the order of the rows.
                Some(held) if (entry.rows, &held.0) > (held.1, &text) => *held = (text, entry.rows),
                Some(_) => {}
            }
            limits::CATEGORIES.check(spellings.len()).map_err(|error| self.fault(entry.first_row, error))?;
        }
        let (categories, sorted) = sorted_categories(&spellings.iter().map(|(text, _)| text).collect::<Vec<_>>());
        let of_entry: Vec<_> =
            group_of.into_iter().map(|group| group.map_or(f64::NAN, |group| sorted[group])).collect();
        Ok((categories, distinct.values(&of_entry)))
    }

    /// Each row's index among a model's `categories`: NaN where it is missing, and -1 where it is not listed.
    pub(in crate::read) fn known_categories(&self, categories: &[String], case: LetterCase) -> Result<Vec<f64>, Fault> {
        let indexed = || categories.iter().enumerate().rev();
        let exact: FxHashMap<_, _> = indexed().map(|(index, category)| (category.as_str(), index)).collect();
        let folded: LazyCell<FxHashMap<_, _>, _> =
            LazyCell::new(|| indexed().map(|(index, category)| (likeness(category), index)).collect());
        let synonyms = LazyCell::new(|| Synonyms::of(categories));
        let distinct = self.distinct();
        let value = |entry: &DistinctCell| {
            if let Some(index) = exact.get(entry.text).copied().or_else(|| synonyms.category_of(entry.text)) {
                return Ok(index as f64);
            }
            match folded.get(&likeness(entry.text)) {
                _ if entry.is_missing => Ok(f64::NAN),
                None => Ok(-1.0),
                Some(&index)
                    if case == LetterCase::Merge || appearance(&categories[index]) == appearance(entry.text) =>
                {
                    Ok(index as f64)
                }
                Some(&index) => {
                    let found = quoted(entry.text);
                    let known = quoted(&categories[index]);
                    let message = format!(
                        "{found} in column {} differs from the model's {known} only in {}",
                        quoted(self.name),
                        difference(entry.text, &categories[index])
                    );
                    Err(self.fault(
                        entry.first_row,
                        Error::data(message).help(format!("write {known}, or say `--merge-case`")),
                    ))
                }
            }
        };
        Ok(distinct.values(&distinct.entries.iter().map(value).collect::<Result<Vec<_>, _>>()?))
    }
}
