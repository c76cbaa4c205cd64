//! What replacing a file would mean for the code that calls it.

use crate::describe::Interface;
use crate::model::Model;

/// Nothing where the two texts are not both a saved model, or both generated code.
pub(super) fn between(old: &str, new: &str) -> Option<Vec<String>> {
    if let Ok(new) = Model::from_json(new) {
        return Some(Interface::of(&Model::from_json(old).ok()?).changes(&Interface::of(&new)));
    }
    Some(Interface::from_source(old)?.changes(&Interface::from_source(new)?))
}
