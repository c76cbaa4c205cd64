//! `predict`, and how a second file is matched with a model.

use crate::support::{Outcome, folder, run_in};

const TABLE: &str = "size,code,unused,class\n1,7,a,no\n1,7,b,no\n5,7,a,yes\n5,7,b,yes\n1,8,a,yes\n1,8,b,yes\n";

fn predict(rows: &str, flags: &str) -> Outcome {
    run_in(
        folder(&[("t.csv", TABLE), ("rows.csv", rows)]),
        &format!("predict t.csv rows.csv --nominal code --algorithm id3 {flags}"),
    )
}

#[test]
fn columns_and_labels_are_matched_by_name() {
    for rows in [
        "code,extra,size\n7,x,1\n8.0,y,1\n",
        "Size;Code\n1,5;7\n1;8\n",
        "1,7,a\n1,8,b\n",
        "@relation r\n@attribute code real\n@attribute size real\n@data\n7,1\n8,1",
    ] {
        assert_eq!(predict(rows, "").ok(), "class\nno\nyes\n", "{rows}");
    }
    assert_eq!(predict("size,code\n1,7\n", "").ok(), "class\nno\n");
    predict("size,code\n\"1,000\",7\n", "").fails(1, &["rows.csv:2", "--rows-decimal"]);
    predict("size,unused\n1,a\n", "").fails(1, &["rows.csv:1", "`code`"]);
    predict("size,code\n1,7\nbig,7\n", "").fails(1, &["rows.csv:3", "`big`"]);
}

#[test]
fn an_unlisted_label_is_missing_unless_only_its_case_differs() {
    let outcome = predict("size,code\n1,9\n1,?\n", "--probabilities");
    assert!(outcome.err.contains("1 row in column `code`"));
    assert_eq!(outcome.ok(), "class,p(no),p(yes)\nno,0.5,0.5\nno,0.5,0.5\n");
    run_in(
        folder(&[("rows.csv", "outlook,humidity,windy\nsunny,1,TRUE\nRainy,1,TRUE\n")]),
        "predict examples/weather.arff rows.csv",
    )
    .fails(1, &["rows.csv:3", "`Rainy`", "`rainy`"]);
}

#[test]
fn a_boolean_is_the_label_that_means_the_same() {
    let dir = folder(&[("rows.csv", "rubber\nTrue\nno\n1.0\n0\n")]);
    assert_eq!(run_in(dir, "predict examples/ball.arff rows.csv").ok(), "bounces\nYes\nNo\nYes\nNo\n");
}

#[test]
fn gaps_and_single_columns_keep_their_places() {
    let dir = folder(&[("t.csv", "a;b;c\n1;1,5;lo\n1;2;lo\n1;3;hi\n1;4,5;hi\n1;5;hi\n")]);
    let answers = |rows: &str| {
        std::fs::write(dir.path().join("rows.csv"), rows).unwrap();
        run_in(&dir, "predict t.csv rows.csv")
    };
    for rows in [",1.125,lo\n,9,lo\n", "b\n1,5\n2,9\n", "b\r\n1\r\n\"\"\r\n"] {
        let outcome = answers(rows);
        assert_eq!((outcome.out.as_str(), outcome.err.as_str()), ("c\nlo\nhi\n", ""), "{rows}");
    }
    for rows in ["b\n1\n\n1\n", "b\r\n1\r\n\r\n1\r\n\r\n", "a,b\n1,1\n,\n\n1,1\n,\n"] {
        assert_eq!(answers(rows).ok(), "c\nlo\nhi\nlo\n", "{rows}");
    }
}

#[test]
fn infinity_is_predicted_but_not_learned() {
    for rows in [
        "size,code\n-inf,7\nInfinity,7\n",
        "@relation r\n@attribute size real\n@attribute code real\n@data\n-Infinity,7\n1e999,7\n",
    ] {
        assert_eq!(predict(rows, "").ok(), "class\nno\nyes\n");
    }
    let dir = folder(&[("t.csv", &format!("{TABLE}inf,7,a,no\n"))]);
    run_in(&dir, "show t.csv").fails(1, &["t.csv:8", "--na"]);
    run_in(&dir, "show t.csv --na inf").ok();
}

