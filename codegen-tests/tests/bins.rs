//! Ensembles that are worked out by bins, in generated code and in the library.

use codegen_tests::models::RandomModel;
use codegen_tests::tables::Shape;
use codegen_tests::{STRICT_C, check_model, compiler, options, options_for, strict, tools};
use treegen::{IfMissing, Lang, Model, Node, Options, Predictor, Test, Tree};

const REGRESSION: RandomModel = RandomModel { has_wide_tests: false, ..RandomModel::REGRESSION };
const NUMBERS: RandomModel = RandomModel { has_categories: false, ..REGRESSION };
const FOREST: RandomModel = RandomModel { has_wide_tests: false, ..RandomModel::FOREST };
const FLAGS: &str = "layout=table batch name=rule";

/// `marks` are what its C must hold, to show that it has the shape which the test is about.
fn check(model: &Model, marks: &[&str]) {
    let source = model.emit(&options_for(Lang::C, FLAGS)).unwrap();
    for mark in ["rule_quantise_row"].iter().chain(marks) {
        assert!(source.contains(mark), "no `{mark}`");
    }
    for lang in [Lang::C, Lang::Rust, Lang::Java, Lang::Go] {
        let Some(verifier) = strict(lang) else { continue };
        verifier.verify(model, &options_for(lang, FLAGS), &[]).unwrap_or_else(|error| panic!("{lang}: {error}"));
    }
}

fn check_random(random_model: RandomModel, seed: u64, marks: &[&str]) {
    let model = random_model.model(seed);
    check(&model, marks);
    check_library(&model, random_model.fineness);
}

/// A table's answers are those of its rows one by one, to the bit.
fn check_library(model: &Model, fineness: i32) {
    let random = &mut fastrand::Rng::with_seed(1);
    let features = model.schema().features();
    let mut text = features.iter().map(|feature| feature.name()).collect::<Vec<_>>().join(",");
    let mut rows = vec![Vec::new(); 2100];
    for row in &mut rows {
        for (at, feature) in features.iter().enumerate() {
            let (value, cell) = match feature.categories() {
                _ if random.u8(..8) == 0 => (f64::NAN, "?".to_owned()),
                Some(labels) => Some(random.usize(..labels.len())).map(|at| (at as f64, labels[at].clone())).unwrap(),
                None => {
                    let value = f64::from(random.i32(-fineness..=fineness)) / f64::from(fineness / 2);
                    (value, value.to_string())
                }
            };
            row.push(value);
            text.extend([if at == 0 { "\n" } else { "," }, &cell]);
        }
    }
    let folder = tools::folder(&[("rows.csv", &text)]);
    let table = model.read_rows(folder.path().join("rows.csv"), &Options::new()).unwrap();
    let predictions: Vec<_> = rows.iter().map(|row| model.predict(row)).collect();
    let answers: Vec<_> = predictions.iter().map(|one| one.value.unwrap_or(one.label as f64)).collect();
    let predictor = Predictor::new(model);
    if model.predicts_value() {
        assert_eq!(predictor.predict(&table).unwrap(), answers);
    } else {
        assert!(predictor.classify(&table).unwrap().into_iter().map(|label| label as f64).eq(answers));
        let probabilities: Vec<_> = predictions.into_iter().flat_map(|one| one.probabilities).collect();
        assert_eq!(predictor.probabilities(&table).unwrap(), probabilities);
    }
}

#[test]
fn small_trees_are_swept() {
    check_random(RandomModel { trees: 75, has_zero_as_missing: true, ..REGRESSION }, 1, &["sweep_mask"]);
    let classes = RandomModel { is_f32: true, has_categories: false, fineness: 4, ..RandomModel::SOFTMAX };
    check_random(classes, 2, &["sweep_skipped"]);
    check_random(FOREST, 3, &["sweep_skipped", "add_leaf"]);
}

#[test]
fn more_thresholds_than_a_byte_holds() {
    check_random(RandomModel { trees: 150, depth: 5, fineness: 2000, ..NUMBERS }, 4, &["uint8_t rule_sweep_bound"]);
    check_random(RandomModel { trees: 50, depth: 10, fineness: 20_000, ..NUMBERS }, 5, &["uint16_t rule_walk_bound"]);
}

