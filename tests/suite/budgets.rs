//! The most accurate model for a budget of bytes.

use codegen_tests::tables::{Shape, slanted};
use treegen::{Model, Table, TreeFormat};

use crate::support::{folder, options, read, run, run_in};

fn fit(table: &Table, flags: &str) -> Model {
    Model::fit(table, &options(flags)).unwrap()
}

#[test]
fn more_bytes_buy_more_accuracy_than_a_tree_has() {
    let table = slanted(600, 3, 1);
    let unseen = slanted(2000, 3, 2);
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
    refusal.fails(2, &["100 bytes", "`--max-leaves 4` with `--number i32` and `--missing heaviest`"]);
    run("examples/iris.arff --max-leaves 4 --number i32 --missing heaviest").ok();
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

/// Two features from -50 to 50, as `row` writes them.
fn pairs(header: &str, flags: &str, row: impl Fn(f64, f64) -> String) -> Table {
    let mut random = fastrand::Rng::with_seed(1);
    let rows: String = (0..600).map(|_| row(random.i32(-50..50).into(), random.i32(-50..50).into()) + "\n").collect();
    read("t.csv", format!("{header}\n{rows}"), flags).unwrap()
}

#[test]
fn a_feature_with_a_large_offset_is_kept() {
    for (offset, unit) in [(1.7e9, 1.0), (-1.7e12, 1.0), (52.52, 1e-7)] {
        let table = pairs("a,b,y", "", |a, b| format!("{},{b},{}", offset + a * unit, a + b > 0.0));
        let accuracy = fit(&table, "max_bytes=900 max_depth=3").score(&table).unwrap().accuracy;
        assert!(accuracy > 0.96, "{offset}: {accuracy}");
    }
}

#[test]
fn a_target_with_a_large_offset_is_predicted_as_well_as_one_without() {
    let [plain, high, low] = [0.0, 1.7e9, -1.7e12].map(|offset| {
        let table = pairs("a,b,y", "regression", |a, b| format!("{a},{b},{}", offset + a + b));
        fit(&table, "max_bytes=900").score_regression(&table).unwrap().rmse
    });
    assert!(plain < 4.0 && high < 1.3 * plain && low < 1.3 * plain, "{plain}, {high}, {low}");
}

/// The expected accuracy in percent, and the rest of its sentence.
fn promise(model: &Model) -> (f64, String) {
    let code = model.emit(&options("lang=c")).unwrap().replace("\n// ", " ");
    let (figure, rest) = code.split_once("Expected accuracy: ").unwrap().1.split_once('%').unwrap();
    let how = rest.split(" Method: ").next().unwrap().lines().next().unwrap();
    (figure.parse().unwrap(), how.to_owned())
}

/// Each of 40 people gives 15 rows. Their height tells who they are, and only `pulse` says anything of other people.
fn people(seed: u64) -> Table {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut rows = String::from("height,pulse,y\n");
    for _ in 0..40 {
        let height = 100.0 * random.f64();
        let is_ill = random.bool();
        for _ in 0..15 {
            let pulse = random.f64() + if is_ill { 0.5 } else { 0.0 };
            rows += &format!("{},{pulse},{is_ill}\n", height + random.f64() / 4.0);
        }
    }
    read("t.csv", rows, "").unwrap()
}

#[test]
fn rows_in_runs_are_tested_in_order_and_that_test_chooses() {
    let model = fit(&people(1), "max_bytes=700");
    let (promised, how) = promise(&model);
    let unseen = 100.0 * model.score(&people(2)).unwrap().accuracy;
    assert!(promised < 82.0 && unseen > 68.0 && how.contains("in the file's order"), "{promised}{how}: {unseen}");
    let forest = fit(&people(1), "algorithm=forest trees=10").show(TreeFormat::Text).unwrap();
    assert!(forest.contains("may be too good since the rows come in runs"), "{forest}");
}

#[test]
fn copied_rows_are_tested_without_their_copies() {
    let mut random = fastrand::Rng::with_seed(1);
    let distinct: Vec<_> = (0..60).map(|_| format!("{},{},{}\n", random.f64(), random.f64(), random.bool())).collect();
    let rows: String = (0..400).map(|_| distinct[random.usize(..60)].as_str()).collect();
    let (promised, how) = promise(&fit(&read("t.csv", format!("a,b,y\n{rows}"), "").unwrap(), "max_bytes=600"));
    assert!(promised < 75.0 && how.contains("no copy"), "{promised}{how}");
}

#[test]
fn rows_that_repeat_by_chance_or_list_combinations_are_shuffled() {
    let row =
        |case: usize| format!("a{},b{},c{},{}\n", case / 36, case / 6 % 6, case % 6, (case / 36).is_multiple_of(2));
    let mut random = fastrand::Rng::with_seed(1);
    let drawn: String = (0..600).map(|_| row(random.usize(..216))).collect();
    for rows in [drawn, (0..216).map(row).collect()] {
        let (promised, how) =
            promise(&fit(&read("t.csv", format!("a,b,c,y\n{rows}"), "").unwrap(), "max_bytes=500 max_depth=2"));
        assert!(promised == 100.0 && !how.contains("order") && !how.contains("copy"), "{promised}{how}");
    }
}
