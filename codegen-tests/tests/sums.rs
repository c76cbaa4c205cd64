//! Sums of trees and models of values, in every language and layout.

use codegen_tests::models::Recipe;
use codegen_tests::tables::{Shape, prices};
use codegen_tests::{check, check_model, options, verifiers};
use treegen::{LabelRule, Link, Model};

fn check_both_layouts(recipe: Recipe, seed: u64) {
    let model = recipe.model(seed);
    assert_eq!(Model::from_json(&model.to_json()).unwrap().trees(), model.trees());
    for layout in ["layout=if", "layout=table batch self_test"] {
        check_model(&model, layout, &[]);
    }
}

#[test]
fn values() {
    check_both_layouts(Recipe::VALUE, 1);
    check_both_layouts(Recipe { trees: 1, is_f32: true, ..Recipe::VALUE }, 2);
    check_both_layouts(Recipe { is_mean: true, has_zero_as_missing: true, ..Recipe::VALUE }, 3);
}

#[test]
fn two_labels_with_one_score() {
    check_both_layouts(Recipe::BINARY, 4);
    check_both_layouts(Recipe { label_rule: LabelRule::AtLeast(0.0), has_labels_to_test: false, ..Recipe::BINARY }, 5);
}

#[test]
fn one_score_per_label() {
    check_both_layouts(Recipe::SOFTMAX, 6);
    check_both_layouts(Recipe { link: Link::Sigmoid(0.5), is_f32: true, ..Recipe::SOFTMAX }, 7);
    check_both_layouts(Recipe::FOREST, 8);
}

#[test]
fn one_tree_that_blends_at_some_nodes() {
    let recipe = Recipe { trees: 1, depth: 6, blends: true, ..Recipe::FOREST };
    check_both_layouts(recipe, 9);
    check_model(&recipe.model(11), "missing=heaviest", &[]);
}

#[test]
fn every_link_of_a_value() {
    for link in [Link::Exp, Link::Softplus, Link::SignedSquare, Link::Step, Link::Sigmoid(2.0)] {
        check_model(&Recipe { link, ..Recipe::VALUE }.model(12), "", &[]);
    }
}

#[test]
fn the_minimal_file_of_each_kind() {
    for recipe in [Recipe::VALUE, Recipe::BINARY, Recipe::FOREST] {
        check_model(&Recipe { trees: 2, depth: 2, ..recipe }.model(13), "minimal", &[]);
    }
}

#[test]
fn verify_sees_a_change_to_any_leaf_of_any_tree() {
    let model = Recipe { trees: 3, depth: 1, has_labels_to_test: false, ..Recipe::SOFTMAX }.model(14);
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
