//! What treegen knows of each version, so that it passes over nothing that could change an answer.

use crate::error::{Error, Result, quoted};
use crate::import::document::Part;
use crate::import::draft::{lists, refusal};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Version(pub u32, pub u32);

const NEWEST_KNOWN: Version = Version(1, 10);
/// Before this, boosting started from other kinds of estimator, and histogram boosting had no missing values.
const OLDEST_BOOSTING: Version = Version(0, 22);

/// Every attribute that the newest known version gives these estimators.
const ATTRIBUTES: &str = "_baseline_prediction _bin_mapper _categorical_counts _categorical_encoder \
    _feature_subsample_rng _is_categorical_remapped _label_encoder _loss _n_features _n_samples _n_samples_bootstrap \
    _predictors _preprocessor _random_seed _rng _sample_weight _scorer _sklearn_version _use_validation_data alpha \
    bootstrap categorical_features ccp_alpha class_weight classes_ criterion do_early_stopping_ early_stopping \
    estimator estimator_ estimator_params estimators_ feature_names_in_ init init_ interaction_cst is_categorical_ \
    l2_regularization learning_rate loss max_bins max_depth max_features max_features_ max_iter max_leaf_nodes \
    max_samples min_impurity_decrease min_samples_leaf min_samples_split min_weight_fraction_leaf monotonic_cst \
    n_classes_ n_estimators n_estimators_ n_features_in_ n_iter_no_change n_jobs n_outputs_ n_trees_per_iteration_ \
    oob_decision_function_ oob_improvement_ oob_prediction_ oob_score oob_score_ oob_scores_ quantile random_state \
    scoring splitter subsample tol train_score_ tree_ validation_fraction validation_score_ verbose warm_start";

impl Version {
    /// The oldest files have no version, which counts as 0.
    pub fn parse(text: &str) -> Self {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse().unwrap_or(0));
        Self(numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
    }
}

pub(super) fn from_newer_version(part: String) -> Error {
    let Version(major, minor) = NEWEST_KNOWN;
    let help = format!("update treegen, or train with scikit-learn {major}.{minor} or earlier");
    refusal(format!("{part}, which is from a newer scikit-learn"), &help)
}

/// In a known version, any other attribute is the user's own, and `predict` does not look at it.
pub(super) fn check_settings(estimator: Part, version: Version) -> Result<()> {
    if version <= NEWEST_KNOWN {
        return Ok(());
    }
    match estimator.entries()?.find(|&(name, value)| !lists(ATTRIBUTES, name) && !value.is_unset()) {
        Some((name, _)) => Err(from_newer_version(format!("the setting {}", quoted(name)))),
        None => Ok(()),
    }
}

/// The fields of a tree's nodes. An attribute of the tree or a field that is not listed is refused.
pub(super) fn node_fields<'a>(tree: Part<'a>, known_in_tree: &str, known_in_nodes: &str) -> Result<Vec<&'a str>> {
    let fields = tree.get("nodes")?.field_names()?;
    let in_tree = tree.entries()?.map(|(name, _)| name).find(|name| !lists(known_in_tree, name));
    match in_tree.or(fields.iter().copied().find(|field| !lists(known_in_nodes, field))) {
        Some(field) => Err(from_newer_version(format!("the field {} of a tree", quoted(field)))),
        None => Ok(fields),
    }
}

pub(super) fn check_boosting(version: Version) -> Result<()> {
    if version >= OLDEST_BOOSTING {
        return Ok(());
    }
    let Version(major, minor) = OLDEST_BOOSTING;
    Err(refusal(format!("boosting from before scikit-learn {major}.{minor}"), "train it again with a newer version"))
}
