//! Finding the model in a pickle, which may hold it in a dict, a list or a tuple.

use super::DataFile;
use super::document::Part;
use super::pipeline::{Whole, is_model};
use super::wrapper::short_name;
use crate::error::{Error, Result, counted, listed, quoted};

/// The packages whose objects are data. Any other object beside a model may have prepared its input.
const PACKAGES_OF_DATA: [&str; 12] = [
    "numpy",
    "pandas",
    "scipy",
    "pyarrow",
    "builtins",
    "__builtin__",
    "collections",
    "datetime",
    "decimal",
    "pathlib",
    "pytz",
    "zoneinfo",
];

pub(super) fn read<'a>(root: Part<'a>, data: Option<&DataFile>) -> Result<Whole<'a>> {
    if root.class().is_some() {
        return Whole::read(root, data);
    }
    let mut models = Vec::new();
    let mut others = Vec::new();
    for object in root.objects_within() {
        let class = object.class().unwrap_or_default();
        if is_model(object)? {
            models.push(object);
        } else if !PACKAGES_OF_DATA.contains(&class.split('.').next().unwrap_or_default()) {
            others.push(object);
        }
    }
    match (&models[..], &others[..]) {
        (&[model], []) => Whole::read(model, data),
        // Its own refusal names it.
        ([], &[only]) => Whole::read(only, data),
        ([_], [other, ..]) => {
            let other = quoted(short_name(other.class().unwrap_or_default()));
            Err(Error::data(format!("this pickle holds {other} beside the model, which alone may give wrong answers"))
                .help("save a `Pipeline` of the steps and the model; or, if the model takes raw values, save it by itself"))
        }
        ([], _) => {
            let keys: Vec<_> = root.entries()?.map(|(key, _)| key).collect();
            let held = match (keys.is_empty(), others.is_empty()) {
                (false, _) => format!("a dict with {}", listed(keys)),
                (true, false) => "a list of objects".to_owned(),
                (true, true) => "plain data".to_owned(),
            };
            Err(Error::data(format!("this pickle holds {held}, not a model")).help("save the fitted model by itself"))
        }
        _ => Err(Error::data(format!("this pickle holds {}", counted(models.len(), "model")))
            .help("save the one that you want by itself")),
    }
}
