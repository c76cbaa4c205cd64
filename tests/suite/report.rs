//! The report, in a real browser.

use std::path::Path;

use codegen_tests::tables::{Shape, example, prices, slanted};
use codegen_tests::tools;
use treegen::{Protocol, Table, Trainer};

use crate::recorded::beside;
use crate::support::{folder, options, run_in};

fn report(table: &Table, flags: &str, compare_budgets: bool) -> String {
    Trainer::new(table, &options(flags)).unwrap().report(&Protocol::CrossValidation(2), compare_budgets).unwrap()
}

/// Loads the report in a frame of each width, and returns what `report_probe.html` found.
fn probe(html: &str) -> Option<String> {
    assert!(html.len() < 1_000_000, "{} bytes", html.len());
    assert!(!html.contains("src=") && !html.contains("href=\"http"), "the report needs the network");
    let dir = folder(&[("report.html", html), ("probe.html", include_str!("report_probe.html"))]);
    let browser = std::env::var("CHROMIUM").unwrap_or("chromium".to_owned());
    // Chromium refuses to start as root with its sandbox on.
    let sandbox = if tools::run(Path::new("."), "id -u").trim() == "0" { "--no-sandbox" } else { "" };
    let quiet =
        "--disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let call = format!(
        "{browser} --headless {sandbox} {quiet} --user-data-dir=profile --allow-file-access-from-files \
         --enable-logging=stderr --dump-dom probe.html"
    );
    let said = tools::has(&browser).then(|| tools::run(dir.path(), &call))?;
    assert!(!said.contains("CONSOLE"), "{said}");
    Some(said.split_once("<pre id=\"found\">").unwrap().1.split_once("</pre>").unwrap().0.to_owned())
}

#[test]
fn a_small_report_fits_wide_and_narrow_screens() {
    let Some(found) = probe(&report(&example("iris.arff"), "", true)) else { return };
    assert_eq!(found, "spills 0, cut 0, sections 9, lines 9 then 3 then 9, code 7\n".repeat(2));
}

#[test]
fn a_large_tree_with_hostile_names_folds_and_stays_text() {
    let long = "a very long label without an end ".repeat(4);
    let names = [
        "</script><script>console.log(1)</script>",
        "<img src onerror=console.log(2)>",
        "温度 & \"x\"",
        &long,
        "\u{202e}e",
    ];
    let table = Shape { rows: 1500, names: &names, labels: &names, classes: &names, ..Shape::default() }.table(1);
    let nodes = treegen::Model::fit(&table, &options("unpruned")).unwrap().node_count();
    let Some(found) = probe(&report(&table, "unpruned", false)) else { return };
    for line in found.lines() {
        let open: usize = line.split(' ').nth(7).unwrap().parse().unwrap();
        let listed: usize = line.split([' ', ',']).nth(14).unwrap().parse().unwrap();
        assert!(
            line.starts_with("spills 0, cut 0, sections 8")
                && line.ends_with(", code 0")
                && open <= 60
                && (200..=nodes).contains(&listed),
            "{line}"
        );
    }
}

#[test]
fn ensembles_regressions_and_pipelines_fit_wide_and_narrow_screens() {
    let dir = beside("pipeline-usual.joblib", "");
    let pages = [
        report(&slanted(3000, 3, 1), "algorithm=forest", false),
        report(&prices(), "regression algorithm=boost", false),
        run_in(&dir, "report model --test doors.csv --target fit").ok(),
    ];
    assert!(pages[1].contains("<h1>Predicting price (prices.csv)</h1>") && pages[1].contains("residuals"));
    assert!(pages[2].contains("treegen model --target fit -o rule.rs"));
    for page in pages {
        let Some(found) = probe(&page) else { return };
        assert_eq!(found.matches("spills 0, cut 0,").count(), 2, "{found}");
    }
}

#[test]
fn the_slider_shows_what_eval_gives_with_its_flag() {
    let table = Shape { rows: 600, classes: &["stays", "leaves"], ..Shape::default() }.table(2);
    let dir = folder(&[("t.arff", &crate::support::to_arff(&table))]);
    for learner in ["--algorithm boost", "--laplace"] {
        let Some(found) = probe(&run_in(&dir, &format!("report t.arff {learner}")).ok()) else { return };
        let positions: Vec<_> = found.lines().skip(2).map(|line| line.split_once(": ").unwrap()).collect();
        assert_eq!(positions.len(), 3, "{found}");
        for (flag, cells) in positions {
            let json = run_in(&dir, &format!("eval t.arff {learner} {flag} --format json")).ok();
            let scores: serde_json::Value = serde_json::from_str(&json).unwrap();
            let named = |label: &String| flag.contains(label.as_str());
            let label = table.schema().labels().iter().position(named).unwrap();
            let count = |actual: usize, given: usize| scores["confusion"][actual][given].as_f64().unwrap().to_string();
            let other = 1 - label;
            let expected = [count(label, label), count(label, other), count(other, label), count(other, other)];
            assert_eq!(cells, expected.join(" "), "{learner} {flag}");
        }
    }
}

