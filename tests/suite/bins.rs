//! Columns that a few bins cannot hold: many categories, long tails and sharp changes.

use fastrand::Rng;
use treegen::{Model, Table};

use crate::support::{options, read};

const SUMS: [&str; 2] = ["algorithm=forest trees=20", "algorithm=boost"];

/// A table to learn from and one to test on, from one supply of rows.
fn tables(header: &str, rows: usize, flags: &str, mut row: impl FnMut(&mut Rng) -> String) -> [Table; 2] {
    let mut random = Rng::with_seed(1);
    [(); 2].map(|()| {
        let lines: String = (0..rows).map(|_| row(&mut random) + "\n").collect();
        read("t.arff", format!("@relation r\n{header}\n@data\n{lines}"), flags).unwrap()
    })
}

fn shops(count: usize) -> String {
    format!("@attribute shop {{{}}}", (0..count).map(|shop| format!("s{shop}")).collect::<Vec<_>>().join(","))
}

fn accuracy([table, unseen]: &[Table; 2], flags: &str) -> f64 {
    Model::fit(table, &options(flags)).unwrap().score(unseen).unwrap().accuracy
}

fn error([table, unseen]: &[Table; 2], flags: &str) -> f64 {
    Model::fit(table, &options(flags)).unwrap().score_regression(unseen).unwrap().rmse
}

#[test]
fn each_of_many_categories_gets_its_own_value() {
    let header = shops(600) + "\n@attribute x numeric\n@attribute y numeric";
    // The noise is 0.29, and the shops differ by 5.8. A missing shop counts as one more.
    let tables = tables(&header, 9000, "regression", |random| {
        let shop = random.usize(..=600);
        let name = if shop == 600 { "?".to_owned() } else { format!("s{shop}") };
        format!("{name},{},{}", random.f64(), (shop * 7 % 20) as f64 + random.f64())
    });
    for flags in SUMS.into_iter().chain(["max_bytes=1200"]) {
        let error = error(&tables, flags);
        assert!(error < 0.45, "{flags}: {error}");
    }
}

#[test]
fn each_of_a_thousand_categories_gets_its_own_class() {
    let header = shops(1000) + "\n@attribute y {a,b,c}";
    let tables = tables(&header, 12_000, "", |random| {
        let shop = random.usize(..1000);
        format!("s{shop},{}", ["a", "b", "c"][shop % 3])
    });
    for flags in SUMS.into_iter().chain(["max_bytes=1000", "algorithm=compact max_leaves=4"]) {
        let accuracy = accuracy(&tables, flags);
        assert!(accuracy > 0.99, "{flags}: {accuracy}");
    }
}

#[test]
fn many_categories_of_noise_do_not_crowd_out_the_features_that_matter() {
    let header = shops(1000) + "\n@attribute a numeric\n@attribute b numeric\n@attribute y {low,high}";
    // A tenth of the classes are wrong.
    let tables = tables(&header, 3000, "", |random| {
        let a = random.f64();
        let b = random.f64();
        let is_high = (a + b > 1.0) != (random.f64() < 0.1);
        format!("s{},{a},{b},{}", random.usize(..1000), if is_high { "high" } else { "low" })
    });
    for flags in SUMS.into_iter().chain(["algorithm=compact max_leaves=12 effort=1"]) {
        let accuracy = accuracy(&tables, flags);
        assert!(accuracy > 0.83, "{flags}: {accuracy}");
    }
}

/// Up to about 20,000, with one value in 700 above 700.
fn skewed(random: &mut Rng) -> f64 {
    1.0 / (random.f64() + 5e-5)
}

#[test]
fn a_rare_class_is_found_in_either_tail_and_in_a_narrow_band() {
    let header = "@attribute amount numeric\n@attribute z numeric\n@attribute y {fraud,ok}";
    for (sign, frauds) in [(1.0, 700.0..f64::MAX), (-1.0, 700.0..f64::MAX), (1.0, 2.0..2.007)] {
        let [table, unseen] = tables(header, 20_000, "", |random| {
            let amount = skewed(random);
            format!("{},{},{}", sign * amount, random.f64(), if frauds.contains(&amount) { "fraud" } else { "ok" })
        });
        for flags in SUMS.into_iter().chain(["max_bytes=500"]) {
            let confusion = Model::fit(&table, &options(flags)).unwrap().score(&unseen).unwrap().confusion;
            let found = confusion[0][0];
            let mistakes = confusion[0][1] + confusion[1][0];
            assert!(found > 15.0 && mistakes <= 3.0, "{flags}, {sign} times {frauds:?}: {confusion:?}");
        }
    }
}

#[test]
fn a_value_follows_the_tail_of_a_skewed_column() {
    let header = "@attribute amount numeric\n@attribute y numeric";
    let tables = tables(header, 20_000, "regression", |random| {
        let amount = skewed(random);
        format!("{amount},{}", amount.min(2000.0))
    });
    // With one bin for the last 254th of the rows, the error is about 40.
    for flags in SUMS.into_iter().chain(["max_bytes=700"]) {
        let error = error(&tables, flags);
        assert!(error < 12.0, "{flags}: {error}");
    }
}
