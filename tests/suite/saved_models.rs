//! The model file.

use codegen_tests::tables::Shape;
use treegen::Model;

use crate::support::{folder, options, run, run_in};

/// One model, as each format version saved it. They must open for good, so they are never written again.
const VERSION_1: &str = include_str!("../models/version-1.json");
const VERSION_2: &str = include_str!("../models/version-2.json");
const VERSION_3: &str = include_str!("../models/version-3.json");

#[test]
fn a_file_of_every_version_opens_whole() {
    for saved in [VERSION_1, VERSION_2, VERSION_3] {
        assert_eq!(Model::from_json(saved).unwrap().to_json(), VERSION_3);
        let rows = "clay,drift,fired\nred,\"0,25\",02/01/2024\nbuff,0,04/01/2024\ngrey,-,20/03/2024\n";
        let dir = folder(&[("model.json", saved), ("rows.csv", rows)]);
        assert_eq!(run_in(&dir, "predict model.json rows.csv").ok(), "result\nsound\ncracked\nwarped\n");
    }
}

#[test]
fn version_1_with_empty_branches_gives_the_same_tree_and_code() {
    let dir = folder(&[("doors.json", include_str!("../models/version-1-empty-branches.json")), ("doors.arff", DOORS)]);
    for command in ["show", "--lang c", "train"] {
        let [saved, learned] = ["doors.json", "doors.arff"].map(|file| run_in(&dir, &format!("{command} {file}")).ok());
        assert_eq!(saved, learned);
    }
}

#[test]
fn version_2_keeps_its_real_rows_under_class_weights() {
    let dir = folder(&[("doors.json", include_str!("../models/version-2-class-weights.json"))]);
    let shown_by_version_2 = include_str!("../models/version-2-class-weights.txt");
    run_in(&dir, "train doors.json -o again.json").ok();
    for file in ["doors.json", "again.json"] {
        assert_eq!(run_in(&dir, &format!("show {file} --format nodes")).ok(), shown_by_version_2);
    }
}

#[test]
fn version_2_keeps_an_imported_models_inputs_and_covers() {
    let saved = Model::from_json(include_str!("../models/version-2-zeros.json")).unwrap();
    let file = include_bytes!("../models/imported/lightgbm-zeros.txt");
    let imported = Model::parse("lightgbm-zeros.txt", file, &options("")).unwrap();
    assert_eq!(saved.trees(), imported.trees());
    assert_eq!(saved.predict(&[0.0, 0.0]), imported.predict(&[f64::NAN, f64::NAN]));
    assert_ne!(saved.predict(&[0.0, 0.0]), saved.predict(&[1e-30, 1e-30]));
}

const DOORS: &str = "@relation r\n@attribute wood {ash,elm,oak,yew,fir}\n@attribute c {x,y}\n@data\nelm,x\nelm,x\nyew,y\nyew,y\nyew,y\n";

#[test]
fn damage_to_version_1_is_refused() {
    for (good, bad) in [
        ("[1,8]", "[0,8]"),
        ("[1,8]", "[1,99]"),
        ("\"feature\": 1", "\"feature\": 9"),
        ("{\"one_of\": [0]}", "\"each_label\""),
        ("[[2,4.0]]}]", "[[7,4.0]]}]"),
    ] {
        assert!(VERSION_1.contains(good), "{good}");
        assert!(Model::from_json(&VERSION_1.replacen(good, bad, 1)).is_err(), "{bad}");
    }
}

#[test]
fn a_saved_model_opens_with_its_keys_in_any_order() {
    let format = "\"format\": \"treegen-model\"";
    let (rest, _) = VERSION_1.rsplit_once('}').unwrap();
    let last = format!("{},{}{format}}}", rest.replace(&format!("{format},"), ""), "\n".repeat(5000));
    assert_eq!(run_in(folder(&[("model.json", &last)]), "train model.json").ok(), VERSION_3);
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
    run_in(&dir, "iris.json -M 3").fails(2, &["--min-leaf", "trained model"]);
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
        ("\"version\": 3", "\"version\": 4", "newer"),
        ("\"children\": [1,2]", "\"children\": [0,2]", "cycle"),
        ("\"children\": [1,2]", "\"children\": [1,99]", "out of range"),
        ("\"children\": [1,2]", "\"children\": [1,1]", "two parents"),
        ("\"feature\": 3", "\"feature\": 4", "out of range"),
        ("[[0,50.0]]", "[[3,50.0]]", "out of range"),
        ("[[0,50.0]]", "[[0,-1]]", "finite number"),
        ("[[0,50.0]]", "[[0,1e999]]", "out of range"),
        ("[[0,50.0]]", "[[0,null]]", "model.json:"),
        ("{\"at_most\": 0.6}", "{\"one_of\": [0]}", "does not suit"),
        ("[50.0,100.0]", "[50.0]", "weight"),
        ("\"divisor\": 1.0", "\"divisor\": 0.0", "divisor"),
        ("\n}", "", "model.json:"),
    ] {
        assert!(saved.contains(good), "{good}");
        run_in(folder(&[("model.json", &saved.replacen(good, bad, 1))]), "show model.json").fails(1, &[words]);
    }
}
