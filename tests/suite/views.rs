//! `show` in its formats.

use codegen_tests::tables::Shape;
use treegen::{Model, TreeFormat};

use crate::support::{folder, options, run, run_in};

#[test]
fn rules_merge_the_conditions_on_a_feature() {
    let rules = run("show examples/iris.arff --format rules").ok();
    let second = "if 0.6 < petalwidth <= 1.7 and petallength <= 4.9 then class = Iris-versicolor  (support 48 of 150 \
                  rows, confidence 97.9%)";
    assert_eq!((rules.lines().count(), rules.lines().nth(1)), (5, Some(second)));
    let dir = folder(&[("t.csv", "a,c\np,x\nq,y\nr,z\ns,z\nt,z\nu,z\n")]);
    assert!(
        run_in(&dir, "show t.csv --nominal a --header --algorithm id3 -B --format rules")
            .ok()
            .contains("if a not in {p, q} then c = z")
    );
}

#[test]
fn nodes_and_the_matrix() {
    let nodes = run("show examples/ball.arff --format nodes").ok();
    assert_eq!(
        nodes.lines().nth(2).unwrap().split_whitespace().collect::<Vec<_>>().join(" "),
        "2 1 1 5 rubber = Yes leaf Yes Yes: 3, No: 2"
    );
    let matrix = run("show examples/ball.arff --algorithm id3 --format matrix").ok().replace("  ", " ");
    assert_eq!(matrix, "2 3 0 0 0 0\n5 4 0 0 0 0\n6 0 0 0 0 0\n1 4 1 2 2 1\n");
    run("show examples/iris.arff --format matrix").fails(1, &["one branch per category"]);
}

#[test]
fn dates_appear_as_dates() {
    let dir = folder(&[("t.csv", "day,c\n2024-01-30,x\n2024-01-31,x\n2024-02-05,y\n2024-02-06,y\n")]);
    for format in ["rules", "nodes", "dot", "svg"] {
        assert!(run_in(&dir, &format!("show t.csv --format {format}")).ok().contains("= 2024-01-31"), "{format}");
    }
}

#[test]
fn names_stay_text_in_pictures() {
    let dir = folder(&[("t.csv", "\"<script>\\N \"\"&\",c\n1,</text>\n1,</text>\n5,\"\u{1}\"\n5,\"\u{1}\"\n")]);
    let svg = run_in(&dir, "show t.csv --format svg").ok();
    assert!(!svg.contains("<script>") && !svg.contains("</text></text>") && !svg.contains('\u{1}'));
    assert!(run_in(&dir, "show t.csv --format dot").ok().contains(r#"[label="<script>\\N \"&amp;\n4 rows"]"#));
}

#[test]
fn no_boxes_of_a_picture_overlap() {
    let svg = Model::fit(&Shape::default().table(1), &options("unpruned")).unwrap().show(TreeFormat::Svg).unwrap();
    let number = |text: &str, after: &str| {
        text.split_once(after).unwrap().1.split([' ', ')', '"']).next().unwrap().parse::<f64>().unwrap()
    };
    let node = |text: &str| (number(text, " "), number(text, "("), number(text, "<rect x=\"-"));
    let mut boxes: Vec<_> =
        svg.split("\n<g transform=\"translate").skip(1).filter(|text| text.contains("<title>")).map(node).collect();
    boxes.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert!(
        boxes.len() > 50 && boxes.iter().all(|&(_, x, half)| x - half > 0.0 && x + half < number(&svg, "width=\""))
    );
    assert!(boxes.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 + pair[0].2 < pair[1].1 - pair[1].2));
}