#[test]
fn json_has_labels_and_probabilities() {
    let answers: serde_json::Value =
        serde_json::from_str(&predict("size,code\n1,7\n5,7\n", "--format json").ok()).unwrap();
    assert_eq!(
        answers,
        serde_json::json!([{"label": "no", "probabilities": [1.0, 0.0]}, {"label": "yes", "probabilities": [0.0, 1.0]}])
    );
}

#[test]
fn formulas_stay_text_in_csv() {
    let labels = ["=1+1", "@SUM(A1)", "+x", "-2+3", "a;=1", "-", "+", "-1.5", "plain"];
    let rows: String = labels.iter().enumerate().map(|(row, label)| format!("{},\"{label}\"\n", row * row)).collect();
    let written = run_in(folder(&[("t.csv", &format!("n,=c\n{rows}"))]), "predict t.csv t.csv --algorithm id3").ok();
    assert_eq!(written, "'=c\n'=1+1\n'@SUM(A1)\n'+x\n'-2+3\n\"a;=1\"\n-\n+\n-1.5\nplain\n");
}

#[test]
fn kept_columns_come_first_as_they_were_spelt() {
    let dir = folder(&[("rows.csv", "note;id;rubber;bounces\n=1+1;007;Yes;No\n;1,50;;Yes\n")]);
    let predict = |flags: &str| run_in(&dir, &format!("predict examples/ball.arff rows.csv {flags}"));
    assert_eq!(
        predict("--keep id --keep note --keep bounces --explain").ok(),
        "id,note,bounces (input),bounces,rule\n007,'=1+1,No,Yes,if rubber = Yes then bounces = Yes\n\
         \"1,50\",,Yes,No,\"rubber is missing, so the branches of its test were blended\"\n"
    );
    assert!(predict("--keep id --format json").ok().starts_with("[\n  {\"id\": \"007\", \"label\": \"Yes\", \"prob"));
    assert!(
        predict("--explain --missing heaviest").ok().ends_with("Yes,if (rubber = Yes or missing) then bounces = Yes\n")
    );
    predict("--keep di").fails(2, &["--keep", "`id`"]);
}

#[test]
fn an_ensemble_names_the_features_that_moved_its_score() {
    use treegen::{IfMissing, Link, Model, Node, Test, Tree};
    let stump = |feature, low, high| {
        Tree::new([
            Node::test(feature, Test::AtMost(0.0), [1, 2], IfMissing::Branch(0)),
            Node::scalar(low),
            Node::scalar(high),
        ])
    };
    let builder =
        Model::builder("t").numeric("a").numeric("b").labels("c", ["no", "yes"]).base([0.0]).link(Link::Sigmoid(1.0));
    let model = builder.trees([stump(0, -1.0, 1.0), stump(1, -3.0, 3.0)]).build().unwrap();
    let dir = folder(&[("model.json", &model.to_json()), ("rows.csv", "a,b\n1,2\n1,\n")]);
    assert_eq!(
        run_in(&dir, "predict model.json rows.csv --explain").ok(),
        "c,rule\nyes,\"b = 2 (+3); a = 1 (+1)\"\nno,b is missing (+3)\n"
    );
    run_in(&dir, "model.json --explain").fails(2, &["an ensemble", "predict --explain"]);
}

#[test]
fn only_rows_to_score_need_their_target() {
    let dir = folder(&[("with.csv", "C,n\nx,1\nx,5\n"), ("without.csv", "id,n\na,1\nb,5\n")]);
    let options = treegen::Options::new();
    let table = crate::support::read("t.csv", "n,c\n1,x\n1,x\n5,y\n5,y\n", "").unwrap();
    let model = treegen::Model::fit(&table, &options).unwrap();
    for (file, accuracy) in [("with.csv", Some(0.5)), ("without.csv", None)] {
        let rows = model.read_rows(dir.path().join(file), &options).unwrap();
        assert_eq!(treegen::Predictor::new(&model).classify(&rows).unwrap(), [0, 1], "{file}");
        let labelled = model.read_labelled_rows(dir.path().join(file), &options).ok();
        assert_eq!(labelled.map(|rows| model.score(&rows).unwrap().accuracy), accuracy, "{file}");
    }
    assert_eq!(model.score_regression(&table).unwrap_err().hint(), Some("call `score`"));
}
