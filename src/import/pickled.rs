//! Finding the model in a pickle, which may hold it in a dict, a list or a tuple.

use super::DataFile;
use super::document::Part;
use super::pipeline::{Whole, is_model};
use super::wrapper::short_name;
use crate::error::{Error, Result, counted, listed, quoted};

/// A note names only a few anyway.
const MOST_KEYS: usize = 16;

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

/// A built-in one, such as `float`, only says what type a column has.
fn is_function(object: Part) -> bool {
    object.global().is_some_and(|name| !name.starts_with("builtins."))
        || object.class().is_some_and(|class| class.contains("ufunc"))
}

pub(super) fn read<'a>(root: Part<'a>, data: Option<&DataFile>) -> Result<Whole<'a>> {
    if root.class().is_some() {
        return Whole::read(root, data);
    }
    let mut models = Vec::new();
    let mut others = Vec::new();
    for object in root.objects_within() {
        let class = object.class().or(object.global()).unwrap_or_default();
        if is_model(object)? {
            models.push(object);
        } else if is_function(object) || !PACKAGES_OF_DATA.contains(&class.split('.').next().unwrap_or_default()) {
            others.push(object);
        }
    }
    match (&models[..], &others[..]) {
        (&[model], []) => Whole::read(model, data),
        // Its own refusal names it.
        ([], &[only]) => Whole::read(only, data),
        ([_], [other, ..]) => {
            let name = short_name(other.class().or(other.global()).unwrap_or_default());
            let help = if name == "LabelEncoder" {
                "if it encodes the target, save the model by itself, and give its `classes_` with `--labels`; for a \
                 feature, save a `Pipeline` with an `OrdinalEncoder`"
            } else {
                "save a `Pipeline` of the steps and the model; or, if the model takes raw values, save it by itself"
            };
            let other = quoted(name);
            Err(Error::data(format!("this pickle holds {other} beside the model, which alone may give wrong answers"))
                .help(help))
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

/// A dict's other entries may be meant for the model, as a threshold is, and treegen cannot tell.
pub(super) fn caution(root: Part) -> Option<String> {
    let entries = root.entries().ok().filter(|_| root.class().is_none())?;
    let holds_model = |value: Part| value.objects_within().into_iter().any(|object| is_model(object).unwrap_or(false));
    let keys: Vec<_> = entries.take(MOST_KEYS).filter(|&(_, value)| !holds_model(value)).map(|(key, _)| key).collect();
    (!keys.is_empty()).then(|| format!("only the model is used, and not {} beside it", listed(keys)))
}
