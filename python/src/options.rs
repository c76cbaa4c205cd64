//! Options from keyword arguments.

use pyo3::prelude::*;
use treegen::front_end::{Arity, OptionGroup, OptionSpec, Stage, Tag};
use treegen::{Error, Options};

use crate::errors::{raised, spelt};

/// Each keyword with its values as text.
pub type Keywords = Vec<(String, Vec<String>)>;

/// `from` is one of Python's own words.
pub fn keyword(option: &str) -> &str {
    if option == "from" { "from_" } else { option }
}

pub fn parse(keywords: &Keywords) -> PyResult<Options> {
    let mut options = Options::new();
    for (keyword, texts) in keywords {
        let spec = Options::spec(if keyword == "from_" { "from" } else { keyword }).map_err(raised)?;
        if texts.len() > 1 && spec.arity != Arity::Many {
            return Err(raised(Error::usage(format!("`--{}` takes one value", spec.flag()))));
        }
        let is_off = |text: &String| spec.arity == Arity::Optional && text == "false";
        for text in texts.iter().filter(|text| !is_off(text)) {
            options.set(spec.name, text).map_err(raised)?;
        }
    }
    Ok(options)
}

/// Whether it says how the rows to predict are read.
pub fn is_about_rows(spec: &OptionSpec) -> bool {
    spec.has(Tag::PerFile) && spec.has(Tag::DataFrame)
}

/// The name and the help of each option that an estimator takes.
#[pyfunction]
pub fn estimator_options() -> Vec<(&'static str, String)> {
    let is_taken = |spec: &&OptionSpec| {
        spec.stage == Stage::Learn
            || spec.group == OptionGroup::Training
            || spec.has(Tag::DataFrame)
            || spec.name == "threshold"
    };
    let described = |spec: &OptionSpec| (spec.name, spelt(&[spec.help.to_owned()]).concat());
    Options::SPECS.iter().filter(is_taken).map(described).collect()
}
