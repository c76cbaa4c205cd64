//! The `key=value` lines of a model's header or of one tree.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::import::faults::{damaged, unfamiliar};

pub(super) struct Section<'a>(pub FxHashMap<&'a str, &'a str>);

impl<'a> Section<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = text.lines().map(str::trim_end).skip(1).filter(|line| !line.is_empty());
        Self(lines.map(|line| line.split_once('=').unwrap_or((line, ""))).collect())
    }

    /// Nothing if the key is absent.
    pub fn words(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0.get(key).copied().unwrap_or_default().split(' ').filter(|word| !word.is_empty())
    }

    pub fn numbers<T: FromStr>(&self, key: &str) -> Result<Vec<T>> {
        self.words(key)
            .map(|word| word.parse().map_err(|_| damaged(format!("`{key}` is not a list of numbers"))))
            .collect()
    }

    pub fn count(&self, key: &str) -> Result<usize> {
        self.numbers::<u32>(key)?
            .first()
            .map(|&count| count as usize)
            .ok_or_else(|| unfamiliar(format!("it lacks `{key}`")))
    }
}
