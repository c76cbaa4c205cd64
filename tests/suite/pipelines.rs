//! Whole models that take raw columns: pipelines, calibrations, thresholds and CatBoost's categories.

use codegen_tests::databases::Engine;
use codegen_tests::{check_model, tools};
use serde_json::{Map, Value, json};
use treegen::{Model, Options, Predictor};

use crate::recorded::{Recorded, beside, bytes, parse, training_table};
use crate::support::{command, finish, options, run_in};

/// Between them they have each thing that generated code does for a whole model.
const KINDS: [&str; 7] = [
    "pipeline-sparse.joblib",
    "pipeline-bins.joblib",
    "output-isotonic.joblib",
    "output-tuned.joblib",
    "output-power.joblib",
    "catboost-categories.cbm",
    "catboost-pickled.joblib",
];

const PYTHON: &str = r#"
import json, rule

def answer(x):
    if hasattr(rule, "predict"):
        return {"value": rule.predict(x)}
    return {"label": rule.classify(x), "probabilities": rule.probabilities(x)}

with open("rows.json") as rows:
    print(json.dumps([answer(rule.Features.from_dict(row)) for row in json.load(rows)]))
"#;

const JAVASCRIPT: &str = r#"
import { readFileSync } from "node:fs";
import * as rule from "./rule.mjs";

const answer = row =>
  rule.predict ? { value: rule.predict(row) } : { label: rule.classify(row), probabilities: rule.probabilities(row) };
console.log(JSON.stringify(JSON.parse(readFileSync("rows.json", "utf8")).map(answer)));
"#;

/// The recorded rows by column name, with numbers, text and nulls.
fn rows_by_name(recorded: &Recorded) -> Vec<Map<String, Value>> {
    let mut lines = recorded.rows().lines();
    let names: Vec<_> = lines.next().unwrap().split(',').map(str::to_owned).collect();
    let value = |cell: &str| match cell.parse::<f64>() {
        Ok(number) => json!(number),
        Err(_) if cell == "NA" => Value::Null,
        Err(_) => json!(cell),
    };
    lines.map(|line| names.iter().cloned().zip(line.split(',').map(value)).collect()).collect()
}

fn source(model: &Model, flags: &str) -> String {
    model.emit(&options(flags).name("rule")).unwrap()
}

#[test]
fn python_and_javascript_take_the_raw_columns() {
    for recorded in KINDS.map(Recorded::of) {
        let model = recorded.model();
        let folder = tools::folder(&[
            ("rows.json", &json!(rows_by_name(&recorded)).to_string()),
            ("rule.py", &source(&model, "lang=python")),
            ("main.py", PYTHON),
            ("rule.mjs", &source(&model, "lang=javascript")),
            ("main.mjs", JAVASCRIPT),
        ]);
        for (program, script) in [("python3", "main.py"), ("node", "main.mjs")] {
            if tools::has(program) {
                let printed = tools::run(folder.path(), &format!("{program} {script}"));
                recorded.check(&serde_json::from_str::<Vec<_>>(&printed).unwrap(), program);
            }
        }
    }
}

/// Makes a table of the recorded rows, and selects each row's prediction and probabilities from it.
fn sql_script(engine: Engine, recorded: &Recorded, table: &str) -> String {
    let model = recorded.model();
    let rows = rows_by_name(recorded);
    let mut columns = vec!["id INTEGER".to_owned()];
    for name in rows[0].keys() {
        let is_text = rows.iter().any(|row| row[name].is_string());
        columns.push(format!("{} {}", engine.name(name), if is_text { "VARCHAR(20)" } else { "DOUBLE PRECISION" }));
    }
    let mut script = format!("CREATE TABLE {table} ({});\n", columns.join(", "));
    for (id, row) in rows.iter().enumerate() {
        let literal = |value: &Value| value.as_str().map_or(value.to_string(), |text| engine.text(text));
        let values: Vec<_> = row.values().map(literal).collect();
        script += &format!("INSERT INTO {table} VALUES ({id}, {});\n", values.join(", "));
    }
    let mut flags = format!("lang=sql from={table} dialect={}", engine.dialect());
    let mut outputs = "prediction".to_owned();
    for label in model.schema().labels() {
        flags += " probabilities";
        outputs += &format!(", probability_{label}");
    }
    let query = model.emit(&options(&flags)).unwrap();
    script + &format!("SELECT {outputs} FROM (\n{}\n) AS scored ORDER BY id;\n", query.trim_end().trim_end_matches(';'))
}

