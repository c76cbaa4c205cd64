//! How important each column is to the estimator of a `SelectFromModel`.

use crate::error::{Result, quoted};
use crate::import::document::Part;
use crate::import::draft::refusal;
use crate::import::faults::{as_index, at, damaged};
use crate::import::wrapper::{fitted, short_name};

pub(super) fn importances(selector: Part, estimator: Part, width: usize) -> Result<Vec<f64>> {
    let class = estimator.class().unwrap_or("?");
    let is_usual = class.starts_with("sklearn.")
        && selector.find("importance_getter")?.is_none_or(|getter| getter.as_text() == Some("auto"));
    if is_usual && let Some(coefficients) = estimator.find("coef_")? {
        return norms(coefficients, width, selector.get("norm_order")?.number()?);
    }
    let name = short_name(class);
    let trees = match name.strip_suffix("Classifier").or(name.strip_suffix("Regressor")).filter(|_| is_usual) {
        Some("DecisionTree" | "ExtraTree") => vec![estimator],
        Some("RandomForest" | "ExtraTrees" | "GradientBoosting") => fitted(estimator, "estimators_")?.items()?,
        _ => {
            let help = "put `ColumnTransformer([(\"kept\", \"passthrough\", selector.get_support())])` in its place, \
                        and fit the pipeline again";
            return Err(refusal(format!("the pipeline's step `SelectFromModel` with {}", quoted(name)), help));
        }
    };
    let mut sums = vec![0.0; width];
    for tree in trees {
        estimator.work_limit().spend(width / 8)?;
        let mut decreases = impurity_decreases(fitted(tree, "tree_")?.get("nodes")?, width)?;
        // In a forest each tree counts equally, and in boosting by how much it gains.
        if !name.starts_with("GradientBoosting") {
            normalise(&mut decreases);
        }
        for (sum, decrease) in sums.iter_mut().zip(decreases) {
            *sum += decrease;
        }
    }
    normalise(&mut sums);
    Ok(sums)
}

/// The norm of each column's coefficients, of which there is one per class.
fn norms(coefficients: Part, width: usize, order: f64) -> Result<Vec<f64>> {
    let norm = |column: Vec<f64>| match column[..] {
        [only] => only.abs(),
        _ if order.is_infinite() => column.iter().map(|number| number.abs()).fold(0.0, f64::max),
        _ => libm::pow(column.iter().map(|number| libm::pow(number.abs(), order)).sum(), 1.0 / order),
    };
    Ok(coefficients.matrix_columns(width)?.into_iter().map(norm).collect())
}

fn impurity_decreases(nodes: Part, width: usize) -> Result<Vec<f64>> {
    let field = |name| nodes.column(Some(name));
    let left = field("left_child")?;
    let right = field("right_child")?;
    let features = field("feature")?;
    let weights = field("weighted_n_node_samples")?;
    let impurities = field("impurity")?;
    let weighted_impurity = |node: usize| Ok(at(&weights, node)? * at(&impurities, node)?) as Result<f64>;
    let mut decreases = vec![0.0; width];
    for node in (0..left.len()).filter(|&node| left[node] != -1.0) {
        let decrease =
            decreases.get_mut(as_index(features[node])?).ok_or_else(|| damaged("a feature is out of range"))?;
        *decrease += weighted_impurity(node)?
            - weighted_impurity(as_index(left[node])?)?
            - weighted_impurity(as_index(right[node])?)?;
    }
    let all_rows = at(&weights, 0)?;
    Ok(decreases.into_iter().map(|decrease| decrease / all_rows).collect())
}

fn normalise(numbers: &mut [f64]) {
    let total: f64 = numbers.iter().sum();
    if total > 0.0 {
        for number in numbers {
            *number /= total;
        }
    }
}
