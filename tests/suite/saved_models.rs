//! The model file.

use codegen_tests::tables::Shape;
use treegen::Model;

use crate::support::{folder, options, run, run_in};

/// Saved by format version 1. It must open for good, so it is never written again.
const VERSION_1: &str = include_str!("../models/version-1.json");

#[test]
fn a_file_of_version_1_opens_whole() {
    let model = Model::from_json(VERSION_1).unwrap();
    assert_eq!(model.to_json(), VERSION_1);
    let rows = "clay,drift,fired\nred,\"0,25\",02/01/2024\nbuff,0,04/01/2024\ngrey,-,20/03/2024\n";
    let dir = folder(&[("model.json", VERSION_1), ("rows.csv", rows)]);
    assert_eq!(run_in(&dir, "predict model.json rows.csv").ok(), "result\nsound\ncracked\nwarped\n");
}

#[test]
fn a_saved_model_gives_the_code_of_its_table() {
    let dir = folder(&[]);
    run_in(&dir, "train examples/iris.arff -C 0.1 -A --number f32 --missing heaviest -o iris.json").ok();
    for lang in ["rust", "c", "java"] {
        assert_eq!(
            run_in(&dir, &format!("iris.json --lang {lang}")).ok(),
            run(&format!("examples/iris.arff -C 0.1 -A --number f32 --missing heaviest --lang {lang}")).ok()
        );
    }
    run_in(&dir, "iris.json -M 3").fails(2, &["--min-leaf", "saved model"]);
    run_in(&dir, "eval iris.json").fails(2, &["saved model"]);
}

#[test]
fn every_number_reads_back_exactly() {
    let table = Shape { is_weighted: true, ..Shape::default() }.table(1);
    for flags in
        ["", "algorithm=cart number=f32", "algorithm=id3 number=i16", "algorithm=compact max_leaves=9 effort=1"]
    {
        let model = Model::fit(&table, &options(flags)).unwrap();
        let loaded = Model::from_json(&model.to_json()).unwrap();
        assert_eq!(loaded.emit(&options("")).unwrap(), model.emit(&options("")).unwrap());
        assert!((0..table.row_count()).all(|row| loaded.predict(&table.row(row)) == model.predict(&table.row(row))));
    }
}

#[test]
fn damage_is_refused() {
    let saved = run("train examples/iris.arff").ok();
    for (good, bad, words) in [
        ("\"version\": 1", "\"version\": 2", "newer"),
        ("\"children\": [1,2]", "\"children\": [0,2]", "cycle"),
        ("\"children\": [1,2]", "\"children\": [1,99]", "out of range"),
        ("\"children\": [1,2]", "\"children\": [1,1]", "two parents"),
        ("\"feature\": 3", "\"feature\": 4", "out of range"),
        ("[[0,50.0]]", "[[3,50.0]]", "out of range"),
        ("[[0,50.0]]", "[[0,-1]]", "finite number"),
        ("[[0,50.0]]", "[[0,1e999]]", "out of range"),
        ("[[0,50.0]]", "[[0,null]]", "model.json:"),
        ("{\"at_most\": 0.6}", "\"each_label\"", "does not suit"),
        ("\n}", "", "model.json:"),
    ] {
        assert!(saved.contains(good), "{good}");
        run_in(folder(&[("model.json", &saved.replacen(good, bad, 1))]), "show model.json").fails(1, &[words]);
    }
}
