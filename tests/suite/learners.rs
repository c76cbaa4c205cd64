//! The other learners, pruning by choice, and the published worked results.

use codegen_tests::tables::{Shape, example};
use treegen::{Model, Protocol, Table, Trainer};

use crate::support::{folder, options, read, run, run_in, tree};

/// The entropy and each gain, to three decimals.
fn gains(table: &Table, conditions: &[&str]) -> String {
    let gains = Trainer::new(table, &options("")).unwrap().gains(conditions).unwrap();
    [gains.entropy]
        .into_iter()
        .chain(gains.features.iter().map(|feature| feature.gain))
        .map(|figure| format!("{figure:.3} "))
        .collect()
}

fn accuracy(table: &Table, flags: &str) -> f64 {
    Trainer::new(table, &options(flags)).unwrap().evaluate(&Protocol::Alternate).unwrap().accuracy
}

#[test]
fn the_worked_gains() {
    assert_eq!(gains(&example("ball.arff"), &[]), "0.954 0.454 0.266 0.016 0.348 ");
    assert_eq!(gains(&example("ball.arff"), &["size=Small"]), "1.000 0.000 0.500 0.000 1.000 ");
    let staff = Table::read("examples/staff.csv", &options("target=status nominal=all")).unwrap();
    assert_eq!(gains(&staff, &[]), "1.000 0.049 0.600 0.725 ");
    let printed = run("gains examples/iris.arff --where petalwidth>0.6").ok();
    let row: Vec<_> = printed.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(row, ["petalwidth", "<=", "1.75", "0.310", "0.690", "0.693", "0.110"]);
    run("gains examples/ball.arff --where size=small").fails(2, &["did you mean `Small`"]);
}

#[test]
fn the_worked_trees() {
    let ball = "size = Small\n|   rubber = Yes: Yes (2.0)\n|   rubber = No: No (2.0)\nsize = Medium: No (3.0)\nsize = \
                Large: Yes (1.0)";
    assert_eq!(tree(&example("ball.arff"), &options("algorithm=id3")), ball);
    let iris = tree(&example("iris.arff"), &options("midpoints"));
    let tests: Vec<_> = iris
        .lines()
        .filter(|line| line.contains("<="))
        .map(|line| line.trim_start_matches(['|', ' ']).split(':').next().unwrap())
        .collect();
    assert_eq!(tests, ["petalwidth <= 0.8", "petalwidth <= 1.75", "petallength <= 4.95", "petalwidth <= 1.55"]);
    assert!(tree(&example("iris.arff"), &options("algorithm=cart")).starts_with("petallength <= 2.45"));
}

/// The rows of a table at odd places, as its own table.
fn odd_rows(text: &str) -> String {
    let (header, rows) =
        text.split_once("@data\n").map_or((String::new(), text), |(header, rows)| (format!("{header}@data\n"), rows));
    header
        + &rows
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.starts_with('%'))
            .step_by(2)
            .collect::<Vec<_>>()
            .join("\n")
}

#[test]
fn id3_makes_no_error_on_the_odd_rows_that_it_trains_on() {
    let mut files = vec!["examples/lenses.txt".to_owned()];
    match std::env::var("TREEGEN_CORPUS") {
        Ok(corpus) => files.extend(["car", "tic-tac-toe"].map(|name| format!("{corpus}/{name}.arff"))),
        Err(_) => codegen_tests::tools::skipped("TREEGEN_CORPUS, the folder with car.arff and tic-tac-toe.arff"),
    }
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap().replace('\r', "");
        let odd = read(&file, odd_rows(&text), "nominal=all").unwrap();
        let [grown, pruned] =
            ["algorithm=id3", "algorithm=id3 prune=error"].map(|flags| Model::fit(&odd, &options(flags)).unwrap());
        assert_eq!(grown.score(&odd).unwrap().accuracy, 1.0, "{file}");
        assert!(pruned.leaf_count() <= grown.leaf_count());
        assert!(accuracy(&read(&file, text, "nominal=all").unwrap(), "algorithm=id3") < 1.0, "{file}");
    }
}

#[test]
fn an_impure_node_is_split_even_at_no_gain() {
    let xor = read("t.csv", "a,b,c\n0,0,x\n0,1,y\n1,0,y\n1,1,x\n", "").unwrap();
    for flags in [
        "algorithm=id3",
        "algorithm=random",
        "algorithm=cart prune=none",
        "algorithm=id3 criterion=gain-ratio",
        "algorithm=cart search=evolve",
    ] {
        assert_eq!(Model::fit(&xor, &options(flags)).unwrap().leaf_count(), 4, "{flags}");
    }
    assert_eq!(Model::fit(&xor, &options("algorithm=id3 min_gain=0.01")).unwrap().leaf_count(), 1);
}

#[test]
fn cart_finds_the_best_two_sets_of_labels() {
    for (labels, classes) in [(6, ["x", "y", "z"]), (30, ["x", "y", "x"]), (30, ["x", "y", "z"])] {
        // Every third label has the commonest class.
        let rows = (0..labels).flat_map(|label| {
            std::iter::repeat_n(format!("l{label:02},{}\n", classes[label % 3]), if label % 3 == 1 { 9 } else { 2 })
        });
        let printed = tree(
            &read("t.csv", format!("a,c\n{}", rows.collect::<String>()), "").unwrap(),
            &options("algorithm=cart prune=none max_depth=1"),
        );
        assert!(
            printed.starts_with("a in {l00, l02, l03, l05") && printed.ends_with(&format!("y ({}.0)", 3 * labels)),
            "{printed}"
        );
    }
}

