//! Generated Python, JavaScript and Go under each language's own checkers.

use codegen_tests::models::RandomModel;
use codegen_tests::tables::{AWKWARD, Shape, example, shifts};
use codegen_tests::{options, tools};
use treegen::{Lang, Link, Model};

/// Between them, these have every routine.
fn sources(lang: Lang) -> Vec<String> {
    let awkward =
        Shape { names: AWKWARD, labels: &AWKWARD[40..], classes: AWKWARD, missing: 0.0, rows: 60, ..Shape::default() };
    let learned = [
        (example("ball.arff"), "minimal"),
        (example("ball.arff"), "minimal missing=heaviest"),
        (example("iris.arff"), "minimal layout=table number=i16"),
        (example("iris.arff"), "max_leaves=1"),
        (example("weather.arff"), "batch self_test laplace shap"),
        (Shape::default().table(1), "algorithm=cart number=i32 layout=table batch self_test=5"),
        (Shape::default().table(2), "algorithm=cart number=f32 missing=heaviest batch"),
        (Shape::default().table(4), "algorithm=boost trees=2 batch shap"),
        (awkward.table(3), "algorithm=random"),
        (shifts(), "algorithm=id3"),
    ];
    let built = [
        (RandomModel::BINARY, "layout=if self_test=5"),
        (RandomModel::FOREST, "layout=table"),
        (RandomModel { depth: 17, has_categories: false, ..RandomModel::BINARY }, "layout=table minimal"),
        (RandomModel { is_f32: true, ..RandomModel::SOFTMAX }, "layout=if minimal"),
        (
            RandomModel { links: &[Link::Softplus], has_zero_as_missing: true, ..RandomModel::REGRESSION },
            "layout=table batch self_test=5",
        ),
    ];
    let learned = learned.map(|(table, flags)| (Model::fit(&table, &options(flags)).unwrap(), flags));
    let built = built.map(|(random_model, flags)| (RandomModel { trees: 3, ..random_model }.model(1), flags));
    let file = std::fs::read("../tests/models/imported/lightgbm-categories.txt").unwrap();
    let imported = (Model::parse("doors", &file, &options("")).unwrap(), "");
    learned
        .iter()
        .chain(&built)
        .chain([&imported])
        .map(|(model, flags)| model.emit(&options(flags).lang(lang)).unwrap())
        .collect()
}

/// Writes the sources to the paths that `path` gives, and runs each command with `FILES` standing for them all.
fn check(lang: Lang, path: fn(usize) -> String, commands: &[&str]) -> Vec<String> {
    let files: Vec<_> = sources(lang).into_iter().enumerate().map(|(index, source)| (path(index), source)).collect();
    let mut named: Vec<_> = files.iter().map(|(path, source)| (path.as_str(), source.as_str())).collect();
    let all = named.iter().map(|file| file.0).collect::<Vec<_>>().join(" ");
    named.push(("go.mod", "module rules\n\ngo 1.19\n"));
    let folder = tools::folder(&named);
    let installed = commands.iter().filter(|command| tools::has(command.split(' ').next().unwrap()));
    installed.map(|command| tools::run(folder.path(), &command.replace("FILES", &all))).collect()
}

#[test]
fn python_passes_ruff_and_strict_mypy() {
    let commands = ["ruff check --isolated --target-version py310 FILES", "mypy --strict --python-version 3.10 FILES"];
    check(Lang::Python, |index| format!("rule{index}.py"), &commands);
}

#[test]
fn javascript_passes_strict_typescript() {
    check(Lang::JavaScript, |index| format!("rule{index}.js"), &["tsc --strict --checkJs --allowJs --noEmit FILES"]);
}

#[test]
fn go_is_formatted_and_vetted() {
    assert_eq!(
        check(Lang::Go, |index| format!("rule{index}/rule.go"), &["gofmt -d FILES", "go vet ./..."]).concat(),
        ""
    );
}

#[test]
fn go_allocates_nothing() {
    let test = "package rule\nimport \"testing\"\nfunc TestNone(t *testing.T) {\n x := MissingFeatures()\n \
                if testing.AllocsPerRun(9, func() { Classify(&x) }) > 0 { t.Fail() }\n}\n";
    for model in [Model::fit(&example("weather.arff"), &options("")).unwrap(), RandomModel::FOREST.model(1)] {
        let source = model.emit(&options("lang=go name=rule layout=table")).unwrap();
        if tools::has("go") {
            tools::run(
                tools::folder(&[("rule.go", &source), ("rule_test.go", test)]).path(),
                "go test rule.go rule_test.go",
            );
        }
    }
}
