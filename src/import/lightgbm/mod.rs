//! LightGBM's text models. Everything is a 64-bit float.

mod categories;
mod matching;
mod section;
mod tree;

use super::DataFile;
use super::document::Part;
use super::draft::{Draft, lists, refusal};
use super::faults::damaged;
use super::work_limit::WorkLimit;
use super::wrapper::Wrapper;
use crate::error::{Result, quoted};
use crate::model::{LabelRule, Link, MissingMarker};
use section::Section;
use tree::TreeArrays;

const PLAIN: &str = "regression regression_l1 huber fair quantile mape lambdarank rank_xendcg custom";

pub(super) fn read_pickled<'a>(object: Part<'a>, class: &str, data: Option<&DataFile>) -> Result<Draft<'a>> {
    let (mut wrapper, booster) = Wrapper::around(object, class)?;
    // Of all the settings that the wrapper hands to `predict`, only this one changes an answer.
    let stops_early = object.or_default("_other_params", |settings| settings.find("pred_early_stop"))?;
    let is_off = |value: Part| {
        value.number().is_ok_and(|number| number == 0.0)
            || value.as_text().is_some_and(|text| text.eq_ignore_ascii_case("false"))
    };
    if stops_early.is_some_and(|value| !is_off(value)) {
        let help = "call `set_params(pred_early_stop=False)` and save it again; every tree then counts";
        return Err(refusal("`pred_early_stop`, which leaves trees out for some rows", help));
    }
    wrapper.classes = object.or_default("_classes", Part::names)?;
    let rounds = booster.or_default("best_iteration", Part::number)? as usize;
    wrapper.rounds = if rounds > 0 { Some(rounds) } else { None };
    let text = booster.find("_handle")?.map_or_else(|| booster.get("handle"), Ok)?.text()?;
    let mut draft = read(text, &wrapper, data, object.work_limit())?;
    // The pickle does not name its version. This attribute came with `decision_function`, in 4.7.
    draft.has_decision_function = object.find("_fitted_with_feature_names")?.is_some();
    Ok(draft)
}

pub(super) fn read<'a>(
    text: &str,
    wrapper: &Wrapper,
    data: Option<&DataFile>,
    work_limit: &'a WorkLimit,
) -> Result<Draft<'a>> {
    // Early files go straight on to the importances.
    let parts = text.split_once("\nend of trees").or_else(|| text.split_once("\nfeature importances:"));
    let (body, footer) = parts.ok_or_else(|| damaged("the file ends too soon"))?;
    let mut sections = body.trim_start_matches('\u{feff}').trim_start().split("\nTree=").map(Section::new);
    let header = sections.next().expect("splitting gives at least one part");
    let Some(version) = header.words("version").next() else {
        let help = "load it in LightGBM 2.1 and save it again, or train it again";
        return Err(refusal("LightGBM's first format, which has no version", help));
    };
    if !matches!(version, "v2" | "v3" | "v4") {
        return Err(refusal(format!("LightGBM's format {}", quoted(version)), "update treegen"));
    }
    let mut names: Vec<_> = header.words("feature_names").map(str::to_owned).collect();
    if names.iter().enumerate().all(|(index, name)| *name == format!("Column_{index}")) {
        names.clear();
    }
    let has_underscores = names.iter().any(|name| name.contains('_'));
    let mut draft = Draft::new("LightGBM", header.count("max_feature_idx")? + 1, names, work_limit)?;
    draft.notation.spaces_are_underscores = has_underscores;
    let per_round = header.count("num_tree_per_iteration")?.max(1);
    apply_objective(&mut draft, &header, per_round, wrapper)?;

    let mut trees = sections.map(|section| TreeArrays::new(&section)).collect::<Result<Vec<_>>>()?;
    let listed = header.words("tree_sizes").count();
    if trees.len() % per_round != 0 || (listed > 0 && listed != trees.len()) {
        return Err(damaged("some of its trees are missing"));
    }
    if let Some(rounds) = wrapper.rounds.filter(|&rounds| rounds < trees.len() / per_round) {
        trees.truncate(rounds * per_round);
        draft.remarks.push(format!("It ends at its best round, {rounds}, as LightGBM's `predict` does."));
    }
    if header.0.contains_key("average_output") {
        draft.ensemble.divisor = (trees.len() / per_round).max(1) as f64;
    }
    categories::declare(&mut draft, &header, footer, &trees, data.filter(|data| !data.is_to_be_predicted))?;
    for feature in trees.iter().flat_map(TreeArrays::features_with_zero_missing) {
        if !draft.feature(feature)?.is_nominal() {
            draft.inputs[feature].missing_marker = Some(MissingMarker::ZERO);
        }
    }
    for (number, tree) in trees.iter().enumerate() {
        tree.add_to(&mut draft, number % per_round)?;
    }
    Ok(draft)
}

fn apply_objective(draft: &mut Draft, header: &Section, per_round: usize, wrapper: &Wrapper) -> Result<()> {
    let words: Vec<_> = header.words("objective").collect();
    let name = words.first().copied().unwrap_or("custom");
    let slope = words.iter().find_map(|word| word.strip_prefix("sigmoid:")).map_or(Ok(1.0), str::parse);
    let slope = slope.map_err(|_| damaged("`sigmoid` is not a number"))?;
    let link = match name {
        "binary" | "multiclassova" | "cross_entropy" => Link::Sigmoid(slope),
        "multiclass" => Link::Softmax,
        "cross_entropy_lambda" => Link::Softplus,
        "poisson" | "gamma" | "tweedie" => Link::Exp,
        _ if !lists(PLAIN, name) => {
            return Err(refusal(format!("the objective {}", quoted(name)), "train with one of the usual objectives"));
        }
        _ if words.contains(&"sqrt") => Link::SignedSquare,
        _ => Link::Identity,
    };
    match (link, wrapper.is_classifier.unwrap_or(name == "binary"), per_round) {
        (Link::Sigmoid(_) | Link::Softmax, _, 2..) => draft.classify(wrapper.labels(per_round)?, link)?,
        (Link::Sigmoid(_), true, 1) => draft.classify_by_one_score(wrapper.labels(2)?, link, LabelRule::Above(0.0)),
        (_, false, 1) => draft.output.add_link(link),
        _ => {
            return Err(refusal(
                format!("classes with the objective {}", quoted(name)),
                "train with `binary` or `multiclass`",
            ));
        }
    }
    Ok(())
}
