//! The code that a reviewer would see. `INSTA_UPDATE=always cargo test -p codegen-tests` refreshes it.

use codegen_tests::LANGUAGES;
use codegen_tests::tables::example;
use treegen::{Model, Options};

#[test]
fn ball_and_iris() {
    for name in ["ball", "iris"] {
        let model = Model::fit(&example(&format!("{name}.arff")), &Options::new()).unwrap();
        for lang in LANGUAGES {
            insta::assert_snapshot!(format!("{name}-{lang}"), model.emit(&Options::new().lang(lang)).unwrap());
        }
    }
}
