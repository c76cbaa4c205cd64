//! `--threshold`: the label follows the probability, wherever the model runs.

use codegen_tests::check_model;
use codegen_tests::models::RandomModel;
use codegen_tests::tables::{Shape, slanted};
use treegen::{Model, Predictor, Table};

use crate::recorded::Recorded;
use crate::support::{folder, options, run, run_in, to_arff};

fn two_classes() -> Table {
    Shape { classes: &["no", "yes"], ..Shape::default() }.table(1)
}

#[test]
fn the_label_is_given_just_where_its_probability_reaches_the_threshold() {
    let table = two_classes();
    for flags in ["", "laplace", "algorithm=forest trees=5", "algorithm=boost trees=5"] {
        let plain = Model::fit(&table, &options(flags)).unwrap();
        let before = Predictor::new(&plain).probabilities(&table).unwrap();
        for (label, name) in table.schema().labels().iter().enumerate() {
            // A row's own probability tries the edge.
            for threshold in [0.0, 0.2, before[label], before[10 + label], 0.9, 1.0] {
                let model = plain.clone().with_threshold(name, threshold).unwrap();
                let predictor = Predictor::new(&Model::from_json(&model.to_json()).unwrap());
                let after = predictor.probabilities(&table).unwrap();
                assert!(before.iter().zip(&after).all(|(before, after)| (before - after).abs() < 1e-12), "{flags}");
                for (given, probabilities) in predictor.classify(&table).unwrap().into_iter().zip(after.chunks(2)) {
                    assert_eq!(given == label, probabilities[label] >= threshold, "{flags}, {name}={threshold}");
                }
            }
        }
    }
}

#[test]
fn every_language_keeps_to_it() {
    let table = two_classes();
    for (flags, layout) in [("laplace", "batch"), ("algorithm=boost trees=5", "layout=table batch")] {
        let model = Model::fit(&table, &options(flags)).unwrap();
        check_model(&model.with_threshold("no", 0.3).unwrap(), layout, &[&table]);
    }
    let softmax = RandomModel { labels: 2, scores: 2, ..RandomModel::SOFTMAX }.model(1);
    check_model(&softmax, "threshold=c1=0.7 batch", &[]);
}

#[test]
fn packed_code_keeps_to_it() {
    let dir = folder(&[("t.arff", &to_arff(&slanted(300, 2, 1)))]);
    for flags in ["--layout packed --number f32 --missing heaviest", "--max-bytes 500"] {
        run_in(&dir, &format!("verify t.arff {flags} --threshold low=0.8 --lang c")).ok();
    }
}

#[test]
fn it_replaces_the_threshold_that_a_file_came_with() {
    let recorded = Recorded::of("output-tuned.joblib");
    let label = recorded.model().schema().labels()[1].clone();
    let said = run_in(recorded.folder(), &format!("predict model rows.csv --threshold {label}=0")).ok();
    assert_eq!(said.lines().skip(1).filter(|line| line.starts_with(&label)).count(), 40);
}

#[test]
fn a_saved_model_and_its_code_say_which_threshold_they_have() {
    let dir = folder(&[("t.arff", &to_arff(&two_classes()))]);
    run_in(&dir, "train t.arff --threshold yes=0.1 -o model.json").ok();
    let predicted = run_in(&dir, "predict model.json t.arff").ok();
    assert_eq!(predicted, run_in(&dir, "predict t.arff t.arff --threshold yes=0.1").ok());
    assert_ne!(predicted, run_in(&dir, "predict t.arff t.arff").ok());
    assert!(run_in(&dir, "model.json").ok().contains("The answer is 'yes' where its probability is at least 0.1."));
}

#[test]
fn the_views_follow_it() {
    let rows = "a,good\n".repeat(30) + &"b,good\n".repeat(7) + &"b,bad\n".repeat(3);
    let dir = folder(&[("t.csv", &format!("plan,loan\n{rows}"))]);
    for smoothing in ["", "--laplace"] {
        run_in(&dir, &format!("train t.csv --algorithm id3 {smoothing} --threshold bad=0.215 -o m.json")).ok();
        let shown = run_in(&dir, "show m.json").ok();
        assert!(shown.contains("plan = b: bad (10.0/7.0)") && shown.contains("at least 0.215."), "{shown}");
        let page = run_in(&dir, "report m.json --test t.csv").ok();
        let attribute = |name: &str| page.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap();
        let steps: Vec<[f64; 4]> = serde_json::from_str(attribute("data-steps")).unwrap();
        assert_eq!(steps[attribute("value").parse::<usize>().unwrap()][..3], [0.215, 3.0, 7.0]);
    }
}

#[test]
fn a_threshold_that_gives_one_label_only_is_named_as_the_cause() {
    let dir = folder(&[("t.arff", &to_arff(&two_classes()))]);
    for flags in ["", "--balance"] {
        let said = run_in(&dir, &format!("eval t.arff {flags} --threshold yes=0")).ok().replace('\n', " ");
        assert!(said.contains("never gives `no`") && said.contains("another `--threshold`"), "{said}");
        assert_eq!(said.matches("Caution").count(), 1, "{said}");
    }
}

#[test]
fn a_wrong_threshold_is_refused_with_its_cause() {
    run("examples/iris.arff --threshold Iris-setosa=0.3").fails(2, &["two labels", "3 labels"]);
    run("examples/ball.arff --threshold no=0.3").fails(2, &["no label", "`No`"]);
    run("examples/ball.arff --threshold No=30").fails(2, &["from 0 to 1"]);
    run("examples/ball.arff --threshold 0.3").fails(2, &["--threshold"]);
}

#[test]
fn eval_points_to_a_threshold_that_finds_a_rare_class() {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| {
        let debt = random.f64();
        format!("{debt:.3},{}\n", if random.f64() < 0.2 * debt * debt { "bad" } else { "good" })
    };
    let dir = folder(&[("t.csv", &format!("debt,loan\n{}", (0..3000).map(row).collect::<String>()))]);
    let outcome = run_in(&dir, "eval t.csv --algorithm boost");
    let said = outcome.out + &outcome.err;
    assert!(said.contains("`--balance`") && !said.contains("--target"), "{said}");
    let flag = said.split('`').find(|words| words.starts_with("--threshold bad=")).unwrap();
    let json = run_in(&dir, &format!("eval t.csv --algorithm boost {flag} --format json")).ok();
    let scores: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!(scores["mean_recall"].as_f64().unwrap() > 0.65, "{json}");
}
