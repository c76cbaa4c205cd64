//! One item of a document, with the ways to look inside it.

use super::{Document, Item, ItemId};
use crate::data::LARGEST_EXACT_INTEGER;
use crate::error::{Error, Result, quoted};
use crate::import::faults::{as_index, unfamiliar};
use crate::import::work_limit::WorkLimit;

pub(in crate::import) const AS_TEXT: &str = "turn them into text with `.astype(str)`, and train again";

#[derive(Clone, Copy)]
pub(in crate::import) struct Part<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) id: ItemId,
    /// The key that led here, for messages.
    pub(super) name: &'static str,
}

impl<'a> Part<'a> {
    pub(super) fn item(self) -> &'a Item<'a> {
        &self.document.items[self.id]
    }

    pub(super) fn at(self, id: ItemId) -> Self {
        Self { id, ..self }
    }

    pub(super) fn is_not(self, expected: &str) -> Error {
        unfamiliar(format!("{} is not {expected}", quoted(self.name)))
    }

    pub fn work_limit(self) -> &'a WorkLimit {
        self.document.work_limit
    }

    /// The keys and values of a map, or the attributes of an object. Anything else has none.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a str, Self)>> {
        let holder = if let Item::Object { state: Some(state), .. } = *self.item() { self.at(state) } else { self };
        let entries = if let Item::Map(entries) = holder.item() { &entries[..] } else { &[] };
        self.work_limit().spend(entries.len() / 16)?;
        Ok(entries.iter().filter_map(move |&[key, value]| Some((self.at(key).as_text()?, self.at(value)))))
    }

    pub fn is_null(self) -> bool {
        matches!(self.item(), Item::Null)
    }

    /// Whether it is `None` or `False`, as a setting that is not in use is.
    pub fn is_unset(self) -> bool {
        matches!(self.item(), Item::Null | Item::Bool(false))
    }

    /// A null counts as absent.
    pub fn find(self, name: &'static str) -> Result<Option<Self>> {
        let found = self.entries()?.find(|&(key, value)| key == name && !value.is_null());
        Ok(found.map(|(_, value)| Self { name, ..value }))
    }

    pub fn get(self, name: &'static str) -> Result<Self> {
        self.find(name)?.ok_or_else(|| unfamiliar(format!("it lacks `{name}`")))
    }

    /// What `read` makes of an entry, or the default if there is none.
    pub fn or_default<T: Default>(self, name: &'static str, read: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        self.find(name)?.map_or(Ok(T::default()), read)
    }

    pub fn items(self) -> Result<Vec<Self>> {
        let list = if let Item::Array { data, .. } = *self.item() { self.at(data) } else { self };
        match list.item() {
            Item::List(items) => {
                self.work_limit().spend(items.len()).map(|()| items.iter().map(|&id| self.at(id)).collect())
            }
            Item::Numbers(numbers) if numbers.is_empty() => Ok(Vec::new()),
            _ => Err(self.is_not("a list")),
        }
    }

    /// The first `N` items.
    pub fn first<const N: usize>(self) -> Result<[Self; N]> {
        self.items()?.first_chunk().copied().ok_or_else(|| self.is_not("long enough"))
    }

    pub fn as_text(self) -> Option<&'a str> {
        if let Item::Text(text) = self.item() { Some(text) } else { None }
    }

    pub fn text(self) -> Result<&'a str> {
        let text = self.as_text().ok_or_else(|| self.is_not("text"))?;
        self.work_limit().spend(text.len()).map(|()| text)
    }

    pub fn bytes(self) -> Result<&'a [u8]> {
        match self.item() {
            Item::Bytes(bytes) => Ok(bytes),
            // Python 2 has one type for both.
            Item::Text(text) => Ok(text.as_bytes()),
            _ => Err(self.is_not("bytes")),
        }
    }

    /// XGBoost writes its numbers as text.
    pub fn number(self) -> Result<f64> {
        match *self.item() {
            Item::Bool(truth) => Ok(truth.into()),
            Item::Whole(number) => Ok(number as f64),
            Item::Float(number) => Ok(number),
            Item::Text(_) => self.text()?.parse().map_err(|_| self.is_not("a number")),
            Item::Array { .. } => self.column(None)?.first().copied().ok_or_else(|| self.is_not("a number")),
            _ => Err(self.is_not("a number")),
        }
    }

    pub fn index(self) -> Result<usize> {
        as_index(self.number()?)
    }

    pub fn numbers(self) -> Result<Vec<f64>> {
        match self.item() {
            Item::Numbers(numbers) => self.work_limit().spend(numbers.len()).map(|()| numbers.clone()),
            Item::Array { .. } => self.column(None),
            _ => self.items()?.into_iter().map(Self::number).collect(),
        }
    }

    pub fn indices(self) -> Result<Vec<usize>> {
        self.numbers()?.into_iter().map(as_index).collect()
    }

    /// Each item of a list or array, as Python prints it.
    pub fn names(self) -> Result<Vec<String>> {
        match *self.item() {
            Item::Numbers(ref numbers) if numbers.iter().any(|number| number.abs() > LARGEST_EXACT_INTEGER) => {
                Err(Error::data("treegen cannot reproduce categories that are numbers of over 15 digits").help(AS_TEXT))
            }
            Item::Numbers(_) => Ok(self.numbers()?.iter().map(f64::to_string).collect()),
            Item::Array { data, .. } if self.at(data).bytes().is_ok() => self.printed_elements(),
            _ => self.items()?.into_iter().map(Self::printed).collect(),
        }
    }

    /// One item, as Python prints it.
    pub fn printed(self) -> Result<String> {
        Ok(match *self.item() {
            Item::Null => "None".to_owned(),
            Item::Bool(truth) => printed_truth(truth),
            Item::Whole(number) => number.to_string(),
            Item::Float(number) => printed_float(number),
            Item::Array { .. } => self.printed_elements()?.concat(),
            _ => self.text()?.to_owned(),
        })
    }

    /// The dotted name of an object's class.
    pub fn class(self) -> Option<&'a str> {
        let Item::Object { class, .. } = *self.item() else { return None };
        self.at(class).global()
    }

    /// The dotted name of a class or a function.
    pub fn global(self) -> Option<&'a str> {
        if let Item::Global(name) = self.item() { Some(name) } else { None }
    }

    /// The name of a NumPy type, however it is given: `float32` for the class or the text, and `f4` for a dtype.
    pub fn type_name(self) -> Option<&'a str> {
        if let Item::Array { dtype, .. } = *self.item() {
            return self.at(dtype).arguments().ok()?.first::<1>().ok()?[0].as_text();
        }
        let of_dtype = || self.arguments().ok()?.first::<1>().ok()?[0].as_text();
        self.as_text().or_else(|| self.global()?.rsplit('.').next()).or_else(of_dtype)
    }

    /// The objects and functions that dicts, lists and tuples hold, each once. It does not look inside them.
    pub fn objects_within(self) -> Vec<Self> {
        let mut objects = Vec::new();
        let mut is_visited = vec![false; self.document.items.len()];
        let mut pending = vec![self.id];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut is_visited[id], true) {
                continue;
            }
            match *self.at(id).item() {
                Item::List(ref items) => pending.extend(items.iter().rev()),
                Item::Map(ref entries) => pending.extend(entries.iter().rev().map(|&[_, value]| value)),
                Item::Array { data, .. } => pending.push(data),
                Item::Object { .. } | Item::Global(_) => objects.push(self.at(id)),
                _ => {}
            }
        }
        objects
    }

    /// What an object's class is called with.
    pub fn arguments(self) -> Result<Self> {
        if let Item::Object { arguments, .. } = *self.item() {
            Ok(self.at(arguments))
        } else {
            Err(self.is_not("an object"))
        }
    }
}

pub(super) fn printed_truth(truth: bool) -> String {
    if truth { "True" } else { "False" }.to_owned()
}

pub(super) fn printed_float(number: f64) -> String {
    format!("{number:?}").to_lowercase()
}
