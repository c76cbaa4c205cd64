//! Predicting a number.

use serde_json::Value;

use crate::support::{folder, run_in};

/// The price is 100 times `unit` for oak, and rises by `unit` with each step of size.
fn prices(unit: f64) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| {
        let size = random.u8(..40);
        let wood = random.usize(..3);
        let price = unit * (f64::from(size) + [100.0, 0.0, 10.0][wood] + random.f64());
        format!("{size},{},{price:e}\n", ["oak", "pine", "ash"][wood])
    };
    "size,wood,price\n".to_owned() + &(0..600).map(row).collect::<String>()
}

#[test]
fn a_last_column_of_measurements_needs_to_be_asked_for() {
    let dir = folder(&[("t.csv", &prices(1.0))]);
    run_in(&dir, "t.csv").fails(1, &["--regression", "--target"]);
    let named = run_in(&dir, "show t.csv --target price").ok();
    assert_eq!(named, run_in(&dir, "show t.csv --regression --algorithm cart").ok());
    run_in(&dir, "t.csv --regression --algorithm c45").fails(2, &["cart", "forest", "boost"]);
    run_in(&dir, "t.csv --regression --target wood").fails(1, &["wood"]);
}

#[test]
fn a_leaf_is_the_weighted_mean_of_its_rows() {
    let dir = folder(&[("t.csv", "x,w,y\n1,1,1.5\n2,3,2.5\n8,1,10.5\n9,1,11.5\n")]);
    let flags = "t.csv --regression --weight w --prune none --max-leaves 2";
    assert!(run_in(&dir, &format!("show {flags}")).ok().starts_with("x <= 5: 2.25 (4.0)\nx > 5: 11 (2.0)\n"));
    let rules = run_in(&dir, &format!("show {flags} --format rules")).ok();
    assert!(rules.starts_with("if x <= 5 then y = 2.25  (support weight 4 of 6)\n"), "{rules}");
}

#[test]
fn every_learner_does_as_well_in_any_unit() {
    for unit in [1e-9, 1.0, 1e12] {
        let dir = folder(&[("t.csv", &prices(unit))]);
        for flags in ["cart", "cart --prune reduced-error", "forest --trees 20", "boost --trees 80"] {
            let scores =
                run_in(&dir, &format!("eval t.csv --regression --cv 3 --format json --algorithm {flags}")).ok();
            let error = serde_json::from_str::<Value>(&scores).unwrap()["rmse"].as_f64().unwrap() / unit;
            assert!((0.25..2.0).contains(&error), "{flags} in {unit}: {error}");
        }
    }
}

#[test]
fn a_row_with_no_value_changes_no_leaf() {
    let dir = folder(&[("t.csv", &prices(1e-9)), ("gap.csv", &(prices(1e-9) + "3,oak,\n"))]);
    for flags in ["cart", "forest --trees 5", "boost --trees 5"] {
        let answers = |table| run_in(&dir, &format!("predict {table} t.csv --regression --algorithm {flags}")).ok();
        assert_eq!(answers("gap.csv"), answers("t.csv"), "{flags}");
    }
}

#[test]
fn pruning_leaves_little_of_noise() {
    let mut random = fastrand::Rng::with_seed(3);
    let rows: String = (0..400).map(|_| format!("{},{}\n", random.f64(), random.f64())).collect();
    let dir = folder(&[("t.csv", &format!("x,y\n{rows}"))]);
    assert!(run_in(&dir, "show t.csv --regression").ok().lines().count() < 10);
    assert!(run_in(&dir, "show t.csv --regression --prune none").ok().contains("400 leaves"));
}

#[test]
fn a_saved_model_predicts_and_reports_as_its_table_does() {
    let dir = folder(&[("t.csv", &prices(1.0))]);
    for flags in ["cart", "forest --trees 5", "boost --trees 5"] {
        let learn = format!("t.csv --regression --algorithm {flags}");
        run_in(&dir, &format!("train {learn} -o m.json")).ok();
        assert_eq!(run_in(&dir, "predict m.json t.csv").ok(), run_in(&dir, &format!("predict {learn} t.csv")).ok());
        assert!(run_in(&dir, &format!("report {learn}")).ok().contains("Root mean squared error"), "{flags}");
    }
}

#[test]
fn leaves_that_differ_in_late_digits_are_printed_apart() {
    for values in [["52.52001", "52.52004", "3.5"], ["1700000012.5", "1700000013.5", "1700000099.5"]] {
        let rows: String = (0..60).map(|row| format!("{row}.5,{}\n", values[row / 20])).collect();
        let dir = folder(&[("t.csv", &format!("x,y\n{rows}"))]);
        for call in ["show", "show --format rules", "show --format dot", "--explain", "predict --explain t.csv"] {
            let text = run_in(&dir, &format!("{call} t.csv --regression --prune none")).ok();
            let opening = if call.contains("explain") { "y = " } else { "" };
            assert!(values.iter().all(|value| text.contains(&format!("{opening}{value}"))), "{call}: {text}");
        }
    }
}
