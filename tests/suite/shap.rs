//! SHAP values, against Shapley's own formula and in every language, and the reasons that rest on them.

use codegen_tests::tables::{Shape, prices};
use codegen_tests::{check, check_model};
use serde_json::Value;
use treegen::{Explainer, IfMissing, Leaf, Model, Node, Rows, Table, Tree};

use crate::recorded::{Recorded, beside};
use crate::support::{folder, options, run, run_in};

/// The mean of what a tree adds to a score, when only the features in the bits of `present` are known.
fn expectation(tree: &Tree, node: usize, score: usize, row: &[f64], present: usize) -> f64 {
    let split = match &tree.nodes()[node] {
        Node::Split(split) => split,
        Node::Leaf(Leaf::Scalar(value)) => return if tree.adds_to() == score { *value } else { 0.0 },
        Node::Leaf(Leaf::Shares { parts, whole }) => {
            return parts.iter().find(|part| part.0 as usize == score).map_or(0.0, |part| part.1 / whole);
        }
        Node::Leaf(leaf) => panic!("{leaf:?}"),
    };
    let below = |branch: usize| expectation(tree, split.children[branch], score, row, present);
    let is_present = present >> split.feature & 1 == 1;
    match (split.test.branch(row[split.feature]), &split.missing) {
        (Some(branch), _) | (None, &IfMissing::Branch(branch)) if is_present => below(branch),
        _ => {
            let share = |branch: usize| tree.cover(split.children[branch]).unwrap() / tree.cover(node).unwrap();
            (0..split.children.len()).map(|branch| share(branch) * below(branch)).sum()
        }
    }
}

/// Each feature's Shapley value in the sum of the trees, from every subset of the features.
fn shapley_values(model: &Model, score: usize, row: &[f64]) -> Vec<f64> {
    let worth = |present| model.trees().iter().map(|tree| expectation(tree, 0, score, row, present)).sum();
    let worths: Vec<f64> = (0..1 << row.len()).map(worth).collect();
    let factorial = |count: usize| (1..=count).product::<usize>() as f64;
    let mut values = vec![0.0; row.len()];
    for (feature, value) in values.iter_mut().enumerate() {
        for others in (0..worths.len()).filter(|others| others >> feature & 1 == 0) {
            let size = others.count_ones() as usize;
            let weight = factorial(size) * factorial(row.len() - size - 1) / factorial(row.len());
            *value += weight * (worths[others | 1 << feature] - worths[others]);
        }
    }
    values
}

/// Tables and flags, each with what the sum of its trees is divided by.
fn learned_cases() -> Vec<(Table, &'static str, f64)> {
    let two_classes = Shape { classes: &["no", "yes"], ..Shape::default() };
    vec![
        (Shape::default().table(1), "unpruned", 1.0),
        (Shape { is_weighted: true, ..Shape::default() }.table(2), "algorithm=cart missing=learned", 1.0),
        (Shape::default().table(3), "algorithm=cart prune=none", 1.0),
        (Shape::default().table(4), "algorithm=forest trees=4", 4.0),
        (Shape::default().table(5), "algorithm=boost trees=3", 1.0),
        (two_classes.table(6), "algorithm=boost trees=8", 1.0),
        (prices(), "regression", 1.0),
    ]
}

