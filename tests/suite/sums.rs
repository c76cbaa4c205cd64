//! Forests and boosted trees.

use codegen_tests::tables::{Shape, slanted};
use treegen::{Model, Table, TreeFormat};

use crate::support::{command, finish, folder, options, read, run, run_in, to_arff};

const LEARNERS: [&str; 2] = ["algorithm=forest trees=30", "algorithm=boost"];

fn fit(table: &Table, flags: &str) -> Model {
    Model::fit(table, &options(flags)).unwrap()
}

#[test]
fn they_beat_one_tree_with_two_classes_or_more() {
    for classes in [2, 3] {
        let table = slanted(600, classes, 1);
        let unseen = slanted(2000, classes, 2);
        let accuracy = |flags: &str| fit(&table, flags).score(&unseen).unwrap().accuracy;
        let tree = accuracy("algorithm=cart");
        for learner in LEARNERS {
            assert!(accuracy(learner) > tree + 0.03, "{learner}: {} against {tree}", accuracy(learner));
        }
    }
}

#[test]
fn they_keep_to_their_limits() {
    let table = Shape { is_weighted: true, ..Shape::default() }.table(1);
    for (algorithm, trees) in [("forest", 7), ("boost", 21)] {
        let model = fit(&table, &format!("algorithm={algorithm} trees=7 max_leaves=5"));
        assert_eq!(model.trees().len(), trees);
        assert!(model.trees().iter().all(|tree| tree.nodes().len() <= 9) && model.leaf_count() > 4 * trees);
        assert_eq!(fit(&table, &format!("algorithm={algorithm} trees=7 max_depth=2")).depth(), 2);
    }
}

#[test]
fn boosting_stops_early_on_noise() {
    let rounds = |table: &Table| fit(table, "algorithm=boost").trees().len();
    let noise = Shape { rows: 600, noise: 1.0, classes: &["x", "y"], ..Shape::default() }.table(1);
    assert!(rounds(&noise) < 15 && rounds(&slanted(600, 2, 1)) > 40);
}

#[test]
fn the_out_of_bag_score_is_near_that_of_new_rows() {
    let model = fit(&slanted(1500, 3, 1), "algorithm=forest trees=60");
    let summary = model.show(TreeFormat::Text).unwrap();
    let figure = summary.split_once("Out-of-bag accuracy: ").unwrap().1.split_once('%').unwrap().0;
    let unseen = 100.0 * model.score(&slanted(3000, 3, 2)).unwrap().accuracy;
    assert!((figure.parse::<f64>().unwrap() - unseen).abs() < 3.0, "{figure} against {unseen}");
}

#[test]
fn the_summary_puts_the_feature_that_matters_first() {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| {
        let is_on = random.bool();
        format!("{},{},{}\n", random.f64(), u8::from(is_on), if is_on == (random.f64() < 0.9) { "x" } else { "y" })
    };
    let table = read("t.csv", "noise,switch,class\n".to_owned() + &(0..500).map(row).collect::<String>(), "").unwrap();
    for learner in LEARNERS {
        let summary = fit(&table, learner).show(TreeFormat::Text).unwrap();
        assert!(summary.contains("in the leaves.\nswitch"), "{summary}");
    }
}

#[test]
fn a_sparse_table_gives_the_model_of_the_dense_one() {
    let header = "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute c {x,y}\n@data\n";
    let cells = |row: usize| [usize::from(row.is_multiple_of(7)) * (row % 5), usize::from(row.is_multiple_of(11))];
    let class = |row: usize| ["x", "y"][usize::from(cells(row)[0] > 2 || cells(row)[1] > 0)];
    let dense = (0..300).map(|row| format!("{},{},{}\n", cells(row)[0], cells(row)[1], class(row)));
    let sparse = (0..300).map(|row| {
        let listed = cells(row).into_iter().enumerate().filter(|cell| cell.1 > 0);
        format!("{{{}2 {}}}\n", listed.map(|(at, cell)| format!("{at} {cell},")).collect::<String>(), class(row))
    });
    let tables = [dense.collect::<String>(), sparse.collect()]
        .map(|rows| read("t.arff", header.to_owned() + &rows, "").unwrap());
    for learner in LEARNERS {
        let [dense, sparse] = tables.each_ref().map(|table| fit(table, learner));
        assert_eq!(dense.trees(), sparse.trees(), "{learner}");
        assert_eq!(sparse.score(&tables[1]).unwrap().accuracy, 1.0);
    }
}

#[test]
fn the_model_is_the_same_with_any_number_of_threads() {
    let dir =
        folder(&[("t.arff", &to_arff(&Shape { rows: 50_000, classes: &["x", "y"], ..Shape::default() }.table(1)))]);
    for flags in ["boost --trees 3", "forest --trees 3 --max-leaves 40"] {
        let line = format!("train t.arff --algorithm {flags}");
        let [one, many] = ["1", "5"].map(|threads| finish(command(&dir, &line).env("RAYON_NUM_THREADS", threads)).ok());
        assert_eq!(one, many, "{flags}");
    }
}

#[test]
fn the_smallest_tables_get_a_model() {
    for rows in ["1,x\n", "1,x\n2,x\n", "1,x\n2,y\n", "?,x\n?,y\n3,z\n", "1,x\n1,y\n1,x\n"] {
        let header = "@relation r\n@attribute a numeric\n@attribute c {x,y,z}\n@data\n";
        let dir = folder(&[("t.arff", &(header.to_owned() + rows))]);
        for algorithm in ["forest", "boost"] {
            let answers = run_in(&dir, &format!("predict t.arff t.arff --algorithm {algorithm}")).ok();
            assert_eq!(answers.lines().count(), rows.lines().count() + 1, "{algorithm} on {rows}");
        }
    }
}

#[test]
fn options_that_do_not_fit_are_refused() {
    for (flags, word) in [
        ("--trees 5", "is for `forest` or `boost`"),
        ("--algorithm forest --learning-rate 0.5", "is for `boost`"),
        ("--algorithm boost --learning-rate 0", "above 0"),
        ("--algorithm boost --trees 0", "at least 1"),
        ("--algorithm forest --prune error", "takes no"),
        ("--algorithm boost --missing blend", "cannot blend"),
        ("--missing learned", "`--missing learned` needs"),
    ] {
        run(&format!("examples/iris.arff {flags}")).fails(2, &[word]);
    }
    run("examples/iris.arff --algorithm boost --trees 4000000000").fails(1, &["nodes"]);
    run("examples/iris.arff --algorithm forest --trees 4000000000").fails(1, &["nodes"]);
}

#[test]
fn a_sum_too_large_for_code_is_refused_after_its_first_trees_with_sizes_that_fit() {
    let mut random = fastrand::Rng::with_seed(1);
    let rows: String = (0..1500).map(|row| format!("{},c{}\n", random.f64(), row % 300)).collect();
    let dir = folder(&[("t.csv", &format!("x,y\n{rows}"))]);
    // 109 rounds of 300 trees with 61 nodes, or 1,000 rounds with 5, stay within 2,000,000.
    run_in(&dir, "t.csv --algorithm boost --trees 1000")
        .fails(1, &["300,000 trees", "`--trees 109`", "`--max-leaves 3`"]);
    run_in(&dir, "t.csv --algorithm forest --trees 5000")
        .fails(1, &["source code", "`--trees 666`", "`--max-leaves 200`"]);
}
