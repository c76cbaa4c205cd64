//! The report, in a real browser.

use std::path::Path;

use codegen_tests::tables::{Shape, example};
use codegen_tests::tools;
use treegen::{Protocol, Table, Trainer};

use crate::support::{folder, options};

/// Loads the report in a frame of each width, and returns what `report_probe.html` found and the console said.
fn probe(table: &Table, flags: &str, compare_budgets: bool) -> Option<String> {
    let html =
        Trainer::new(table, &options(flags)).unwrap().report(&Protocol::CrossValidation(2), compare_budgets).unwrap();
    assert!(!html.contains("src=") && !html.contains("href=\"http"), "the report needs the network");
    let dir = folder(&[("report.html", &html), ("probe.html", include_str!("report_probe.html"))]);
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
    let Some(found) = probe(&example("iris.arff"), "", true) else { return };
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
    let Some(found) = probe(&table, "unpruned", false) else { return };
    for line in found.lines() {
        let open: usize = line.split(' ').nth(7).unwrap().parse().unwrap();
        assert!(
            line.starts_with("spills 0, cut 0, sections 8")
                && line.ends_with(&format!("then {nodes}, code 7"))
                && open <= 60
                && nodes > 200,
            "{line}"
        );
    }
}