#[test]
fn the_teaching_criteria() {
    let table = read("t.csv", "two,four,three,c\na,a,a,x\na,b,b,y\nb,c,c,x\nb,d,a,y\n", "header").unwrap();
    let root =
        |flags: &str| tree(&table, &options(&format!("algorithm=id3 {flags}"))).split(' ').next().unwrap().to_owned();
    assert_eq!(
        [root("criterion=fewest-values"), root("criterion=most-values"), root("criterion=gini")],
        ["two", "four", "four"]
    );
    let roots: std::collections::BTreeSet<_> =
        (0..20).map(|seed| root(&format!("criterion=random seed={seed}"))).collect();
    assert_eq!(roots.len(), 3);
}

#[test]
fn limits_and_pruning_apply_to_every_learner() {
    let table = Shape { rows: 600, noise: 0.3, is_weighted: true, ..Shape::default() }.table(1);
    let fit = |flags: String| Model::fit(&table, &options(&flags)).unwrap();
    for learner in
        ["algorithm=c45", "algorithm=id3", "algorithm=cart", "algorithm=random", "algorithm=id3 search=evolve"]
    {
        let whole = fit(format!("{learner} prune=none")).leaf_count();
        assert_eq!(fit(format!("{learner} prune=none max_depth=3")).depth(), 3);
        assert!((8..=12).contains(&fit(format!("{learner} prune=none max_leaves=12")).leaf_count()));
        for smaller in ["prune=none min_leaf=20", "prune=error", "prune=reduced-error", "prune=cost-complexity"] {
            assert!(fit(format!("{learner} {smaller}")).leaf_count() < whole, "{learner} {smaller}");
        }
    }
}

#[test]
fn what_is_random_follows_the_seed() {
    let table = Shape::default().table(2);
    for learner in ["algorithm=random", "algorithm=id3 search=evolve"] {
        let trees = [5, 5, 6].map(|seed| tree(&table, &options(&format!("{learner} seed={seed}"))));
        assert!(trees[0] == trees[1] && trees[0] != trees[2], "{learner}");
    }
    assert!(accuracy(&example("iris.arff"), "algorithm=cart search=evolve") > 0.9);
}

#[test]
fn the_cost_complexity_path_of_iris() {
    // scikit-learn 1.9 gives these alphas: 0.0065, 0.0089, 0.0131, 0.0297, 0.2598 and 0.3333.
    let leaves = |alpha: f64| {
        Model::fit(&example("iris.arff"), &options(&format!("algorithm=cart alpha={alpha}"))).unwrap().leaf_count()
    };
    assert_eq!(
        [0.0065, 0.0066, 0.0088, 0.0089, 0.0131, 0.0296, 0.0297, 0.2597, 0.2598, 0.3334].map(leaves),
        [9, 7, 7, 5, 4, 4, 3, 3, 2, 1]
    );
}

#[test]
fn pruning_on_a_file_and_by_hand() {
    let dir =
        folder(&[("t.csv", "n,c\n1,x\n1,x\n2,y\n3,x\n4,y\n4,y\n4,y\n4,y\n"), ("v.csv", "c,n\nx,1\nx,2\nx,3\ny,4\n")]);
    for prune in ["reduced-error", "cost-complexity"] {
        let printed = run_in(&dir, &format!("show t.csv --algorithm id3 --prune {prune} --validation v.csv")).ok();
        assert!(printed.starts_with("n <= 3.5: x (4.0/1.0)\nn > 3.5: y (4.0)\n\n"), "{printed}");
    }
    assert!(run("show examples/iris.arff --cut 4").ok().contains("petalwidth <= 1.7: Iris-versicolor (54.0/5.0)"));
    run("show examples/iris.arff --cut 2").fails(2, &["--format nodes"]);
}

#[test]
fn senseless_options_are_refused_with_the_reason() {
    for (flags, word) in [
        ("-U -R", "different pruning"),
        ("-U -C 0.1", "error-based"),
        ("--search evolve", "id3"),
        ("--algorithm cart -B", "two sets"),
        ("--algorithm id3 -J", "c45"),
        ("--validation v.csv", "reduced-error"),
        ("--algorithm compact --prune error", "--max-leaves"),
        ("--effort 3", "compact"),
        ("--scale a=10", "--number"),
    ] {
        run(&format!("show examples/iris.arff {flags}")).fails(2, &[word]);
    }
}

#[test]
fn a_learner_refuses_each_option_that_it_does_not_use() {
    let greedy = "c45 id3 cart random";
    let one_tree = "c45 id3 cart random compact";
    for (option, takers) in [
        ("trees=5", "forest boost"),
        ("learning_rate=0.5", "boost"),
        ("criterion=gini", greedy),
        ("search=exact", greedy),
        ("prune=none", greedy),
        ("unpruned", greedy),
        ("reduced_error", greedy),
        ("no_collapse", "c45"),
        ("no_mdl", "c45"),
        ("binary", "c45 id3 random"),
        ("midpoints", one_tree),
        ("laplace", one_tree),
        ("cut=1", one_tree),
        ("min_gain=0.1", one_tree),
        ("effort=2", "compact"),
        ("max_leaves=4", "c45 id3 cart random compact forest boost"),
        ("min_leaf=3 max_depth=2 seed=3 balance", "c45 id3 cart random compact forest boost budget"),
    ] {
        for learner in ["c45", "id3", "cart", "random", "compact", "forest", "boost", "budget"] {
            let choice = if learner == "budget" { "max_bytes=900".to_owned() } else { format!("algorithm={learner}") };
            let checked = options(&format!("{choice} {option}")).check();
            assert_eq!(checked.is_ok(), takers.contains(learner), "{choice} {option}: {checked:?}");
        }
    }
    run("show examples/iris.arff --algorithm boost --midpoints").fails(2, &["`boost` takes no `--midpoints`"]);
}
