//! Trees and tables that are past what one function, method or class can hold.

use codegen_tests::tables::{Shape, arff, staircase};
use codegen_tests::{check, check_model, options, tools};
use treegen::{Lang, Model, Protocol, Trainer, TreeFormat};

#[test]
fn a_tree_of_over_13_000_nodes() {
    let table = Shape { rows: 30_000, labels: &[], missing: 0.0, noise: 0.25, ..Shape::default() }.table(1);
    assert!(check(&table, "algorithm=id3 batch").node_count() > 13_000);
}

#[test]
fn a_tree_5_000_levels_deep() {
    // The test's own thread has a small stack, which any recursion by level would overflow.
    let table = staircase(5001);
    let flags = "algorithm=id3 prune=error confidence=0.5";
    let model = check(&table, flags);
    assert_eq!(model.depth(), 5000);
    assert_eq!(Model::from_json(&model.to_json()).unwrap().depth(), 5000);
    for format in [TreeFormat::Text, TreeFormat::Rules, TreeFormat::Nodes, TreeFormat::Dot, TreeFormat::Svg] {
        assert!(model.show(format).unwrap().lines().count() > 5000);
    }
    assert!(
        Trainer::new(&table, &options(flags))
            .unwrap()
            .report(&Protocol::Test(&table), false)
            .unwrap()
            .contains("depth 5000")
    );
}

#[test]
fn thousands_of_categories() {
    let labels: Vec<_> = (0..2400).map(|label| format!("label {label}")).collect();
    let labels: Vec<_> = labels.iter().map(String::as_str).collect();
    let table =
        Shape { rows: 40_000, names: &["size", "code"], labels: &labels, missing: 0.0, noise: 0.0, ..Shape::default() }
            .table(2);
    assert!(check(&table, "algorithm=id3 max_depth=2").node_count() > 2400);
    check(&table, "algorithm=cart prune=none max_depth=4 missing=heaviest");
}

fn with_categories(count: usize) -> Model {
    let labels = (0..count).map(|label| format!("v{label}")).collect::<Vec<_>>().join(",");
    let table = arff(&format!("@relation r\n@attribute zip {{{labels}}}\n@attribute c {{x}}\n@data\nv1,x\n"));
    Model::fit(&table, &options("")).unwrap()
}

#[test]
fn java_refuses_an_enum_that_it_cannot_hold() {
    let java = |labels| with_categories(labels).emit(&options("lang=java"));
    assert!(!java(2400).unwrap().contains("javac 17") && java(2401).unwrap().contains("javac 17"));
    check_model(&with_categories(3400), "", &[]);
    let error = java(3401).unwrap_err().to_string();
    assert!(error.contains("`zip`") && error.contains("--ignore"), "{error}");
}

#[test]
fn thousands_of_features() {
    let names: Vec<_> = (0..1600).map(|feature| format!("f{feature}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let table = Shape { rows: 1500, names: &names, labels: &[], missing: 0.0, ..Shape::default() }.table(3);
    assert!(check(&table, "algorithm=random self_test=20 batch").node_count() > 600);
}

#[test]
fn hotspot_compiles_every_method() {
    if !tools::has("javac") {
        return;
    }
    let table = Shape { rows: 20_000, noise: 0.3, ..Shape::default() }.table(4);
    let source = Model::fit(&table, &options("unpruned missing=heaviest"))
        .unwrap()
        .emit(&options("").lang(Lang::Java).name("Rule"))
        .unwrap();
    let folder = tools::folder(&[("Rule.java", &source)]);
    tools::run(folder.path(), "javac Rule.java");
    let listing = tools::run(folder.path(), "javap -c -p Rule.class");
    let offsets = listing
        .lines()
        .filter(|line| line.ends_with("return"))
        .filter_map(|line| line.split(':').next()?.trim().parse::<usize>().ok());
    assert!((2000..6000).contains(&offsets.max().unwrap()));
}

#[test]
fn rust_takes_an_enum_of_20_000_categories() {
    let source = with_categories(20_000).emit(&options("")).unwrap();
    tools::run(
        tools::folder(&[("rule.rs", &source)]).path(),
        "rustc --edition 2021 --crate-type lib --emit metadata rule.rs",
    );
}
