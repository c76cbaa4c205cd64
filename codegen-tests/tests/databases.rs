//! One query, unchanged, in SQLite, PostgreSQL and DuckDB; and the other dialects' quoting.

use codegen_tests::models::Recipe;
use codegen_tests::tables::{Shape, arff, staircase};
use codegen_tests::{options, tools};
use treegen::{Link, Model};

/// `pg_virtualenv` starts a server of its own for the command, and removes it afterwards.
const ENGINES: [&str; 3] = [
    "sqlite3 -bail -init script.sql :memory: .exit",
    "pg_virtualenv psql -X -q -A -t -v ON_ERROR_STOP=1 -f script.sql",
    "duckdb -bail -list -noheader -f script.sql",
];

/// A script that makes a table and prints its predictions, and what they must be.
struct Case {
    script: String,
    answers: Vec<String>,
}

fn text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn case(model: &Model, columns: &str, rows: &[String], answers: Vec<String>) -> Case {
    let rows: Vec<_> = rows.iter().enumerate().map(|(id, row)| format!("({id}, {row})")).collect();
    let query = model.emit(&options("lang=sql from=t")).unwrap();
    let script = format!(
        "CREATE TABLE t (id INTEGER, {columns});\nINSERT INTO t VALUES {};\n\
         SELECT 'answer ' || COALESCE(CAST(prediction AS VARCHAR), 'NULL') FROM (\n{query}) AS q ORDER BY id;\nDROP TABLE t;\n",
        rows.join(", ")
    );
    Case { script, answers }
}

/// Random rows, with gaps and with labels that the model does not know.
fn random_case(model: &Model) -> Case {
    let (features, mut random) = (model.schema().features(), fastrand::Rng::with_seed(1));
    let column = |feature: &treegen::Attribute| {
        format!(
            "\"{}\" {}",
            feature.name().replace('"', "\"\""),
            if feature.labels().is_some() { "VARCHAR" } else { "DOUBLE PRECISION" }
        )
    };
    let mut cell = |feature: &treegen::Attribute| match (
        random.u8(..12),
        feature.labels(),
        f64::from(random.i32(-250..250)) / 100.0,
    ) {
        (0, ..) => ("NULL".to_owned(), f64::NAN),
        (1, Some(_), _) => (text("unheard of"), f64::NAN),
        (_, Some(labels), _) => {
            let label = random.usize(..labels.len());
            (text(&labels[label]), label as f64)
        }
        (_, None, number) => (format!("{number}e0"), number),
    };
    let mut row = |_| {
        let (cells, values): (Vec<_>, Vec<_>) = features.iter().map(&mut cell).unzip();
        let answer = model.predict(&values);
        (
            cells.join(", "),
            answer.value.map_or_else(|| model.schema().labels()[answer.label].clone(), |value| value.to_string()),
        )
    };
    let (rows, answers): (Vec<_>, _) = (0..100).map(&mut row).unzip();
    case(model, &features.iter().map(column).collect::<Vec<_>>().join(", "), &rows, answers)
}

fn dates() -> Case {
    let rows = "2024-01-30,x\n2024-01-31,x\n2024-02-05,y\n2024-02-06,y\n";
    let table = arff(&format!("@relation r\n@attribute day date yyyy-MM-dd\n@attribute c {{x,y}}\n@data\n{rows}"));
    let rows = ["'2024-01-31'", "'2024-02-01'", "'1999-12-31'", "NULL"];
    case(
        &Model::fit(&table, &options("")).unwrap(),
        "day DATE",
        &rows.map(str::to_owned),
        ["x", "y", "x", "NULL"].map(str::to_owned).to_vec(),
    )
}

#[test]
fn every_engine_gives_the_models_answers() {
    let (names, labels) =
        (["select", "it's", "a \"b\"", "x", "--"], ["o'clock", "back\\", "'; DROP TABLE t; --", "é", "A", "a"]);
    let awkward = Shape { names: &names, labels: &labels, classes: &labels, ..Shape::default() }.table(1);
    let learned =
        [(awkward, "missing=heaviest"), (Shape::default().table(2), "algorithm=cart number=f32 missing=heaviest")];
    let recipes = [
        Recipe { is_f32: false, ..Recipe::BINARY },
        Recipe::SOFTMAX,
        Recipe::FOREST,
        Recipe { link: Link::Softplus, has_zero_as_missing: true, ..Recipe::VALUE },
        Recipe { trees: 1200, depth: 1, ..Recipe::VALUE },
        Recipe { trees: 1, depth: 14, has_labels_to_test: false, ..Recipe::VALUE },
    ];
    let learned = learned.map(|(table, flags)| Model::fit(&table, &options(flags)).unwrap());
    let cases: Vec<_> = learned
        .into_iter()
        .chain(recipes.map(|recipe| recipe.model(1)))
        .map(|model| random_case(&model))
        .chain([dates()])
        .collect();
    let folder = tools::folder(&[("script.sql", &cases.iter().map(|case| case.script.as_str()).collect::<String>())]);
    let expected: Vec<_> = cases.iter().flat_map(|case| &case.answers).collect();
    for engine in ENGINES.into_iter().filter(|engine| tools::has(engine.split(' ').next().unwrap())) {
        let printed = tools::run(folder.path(), engine);
        let answers: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix("answer ")).collect();
        assert_eq!(answers.len(), expected.len(), "{engine}: {printed}");
        for (row, (found, expected)) in answers.into_iter().zip(&expected).enumerate() {
            let is_near = found
                .parse::<f64>()
                .is_ok_and(|found| expected.parse::<f64>().is_ok_and(|expected| (found - expected).abs() < 1e-9));
            assert!(found == *expected || is_near, "{engine}, row {row}: {found}, and not {expected}");
        }
    }
}

#[test]
fn cases_nest_at_most_ten_deep() {
    let bushy = Shape { rows: 60_000, labels: &[], missing: 0.0, noise: 1.0, ..Shape::default() }.table(1);
    for (table, flags) in [(staircase(300), "algorithm=id3"), (bushy, "algorithm=random")] {
        let query = Model::fit(&table, &options(flags)).unwrap().emit(&options("lang=sql")).unwrap();
        let depths = query.split_whitespace().scan(0, |depth, word| {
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
        ("sqlserver", [r#"x.[a`]]"]"#, r"N'p''\'", "[db].[t]"]),
    ] {
        let query = model.emit(&options(&format!("lang=sql from=db.t dialect={dialect}"))).unwrap();
        assert!(parts.iter().all(|part| query.contains(part)), "{query}");
    }
}