#[test]
fn each_database_takes_the_raw_columns() {
    let all = KINDS.map(Recorded::of);
    let number = |cell: &String| json!(cell.parse::<f64>().ok());
    let answer = |cells: &Vec<String>| {
        let probabilities: Vec<_> = cells[1..].iter().map(number).collect();
        json!({"label": cells[0], "value": number(&cells[0]), "probabilities": probabilities})
    };
    for engine in Engine::installed() {
        let scripts = all.iter().zip(0..).map(|(recorded, at)| sql_script(engine, recorded, &format!("rows_{at}")));
        let answers: Vec<_> = engine.run(&scripts.collect::<String>()).iter().map(answer).collect();
        assert_eq!(answers.len(), 40 * all.len());
        for (recorded, answers) in all.iter().zip(answers.chunks(40)) {
            recorded.check(answers, &format!("{engine:?}"));
        }
    }
}

#[test]
fn the_code_in_every_language_gives_the_models_answers() {
    for (name, flags) in [
        ("pipeline-sparse.joblib", "layout=if"),
        ("pipeline-sparse.joblib", "layout=table batch"),
        ("output-isotonic.joblib", "batch self_test"),
        ("output-tuned.joblib", "layout=table"),
        ("output-power.joblib", "minimal"),
        ("catboost-categories.cbm", "batch self_test"),
        ("catboost-pickled.joblib", "minimal"),
        ("sklearn-isolation.joblib", ""),
    ] {
        check_model(&Recorded::of(name).model(), flags, &[]);
    }
}

#[test]
fn an_unseen_category_parses_as_the_other_one_and_is_not_missing() {
    let model = Recorded::of("pipeline-usual.joblib").model();
    assert_eq!(model.schema().features()[2].categories().unwrap(), ["ash", "elm", "oak", "yew", "other"]);
    let c = r#"#include "rule.h"
        int main(void) {
            rule_wood wood = RULE_WOOD_ASH;
            rule_label label;
            int is_other = rule_wood_parse("teak", &wood) && wood == RULE_WOOD_OTHER;
            return !is_other || rule_wood_parse("", &wood) || rule_label_parse("teak", &label);
        }"#;
    let rust = r#"#[allow(dead_code)] mod rule;
        fn main() {
            assert_eq!("teak".parse(), Ok(rule::Wood::Other));
            assert!("".parse::<rule::Wood>().is_err() && "teak".parse::<rule::Label>().is_err());
        }"#;
    let folder = tools::folder(&[
        ("rule.h", &source(&model, "lang=c")),
        ("main.c", c),
        ("rule.rs", &source(&model, "lang=rust")),
        ("main.rs", rust),
    ]);
    for (compiler, main) in [("cc", "main.c"), ("rustc", "--edition 2021 main.rs")] {
        if tools::has(compiler) {
            tools::run(folder.path(), &format!("{compiler} {main} -o main"));
            tools::run(folder.path(), &folder.path().join("main").to_string_lossy());
        }
    }
}

