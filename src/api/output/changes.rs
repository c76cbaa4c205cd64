//! What replacing a file would mean for the code that calls it.

use crate::data::Attribute;
use crate::emit::{Declared, backend, interface_changes};
use crate::model::Model;
use crate::options::Lang;

/// Nothing where the two texts are not both a saved model, or both source with types.
pub(super) fn between(old: &str, new: &str) -> Option<Vec<String>> {
    if let Ok((old, new)) = Model::from_json(new).and_then(|new| Ok((Model::from_json(old)?, new))) {
        return Some(interface_changes(&of_model(&old), &of_model(&new)));
    }
    let types = Lang::ALL.iter().map(|&lang| [old, new].map(backend(lang).declared_types));
    let [old, new] = types.max_by_key(|[old, new]| old.len().min(new.len()))?;
    (!old.is_empty() && !new.is_empty()).then(|| interface_changes(&old, &new))
}

fn of_model(model: &Model) -> Vec<Declared> {
    let field = |(feature, attribute): (usize, &Attribute)| {
        let number = format!("{} {}", model.numbers.kind, model.numbers.exponent(feature));
        (attribute.name.clone(), if attribute.is_nominal() { String::new() } else { number })
    };
    let members = model.schema.features.iter().enumerate().map(field).collect();
    let labels = |name: &str, attribute: &Attribute| Declared {
        name: name.to_owned(),
        members: attribute.labels().unwrap_or_default().iter().map(|label| (label.clone(), String::new())).collect(),
    };
    let enums = model.schema.features.iter().map(|feature| labels(&feature.name, feature));
    [Declared { name: "Features".to_owned(), members }, labels("Label", &model.schema.class)]
        .into_iter()
        .chain(enums)
        .collect()
}
