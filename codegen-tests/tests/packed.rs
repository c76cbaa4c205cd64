//! The packed layout, in the languages that have it.

use codegen_tests::tables::{Shape, arff, example, offsets, prices, slanted};
use codegen_tests::{options, options_for, strict};
use treegen::{IfMissing, Lang, Leaf, Model, Node, Table, Test, Tree};

fn check(model: &Model, flags: &str, tables: &[&Table]) {
    for (lang, verifier) in [Lang::C, Lang::Rust].into_iter().filter_map(|lang| Some((lang, strict(lang)?))) {
        assert!(model.emit(&options_for(lang, flags)).unwrap().contains("packed_bits"), "{lang} with `{flags}`");
        if let Err(error) = verifier.verify(model, &options_for(lang, flags), tables) {
            panic!("{lang} with `{flags}`: {error}");
        }
    }
}

fn learn_and_check(table: &Table, flags: &str) {
    check(&Model::fit(table, &options(flags)).unwrap(), flags, &[table]);
}

#[test]
fn models_for_a_budget() {
    learn_and_check(&Shape::default().table(1), "max_bytes=1000 batch self_test=50");
    learn_and_check(&slanted(300, 2, 2), "max_bytes=600 number=f32 minimal");
    learn_and_check(&prices(), "max_bytes=600 number=i16");
}

#[test]
fn boosted_trees_for_a_budget() {
    let table = slanted(300, 2, 3);
    let model = Model::fit(&table, &options("max_bytes=800")).unwrap();
    assert!(model.trees().len() > 1);
    check(&model, "batch", &[&table]);
}

#[test]
fn single_trees() {
    let packed = "layout=packed missing=heaviest";
    learn_and_check(&Shape::default().table(3), &format!("{packed} number=f32 explain"));
    learn_and_check(&Shape::default().table(4), &format!("{packed} number=i32 algorithm=cart"));
    learn_and_check(&example("ball.arff"), packed);
}

#[test]
fn numbers_of_any_size_and_sign() {
    let values = ["-1e300", "-3", "-1e-300", "0", "1e-310", "1700000000001", "1700000000002", "1e300", "?"];
    let rows: String = (0..180).map(|row| format!("{},{}\n", values[row % 9], ["x", "y", "z"][row % 9 % 3])).collect();
    let table = arff(&format!("@relation r\n@attribute v numeric\n@attribute c {{x,y,z}}\n@data\n{rows}"));
    learn_and_check(&table, "max_bytes=600");
}

#[test]
fn a_forest_of_votes_and_an_enum_of_many_categories() {
    let vote = |label: u32| Node::Leaf(Leaf::Shares { parts: vec![(label, 1.0)], whole: 1.0 });
    let stump = |feature, test, labels: [u32; 2]| {
        Tree::new([Node::test(feature, test, [1, 2], IfMissing::Branch(1)), vote(labels[0]), vote(labels[1])])
    };
    let model = Model::builder("votes")
        .numeric("size")
        .nominal("code", (0..300).map(|code| format!("c{code}")))
        .labels("class", ["x", "y", "z"])
        .divided_by(3.0)
        .trees([
            stump(0, Test::AtMost(-1.5), [0, 1]),
            stump(0, Test::IsKnown, [2, 1]),
            stump(1, Test::OneOf(vec![0, 256, 299]), [2, 0]),
        ]);
    check(&model.build().unwrap(), "layout=packed", &[]);
}

#[test]
fn features_and_targets_with_large_offsets() {
    let table = offsets();
    let model = Model::fit(&table, &options("max_bytes=1000")).unwrap();
    assert!(model.score_regression(&table).unwrap().rmse < 15.0);
    check(&model, "", &[&table]);
}

#[test]
fn a_language_that_cannot_pack_refuses_the_layout() {
    let model = Model::fit(&example("iris.arff"), &options("max_bytes=400")).unwrap();
    for lang in [Lang::Java, Lang::Go, Lang::Python, Lang::JavaScript] {
        let error = model.emit(&options_for(lang, "layout=packed")).unwrap_err();
        assert!(error.message().contains("is for Rust and C"), "{error}");
        assert!(model.emit(&options_for(lang, "layout=table")).is_ok());
    }
}
