//! Rows that weigh more or less than 1.

use treegen::{Model, Trainer};

use crate::support::{folder, options, read, run_in};

fn holed_table(rows: usize, weight: impl Fn(usize) -> f64) -> treegen::Table {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |row: usize| {
        let values: Vec<_> = (0..6).map(|_| random.u32(..1000)).collect();
        let class = if random.f64() < 0.1 { random.u32(..3) } else { values.iter().take(3).sum::<u32>() / 1000 };
        let cells = values.iter().enumerate().map(|(column, value)| match column {
            _ if random.f64() < 0.3 => String::new(),
            0..3 => value.to_string(),
            _ => format!("k{}", value % 20),
        });
        format!("{},{},c{class}\n", weight(row), cells.collect::<Vec<_>>().join(","))
    };
    read("t.csv", format!("w,a,b,c,d,e,f,y\n{}", (0..rows).map(&mut row).collect::<String>()), "weight=w").unwrap()
}

#[test]
fn a_trees_size_is_bounded_by_its_rows_whatever_the_weights() {
    let weights: [fn(usize) -> f64; 4] = [|_| 1e4, |_| 1e15, |_| 1e100, |row| [1.0, 1e17, 3e8][row % 3]];
    for table in weights.map(|weight| holed_table(200, weight)) {
        for flags in ["", "algorithm=cart prune=none", "algorithm=id3", "algorithm=compact max_leaves=12 effort=1"] {
            let model = Model::fit(&table, &options(flags)).unwrap();
            // `compact` may rightly find nothing but noise.
            let least = if flags.contains("compact") { 1 } else { 2 };
            assert!((least..200 * 20).contains(&model.leaf_count()), "{flags}: {}", model.summary());
        }
        let gains = Trainer::new(&table, &options("")).unwrap().gains(&[""; 0]).unwrap();
        assert!(
            gains.features.iter().all(|feature| [feature.gain, feature.gain_ratio, feature.gini]
                .iter()
                .all(|figure| (0.0..2.0).contains(figure))),
            "{gains}"
        );
    }
}

#[test]
fn weights_are_not_called_rows() {
    let rows: String = (0..40).map(|row| format!("7,{row}.5,{}\n", ["a", "b"][row / 20])).collect();
    let dir = folder(&[("t.csv", &format!("w,x,y\n{rows}"))]);
    for call in [
        "",
        "show",
        "show --format rules",
        "show --format nodes",
        "show --format dot",
        "show --format svg",
        "gains",
        "eval",
        "report",
    ] {
        let text = run_in(&dir, &format!("{call} t.csv --weight w")).ok();
        assert!(text.contains("weight") && !text.contains("140 rows") && !text.contains("280 rows"), "{call}");
    }
    assert!(run_in(&dir, "eval t.csv --weight w").ok().contains("of 280, in 40 rows"));
}

#[test]
fn weights_that_are_small_shares_give_the_model_of_whole_rows() {
    let learners = ["algorithm=cart", "algorithm=forest trees=5", "algorithm=boost trees=5", "max_bytes=500"];
    let of_labels = ["algorithm=c45", "algorithm=id3", "algorithm=random", "algorithm=compact"];
    for (target, learners) in [("nominal=y", [&learners[..], &of_labels].concat()), ("regression", learners.to_vec())] {
        let table = |weight: f64| {
            let rows: String =
                (0..100).map(|row| format!("{row}.5,{weight},{}\n", row * 37 % 100 / 90 + row / 50 * 2)).collect();
            read("t.csv", format!("x,w,y\n{rows}"), &format!("weight=w {target}")).unwrap()
        };
        for flags in learners {
            let [whole, shares, tiny] =
                [1.0, 0.01, 1e-90].map(|weight| Model::fit(&table(weight), &options(flags)).unwrap());
            assert!(
                whole.leaf_count() > 1 && shares.trees() == whole.trees() && tiny.trees() == whole.trees(),
                "{flags}"
            );
        }
    }
}

#[test]
fn tiny_weights_are_noted_and_scored() {
    let rows: String = (0..40).map(|row| format!("1e-12,{row}.5,{}\n", ["a", "b"][row / 20])).collect();
    let dir = folder(&[("t.csv", &format!("w,x,y\n{rows}"))]);
    let outcome = run_in(&dir, "eval t.csv --weight w --test t.csv");
    assert!(outcome.err.contains("the weights have a mean of 1e-12"), "{}", outcome.err);
    let scores = outcome.ok();
    assert!(scores.contains("weight 4e-11 of 4e-11") && !scores.contains('?'), "{scores}");
}
