//! Universal Binary JSON, as XGBoost writes it.

use super::{Bytes, Document, Item, ItemId};
use crate::error::Result;
use crate::import::faults::{as_index, damaged};
use crate::import::work_limit::WorkLimit;

const MOST_LEVELS: usize = 32;

impl<'a> Document<'a> {
    pub fn from_ubjson(bytes: &'a [u8], work_limit: &'a WorkLimit) -> Result<Self> {
        let mut reader = UbjsonReader { document: Self::new(work_limit), bytes: Bytes(bytes) };
        reader.document.root = reader.value(0)?;
        Ok(reader.document)
    }
}

struct UbjsonReader<'a> {
    document: Document<'a>,
    bytes: Bytes<'a>,
}

impl<'a> UbjsonReader<'a> {
    fn skip(&mut self, marker: u8) -> bool {
        self.bytes.0.first() == Some(&marker) && self.bytes.byte().is_ok()
    }

    fn number(&mut self, marker: u8) -> Result<f64> {
        let bytes = &mut self.bytes;
        Ok(match marker {
            b'i' => i8::from_be_bytes(bytes.array()?).into(),
            b'U' => bytes.byte()?.into(),
            b'I' => i16::from_be_bytes(bytes.array()?).into(),
            b'l' => i32::from_be_bytes(bytes.array()?).into(),
            b'L' => i64::from_be_bytes(bytes.array()?) as f64,
            b'd' => f32::from_be_bytes(bytes.array()?).into(),
            b'D' => f64::from_be_bytes(bytes.array()?),
            _ => return Err(damaged(format!("the byte {marker:#04x} starts no UBJSON value"))),
        })
    }

    fn length(&mut self) -> Result<usize> {
        let marker = self.bytes.byte()?;
        as_index(self.number(marker)?)
    }

    fn text(&mut self) -> Result<Item<'a>> {
        let length = self.length()?;
        Ok(Item::Text(String::from_utf8_lossy(self.bytes.take(length)?)))
    }

    /// The members of a container, which has either a count or a closing marker.
    fn members<T>(&mut self, closer: u8, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.skip(b'#').then(|| self.length()).transpose()?;
        let mut members = Vec::new();
        while count.map_or_else(|| !self.skip(closer), |count| members.len() < count) {
            members.push(read(self)?);
        }
        Ok(members)
    }

    fn value(&mut self, level: usize) -> Result<ItemId> {
        if level > MOST_LEVELS {
            return Err(damaged("it is nested too deeply"));
        }
        let item = match self.bytes.byte()? {
            b'Z' => Item::Null,
            marker @ (b'T' | b'F') => Item::Bool(marker == b'T'),
            b'S' => self.text()?,
            b'[' if self.skip(b'$') => {
                let marker = self.bytes.byte()?;
                Item::Numbers(self.members(b']', |reader| reader.number(marker))?)
            }
            b'[' => Item::List(self.members(b']', |reader| reader.value(level + 1))?),
            b'{' => Item::Map(self.members(b'}', |reader| {
                let key = reader.text()?;
                Ok([reader.document.add(key)?, reader.value(level + 1)?])
            })?),
            marker @ (b'd' | b'D') => Item::Float(self.number(marker)?),
            marker => Item::Whole(self.number(marker)? as i64),
        };
        self.document.add(item)
    }
}
