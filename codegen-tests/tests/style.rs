//! What a reviewer of generated code sees.

use codegen_tests::models::RandomModel;
use codegen_tests::tables::{Shape, example};
use codegen_tests::{options, options_for};
use treegen::{Lang, Model};

fn source(model: &Model, flags: &str) -> String {
    model.emit(&options(flags)).unwrap()
}

fn iris(flags: &str) -> Model {
    Model::fit(&example("iris.arff"), &options(flags)).unwrap()
}

fn imported() -> Model {
    Model::parse("iris", &std::fs::read("../examples/iris-xgboost.json").unwrap(), &options("")).unwrap()
}

#[test]
fn only_a_learned_model_has_wekas_call() {
    assert!(source(&iris(""), "lang=java").contains("classify(Object[]"));
    assert!(!source(&imported(), "lang=java").contains("Object[] cells"));
}

#[test]
fn only_c_for_a_chip_tells_its_flash() {
    for model in [iris(""), imported()] {
        assert!(!source(&model, "lang=c").contains("Cortex"));
    }
    for flags in ["number=f32", "number=i16", "max_bytes=400"] {
        assert!(source(&iris(flags), "lang=c").contains("// Flash: "), "{flags}");
    }
}

#[test]
fn only_code_that_reads_tables_explains_its_method() {
    for lang in Lang::ALL.iter().copied().filter(|&lang| lang != Lang::Sql) {
        for model in [iris(""), imported()] {
            let explains = |layout| model.emit(&options_for(lang, layout)).unwrap().contains(" Method: ");
            assert!(explains("layout=table") && !explains("layout=if"), "{lang}");
        }
    }
}

#[test]
fn numbers_have_no_needless_marks() {
    let model = RandomModel::BINARY.model(1);
    for lang in Lang::ALL.iter().copied().filter(|&lang| lang != Lang::Sql) {
        let text = model.emit(&options_for(lang, "layout=if")).unwrap();
        assert!(text.contains("] -= ") && !text.contains("+= -") && !text.contains("+ -"), "{lang}");
    }
    let text = source(&model, "lang=c layout=if");
    let cast_literals: Vec<_> =
        text.split("(float)").skip(1).filter(|rest| rest.starts_with(char::is_numeric)).collect();
    assert!(!cast_literals.is_empty());
    for rest in cast_literals {
        assert!(!rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').starts_with('f'), "{rest:.20}");
    }
}

#[test]
fn javascript_indents_by_two_spaces() {
    let text = source(&RandomModel::SOFTMAX.model(1), "lang=javascript layout=table");
    let indent = |line: &str| line.len() - line.trim_start().len();
    for (line, next) in text.lines().zip(text.lines().skip(1)).filter(|(line, _)| !line.is_empty()) {
        assert!(indent(next) <= indent(line) + 2, "{line}\n{next}");
    }
}

#[test]
fn go_comments_start_with_the_name_that_they_describe() {
    let model = Model::fit(&Shape::default().table(1), &options("")).unwrap();
    let text = source(&model, "lang=go batch explain self_test=5");
    let mut checked = 0;
    for item in text.split("\n\n").skip(1).filter(|item| item.starts_with("// ")) {
        let declaration = item.lines().find(|line| !line.starts_with("//")).unwrap();
        if declaration.starts_with("const (") || declaration.starts_with("func (") || declaration.starts_with("package")
        {
            continue;
        }
        let name = declaration.split([' ', '(']).nth(1).unwrap();
        assert!(item.starts_with(&format!("// {name} ")), "{item}");
        checked += 1;
    }
    assert!(checked > 20, "{checked}");
}
