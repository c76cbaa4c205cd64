//! Queries on real engines, with columns of the types that people use; and the other dialects' text.

use codegen_tests::databases::Engine;
use codegen_tests::models::RandomModel;
use codegen_tests::options;
use codegen_tests::tables::{Shape, arff, prices, shifts, staircase};
use treegen::{Attribute, IfMissing, Link, Model, Node, Test, Tree};

/// A table, the flags of the query on it, and the cells that the query must add to each row.
struct Case<'a> {
    model: &'a Model,
    flags: &'a str,
    /// Each column's name and type.
    columns: Vec<(String, String)>,
    rows: Vec<(Vec<String>, Vec<String>)>,
}

fn query(model: &Model, engine: Engine, flags: &str) -> String {
    model.emit(&options(&format!("lang=sql from=t dialect={} {flags}", engine.dialect()))).unwrap()
}

fn check(engine: Engine, settings: &str, cases: &[Case]) {
    let mut script = settings.to_owned();
    for case in cases {
        let columns: Vec<_> = case.columns.iter().map(|(name, kind)| format!("{} {kind}", engine.name(name))).collect();
        let rows = case.rows.iter().enumerate().map(|(id, (cells, _))| format!("({id}, {})", cells.join(", ")));
        script += &format!(
            "CREATE TABLE t (id INTEGER, {});\nINSERT INTO t VALUES {};\n\
             CREATE TABLE scored AS {};\nSELECT * FROM scored ORDER BY id;\nDROP TABLE t;\nDROP TABLE scored;\n",
            columns.join(", "),
            rows.collect::<Vec<_>>().join(", "),
            query(case.model, engine, case.flags),
        );
    }
    let mut printed = engine.run(&script).into_iter();
    for case in cases {
        for (cells, expected) in &case.rows {
            let row = printed.next().unwrap();
            let added = &row[1 + cells.len()..];
            let is_right = added.len() == expected.len() && added.iter().zip(expected).all(|(a, b)| is_near(a, b));
            assert!(is_right, "{engine:?}, {:?}: {cells:?} gave {added:?}, and not {expected:?}", case.columns);
        }
    }
    assert_eq!(printed.next(), None);
}

fn is_near(found: &str, expected: &str) -> bool {
    match (found.parse::<f64>(), expected.parse::<f64>()) {
        (Ok(found), Ok(expected)) => (found - expected).abs() < 1e-9,
        _ => found == expected,
    }
}

/// A cell, and the value that it stands for. Some are NULL, and some a category that the model does not know.
fn random_cell(engine: Engine, feature: &Attribute, random: &mut fastrand::Rng) -> (String, f64) {
    match (random.u8(..12), feature.categories()) {
        (0, _) => ("NULL".to_owned(), f64::NAN),
        (1, Some(_)) => (engine.text("unheard of"), f64::NAN),
        (_, Some(labels)) => {
            let label = random.usize(..labels.len());
            (engine.text(&labels[label]), label as f64)
        }
        (_, None) => {
            let number = f64::from(random.i32(-250..250)) / 100.0;
            (format!("{number}e0"), number)
        }
    }
}

fn random_case<'a>(engine: Engine, model: &'a Model, flags: &'a str, count: usize) -> Case<'a> {
    let features = model.schema().features();
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = Vec::new();
    for _ in 0..count {
        let (cells, values): (Vec<_>, Vec<_>) =
            features.iter().map(|feature| random_cell(engine, feature, &mut random)).unzip();
        let answer = model.predict(&values);
        let mut expected =
            vec![answer.value.map_or_else(|| model.schema().labels()[answer.label].clone(), |value| value.to_string())];
        if flags.contains("probabilities") {
            expected.extend(answer.probabilities.iter().map(f64::to_string));
        }
        rows.push((cells, expected));
    }
    let kind = |feature: &Attribute| if feature.categories().is_some() { "VARCHAR(40)" } else { "DOUBLE PRECISION" };
    let columns = features.iter().map(|feature| (feature.name().to_owned(), kind(feature).to_owned())).collect();
    Case { model, flags, columns, rows }
}

