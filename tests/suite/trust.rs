//! Rare classes, honest scores and leaks.

use serde_json::Value;
use treegen::{Model, Protocol, Scores, Table, Trainer, TreeFormat};

use crate::support::{folder, options, read, run, run_in};

fn scores(table: &Table, flags: &str) -> Scores {
    Trainer::new(table, &options(flags)).unwrap().evaluate(&Protocol::CrossValidation(5)).unwrap()
}

/// One row in twenty is `bad`, and no part of the table has more bad rows than good ones.
fn rare(rows: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| {
        let risk = random.f64();
        let class = if random.f64() < if risk > 0.7 { 0.15 } else { 0.01 } { "bad" } else { "good" };
        format!("{risk:.3},{:.3},{class}\n", random.f64())
    };
    "risk,noise,class\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

/// Each person's readings lie close together, and their class is their own and tells nothing of anyone else's.
fn people() -> String {
    let mut random = fastrand::Rng::with_seed(2);
    let mut text = "person,level,class\n".to_owned();
    for person in 0..120 {
        let level = 100.0 * random.f64();
        let class = ["x", "y"][random.usize(..2)];
        (0..20).for_each(|_| text += &format!("p{person},{:.4},{class}\n", level + 0.01 * random.f64()));
    }
    text
}

#[test]
fn a_model_that_never_gives_a_label_says_so_wherever_it_is_made() {
    let dir = folder(&[("t.csv", &rare(2000))]);
    for command in ["t.csv", "show t.csv", "train t.csv", "predict t.csv t.csv", "eval t.csv --format json"] {
        let said = run_in(&dir, command).err;
        assert!(
            said.contains("never gives `bad`") && said.contains("--balance") && said.contains("not clearly beat"),
            "{said}"
        );
    }
    assert!(run_in(&dir, "eval t.csv").ok().contains("Always answering `good` is right for"));
    assert!(run_in(&dir, "report t.csv").ok().contains("never gives <code>bad</code>"));
    assert_eq!(run_in(&dir, "t.csv --balance --max-leaves 4").err + &run("examples/iris.arff").err, "");
}

#[test]
fn a_model_for_a_budget_finds_a_rare_class_when_it_is_weighed() {
    let table = read("t.csv", rare(1000), "").unwrap();
    let model = Model::fit(&table, &options("max_bytes=400 balance")).unwrap();
    assert!(model.score(&table).unwrap().mean_recall > 0.72);
}

#[test]
fn every_learner_finds_a_rare_class_when_it_is_weighed() {
    let table = read("t.csv", rare(2000), "").unwrap();
    for algorithm in ["c45", "id3", "cart", "compact", "forest trees=20", "boost trees=20"] {
        for weights in ["balance", "class_weight=bad=19"] {
            let scores = scores(&table, &format!("algorithm={algorithm} max_leaves=4 {weights}"));
            assert!(
                scores.mean_recall > 0.72 && scores.rows == 2000.0,
                "{algorithm} {weights}: {}",
                scores.mean_recall
            );
        }
    }
}

#[test]
fn the_lending_table_reaches_its_recall() {
    let Ok(corpus) = std::env::var("TREEGEN_CORPUS") else {
        return codegen_tests::tools::skipped("TREEGEN_CORPUS, the folder beside rare/lending.arff");
    };
    let table = Table::read(format!("{corpus}/../rare/lending.arff"), &options("")).unwrap();
    for algorithm in ["c45", "cart", "compact"] {
        assert!(
            scores(&table, &format!("algorithm={algorithm} balance max_leaves=8")).mean_recall >= 0.67,
            "{algorithm}"
        );
    }
}

#[test]
fn weighed_classes_still_count_real_rows() {
    let table =
        read("t.csv", "n,c\n".to_owned() + &"1,no\n".repeat(90) + &"2,no\n".repeat(7) + &"2,yes\n".repeat(3), "")
            .unwrap();
    let saved = Model::fit(&table, &options("balance")).unwrap().to_json();
    let model = Model::from_json(&saved).unwrap();
    assert!(model.show(TreeFormat::Text).unwrap().starts_with("n <= 1: no (90.0)\nn > 1: yes (10.0/7.0)\n"));
    assert!(model.show(TreeFormat::Rules).unwrap().contains("support 10 of 100 rows, confidence 30.0%"));
    assert!(model.emit(&options("")).unwrap().contains("Label::Yes // 3 of 10 rows"));
    for (flags, words) in [
        ("class_weight=yse=2", "did you mean `yes`"),
        ("class_weight=yes=0", "above 0"),
        ("class_weight=yes", "fraud=10"),
    ] {
        assert!(Model::fit(&table, &options(flags)).unwrap_err().to_string().contains(words), "{flags}");
    }
}

#[test]
fn groups_and_order_give_the_score_for_new_people() {
    let shuffled = scores(&read("t.csv", people(), "ignore=person").unwrap(), "");
    let in_order = scores(&read("t.csv", people(), "ignore=person").unwrap(), "in_order");
    let table = read("t.csv", people(), "group=person").unwrap();
    assert_eq!(table.schema().features().len(), 1);
    assert!(shuffled.accuracy > 0.9 && in_order.accuracy < 0.7 && scores(&table, "").accuracy < 0.7);
    assert_eq!((shuffled.stricter[0].kind, shuffled.stricter[0].accuracy), ("in-order", Some(in_order.accuracy)));
    assert!(shuffled.to_string().contains("when tested in the file's") && in_order.stricter.is_empty());
    for protocol in [Protocol::Split(50.0), Protocol::Alternate] {
        let scores = Trainer::new(&table, &options("")).unwrap().evaluate(&protocol).unwrap();
        assert!(scores.accuracy < 0.8 && scores.row_count == 1200);
    }
}

#[test]
fn groups_and_order_govern_the_folds_inside_learners() {
    let leaves =
        |flags: &str| Model::fit(&read("t.csv", people(), flags).unwrap(), &options(flags)).unwrap().leaf_count();
    for learner in ["algorithm=cart", "algorithm=compact", "reduced_error"] {
        let shuffled = leaves(&format!("{learner} ignore=person"));
        for flags in ["group=person", "ignore=person in_order"] {
            assert!(leaves(&format!("{learner} {flags}")) < shuffled, "{learner} {flags}");
        }
    }
}

#[test]
fn few_groups_are_each_a_fold() {
    let dir = folder(&[
        ("t.csv", "g,n,c\na,1,x\nA ,2,y\nb,1,x\nb,2,y\nc,1,x\nc,2,y\n"),
        ("one.csv", "g,n,c\na,1,x\na,2,y\n"),
    ]);
    assert!(run_in(&dir, "eval t.csv --group g").ok().contains("3-fold cross-validation, with 3 groups"));
    run_in(&dir, "eval one.csv --group g").fails(1, &["1 group", "--group"]);
    run_in(&dir, "eval t.csv --group c --target c").fails(2, &["both name"]);
}

#[test]
fn repeated_rows_get_a_score_without_copies() {
    let mut random = fastrand::Rng::with_seed(3);
    let rows: String =
        (0..400).map(|_| format!("{},{},{}\n", random.f64(), random.f64(), random.bool()).repeat(3)).collect();
    let scores = scores(&read("t.csv", "a,b,c\n".to_owned() + &rows, "").unwrap(), "algorithm=id3");
    let [stricter] = &scores.stricter[..] else { panic!("{:?}", scores.stricter) };
    assert!(scores.accuracy > 0.9 && stricter.kind == "duplicate-free" && stricter.accuracy.unwrap() < 0.6);
}

#[test]
fn a_table_sorted_by_class_is_left_in_peace() {
    for flags in ["", "--cv 3", "--cv 3 --in-order"] {
        let scores: Value =
            serde_json::from_str(&run(&format!("eval examples/iris.arff --format json {flags}")).ok()).unwrap();
        assert!(scores["cautions"] == serde_json::json!([]) && scores["accuracy"].as_f64() > Some(0.9), "{scores}");
    }
}

#[test]
fn likely_leaks_are_pointed_out() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut cautions = |column: &str, cell: &dyn Fn(usize, bool) -> String| {
        let row = |row: usize| format!("{},{},{}\n", random.f64(), cell(row, row >= 120), row >= 120);
        let text = format!("noise,{column},left\n{}", (0..200).map(row).collect::<String>());
        scores(&read("t.csv", text, "").unwrap(), "").cautions.join("\n")
    };
    let when = cautions("seen", &|row, _| format!("{}-03-01", 1800 + row));
    assert!(when.contains("`seen`, which looks like a timestamp") && when.contains("--ignore seen"), "{when}");
    assert!(cautions("ticket", &|row, _| (7 * row).to_string()).contains("looks like an id"));
    let reason =
        cautions("exit reason", &|row, left| if left { ["moved", "price"][row % 2] } else { "stays" }.to_owned());
    assert!(
        reason.contains("`exit reason` alone gives `left`") && reason.contains("--ignore 'exit reason'"),
        "{reason}"
    );
    assert_eq!(cautions("age", &|row, left| (row * 37 % 50 + 25 * usize::from(left)).to_string()), "");
}
