//! The search for the most accurate tree of a size.

use codegen_tests::tables::Shape;
use treegen::{Model, Table};

use crate::support::options;

fn fit(table: &Table, flags: &str) -> Model {
    Model::fit(table, &options(&format!("algorithm=compact {flags}"))).unwrap()
}

/// Two features decide the class together and tell nothing apart; a third is a tempting, noisy hint.
fn trap(rows: usize, seed: u64) -> Table {
    let mut random = fastrand::Rng::with_seed(seed);
    let [a, b] = [(); 2].map(|()| (0..rows).map(|_| f64::from(random.u8(..2))).collect::<Vec<_>>());
    let hint: Vec<_> = a.iter().zip(&b).map(|(a, b)| f64::from(a == b) + 3.0 * random.f64()).collect();
    let classes: Vec<_> = a.iter().zip(&b).map(|(a, b)| if a == b { "same" } else { "other" }).collect();
    Table::builder("trap").numeric("hint", hint).numeric("a", a).numeric("b", b).class("c", classes).unwrap()
}

#[test]
fn it_sees_past_the_greedy_choice() {
    let table = trap(600, 1);
    let unseen = trap(600, 2);
    assert!(
        Model::fit(&table, &options("algorithm=cart max_leaves=4")).unwrap().score(&unseen).unwrap().accuracy < 0.9
    );
    for flags in ["max_leaves=4", "max_depth=2", ""] {
        let model = fit(&table, flags);
        assert!(model.leaf_count() <= 5 && model.score(&unseen).unwrap().accuracy == 1.0, "{flags}");
    }
}

#[test]
fn it_keeps_to_its_limits_with_missing_values_and_weights() {
    let table = Shape { rows: 800, is_weighted: true, ..Shape::default() }.table(1);
    for leaves in [1, 2, 7] {
        assert!((leaves / 2..=leaves).contains(&fit(&table, &format!("max_leaves={leaves} effort=1")).leaf_count()));
    }
    assert_eq!(fit(&table, "max_depth=3 effort=1").depth(), 3);
    assert!(fit(&table, "min_leaf=200 effort=1").leaf_count() <= 5);
}

#[test]
fn a_tiny_table_still_gets_its_split() {
    let table = Table::builder("t")
        .numeric("age", [23.0, 25.0, 31.0, 47.0, 52.0, 60.0])
        .class("c", ["no", "no", "no", "yes", "yes", "yes"])
        .unwrap();
    assert_eq!(fit(&table, "max_leaves=2").leaf_count(), 2);
}

#[test]
fn it_spends_few_leaves_on_noise() {
    let leaves = (0..5).map(|seed| {
        fit(&Shape { rows: 500, noise: 1.0, ..Shape::default() }.table(seed), "max_leaves=64 effort=1").leaf_count()
    });
    let leaves: Vec<_> = leaves.collect();
    assert!(leaves.iter().sum::<usize>() <= 5 * 12, "{leaves:?}");
}
