//! The predictor for many rows, against the model's own answer for each.

use codegen_tests::models::RandomModel;
use treegen::{IfMissing, Model, Node, Options, Predictor, Rows, Table, Test, Tree};

use crate::support::folder;

const ROWS: usize = 1300;

/// Row after row. Numbers fall on thresholds and between them, and some indices are no category's.
fn random_rows(model: &Model) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut values = Vec::new();
    for _ in 0..ROWS {
        for feature in model.schema().features() {
            values.push(match (random.u8(..12), feature.categories()) {
                (0, _) => f64::NAN,
                (1, None) => [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY][random.usize(..4)],
                (_, None) => f64::from(random.i32(-400..=400)) / 200.0,
                (_, Some(categories)) => f64::from(random.i32(-1..=categories.len() as i32)),
            });
        }
    }
    values
}

fn transposed(values: &[f64], width: usize) -> Vec<f64> {
    (0..width).flat_map(|feature| values.iter().skip(feature).step_by(width).copied()).collect()
}

#[test]
fn every_kind_of_model_gives_its_own_answers_in_either_order() {
    let kinds = [
        RandomModel::REGRESSION,
        RandomModel::BINARY,
        RandomModel::SOFTMAX,
        RandomModel::FOREST,
        RandomModel { trees: 40, has_wide_tests: false, has_zero_as_missing: true, ..RandomModel::SOFTMAX },
        RandomModel { trees: 40, has_wide_tests: false, ..RandomModel::BINARY },
        RandomModel { trees: 9, depth: 14, has_wide_tests: false, ..RandomModel::FOREST },
        RandomModel { trees: 1, depth: 6, blends: true, ..RandomModel::FOREST },
    ];
    for (seed, kind) in (1..).zip(kinds) {
        let model = kind.model(seed);
        let width = model.schema().features().len();
        let by_row = random_rows(&model);
        let by_column = transposed(&by_row, width);
        let expected: Vec<_> = by_row.chunks(width).map(|row| model.predict(row)).collect();
        let predictor = Predictor::new(&model);
        drop(model);
        let answers = |rows: Rows| predictor.probabilities(rows).or_else(|_| predictor.predict(rows)).unwrap();
        let together = answers(Rows::row_major(&by_row, width));
        for count in [1, 7, 100] {
            let calls = by_row.chunks(count * width).flat_map(|some| answers(Rows::row_major(some, width)));
            assert_eq!(calls.collect::<Vec<_>>(), together, "{kind:?}");
        }
        let narrow: Vec<_> = by_row.iter().map(|&value| value as f32).collect();
        let widened: Vec<_> = narrow.iter().map(|&value| f64::from(value)).collect();
        assert_eq!(answers(Rows::row_major_f32(&narrow, width)), answers(Rows::row_major(&widened, width)));
        for rows in [Rows::row_major(&by_row, width), Rows::column_major(&by_column, width)] {
            if kind.labels == 0 {
                let values: Vec<_> = expected.iter().map(|one| one.value.unwrap()).collect();
                assert_eq!(predictor.predict(rows).unwrap(), values, "{kind:?}");
            } else {
                let labels: Vec<_> = expected.iter().map(|one| one.label).collect();
                let probabilities: Vec<_> = expected.iter().flat_map(|one| one.probabilities.clone()).collect();
                assert_eq!(predictor.classify(rows).unwrap(), labels, "{kind:?}");
                assert_eq!(predictor.probabilities(rows).unwrap(), probabilities, "{kind:?}");
            }
        }
    }
}

#[test]
fn rows_of_the_wrong_shape_and_the_wrong_question_are_refused() {
    let table = Table::read("examples/iris.arff", &Options::new()).unwrap();
    let predictor = Predictor::new(&Model::fit(&table, &Options::new()).unwrap());
    let refusal = |rows| predictor.classify(rows).unwrap_err().to_string();
    assert!(refusal(Rows::row_major(&[0.0; 6], 3)).contains("the model needs 4"));
    assert!(refusal(Rows::column_major(&[], 0)).contains("the model needs 4"));
    assert!(refusal(Rows::column_major(&[0.0; 6], 4)).contains("whole rows"));
    assert!(predictor.predict(&table).unwrap_err().to_string().contains("`classify`"));
    assert_eq!(predictor.probabilities(Rows::row_major(&[], 4)).unwrap(), [0.0; 0]);
}

#[test]
fn rows_read_for_one_model_do_not_serve_another_that_tests_more() {
    let testing = |feature: usize| {
        let split = Node::test(feature, Test::AtMost(1.0), [1, 2], IfMissing::Branch(0));
        let tree = Tree::new([split, Node::scalar(1.0), Node::scalar(2.0)]);
        Model::builder("doors").numeric("width").numeric("height").trees([tree]).build().unwrap()
    };
    let dir = folder(&[("rows.csv", "width,height\n3,4\n")]);
    let rows = testing(0).read_rows(dir.path().join("rows.csv"), &Options::new()).unwrap();
    assert!(rows.row(0)[0] == 3.0 && rows.row(0)[1].is_nan());
    assert_eq!(Predictor::new(&testing(0)).predict(&rows).unwrap(), [2.0]);
    assert!(Predictor::new(&testing(1)).predict(&rows).unwrap_err().message().contains("without `height`"));
    assert!(Model::fit(&rows, &Options::new()).unwrap_err().message().contains("one model tests"));
}

#[test]
fn a_feature_may_have_more_thresholds_than_two_bytes_count() {
    const SPLITS: usize = 8191;
    // Each tree is a binary search of its own thresholds, and each leaf has a value of its own.
    let tree = |number: usize| {
        let split = |id: usize| {
            let level = (id + 1).ilog2();
            let middle = ((id + 1 - (1 << level)) as f64 + 0.5) / f64::from(1 << level);
            Node::test(0, Test::AtMost(middle + number as f64 * 1e-6), [2 * id + 1, 2 * id + 2], IfMissing::Branch(1))
        };
        Tree::new((0..SPLITS).map(split).chain((0..=SPLITS).map(|leaf| Node::scalar(leaf as f64))).collect::<Vec<_>>())
    };
    let model = Model::builder("fine").numeric("x").trees((0..10).map(tree)).build().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<_> = (0..3000).map(|_| random.f64()).chain([f64::NAN, -1.0, 2.0]).collect();
    let expected: Vec<_> = rows.iter().map(|&x| model.predict(&[x]).value.unwrap()).collect();
    assert_eq!(Predictor::new(&model).predict(Rows::row_major(&rows, 1)).unwrap(), expected);
}
