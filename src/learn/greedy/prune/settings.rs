//! Which pruning the options ask for.

use crate::error::Result;
use crate::learn::settings::require;
use crate::learn::tree_options::is_amount;
use crate::options::{LearnOptions, Prune};

/// J48's defaults.
const CONFIDENCE: f32 = 0.25;
const REDUCED_ERROR_FOLDS: u32 = 3;
/// Above this, the pessimistic estimate would be an optimistic one.
const MOST_CONFIDENCE: f32 = 0.5;
const COST_COMPLEXITY_FOLDS: u32 = 5;

/// `folds` are used only where there are no validation rows.
#[derive(Clone, Copy)]
pub(in crate::learn) enum Pruning {
    None,
    ErrorBased { confidence: f64, raising: bool },
    ReducedError { folds: usize },
    CostComplexity { folds: usize, alpha: Option<f64> },
}

impl Pruning {
    pub fn new(options: &LearnOptions, default: Prune) -> Result<Self> {
        let confidence = options.confidence.unwrap_or(CONFIDENCE);
        require(confidence > 0.0 && confidence <= MOST_CONFIDENCE, "`--confidence` must be above 0 and at most 0.5")?;
        require(options.pruning_folds.is_none_or(|folds| folds >= 2), "`--pruning-folds` must be at least 2")?;
        require(options.alpha.is_none_or(is_amount), "`--alpha` must be a number that is not negative")?;
        let prune = asked(options)?.unwrap_or(default);
        check_options_of(prune, options)?;
        let folds = |default: u32| options.pruning_folds.unwrap_or(default) as usize;
        Ok(match prune {
            Prune::None => Self::None,
            Prune::Error => Self::ErrorBased { confidence: confidence.into(), raising: !options.no_raising },
            Prune::ReducedError => Self::ReducedError { folds: folds(REDUCED_ERROR_FOLDS) },
            Prune::CostComplexity => Self::CostComplexity { folds: folds(COST_COMPLEXITY_FOLDS), alpha: options.alpha },
        })
    }
}

/// What `--prune` and its two short forms agree on.
fn asked(options: &LearnOptions) -> Result<Option<Prune>> {
    let mut asked = options.prune;
    for (is_given, prune) in [(options.unpruned, Prune::None), (options.reduced_error, Prune::ReducedError)] {
        if is_given {
            require(
                asked.is_none_or(|other| other == prune),
                "`--prune`, `-U` and `-R` ask for different pruning; keep one",
            )?;
            asked = Some(prune);
        }
    }
    Ok(asked)
}

/// Refuses the options of any other kind of pruning.
fn check_options_of(prune: Prune, options: &LearnOptions) -> Result<()> {
    if prune != Prune::Error {
        let unused = "steers error-based pruning, which is not in use; add `--prune error` or drop it";
        require(options.confidence.is_none(), &format!("`--confidence` {unused}"))?;
        require(!options.no_raising, &format!("`--no-raising` {unused}"))?;
    }
    if !matches!(prune, Prune::ReducedError | Prune::CostComplexity) {
        let unused = "needs `--prune reduced-error` or `--prune cost-complexity`";
        require(options.pruning_folds.is_none(), &format!("`--pruning-folds` {unused}"))?;
        require(options.validation.is_none(), &format!("`--validation` {unused}"))?;
    }
    require(options.alpha.is_none() || prune == Prune::CostComplexity, "`--alpha` needs `--prune cost-complexity`")?;
    let sources = [options.pruning_folds.is_some(), options.validation.is_some(), options.alpha.is_some()];
    require(
        sources.iter().filter(|&&is_given| is_given).count() <= 1,
        "`--pruning-folds`, `--validation` and `--alpha` each decide how far to prune; keep one",
    )
}
