//! The most accurate model for a budget of bytes.

use codegen_tests::tables::{Shape, slanted};
use treegen::{Model, Table};

use crate::support::{folder, options, run, run_in};

fn fit(table: &Table, flags: &str) -> Model {
    Model::fit(table, &options(flags)).unwrap()
}

#[test]
fn more_bytes_buy_more_accuracy_than_a_tree_has() {
    let (table, unseen) = (slanted(600, 3, 1), slanted(2000, 3, 2));
    let [tree, small, large] =
        ["", "max_bytes=380", "max_bytes=1200"].map(|flags| fit(&table, flags).score(&unseen).unwrap().accuracy);
    assert!(large > tree + 0.05 && large > small + 0.05, "{tree}, {small}, {large}");
}

#[test]
fn little_of_the_budget_goes_on_noise() {
    let model = fit(&Shape { rows: 400, noise: 1.0, ..Shape::default() }.table(1), "max_bytes=100000");
    assert!(model.leaf_count() < 150, "{}", model.leaf_count());
}

#[test]
fn the_least_budget_that_the_error_names_is_enough() {
    let refusal = run("examples/iris.arff --max-bytes 100");
    let least = refusal.err.split_once("the least is ").unwrap().1.split_once(' ').unwrap().0;
    let least: usize = least.parse().unwrap();
    refusal.fails(2, &["100 bytes"]);
    run(&format!("examples/iris.arff --max-bytes {}", least - 1)).fails(2, &["the least is"]);
    assert!(run(&format!("show examples/iris.arff --max-bytes {least}")).ok().contains("2 leaves"));
}

#[test]
fn a_saved_model_stays_packed_and_tells_its_size_and_score() {
    let dir = folder(&[]);
    let said = run_in(&dir, "train examples/iris.arff --max-bytes 600 -o iris.json").err;
    assert!(said.contains("takes at most") && said.contains("Expected accuracy: 9"), "{said}");
    let code = run_in(&dir, "iris.json --lang c").ok();
    assert_eq!(code, run_in(&dir, "examples/iris.arff --max-bytes 600 --lang c").ok());
    assert!(code.contains("iris_packed_model") && code.contains("// Flash: at most"));
    assert!(!run_in(&dir, "iris.json --lang c --layout if").ok().contains("packed"));
}

#[test]
fn the_smallest_tables_get_a_model() {
    for (rows, flags) in
        [("1,x\n", ""), ("1,x\n2,y\n", ""), ("1,1.5\n", "--regression"), ("1,1.5\n2,1.5\n", "--regression")]
    {
        let dir = folder(&[("t.csv", &format!("a,c\n{rows}"))]);
        let answers = run_in(&dir, &format!("predict t.csv t.csv --max-bytes 500 {flags}")).ok();
        assert_eq!(answers.lines().count(), rows.lines().count() + 1, "{rows}");
    }
}

#[test]
fn what_cannot_be_packed_is_refused_with_the_reason() {
    for (flags, word) in [
        ("--layout packed", "--missing heaviest"),
        ("--layout packed --missing heaviest", "--number f32"),
        ("--layout packed --algorithm boost --trees 3 --number f32", "--max-bytes"),
        ("--max-bytes 900 --algorithm cart", "chooses the learner"),
        ("--max-bytes 900 --layout if", "drop `--layout`"),
    ] {
        run(&format!("examples/iris.arff {flags}")).fails(2, &[word]);
    }
}

#[test]
fn the_report_plots_accuracy_against_bytes() {
    let page = run("report examples/iris.arff --max-bytes 600 --budgets --split 66").ok();
    assert!(
        page.contains("Accuracy for a budget of bytes")
            && page.contains("<th>2400</th>")
            && !page.contains("<th>150</th>")
    );
}