#[test]
fn every_engine_gives_the_models_answers_and_probabilities() {
    let names = ["select", "it's", "a \"b\"", "x", "--", "answer", "score_0", "text_1"];
    let labels = ["o'clock", "back\\", "'; DROP TABLE t; --", "é", "A", "a", "a ", "\"*/"];
    let awkward = Shape { names: &names, labels: &labels, classes: &labels[..6], ..Shape::default() }.table(1);
    let learned = [
        (awkward, "unpruned"),
        (Shape::default().table(2), "algorithm=cart number=f32 missing=heaviest"),
        (Shape::default().table(3), "laplace"),
        (prices(), "algorithm=cart"),
    ];
    let recipes = [
        RandomModel { is_f32: false, ..RandomModel::BINARY },
        RandomModel { trees: 30, ..RandomModel::SOFTMAX },
        RandomModel::FOREST,
        RandomModel { links: &[Link::Softplus], has_zero_as_missing: true, ..RandomModel::REGRESSION },
        RandomModel { trees: 1200, depth: 1, ..RandomModel::REGRESSION },
        RandomModel { trees: 1, depth: 12, has_categories: false, ..RandomModel::REGRESSION },
        RandomModel {
            trees: 1,
            depth: 90,
            blends: true,
            is_lopsided: true,
            has_wide_tests: false,
            ..RandomModel::FOREST
        },
    ];
    let mut models = learned.map(|(table, flags)| Model::fit(&table, &options(flags)).unwrap()).to_vec();
    models.extend(recipes.map(|random_model| random_model.model(1)));
    for engine in Engine::installed() {
        let mut cases: Vec<_> = models.iter().map(|model| random_case(engine, model, "", 100)).collect();
        let classifiers = models.iter().filter(|model| !model.predicts_value());
        cases.extend(classifiers.map(|model| random_case(engine, model, "probabilities", 100)));
        check(engine, "", &cases);
    }
}

#[test]
fn a_model_may_test_a_thousand_columns() {
    const COLUMNS: usize = 1000;
    let stump = |feature: usize| {
        let test = Node::test(feature, Test::AtMost(0.5), [1, 2], IfMissing::Branch(0));
        Tree::new([test, Node::scalar(0.0), Node::scalar(feature as f64)])
    };
    let builder = (0..COLUMNS).fold(Model::builder("wide"), |builder, feature| builder.numeric(format!("n{feature}")));
    let model = builder.trees((0..COLUMNS).map(stump)).build().unwrap();
    for engine in [Engine::Sqlite, Engine::Postgres].into_iter().filter(|engine| engine.is_installed()) {
        check(engine, "", &[random_case(engine, &model, "", 3)]);
    }
}

/// A column of the table of shifts in one type, with cells that are below its test, above it, missing and unreadable.
type Typed = (&'static str, &'static str, [&'static [&'static str]; 4]);

#[rustfmt::skip]
const IN_EVERY_ENGINE: &[Typed] = &[
    ("% load", "FLOAT4", [&["0.6"], &["0.61"], &["NULL", "-999"], &[]]),
    ("% load", "DOUBLE PRECISION", [&["0.6e0", "-1e300"], &["0.6000000000000001e0"], &[], &[]]),
    ("% load", "DECIMAL(9, 3)", [&["0.6"], &["0.601"], &["-999"], &[]]),
    ("% load", "BOOLEAN", [&["FALSE"], &["TRUE"], &["NULL"], &[]]),
    ("% load", "TEXT", [&["'.6'", "' 6E-1 '", "'-inf'"], &["'10'", "'True'"], &["''", "'NA'", "'NaN'"], &["'high'", "'-'", "'1,5'", "'2024-01-31'"]]),
    ("On Call", "BOOLEAN", [&["FALSE"], &["TRUE"], &["NULL"], &[]]),
    ("On Call", "INTEGER", [&["0"], &["1"], &["2"], &[]]),
    ("On Call", "CHAR(9)", [&["'FALSE'", "'f'"], &["'TRUE'", "'yes'", "'1.0'"], &["''", "'maybe'"], &[]]),
    ("grade", "DOUBLE PRECISION", [&["1.0"], &["2.0"], &["2.5"], &[]]),
    ("grade", "DECIMAL(9, 2)", [&["1"], &["2"], &[], &[]]),
    ("grade", "TEXT", [&["'1'", "' 1'"], &["'2.0'", "'02'"], &["'e'", "'1.2.3'", "'2-1'"], &[]]),
    ("day", "DATE", [&["'2024-01-31'", "'1969-12-31'", "'2000-02-29'"], &["'2024-02-01'", "'2100-03-01'"], &["NULL"], &[]]),
    ("day", "TEXT", [
        &["'2024-01-31T12:00:00'", "'2024-01-31T12:00Z'", "'2024-01-31T17:30:00+05:30'", "'2024-02-01 01:00:00 +1300'"],
        &["'2024-01-31T12:00:00.001'", "'2024-01-31 08:00:00-05'"],
        &["''", "'NaT'"],
        &["'31/01/2024'", "'2024-01-31 1:00 pm'", "'1706702400'", "'0000-00-00'", "'2024-13-01'"],
    ]),
    ("start", "TIME", [&["'09:30:00'"], &["'09:30:01'"], &["NULL"], &[]]),
    ("start", "TEXT", [&["'09:30'"], &["'09:30:00.5'"], &["''"], &["'soon'"]]),
];

