//! Ensembles and regression models, in every language and layout.

use codegen_tests::models::RandomModel;
use codegen_tests::tables::{Shape, prices};
use codegen_tests::{check, check_model, options, verifiers};
use treegen::{LabelRule, Link, Model};

fn check_both_layouts(random_model: RandomModel, seed: u64) {
    let model = random_model.model(seed);
    assert_eq!(Model::from_json(&model.to_json()).unwrap().trees(), model.trees());
    for layout in ["layout=if", "layout=table batch self_test"] {
        check_model(&model, layout, &[]);
    }
}

#[test]
fn values() {
    check_both_layouts(RandomModel::REGRESSION, 1);
    check_both_layouts(RandomModel { trees: 1, is_f32: true, ..RandomModel::REGRESSION }, 2);
    check_both_layouts(RandomModel { is_mean: true, has_zero_as_missing: true, ..RandomModel::REGRESSION }, 3);
}

#[test]
fn two_labels_with_one_score() {
    check_both_layouts(RandomModel::BINARY, 4);
    check_both_layouts(
        RandomModel { label_rule: LabelRule::AtLeast(0.0), has_categories: false, ..RandomModel::BINARY },
        5,
    );
}

#[test]
fn one_score_per_label() {
    check_both_layouts(RandomModel::SOFTMAX, 6);
    check_both_layouts(RandomModel { links: &[Link::Sigmoid(0.5)], is_f32: true, ..RandomModel::SOFTMAX }, 7);
    check_both_layouts(RandomModel::FOREST, 8);
}

#[test]
fn one_tree_that_blends_at_some_nodes() {
    let random_model = RandomModel { trees: 1, depth: 6, blends: true, ..RandomModel::FOREST };
    check_both_layouts(random_model, 9);
    check_model(&random_model.model(11), "missing=heaviest", &[]);
}

#[test]
fn every_link_alone_or_in_a_chain() {
    let chains: [&[Link]; 4] =
        [&[Link::Exp], &[Link::Softplus], &[Link::Step], &[Link::SignedSquare, Link::Sigmoid(0.25), Link::Exp]];
    for links in chains {
        check_model(&RandomModel { links, ..RandomModel::REGRESSION }.model(12), "", &[]);
    }
    let calibrated = RandomModel { links: &[Link::Softmax, Link::Sigmoid(3.0)], ..RandomModel::SOFTMAX };
    check_model(&calibrated.model(12), "", &[]);
}

#[test]
fn a_cutoff_on_one_of_two_scores() {
    let label_rule = LabelRule::Cutoff { label: 0, at_least: 0.625 };
    let forest = RandomModel { labels: 2, scores: 2, label_rule, ..RandomModel::FOREST };
    check_model(&forest.model(15), "batch", &[]);
    check_model(&RandomModel { trees: 1, blends: true, ..forest }.model(16), "", &[]);
}

#[test]
fn the_minimal_file_of_each_kind() {
    for random_model in [RandomModel::REGRESSION, RandomModel::BINARY, RandomModel::FOREST] {
        check_model(&RandomModel { trees: 2, depth: 2, ..random_model }.model(13), "minimal", &[]);
    }
}

#[test]
fn verify_sees_a_change_to_any_leaf_of_any_tree() {
    let model = RandomModel { trees: 3, depth: 1, has_categories: false, ..RandomModel::SOFTMAX }.model(14);
    let (lang, verifier) = verifiers().next().unwrap();
    let options = options("name=Rule layout=if").lang(lang);
    let source = model.emit(&options).unwrap();
    let leaves: Vec<_> =
        source.lines().enumerate().filter(|(_, line)| line.contains("] += ") || line.contains("] -= ")).collect();
    assert_eq!(leaves.len(), 6, "{source}");
    for (number, line) in leaves {
        let changed = line.replace(';', " + 0.001;");
        let lines: Vec<_> =
            source.lines().enumerate().map(|(at, line)| if at == number { &changed } else { line }).collect();
        let error = verifier.verify_source(&model, &options, &[], &lines.join("\n")).unwrap_err();
        assert!(error.message().contains("differs from the model"), "{error}");
    }
}

#[test]
fn learned_models() {
    let labels = Shape { is_weighted: true, ..Shape::default() }.table(1);
    for flags in ["algorithm=boost trees=3 number=i16", "algorithm=forest trees=3", "algorithm=cart missing=learned"] {
        check(&labels, flags);
    }
    check(&prices(), "algorithm=cart");
    check(&prices(), "max_bytes=600");
}