#[test]
fn the_values_are_shapleys_for_a_batch_and_for_one_row() {
    for (table, flags, divisor) in learned_cases() {
        let model = Model::fit(&table, &options(flags)).unwrap();
        let explainer = Explainer::new(&model).unwrap();
        let width = table.schema().features().len();
        let batch = explainer.shap_values(&table).unwrap();
        let rows = batch.chunks(batch.len() / table.row_count()).take(45).enumerate();
        for (index, in_batch) in rows {
            let row = table.row(index);
            let alone = explainer.shap_values(Rows::row_major(&row, width)).unwrap();
            for score in 0..explainer.base_values().len() {
                for (feature, expected) in shapley_values(&model, score, &row).into_iter().enumerate() {
                    for found in [in_batch, &alone].map(|values| values[score * (width + 1) + feature]) {
                        assert!((found - expected / divisor).abs() < 1e-5, "{flags}, {row:?}: {found} for {expected}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_model_of_one_leaf_has_only_a_base_value() {
    let model = check(&prices(), "regression max_leaves=1 shap batch");
    let values = Explainer::new(&model).unwrap().shap_values(Rows::row_major(&[1.0, 0.0], 2)).unwrap();
    assert!(values[..2] == [0.0, 0.0] && (values[2] - 5.7).abs() < 1e-9, "{values:?}");
}

#[test]
fn every_language_gives_the_values_of_learned_models() {
    for (table, flags, _) in learned_cases().into_iter().step_by(2) {
        check(&table, &format!("{flags} shap batch"));
    }
}

#[test]
fn every_language_gives_the_values_of_whole_models() {
    for name in ["pipeline-sparse.joblib", "catboost-categories.cbm"] {
        check_model(&Recorded::of(name).model(), "shap batch", &[]);
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[test]
fn a_pipeline_has_one_value_per_raw_column() {
    let dir = Recorded::of("pipeline-usual.joblib").folder();
    let csv = run_in(&dir, "predict model rows.csv --shap").ok();
    let headings: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    assert_eq!(headings.iter().filter(|heading| heading.contains("wood")).count(), 3, "{headings:?}");
    let answers: Vec<Value> =
        serde_json::from_str(&run_in(&dir, "predict model rows.csv --shap --format json").ok()).unwrap();
    for answer in answers {
        for (label, probability) in numbers(&answer["probabilities"]).into_iter().enumerate() {
            let values = numbers(&answer["shap"][label]);
            assert!(values.len() == 4 && (values.iter().sum::<f64>() - probability).abs() < 1e-5, "{answer}");
        }
    }
}

#[test]
fn a_file_without_covers_is_refused_until_the_training_table_counts_them() {
    let dir = beside("forest.onnx", Recorded::of("forest.onnx").rows());
    run_in(&dir, "predict model rows.csv --shap").fails(1, &["--data"]);
    assert!(run_in(&dir, "predict model rows.csv --shap --data rows.csv").ok().contains("shap base"));
}

#[test]
fn code_has_the_values_only_when_asked_and_never_in_sql() {
    assert!(!run("examples/iris.arff --batch").ok().to_lowercase().contains("shap"));
    run("examples/iris.arff --shap --lang sql").fails(2, &["--shap"]);
    run("examples/iris.arff --shap --minimal").fails(2, &["--shap", "--minimal"]);
}

#[test]
fn reasons_speak_for_the_answer_in_the_callers_values() {
    let row = |row: usize| {
        let late = ["0", "1", "5", "?"][row % 4];
        let income = [15, 60][row / 4 % 2];
        let risk = row % 4 + usize::from(income < 50);
        format!("{late},{income},{}\n", if risk > 1 { "declined" } else { "granted" })
    };
    let loans = format!("late,income,loan\n{}", (0..400).map(row).collect::<String>());
    let dir = folder(&[("loans.csv", &loans), ("new.csv", "late,income\n,70.25\n0,12\n")]);
    let said = run_in(&dir, "predict loans.csv new.csv --algorithm boost --explain").ok();
    let lines: Vec<_> = said.lines().collect();
    assert!(lines[1].starts_with("declined,") && lines[1].contains("late is missing (+"), "{said}");
    assert!(lines[2].starts_with("granted,") && lines[2].contains("late = 0 (+"), "{said}");
    assert!(!said.contains("income"), "{said}");
}

#[test]
fn with_many_labels_the_reasons_are_those_of_all_the_values() {
    let labels = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let table = Shape { classes: &labels, noise: 0.5, ..Shape::default() }.table(1);
    let dir = folder(&[("t.arff", &crate::support::to_arff(&table))]);
    let reasons = |flags: &str| {
        let line = format!("predict t.arff t.arff --algorithm forest --trees 3 --explain --format json {flags}");
        let answers: Vec<Value> = serde_json::from_str(&run_in(&dir, &line).ok()).unwrap();
        answers.iter().map(|answer| answer["rule"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(reasons(""), reasons("--shap"));
}