#[test]
fn a_column_that_a_model_only_memorises_is_not_important() {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| {
        let calls = random.u8(..10);
        let months = random.u8(..40);
        let leaves = (calls > 6 || months < 3) != (random.f64() < 0.2);
        format!("s{},{calls},{months},{leaves}\n", random.u8(..50))
    };
    let dir = folder(&[("t.csv", &format!("state,calls,months,churn\n{}", (0..1500).map(row).collect::<String>()))]);
    let page = run_in(&dir, "report t.csv --algorithm forest").ok();
    let bars = page.split("Which columns matter").nth(1).unwrap();
    let places = ["calls", "months", "state"].map(|name| bars.find(&format!("<span>{name}</span>")).unwrap());
    assert!(places.is_sorted(), "{places:?}");
}

#[test]
fn a_very_rare_class_has_its_importances() {
    let row = |row: usize| if row % 4000 == 7 { "9,bad\n".to_owned() } else { format!("{},good\n", row % 5) };
    let dir = folder(&[("t.csv", &format!("debt,loan\n{}", (0..40_000).map(row).collect::<String>()))]);
    assert!(run_in(&dir, "report t.csv --cv 2 --algorithm cart --prune none").ok().contains("<span>debt</span>"));
}

#[test]
fn long_names_and_many_classes_stay_under_a_megabyte() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name_length, labels) in [(150, 20), (30_000, 3), (1, 1000)] {
        let long = "&".repeat(name_length);
        let row = |_| {
            let size = random.usize(..1000);
            format!(
                "{size},{},{}{}\n",
                random.u8(..),
                &long[..name_length.min(150)],
                (size + random.usize(..9)) % labels
            )
        };
        let rows: String = (0..3000).map(row).collect();
        let dir = folder(&[("t.csv", &format!("a{long},b{long},c{long}\n{rows}"))]);
        let bytes = run_in(&dir, "report t.csv --split 66").ok().len();
        assert!(bytes < 1_000_000, "{bytes} bytes for names of {name_length}");
    }
}

#[test]
fn the_command_for_code_runs() {
    let dir = folder(&[("t.arff", &crate::support::to_arff(&example("iris.arff")))]);
    let page = run_in(&dir, "report t.arff --package a.b --max-leaves 3").ok();
    let command = page.split("\"command\">treegen ").last().unwrap().split('<').next().unwrap();
    run_in(&dir, command).ok();
}

#[test]
fn the_opening_names_a_smaller_tree_whose_command_gives_that_score() {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| {
        let plan = ["No", "No internet service", "Yes"][random.usize(..3)];
        let months = random.u8(..72);
        let leaves = (plan == "No" && months < 30) != (random.f64() < 0.2);
        format!("{},{plan},{months},{},{},{leaves}\n", random.u32(..), random.u8(..), random.u8(..))
    };
    let dir =
        folder(&[("it's.csv", &format!("fax,backup,months,a,b,churn\n{}", (0..1500).map(row).collect::<String>()))]);
    let page =
        run_in(&dir, "report it's.csv --ignore fax --algorithm id3").ok().replace("&#39;", "'").replace("&#34;", "\"");
    let opening = page.split("</section>").next().unwrap();
    for words in
        ["predicts <code>churn</code>", "Always answering", "The main rules", "Columns left out: <code>fax</code>"]
    {
        assert!(opening.contains(words), "{words}");
    }
    let flags = "--ignore fax --algorithm cart --prune none --max-leaves 3";
    assert!(opening.contains(&format!("treegen 'it'\"'\"'s.csv' {flags}<")), "{opening}");
    let accuracy =
        run_in(&dir, &format!("eval it's.csv {flags}")).ok().split("right for ").nth(1).unwrap()[..5].to_owned();
    assert!(opening.contains(&format!("it is right for {accuracy}")));
    assert!(page.contains(" leaves</text>") && !page.contains('…'));
    assert!(run_in(&dir, &format!("show it's.csv {flags} --format nodes")).ok().contains("backup = No "));
}

#[test]
fn the_rest_of_a_set_is_named_where_that_is_shorter() {
    let rows = "a,x\n".repeat(3) + &"b,x\n".repeat(3) + &"c,y\n".repeat(9);
    let dir = folder(&[("t.csv", &format!("plan,class\n{rows}"))]);
    for format in ["text", "rules", "svg", "dot"] {
        let shown = run_in(&dir, &format!("show t.csv --algorithm cart --format {format}")).ok();
        assert!(shown.contains("= c") && !shown.contains("not in"), "{shown}");
    }
}

#[test]
fn numbers_at_the_ends_of_a_doubles_range_can_be_drawn() {
    for [low, high] in [["-1.7e308", "1.7e308"], ["0", "5e-324"]] {
        let dir = folder(&[("t.csv", &format!("x,y\n{}", format!("{low},a\n{high},b\n").repeat(30)))]);
        let page = run_in(&dir, "report t.csv").ok();
        let effects = page.split("What the leading columns do").nth(1).unwrap().split("</svg>").next().unwrap();
        assert!(effects.contains("<svg") && !effects.contains("NaN") && !effects.contains("inf"), "{effects}");
    }
}
