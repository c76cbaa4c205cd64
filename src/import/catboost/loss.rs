//! What each loss makes of the sums.

use crate::error::{Result, quoted};
use crate::import::document::{Document, Part};
use crate::import::draft::{Draft, lists, numbered, refusal};
use crate::import::faults::run;
use crate::model::{LabelRule, Link};

const PLAIN: &str = "RMSE MAE Quantile MAPE Huber Expectile Lq LogCosh QueryRMSE QuerySoftMax GroupQuantile \
    YetiRank YetiRankPairwise PairLogit PairLogitPairwise LambdaMart StochasticRank StochasticFilter";

/// `sum_models` keeps the loss by itself, as JSON in a string, and only if its models agree on it.
fn loss_name(info: Part) -> Result<Option<String>> {
    if let Some(parameters) = info.find("params")? {
        return Ok(Some(parameters.get("loss_function")?.get("type")?.text()?.to_owned()));
    }
    let Some(loss) = info.find("loss_function")? else { return Ok(None) };
    let loss = Document::from_json(loss.text()?.as_bytes(), info.work_limit())?;
    Ok(Some(loss.root().get("type")?.text()?.to_owned()))
}

fn labels(info: Part) -> Result<Vec<String>> {
    // Old versions have other places for them.
    let Some(classes) = info.find("class_params")?.or(info.find("multiclass_params")?) else {
        let processing = info.or_default("params", |parameters| parameters.find("data_processing_options"))?;
        let names = processing.map_or(Ok(Vec::new()), |options| options.or_default("class_names", Part::names))?;
        return if names.is_empty() { numbered(2) } else { Ok(names) };
    };
    let names = classes.or_default("class_names", Part::names)?;
    let order = classes.get("class_to_label")?;
    if names.is_empty() {
        return order.names();
    }
    order.indices()?.into_iter().map(|class| Ok(run(&names, class, 1)?.concat())).collect()
}

pub(super) fn apply(draft: &mut Draft, info: Part) -> Result<()> {
    let Some(loss) = loss_name(info)? else {
        if info.find("class_params")?.is_some() {
            return Err(refusal("a sum of classifiers with different losses", "sum models that have the same loss"));
        }
        return Ok(());
    };
    match loss.as_str() {
        "Logloss" | "CrossEntropy" => {
            let least = info.find("binclass_probability_threshold")?.map_or(Ok(0.5), Part::number)?;
            let rule = LabelRule::Above(libm::log(least / (1.0 - least)));
            draft.classify_by_one_score(labels(info)?, Link::Sigmoid(1.0), rule);
        }
        "MultiClass" => draft.classify(labels(info)?, Link::Softmax)?,
        "MultiClassOneVsAll" => draft.classify(labels(info)?, Link::Sigmoid(1.0))?,
        "Poisson" | "Tweedie" => draft.output.add_link(Link::Exp),
        loss if lists(PLAIN, loss) => {}
        loss => {
            return Err(refusal(format!("the loss {}", quoted(loss)), "train one target with one of the usual losses"));
        }
    }
    Ok(())
}
