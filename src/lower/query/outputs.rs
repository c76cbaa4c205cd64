//! The names of the columns that a query adds. None is the name of a column that the table is known to have.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result, quoted};
use crate::model::Model;
use crate::options::EmitOptions;

pub(super) struct OutputNames {
    pub prediction: String,
    pub probabilities: Vec<String>,
    pub rule: Option<String>,
    /// A sentence for each column that could not have its usual name.
    changes: Vec<String>,
}

pub(super) fn names(model: &Model, options: &EmitOptions) -> Result<OutputNames> {
    let schema = &model.schema;
    // Most engines ignore letter case in names, even quoted ones.
    let mut taken: FxHashSet<_> = schema.features.iter().map(|feature| feature.name.to_lowercase()).collect();
    taken.extend(schema.left_out.iter().map(|column| column.name.to_lowercase()));
    if !model.notation.class_is_unnamed {
        taken.insert(schema.class.name.to_lowercase());
    }
    if let Some(given) = options.prediction_column.as_ref().filter(|given| taken.contains(&given.to_lowercase())) {
        let error = Error::usage(format!("`--prediction-column` names {}, which the table has", quoted(given)));
        return Err(error.help("choose a new name"));
    }

    let mut changes = Vec::new();
    let mut unused_name = |wanted: String| {
        let mut name = wanted.clone();
        let mut number = 1;
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        if number > 1 {
            changes.push(format!("The name {} is taken, so the query adds {}.", quoted(&wanted), quoted(&name)));
        }
        name
    };
    let prediction = unused_name(options.prediction_column.clone().unwrap_or("prediction".to_owned()));
    let labels = if options.probabilities { schema.labels() } else { &[] };
    let probabilities = labels.iter().map(|label| unused_name(format!("probability_{label}"))).collect();
    let rule = options.explain.then(|| unused_name("rule".to_owned()));
    Ok(OutputNames { prediction, probabilities, rule, changes })
}

/// A sentence for each column that could not have its usual name.
pub(in crate::lower) fn renamed_outputs(model: &Model, options: &EmitOptions) -> Vec<String> {
    names(model, options).map(|names| names.changes).unwrap_or_default()
}
