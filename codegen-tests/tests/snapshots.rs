//! The code that a reviewer would see. `INSTA_UPDATE=always cargo test -p codegen-tests` refreshes it.

use codegen_tests::tables::example;
use codegen_tests::{LANGUAGES, options};
use treegen::Model;

/// Between them, these have every option about the output.
const CASES: &[(&str, &str, &str)] = &[
    ("ball", "ball.arff", ""),
    ("iris", "iris.arff", ""),
    ("firmware", "weather.arff", "number=i16 missing=heaviest layout=table self_test=4"),
    ("batch", "weather.arff", "number=f32 laplace batch name=Play"),
];

#[test]
fn every_output_option() {
    for (name, table, flags) in CASES {
        let model = Model::fit(&example(table), &options(flags)).unwrap();
        for lang in LANGUAGES {
            insta::assert_snapshot!(format!("{name}-{lang}"), model.emit(&options(flags).lang(lang)).unwrap());
        }
    }
}

#[test]
fn a_c_header_beside_its_file() {
    let model = Model::fit(&example("ball.arff"), &options("")).unwrap();
    insta::assert_snapshot!("ball-header", model.emit_files(&options(""), "rule.c").unwrap()[0].text());
}
