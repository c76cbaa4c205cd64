//! JSON, UBJSON and pickles as one kind of document, so that an importer reads them all alike.
//!
//! Items point at each other by index. So a cycle or any depth is harmless, and nothing is copied to be shared.

mod bytes;
mod json;
mod numpy;
mod part;
mod pickle;
mod ubjson;

pub(super) use bytes::Bytes;
pub(super) use part::{AS_TEXT, Part};

use std::borrow::Cow;

use super::work_limit::WorkLimit;
use crate::data::limits;
use crate::error::Result;

type ItemId = usize;

enum Item<'a> {
    Null,
    Bool(bool),
    Whole(i64),
    Float(f64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
    /// A list of nothing but numbers.
    Numbers(Vec<f64>),
    List(Vec<ItemId>),
    Map(Vec<[ItemId; 2]>),
    /// The dotted name of a Python class or function. It is never looked up.
    Global(String),
    /// The record of a call that Python would make. It is never made.
    Object {
        class: ItemId,
        arguments: ItemId,
        state: Option<ItemId>,
    },
    /// A NumPy array. Its data is bytes, or a list of objects.
    Array {
        dtype: ItemId,
        data: ItemId,
        is_by_column: bool,
    },
}

pub(super) struct Document<'a> {
    items: Vec<Item<'a>>,
    root: ItemId,
    work_limit: &'a WorkLimit,
}

impl<'a> Document<'a> {
    fn new(work_limit: &'a WorkLimit) -> Self {
        Self { items: Vec::new(), root: 0, work_limit }
    }

    fn add(&mut self, item: Item<'a>) -> Result<ItemId> {
        limits::MODEL_ITEMS.check(self.items.len())?;
        self.items.push(item);
        Ok(self.items.len() - 1)
    }

    fn part(&self, id: ItemId) -> Part<'_> {
        Part { document: self, id, name: "the file" }
    }

    pub fn root(&self) -> Part<'_> {
        self.part(self.root)
    }
}
