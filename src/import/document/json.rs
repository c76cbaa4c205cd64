//! JSON, with the bare `NaN` and `Infinity` that XGBoost and Python write.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Document, Item};
use crate::error::{Error, Result};
use crate::import::work_limit::WorkLimit;

impl<'a> Document<'a> {
    pub fn from_json(bytes: &[u8], work_limit: &'a WorkLimit) -> Result<Self> {
        let bytes = without_bare_words(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes));
        let mut document = Self::new(work_limit);
        let mut parser = serde_json::Deserializer::from_slice(&bytes);
        let root = JsonReader(&mut document).deserialize(&mut parser).and_then(|root| parser.end().map(|()| root));
        let root =
            root.map_err(|error| Error::in_json("the model is damaged", &String::from_utf8_lossy(&bytes), &error))?;
        document.root = document.add(root)?;
        Ok(document)
    }
}

/// NaN becomes null, and infinity a number that overflows 32 bits.
fn without_bare_words(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Vec::new();
    let mut copied = 0;
    let mut in_text = false;
    for at in memchr::memchr3_iter(b'"', b'N', b'I', bytes) {
        if bytes[at] == b'"' {
            in_text ^= bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0;
        }
        for (word, stand_in) in [("NaN", "null"), ("Infinity", "1e300")] {
            if !in_text && at >= copied && bytes[at..].starts_with(word.as_bytes()) {
                plain.extend([&bytes[copied..at], stand_in.as_bytes()].concat());
                copied = at + word.len();
            }
        }
    }
    if copied == 0 { bytes.into() } else { [&plain, &bytes[copied..]].concat().into() }
}

struct JsonReader<'d, 'a>(&'d mut Document<'a>);

impl<'de, 'a> DeserializeSeed<'de> for JsonReader<'_, 'a> {
    type Value = Item<'a>;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Item<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> JsonReader<'_, 'a> {
    fn add<E: de::Error>(&mut self, item: Item<'a>) -> Result<usize, E> {
        self.0.add(item).map_err(|error| E::custom(error.message()))
    }
}

impl<'de, 'a> Visitor<'de> for JsonReader<'_, 'a> {
    type Value = Item<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }
    fn visit_unit<E>(self) -> Result<Item<'a>, E> {
        Ok(Item::Null)
    }
    fn visit_bool<E>(self, truth: bool) -> Result<Item<'a>, E> {
        Ok(Item::Bool(truth))
    }
    fn visit_i64<E>(self, number: i64) -> Result<Item<'a>, E> {
        Ok(Item::Float(number as f64))
    }
    fn visit_u64<E>(self, number: u64) -> Result<Item<'a>, E> {
        Ok(Item::Float(number as f64))
    }
    fn visit_f64<E>(self, number: f64) -> Result<Item<'a>, E> {
        Ok(Item::Float(number))
    }
    fn visit_str<E>(self, text: &str) -> Result<Item<'a>, E> {
        Ok(Item::Text(text.to_owned().into()))
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut sequence: S) -> Result<Item<'a>, S::Error> {
        let mut numbers = Vec::new();
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(JsonReader(self.0))? {
            match item {
                Item::Float(number) if items.is_empty() => numbers.push(number),
                Item::Null if items.is_empty() => numbers.push(f64::NAN),
                item => {
                    for item in numbers.drain(..).map(Item::Float).chain([item]) {
                        items.push(self.add(item)?);
                    }
                }
            }
        }
        Ok(if items.is_empty() { Item::Numbers(numbers) } else { Item::List(items) })
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Item<'a>, M::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(JsonReader(self.0))? {
            let value = map.next_value_seed(JsonReader(self.0))?;
            entries.push([self.add(key)?, self.add(value)?]);
        }
        Ok(Item::Map(entries))
    }
}