const IN_ZONES: Typed =
    ("day", "TIMESTAMPTZ", [&["'2024-01-31 12:00:00+00'"], &["'2024-01-31 12:00:01+00'"], &["NULL"], &[]]);
const AS_DATETIME: Typed = ("day", "DATETIME", [&["'2024-01-31 12:00:00'"], &["'2024-01-31 12:00:01'"], &[], &[]]);

fn typed_case<'a>(model: &'a Model, &(column, kind, cells): &Typed) -> Case<'a> {
    let even =
        [("day", "'2024-01-31'"), ("start", "'09:00'"), ("% load", "'0'"), ("On Call", "'FALSE'"), ("grade", "'1'")];
    let kind_of = |name| if name == column { kind } else { "TEXT" };
    let answers = [["even", "1", "0"], ["odd", "0", "1"], ["even", "0.5", "0.5"], ["NULL"; 3]];
    let mut rows = Vec::new();
    for (cells, answer) in cells.into_iter().zip(answers) {
        for cell in cells {
            let row = even.map(|(name, usual)| if name == column { cell } else { usual }.to_string());
            rows.push((row.to_vec(), answer.map(str::to_owned).to_vec()));
        }
    }
    let columns = even.map(|(name, _)| (name.to_owned(), kind_of(name).to_owned())).to_vec();
    Case { model, flags: "probabilities", columns, rows }
}

#[test]
fn a_column_may_have_any_type_that_holds_its_values() {
    let model = Model::fit(&shifts(), &options("algorithm=id3 midpoints")).unwrap();
    for engine in Engine::installed() {
        let (settings, own) = match engine {
            Engine::Postgres | Engine::Duckdb => ("SET TimeZone = 'Asia/Kolkata';\n", IN_ZONES),
            Engine::Sqlite | Engine::Mariadb => ("", AS_DATETIME),
        };
        let cases: Vec<_> = IN_EVERY_ENGINE.iter().chain([&own]).map(|typed| typed_case(&model, typed)).collect();
        check(engine, settings, &cases);
    }
}

#[test]
fn a_code_is_a_number_whose_fraction_is_dropped() {
    let file = std::fs::read("../tests/models/imported/lightgbm-fractions.joblib").unwrap();
    let model = Model::parse("codes", &file, &options("")).unwrap();
    let row = |code: f64| {
        let value = model.predict(&[1.0, 1.0, code.trunc()]).value.unwrap();
        (vec!["1".to_owned(), "1".to_owned(), code.to_string()], vec![value.to_string()])
    };
    let rows = [1.0, 1.9, 2.5, 3.5, 4.0, -3.0, 1e12].map(row).to_vec();
    let columns = ["door_width", "gap", "wood"].map(|name| (name.to_owned(), "DOUBLE PRECISION".to_owned())).to_vec();
    for engine in Engine::installed() {
        check(engine, "", &[Case { model: &model, flags: "", columns: columns.clone(), rows: rows.clone() }]);
    }
}