#[test]
fn a_boolean_or_a_number_parses_as_programs_print_it() {
    let model = Recorded::of("pipeline-typed.joblib").model();
    let c = r#"#include "rule.h"
        int main(void) {
            rule_wood wood;
            rule_gap gap;
            return !(rule_wood_parse("true", &wood) && wood == RULE_WOOD_TRUE && rule_gap_parse("2.0", &gap) && gap == RULE_GAP_V2);
        }"#;
    let rust = r#"#[allow(dead_code)] mod rule;
        fn main() { assert_eq!(("true".parse(), "2.0".parse()), (Ok(rule::Wood::True), Ok(rule::Gap::V2))); }"#;
    let java = r#"class Main { public static void main(String[] arguments) {
            if (Rule.Wood.parse("true") != Rule.Wood.TRUE || Rule.Gap.parse("2.0") != Rule.Gap.V2) throw new Error();
        } }"#;
    let go = "package rule\nimport \"testing\"\nfunc TestParse(t *testing.T) {\n\
              wood, _ := ParseWood(\"true\"); gap, _ := ParseGap(\"2.0\")\nif wood != WoodTrue || gap != GapV2 { t.Fail() }\n}\n";
    let folder = tools::folder(&[
        ("rule.h", &source(&model, "lang=c")),
        ("main.c", c),
        ("rule.rs", &source(&model, "lang=rust")),
        ("main.rs", rust),
        ("Rule.java", &model.emit(&options("lang=java name=Rule")).unwrap()),
        ("Main.java", java),
        ("go/rule.go", &source(&model, "lang=go")),
        ("go/rule_test.go", go),
    ]);
    let built = folder.path().join("main").to_string_lossy().into_owned();
    for (tool, commands) in [
        ("cc", vec!["cc main.c -o main", &built]),
        ("rustc", vec!["rustc --edition 2021 main.rs", &built]),
        ("javac", vec!["javac Rule.java Main.java", "java Main"]),
        ("go", vec!["go test go/rule.go go/rule_test.go"]),
    ] {
        for command in commands.into_iter().filter(|_| tools::has(tool)) {
            tools::run(folder.path(), command);
        }
    }
}

#[test]
fn a_note_tells_what_the_file_leaves_in_doubt() {
    assert!(run_in(beside("sklearn-dict.pkl", ""), "model").err.contains("not `rows` beside it"));
    assert!(run_in(beside("xgboost-1.7.json", ""), "model").err.contains("`--data`"));
    assert_eq!(run_in(beside("xgboost-1.7.json", ""), "model --data doors.csv").err, "");
}

#[test]
fn the_tests_read_in_the_raw_units_and_the_header_lists_the_steps() {
    let dir = beside("pipeline-usual.joblib", "");
    let code = run_in(&dir, "model --lang c").ok();
    assert!(code.contains("SimpleImputer") && code.contains("OneHotEncoder") && !code.contains("sqrt"), "{code}");
    // `gap` holds whole numbers, and a threshold lies midway between two of them.
    let model = Recorded::of("pipeline-usual.joblib").model();
    let shown: String =
        (1..=model.trees().len()).map(|tree| run_in(&dir, &format!("show model --tree {tree}")).ok()).collect();
    let thresholds: Vec<f64> = shown
        .split("gap <= ")
        .skip(1)
        .map(|rest| rest.split([':', '\n', ' ']).next().unwrap().parse().unwrap())
        .collect();
    assert!(!thresholds.is_empty(), "{shown}");
    assert!(thresholds.iter().all(|threshold| (threshold.abs() % 1.0 - 0.5).abs() < 1e-6), "{thresholds:?}");
}

#[test]
fn every_command_takes_a_whole_model() {
    for name in ["output-isotonic.joblib", "catboost-pickled.joblib"] {
        let recorded = Recorded::of(name);
        let dir = recorded.folder();
        let run = |line: &str| run_in(&dir, &format!("{line} {}", recorded.flags())).ok();
        assert!(run("show model").contains("door width"));
        assert!(!run("show model --tree 1 --format rules").is_empty());
        let scores: Value =
            serde_json::from_str(&run("eval model --test doors.csv --target fit --format json")).unwrap();
        assert!(scores["accuracy"].as_f64() > scores["baseline"].as_f64(), "{scores}");
        assert!(run("report model --test doors.csv --target fit").contains("<html"));
        assert_eq!(run("predict model rows.csv --explain").lines().count(), 41);
    }
}

