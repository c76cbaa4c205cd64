//! What treegen knows of each version, so that it passes over nothing that could change an answer.

use crate::error::{Error, Result, quoted};
use crate::import::document::Part;
use crate::import::draft::{lists, refusal};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in crate::import) struct Version(pub u32, pub u32);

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

/// The same for the steps of pipelines, the wrappers around estimators and the isolation forest.
const ATTRIBUTES_AROUND_TREES: &str = "_average_path_length_per_tree _columns _curve_scorer _decision_path_lengths \
    _default_to_infrequent_mappings _drop_idx_after_grouping _encoder _fill_dtype _fit_dtype _infrequent_enabled \
    _infrequent_indices _max_features _max_samples _metadata_request _missing_indices _n_features_outs _precomputed \
    _remainder _scaler _seeds _sklearn_output_config _training_dim _transformer_to_input_indices \
    _transformers_feature_names_out accept_sparse add_indicator best_score_ best_threshold_ bin_edges_ bin_thresholds_ \
    bootstrap_features calibrated_classifiers_ categories categories_ center_ check_inverse clip contamination copy cv \
    cv_results_ data_max_ data_min_ data_range_ direction drop drop_idx_ dtype encode encoded_missing_value encodings_ \
    ensemble error_on_new estimators_features_ feature_name_combiner feature_names_out feature_range features \
    features_ fill_value func handle_unknown importance_getter indicator_ inv_kw_args inverse_func is_categorical k \
    keep_empty_features known_categories kw_args lambdas_ max_abs_ max_categories max_n_threads max_samples_ mean_ \
    method min_ min_features_to_select min_frequency missing_values missing_values_bin_idx_ mode n_bins n_bins_ \
    n_bins_non_missing_ n_features_ n_features_to_select n_features_to_select_ n_samples_seen_ norm_order offset_ \
    output_indices_ param percentile pos_label prefit pvalues_ quantile_method quantile_range ranking_ refit regressor \
    regressor_ remainder response_method scale_ score_func scores_ shuffle smooth sparse sparse_output sparse_output_ \
    sparse_threshold standardize statistics_ step store_cv_results strategy support_ target_mean_ target_type \
    target_type_ threshold thresholds transformer transformer_ transformer_list transformer_weights transformers \
    transformers_ unit_variance unknown_value validate var_ variances_ verbose_feature_names_out with_centering \
    with_mean with_scaling with_std";

impl Version {
    pub fn of(estimator: Part) -> Result<Self> {
        Ok(Self::parse(estimator.or_default("_sklearn_version", Part::text)?))
    }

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
pub(in crate::import) fn check_settings(estimator: Part) -> Result<()> {
    if Version::of(estimator)? <= NEWEST_KNOWN {
        return Ok(());
    }
    let is_known = |name| lists(ATTRIBUTES, name) || lists(ATTRIBUTES_AROUND_TREES, name);
    match estimator.entries()?.find(|&(name, value)| !is_known(name) && !value.is_unset()) {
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
