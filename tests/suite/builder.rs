//! Models from the builder, through the library and every command.

use codegen_tests::models::RandomModel;
use treegen::{IfMissing, LabelRule, Link, Model, ModelBuilder, Node, Test, Tree};

use crate::support::{folder, run_in};

fn stump(test: Test, missing: usize, low: f64, high: f64) -> Tree {
    Tree::new([Node::test(0, test, [1, 2], IfMissing::Branch(missing)), Node::scalar(low), Node::scalar(high)])
}

fn price() -> ModelBuilder {
    let trees = [stump(Test::Below(2.0), 1, 1.0, 2.0), stump(Test::AtMost(2.0), 0, 10.0, 20.0)];
    Model::builder("shop").numeric("size").value("price").base([100.0]).trees(trees)
}

#[test]
fn an_ensemble_follows_each_nodes_own_comparison_and_missing_rule() {
    let model = price().build().unwrap();
    assert_eq!(
        [1.0, 2.0, 3.0, f64::NAN].map(|size| model.predict(&[size]).value.unwrap()),
        [111.0, 112.0, 122.0, 112.0]
    );
    assert_eq!(
        price().divided_by(2.0).link(Link::SignedSquare).build().unwrap().predict(&[3.0]).value.unwrap(),
        61.0 * 61.0
    );
}

#[test]
fn links_run_in_the_order_given() {
    let value = |links: [Link; 2]| {
        let model = price().link(links[0]).link(links[1]).build().unwrap();
        Model::from_json(&model.to_json()).unwrap().predict(&[3.0]).value.unwrap()
    };
    assert_eq!(value([Link::Exp, Link::Step]), 1.0);
    assert!((value([Link::Step, Link::Exp]) - std::f64::consts::E).abs() < 1e-15);
}

#[test]
fn a_cutoff_chooses_between_two_labels_with_a_score_each() {
    let labels = |rule: LabelRule| {
        let split = Node::test(0, Test::AtMost(2.0), [1, 2], IfMissing::Branch(0));
        let tree = Tree::new([split, Node::shares([0.75, 0.25]), Node::shares([0.125, 0.875])]);
        let model =
            Model::builder("doors").numeric("width").labels("fits", ["no", "yes"]).label_rule(rule).trees([tree]);
        model.build().map(|model| [1.0, 3.0].map(|width| model.predict(&[width]).label))
    };
    assert_eq!(labels(LabelRule::Largest).unwrap(), [0, 1]);
    assert_eq!(labels(LabelRule::Cutoff { label: 1, at_least: 0.25 }).unwrap(), [1, 1]);
    assert_eq!(labels(LabelRule::Cutoff { label: 1, at_least: 0.9 }).unwrap(), [0, 0]);
    assert_eq!(labels(LabelRule::Cutoff { label: 0, at_least: 0.8 }).unwrap(), [1, 1]);
    assert!(labels(LabelRule::Cutoff { label: 2, at_least: 0.5 }).is_err());
}

#[test]
fn an_unsound_model_is_refused() {
    let split = |feature, test, children: [usize; 2], missing| {
        Tree::new([Node::test(feature, test, children, missing), Node::scalar(0.0), Node::scalar(1.0)])
    };
    let first = || IfMissing::Branch(0);
    for (tree, words) in [
        (split(1, Test::AtMost(0.0), [1, 2], first()), "out of range"),
        (split(0, Test::AtMost(0.0), [0, 2], first()), "cycle"),
        (split(0, Test::AtMost(f64::NAN), [1, 2], first()), "tree 2"),
        (split(0, Test::OneOf(vec![0]), [1, 2], first()), "does not suit"),
        (split(0, Test::AtMost(0.0), [1, 2], IfMissing::Branch(2)), "tree 2"),
        (split(0, Test::AtMost(0.0), [1, 2], IfMissing::Blend(vec![1.0, 1.0])), "can blend"),
        (Tree::new([Node::scalar(f64::INFINITY)]), "tree 2"),
        (Tree::new([Node::scalar(1.0)]).adding_to(1), "tree 2"),
        (Tree::new([]), "tree 2"),
    ] {
        let error = price().trees([tree]).build().unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn the_commands_take_a_regression_model() {
    let rows = "size,price\n1,111\n2,112\n3,126\n,112\n";
    let dir = folder(&[("shop.json", &price().build().unwrap().to_json()), ("rows.csv", rows)]);
    assert_eq!(run_in(&dir, "predict shop.json rows.csv").ok(), "price\n111.0\n112.0\n122.0\n112.0\n");
    let scores: serde_json::Value =
        serde_json::from_str(&run_in(&dir, "eval shop.json --test rows.csv --format json").ok()).unwrap();
    assert_eq!((scores["rmse"].as_f64(), scores["mae"].as_f64()), (Some(2.0), Some(1.0)));
    assert!(run_in(&dir, "show shop.json").ok().contains("2 trees"));
    assert!(run_in(&dir, "show shop.json --tree 2").ok().starts_with("size <= 2 or missing: 10\nsize > 2: 20\n"));
    run_in(&dir, "show shop.json --tree 3").fails(2, &["2 trees"]);
    let report = run_in(&dir, "report shop.json --test rows.csv").ok();
    assert!(
        report.contains("treegen show shop.json --tree 1") && report.contains("residuals") && !report.contains("ROC")
    );
    run_in(&dir, "report shop.json").fails(2, &["--test"]);
}

#[test]
fn a_report_on_an_ensemble_scores_its_labels() {
    let model = RandomModel { has_categories: false, ..RandomModel::SOFTMAX }.model(1);
    let dir = folder(&[("sum.json", &model.to_json()), ("rows.csv", "n0,n1,n2,n3,class\n1,2,0,1,c0\n-1,0,1,,c2\n")]);
    let report = run_in(&dir, "report sum.json --test rows.csv").ok();
    assert!(report.contains("Confusion matrix") && report.contains("any one of the 12 trees"));
}

#[test]
fn categories_that_no_row_had_share_one_branch() {
    let labels = (0..8000).map(|label| format!("v{label}")).collect::<Vec<_>>().join(",");
    let rows: String =
        (0..400).map(|row| format!("v{},v{},{}\n", row % 20, row / 20 % 2, ["x", "y"][(row + row / 20) % 2])).collect();
    let table = format!(
        "@relation r\n@attribute a {{{labels}}}\n@attribute b {{{labels}}}\n@attribute c {{x,y}}\n@data\n{rows}"
    );
    let saved = run_in(folder(&[("t.arff", &table)]), "train t.arff --algorithm id3").ok();
    let model = Model::from_json(&saved).unwrap();
    assert!(model.node_count() > 16_000, "J48 counts a leaf per label");
    assert!(model.trees()[0].nodes().len() < 100);
}