/// PostgreSQL compiles a query whose cost is high, and takes minutes over an ensemble.
#[test]
fn the_trees_add_nothing_to_the_cost_that_postgres_sees() {
    if !Engine::Postgres.is_installed() {
        return;
    }
    let mut script = "CREATE TABLE t (n0 FLOAT8, n1 FLOAT8, n2 FLOAT8, n3 FLOAT8);\n".to_owned();
    for trees in [100, 400] {
        let model = RandomModel { trees, has_categories: false, ..RandomModel::SOFTMAX }.model(1);
        script += &format!("EXPLAIN {};\n", query(&model, Engine::Postgres, ""));
    }
    let plans = Engine::Postgres.run(&script);
    let tops: Vec<_> = plans.iter().map(|row| &row[0]).filter(|line| line.starts_with("Seq Scan on t")).collect();
    assert!(tops.len() == 2 && tops[0] == tops[1], "{tops:?}");
}

#[test]
fn the_query_adds_no_column_that_the_table_has() {
    let table = arff("@relation r\n@attribute Prediction numeric\n@attribute rule {x,y}\n@data\n1,x\n1,x\n2,y\n2,y\n");
    let model = Model::fit(&table, &options("")).unwrap();
    let query = |flags: &str| model.emit(&options(&format!("lang=sql {flags}")));
    let renamed = query("explain").unwrap();
    assert!(
        renamed.contains("AS \"prediction_2\"") && renamed.contains("AS \"rule_2\"") && renamed.contains("is taken")
    );
    assert!(query("prediction_column=guess").unwrap().contains("AS \"guess\""));
    assert!(query("prediction_column=RULE").unwrap_err().message().contains("which the table has"));
}

#[test]
fn blending_keeps_the_query_near_the_size_of_the_tree() {
    let length = |runs| {
        let model = Model::fit(&staircase(runs), &options("algorithm=id3")).unwrap();
        query(&model, Engine::Sqlite, "").len()
    };
    assert!(length(2000) < 25 * length(200));
}

#[test]
fn a_query_that_bigquery_would_reject_is_refused() {
    let query =
        |trees| RandomModel { trees, ..RandomModel::REGRESSION }.model(1).emit(&options("lang=sql dialect=bigquery"));
    assert!(query(100).is_ok());
    assert!(query(2000).unwrap_err().message().contains("BigQuery takes a query of at most 1,024,000 characters"));
}

#[test]
fn cases_nest_at_most_ten_deep() {
    let bushy = Shape { rows: 20_000, labels: &[], missing: 0.0, noise: 1.0, ..Shape::default() }.table(1);
    for (table, flags) in [(staircase(300), "algorithm=id3"), (bushy, "algorithm=random")] {
        let model = Model::fit(&table, &options(flags)).unwrap();
        let query = model.emit(&options("lang=sql dialect=sqlserver probabilities")).unwrap();
        let depths = query.split([' ', '\n', '(', ')', ',']).scan(0, |depth, word| {
            *depth += i32::from(word == "CASE") - i32::from(word == "END");
            Some(*depth)
        });
        assert!((1..=10).contains(&depths.max().unwrap()));
    }
}

#[test]
fn each_dialect_quotes_in_its_own_way() {
    let table = Shape { names: &["n", "a`]\""], labels: &["p'\\", "q"], missing: 0.0, ..Shape::default() }.table(1);
    let model = Model::fit(&table, &options("")).unwrap();
    for (dialect, parts) in [
        ("standard", [r#"x."a`]""""#, r"'p''\'", r#""db"."t""#]),
        ("mysql", [r#"x.`a``]"`"#, "X'70275c'", "`db`.`t`"]),
        ("bigquery", [r#"x.`a\`]"`"#, r"'p\'\\'", "`db`.`t`"]),
        ("spark", [r#"x.`a``]"`"#, r"'p\'\\'", "`db`.`t`"]),
        ("sqlserver", [r#"x.[a`]]"]"#, r"N'p''\.'", "[db].[t]"]),
    ] {
        let query = model.emit(&options(&format!("lang=sql from=db.t dialect={dialect}"))).unwrap();
        assert!(parts.iter().all(|part| query.contains(part)), "{query}");
    }
}

#[test]
fn three_labels_that_nearly_tie_get_the_models_answer() {
    let rows = "a,w,y\n1,3333325,n\n2,3333333,p\n3,3333341,q\n";
    let flags = "weight=w numeric=a algorithm=cart prune=none";
    let table = treegen::Table::parse("ties", rows.as_bytes(), &options(flags)).unwrap();
    // The second label is not clearly ahead of the first, but the third is.
    assert_eq!(codegen_tests::check(&table, flags).predict(&[f64::NAN]).label, 2);
}