#[test]
fn an_isolation_forest_gives_its_decision_function_as_the_score() {
    let recorded = Recorded::of("sklearn-isolation.joblib");
    let script = "import json, rule\nrows = json.load(open('rows.json'))\n\
                  print(json.dumps([rule.scores(rule.Features.from_dict(row))[0] for row in rows]))";
    let folder = tools::folder(&[
        ("rows.json", &json!(rows_by_name(&recorded)).to_string()),
        ("rule.py", &source(&recorded.model(), "lang=python")),
        ("main.py", script),
    ]);
    if tools::has("python3") {
        let scores: Vec<f64> = serde_json::from_str(&tools::run(folder.path(), "python3 main.py")).unwrap();
        assert_eq!(scores.len(), 40);
        for (row, score) in scores.iter().enumerate() {
            assert!((score - recorded.answers["scores"][row].as_f64().unwrap()).abs() < 1e-12, "row {row}");
        }
    }
}

#[test]
fn catboost_predicts_without_the_names_of_its_categories() {
    let padded = Recorded::of("catboost-padded.cbm");
    let printed = run_in(padded.folder(), "predict model rows.csv --format json").ok();
    padded.check(&serde_json::from_str::<Vec<_>>(&printed).unwrap(), "categories with spaces");

    let recorded = Recorded::of("catboost-categories.cbm");
    let dir = recorded.folder();
    let check = |printed: String, route| recorded.check(&serde_json::from_str::<Vec<_>>(&printed).unwrap(), route);
    check(run_in(&dir, "predict model rows.csv --format json").ok(), "a file");
    let mut piped = command(&dir, "predict model - --format json");
    check(finish(piped.write_stdin(recorded.rows())).ok(), "standard input");
    let mut padded = command(&dir, "predict model - --format json");
    check(finish(padded.write_stdin(recorded.rows().replace(',', ", "))).ok(), "spaces after the commas");
}

#[test]
fn code_for_catboost_needs_every_category_that_the_model_uses() {
    let dir = beside("catboost-categories.cbm", "");
    run_in(&dir, "model --lang c").fails(1, &["only hashes", "`--data FILE`"]);
    let table = training_table();
    let write = |lines: Vec<&str>| std::fs::write(dir.path().join("some.csv"), lines.join("\n")).unwrap();
    write(table.lines().filter(|line| !line.contains("yew")).collect());
    run_in(&dir, "model --data some.csv").fails(1, &["`wood`", "lacks"]);
    // Each category is here, though not each pair of them.
    write(vec!["wood,hinge", "ash,brass", "elm,iron", "oak,steel", "yew,iron", "unsaid,iron"]);
    assert_eq!(run_in(&dir, "model --data some.csv").ok(), run_in(&dir, "model --data doors.csv").ok());
    write(vec!["wood", "ash"]);
    run_in(&dir, "model --data some.csv").fails(1, &["`hinge`"]);
    run_in(&dir, "model --data doors.csv --layout if").fails(2, &["--layout"]);
}

#[test]
fn the_training_table_restores_names() {
    let names = |file: &str, table: &str, flags: &str| -> treegen::Result<String> {
        let dir = beside(file, table);
        let model = Model::parse("model", &bytes(file), &options(flags).data(dir.path().join("rows.csv")))?;
        let features = model.schema().features();
        let categories = features[2].categories().unwrap_or_default().join(" ");
        Ok(format!("{}: {categories}", features[0].name()))
    };
    let table = "door width,gap,wood,fit\n1,0,yew,1\n2,1,ash,0\n2,1,oak,0\n2,1,elm,1\n2,1,,1\n";
    assert_eq!(names("lightgbm-categories.txt", table, "").unwrap(), "door width: ash elm oak yew");
    assert!(names("xgboost-codes.json", table, "target=fit").unwrap().starts_with("door width: 0 1"));
    assert_eq!(names("xgboost-1.7.json", &training_table(), "").unwrap(), "door width: ash elm oak unsaid yew");
    assert!(names("xgboost-codes.json", table, "").unwrap_err().hint().unwrap().contains("--target"));
    assert!(names("lightgbm-categories.txt", "a,b\n1,x\n", "").unwrap_err().message().contains("none of the model's"));
}

