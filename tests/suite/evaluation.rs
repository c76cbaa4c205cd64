//! `eval`.

use crate::support::{folder, run, run_in};

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Marin and Lopes (UTFPR, 2013).
#[test]
fn the_published_result_for_iris() {
    let printed = squeezed(&run("eval --split 66 examples/iris.arff").ok());
    for figures in [
        "Correct 49 of 51 Accuracy 96.0784%",
        "Mean absolute error 0.0396 Root mean squared error 0.1579 Relative absolute error 8.8979% Root relative \
         squared error 33.4091%",
        "Coverage at 0.95 96.0784% Region size at 0.95 33.3333%",
        "Iris-setosa 1.000 0.000 1.000 1.000 1.000 1.000",
        "Iris-versicolor 1.000 0.063 0.905 1.000 0.950 0.969",
        "Iris-virginica 0.882 0.000 1.000 0.882 0.938 0.967",
        "15 0 0 #1 Iris-setosa 0 19 0 #2 Iris-versicolor 0 2 15 #3 Iris-virginica",
    ] {
        assert!(printed.contains(figures), "no `{figures}` in {printed}");
    }
}

#[test]
fn ten_folds_are_the_default() {
    let scores: serde_json::Value = serde_json::from_str(&run("eval examples/iris.arff --format json").ok()).unwrap();
    assert_eq!(scores["confusion"], serde_json::json!([[49.0, 1.0, 0.0], [0.0, 47.0, 3.0], [0.0, 2.0, 48.0]]));
}

#[test]
fn odd_against_even_rows() {
    let dir = folder(&[("t.csv", "n,c\n1,x\n1,y\n5,y\n5,y\n")]);
    assert!(squeezed(&run_in(&dir, "eval t.csv --split alternate -M 1").ok()).contains("0 0 #1 x 1 1 #2 y"));
    assert!(run_in(&dir, "eval t.csv --split alternate --format json").ok().contains("\"roc_area\":[null,null]"));
    run_in(&dir, "eval t.csv").fails(1, &["10 folds", "--cv"]);
}

#[test]
fn a_test_file_scores_a_saved_model_as_its_table() {
    let dir = folder(&[]);
    run_in(&dir, "train examples/iris.arff -R -o model.json").ok();
    let scores = run_in(&dir, "eval model.json --test examples/iris.arff").ok();
    assert_eq!(scores, run("eval examples/iris.arff -R --test examples/iris.arff").ok());
    assert!(scores.contains(" of 150"));
}

#[test]
fn the_confusion_of_many_classes_is_a_list() {
    let rows: String = (0..900).map(|row| format!("{}.5,c{}\n", row % 300, row % 300)).collect();
    let text =
        crate::support::run_in(crate::support::folder(&[("t.csv", &format!("x,y\n{rows}"))]), "eval t.csv --cv 3").ok();
    assert!(text.contains("without its zeros") && text.len() < 50_000);
}
