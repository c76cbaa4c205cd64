//! Every learner, number type, layout and rule for missing values, in every language.

use codegen_tests::tables::{AWKWARD, Shape, arff, example};
use codegen_tests::{check, options_for};
use treegen::{Lang, TreeFormat};

#[test]
fn the_examples() {
    for name in ["ball.arff", "iris.arff", "weather.arff"] {
        check(&example(name), "");
    }
}

#[test]
fn each_number_type_layout_and_missing_rule() {
    let table = Shape::default().table(1);
    for number in ["f64", "f32", "i32", "i16"] {
        for output in [
            "layout=if missing=blend",
            "layout=if missing=heaviest",
            "layout=table missing=blend",
            "layout=table missing=heaviest",
        ] {
            assert!(check(&table, &format!("number={number} {output} batch self_test")).node_count() > 30);
        }
    }
}

#[test]
fn each_learner() {
    let table = Shape { is_weighted: true, ..Shape::default() }.table(2);
    for flags in ["algorithm=id3", "algorithm=random", "binary", "reduced_error", "algorithm=id3 search=evolve"] {
        assert!(check(&table, flags).node_count() > 5, "{flags}");
    }
    // With few rows, `compact` rightly keeps hardly any test.
    let table = Shape { rows: 1000, is_weighted: true, ..Shape::default() }.table(2);
    for flags in
        ["algorithm=cart", "algorithm=cart layout=table missing=heaviest", "algorithm=compact max_leaves=12 number=i16"]
    {
        assert!(
            check(&table, flags).show(TreeFormat::Text).unwrap().contains(" in {"),
            "{flags} has no set of categories"
        );
    }
}

#[test]
fn laplace_smooths_probabilities_but_not_labels() {
    let table = Shape::default().table(3);
    for flags in ["laplace", "laplace layout=table missing=heaviest", "laplace max_leaves=1"] {
        check(&table, flags);
    }
}

#[test]
fn only_numbers_and_only_categories() {
    let numbers = Shape { labels: &[], ..Shape::default() }.table(4);
    for flags in ["number=f32 layout=table batch self_test=9", "number=i16 missing=heaviest batch"] {
        check(&numbers, flags);
        check(&example("ball.arff"), flags);
    }
}

#[test]
fn trees_that_decide_nothing() {
    let one_class =
        arff("@relation r\n@attribute a numeric\n@attribute none {}\n@attribute c {only}\n@data\n1,?,only\n2,?,only\n");
    assert_eq!(check(&one_class, "layout=table batch self_test").node_count(), 1);
    check(&one_class, "number=i32 missing=heaviest");
    // Both leaves answer alike, so `classify` is a constant while the probabilities still differ.
    let rows = "1,x\n".repeat(9) + &"2,x\n".repeat(5) + &"2,y\n".repeat(4);
    let same_answer = arff(&format!("@relation r\n@attribute a numeric\n@attribute c {{x,y}}\n@data\n{rows}"));
    assert_eq!(check(&same_answer, "algorithm=id3 batch self_test").node_count(), 3);
}

#[test]
fn thresholds_of_every_size() {
    let values =
        ["-1.7e308", "-1e22", "-3.14", "0", "5e-300", "1e-7", "0.30000000000000004", "3.14", "1e16", "1.7e308"];
    let rows: String =
        values.iter().zip(["x", "y"].iter().cycle()).map(|(value, class)| format!("{value},{class}\n")).collect();
    let table = arff(&format!("@relation r\n@attribute a numeric\n@attribute c {{x,y}}\n@data\n{rows}"));
    assert_eq!(check(&table, "algorithm=id3").leaf_count(), values.len());
}

#[test]
fn the_minimal_file_is_short() {
    let flags = "minimal missing=heaviest";
    let model = check(&example("ball.arff"), flags);
    for &lang in Lang::ALL {
        let source = model.emit(&options_for(lang, flags)).unwrap();
        let reads_any_value = matches!(lang, Lang::Python | Lang::JavaScript | Lang::Sql);
        let most_lines = if reads_any_value { 160 } else { 60 };
        assert!(source.lines().count() <= most_lines && !source.contains("color"), "{source}");
    }
    for flags in ["minimal", "minimal layout=table number=i16", "minimal number=f32 missing=heaviest"] {
        check(&Shape::default().table(6), flags);
    }
}

#[test]
fn explain_gives_the_rule_of_each_leaf() {
    let names = &AWKWARD[..12];
    let table =
        Shape { names, labels: &["\"a\"", "b\\", "温 ??/", "*/ isnan("], rows: 600, ..Shape::default() }.table(7);
    for flags in ["explain unpruned", "explain algorithm=cart number=i16 missing=heaviest layout=table minimal"] {
        check(&table, flags);
    }
    let model = check(&example("ball.arff"), "explain");
    let options = options_for(Lang::C, "explain name=rule");
    let changed = model.emit(&options).unwrap().replace("if rubber = No", "if rubber = no");
    if let Some(verifier) = codegen_tests::strict(Lang::C) {
        assert!(
            verifier.verify_source(&model, &options, &[], &changed).unwrap_err().message().contains("the code says")
        );
    }
}