#[test]
fn a_marker_changes_the_answers_only_when_it_is_given() {
    let recorded = Recorded::of("xgboost-marker.json");
    let first = |model: &Model, width: f64| model.predict(&[width, 1.0]).probabilities[0];
    let marked = recorded.model();
    assert_eq!(first(&marked, -999.0), first(&marked, f64::NAN));
    assert_ne!(first(&parse(&bytes(&recorded.name)).unwrap(), -999.0), first(&marked, -999.0));
    run_in(recorded.folder(), "model --missing-value NaN").fails(2, &["finite"]);
    run_in(recorded.folder(), "doors.csv --missing-value 0").fails(2, &["--missing-value"]);
    run_in(recorded.folder(), "doors.csv --data doors.csv").fails(2, &["--data"]);
}

#[test]
fn a_few_large_codes_make_small_code() {
    let model = Recorded::of("lightgbm-postcodes.txt").model();
    assert!(model.schema().features()[2].categories().unwrap().len() <= 5);
    assert!(source(&model, "lang=c").len() < 20_000);
}

#[test]
fn the_predictor_agrees_with_the_model_on_a_large_batch() {
    for recorded in KINDS.map(Recorded::of) {
        let (header, rows) = recorded.rows().split_once('\n').unwrap();
        let dir = beside(&recorded.name, &format!("{header}\n{}", rows.repeat(30)));
        let model = recorded.model();
        let rows = model.read_rows(dir.path().join("rows.csv"), &Options::new()).unwrap();
        let one_by_one = (0..rows.row_count()).map(|row| model.predict(&rows.row(row)));
        let predictor = Predictor::new(&model);
        if model.schema().labels().is_empty() {
            assert_eq!(predictor.predict(&rows).unwrap(), one_by_one.map(|it| it.value.unwrap()).collect::<Vec<_>>());
        } else {
            let expected: Vec<_> = one_by_one.flat_map(|it| it.probabilities).collect();
            assert_eq!(predictor.probabilities(&rows).unwrap(), expected);
        }
    }
}

#[test]
fn what_cannot_be_folded_is_refused_by_name() {
    for (file, words, advice) in [
        ("refused-pca.joblib", "`PCA`", "`pipeline[-1]`"),
        ("refused-function.joblib", "halved", "`pipeline[-1]`"),
        ("refused-scaler.pkl", "`StandardScaler`", "`Pipeline`"),
        ("refused-beside-function.pkl", "log1p", "`Pipeline`"),
        ("refused-tent.joblib", "too many ranges", "`np.abs`"),
        ("refused-two-models.pkl", "2 models", "by itself"),
    ] {
        let error = parse(&bytes(file)).unwrap_err();
        assert!(error.message().contains(words) && error.hint().unwrap().contains(advice), "{error}");
    }
    assert_eq!(parse(&bytes("pipeline-as-advised.joblib")).unwrap().schema().features().len(), 1);
}

#[test]
fn a_pipeline_that_holds_itself_ends_soon() {
    let text = |text: &str| [&[b'U', text.len() as u8], text.as_bytes()].concat();
    // A pipeline, kept in the pickle's memo, whose two steps are that same pipeline.
    let step = [text("step"), b"h\x01\x86".to_vec()].concat();
    let start = b"\x80\x02csklearn.pipeline\nPipeline\n)\x81q\x01}".to_vec();
    let file = [start, text("steps"), b"](".to_vec(), step.clone(), step, b"esb.".to_vec()].concat();
    assert!(parse(&file).unwrap_err().message().contains("nested too deeply"));
}