#[test]
fn deep_trees_are_walked_to_the_end() {
    let deep = RandomModel { depth: 40, is_lopsided: true, trees: 70, ..FOREST };
    check_random(deep, 6, &["finish_trees", "walk_mask"]);
    let too_many_leaves_to_sweep = RandomModel { depth: 260, trees: 20, has_categories: false, fineness: 8, ..deep };
    check_random(too_many_leaves_to_sweep, 9, &["finish_rows"]);
}

#[test]
fn learned_ensembles_in_integers() {
    let table = Shape::default().table(1);
    for flags in ["algorithm=boost trees=8 number=i16", "algorithm=forest trees=9 number=i32"] {
        let model = Model::fit(&table, &options(flags)).unwrap();
        check(&model, &["bin_of_category"]);
    }
}

#[test]
fn only_categories_are_tested() {
    let stump = |label: u32| {
        let leaves = [Node::scalar(0.5), Node::scalar(label.into())];
        Tree::new([&[Node::test(0, Test::OneOf(vec![label]), [1, 2], IfMissing::Branch(1))], &leaves[..]].concat())
    };
    let builder = Model::builder("labels").nominal("code", (0..12).map(|label| format!("v{label}")));
    check(&builder.trees((0..10).map(stump)).build().unwrap(), &["bin_of_category"]);
}

fn stumps(tests: &[Test], has_one_way_for_missing: bool) -> Model {
    let stump = |(number, test): (usize, &Test)| {
        let missing = IfMissing::Branch(if has_one_way_for_missing { 1 } else { number % 2 });
        Tree::new([
            Node::test(0, test.clone(), [1, 2], missing),
            Node::scalar(0.0),
            Node::scalar(f64::from(1 << (number % 20))),
        ])
    };
    Model::builder("stumps").numeric("n0").trees(tests.iter().enumerate().map(stump)).build().unwrap()
}

#[test]
fn a_quantiser_that_fills_its_byte() {
    for count in [255, 256] {
        let tests: Vec<_> = (0..count).map(|step| Test::AtMost(f64::from(step - 128) / 100.0)).collect();
        let model = stumps(&tests, true);
        check(&model, &[if count == 255 { "QUANTISERS 1u" } else { "QUANTISERS 2u" }]);
        check_library(&model, 200);
    }
}

#[test]
fn both_zeros_are_zero() {
    let around_zero = [Test::Below(0.0), Test::Below(-0.0), Test::Below(1.0), Test::Below(-1.0)];
    let at_most = around_zero.clone().map(|test| if let Test::Below(at) = test { Test::AtMost(at) } else { test });
    for tests in [around_zero, at_most] {
        let model = stumps(&[tests.clone(), tests].concat(), false);
        let folder = tools::folder(&[("rows.csv", "n0\n-0.0\n0.0\n")]);
        let table = model.read_rows(folder.path().join("rows.csv"), &Options::new()).unwrap();
        check_model(&model, "layout=table", &[&table]);
    }
}

#[test]
fn thresholds_at_the_ends_of_the_numbers() {
    for test in [Test::Below(0.0), Test::AtMost(0.0)] {
        let tests = [test, Test::Below(-f64::MAX), Test::AtMost(f64::MAX)];
        check_model(&stumps(&[tests.clone(), tests.clone(), tests].concat(), false), "layout=table batch", &[]);
    }
}

#[test]
fn optimising_compilers_keep_the_answers() {
    let commands = [
        "gcc -O3 -march=native",
        "clang -O3 -march=native",
        "c++ -x c++ -std=c++11 -O2 -fsanitize=address,undefined -fno-sanitize-recover",
    ];
    let deep = RandomModel { depth: 260, trees: 20, is_lopsided: true, fineness: 8, ..NUMBERS };
    for model in [REGRESSION.model(7), deep.model(8)] {
        assert!(model.emit(&options_for(Lang::C, FLAGS)).unwrap().contains("quantise_row"));
        for verifier in commands.iter().filter_map(|command| compiler(Lang::C, &format!("{command} {STRICT_C}"))) {
            verifier.verify(&model, &options(FLAGS), &[]).unwrap();
        }
    }
}
