//! The code that a reviewer would see. `INSTA_UPDATE=always cargo test -p codegen-tests` refreshes it.

use codegen_tests::models::RandomModel;
use codegen_tests::tables::example;
use codegen_tests::{options, options_for};
use treegen::{Lang, Model};

/// Between them, these have every option about the output.
const CASES: &[(&str, &str, &str)] = &[
    ("ball", "ball.arff", ""),
    ("iris", "iris.arff", ""),
    ("firmware", "weather.arff", "number=i16 missing=heaviest layout=table self_test=4"),
    ("batch", "weather.arff", "number=f32 laplace batch name=Play"),
    ("minimal", "ball.arff", "minimal missing=heaviest"),
];

#[test]
fn every_output_option() {
    for (name, table, flags) in CASES {
        let model = Model::fit(&example(table), &options(flags)).unwrap();
        for &lang in Lang::ALL {
            insta::assert_snapshot!(format!("{name}-{lang}"), model.emit(&options_for(lang, flags)).unwrap());
        }
    }
}

#[test]
fn ensembles() {
    let cases = [("sum", RandomModel::BINARY, ""), ("value-table", RandomModel::REGRESSION, "layout=table minimal")];
    for (name, random_model, flags) in cases {
        let model = RandomModel { trees: 2, depth: 2, has_categories: false, ..random_model }.model(1);
        for &lang in Lang::ALL {
            insta::assert_snapshot!(format!("{name}-{lang}"), model.emit(&options_for(lang, flags)).unwrap());
        }
    }
}

#[test]
fn a_c_header_beside_its_file() {
    let model = Model::fit(&example("ball.arff"), &options("")).unwrap();
    insta::assert_snapshot!("ball-header", model.emit_files(&options(""), "rule.c").unwrap()[0].text());
}
