//! Tests that learn where a missing value goes.

use treegen::Model;

use crate::support::{options, read};

const LEARNERS: [&str; 5] =
    ["cart missing=learned", "compact missing=learned", "compact", "forest trees=10", "boost trees=20"];

fn check(cell_and_class: impl Fn(usize) -> (String, &'static str)) {
    let row = |row: usize| format!("{},{},{}\n", row * 7 % 10, cell_and_class(row).0, cell_and_class(row).1);
    let table = read("t.csv", "other,cell,class\n".to_owned() + &(0..300).map(row).collect::<String>(), "").unwrap();
    for learner in LEARNERS {
        let model = Model::fit(&table, &options(&format!("algorithm={learner}"))).unwrap();
        assert_eq!(model.score(&table).unwrap().accuracy, 1.0, "{learner}");
        assert!(model.trees().len() > 1 || model.leaf_count() == 2, "{learner}: {}", model.leaf_count());
    }
}

#[test]
fn a_blank_cell_can_decide_the_class() {
    check(|row| if row % 3 == 0 { (String::new(), "blank") } else { ((row % 17).to_string(), "filled") });
    check(|row| if row % 3 == 0 { (String::new(), "blank") } else { (["a", "b"][row % 2].to_owned(), "filled") });
}

#[test]
fn a_missing_value_can_go_with_the_lighter_side() {
    for light_is_low in [false, true] {
        check(|row| match row % 9 {
            0 => (String::new(), "light"),
            1 => (if light_is_low { "-5" } else { "50" }.to_owned(), "light"),
            value => (value.to_string(), "heavy"),
        });
    }
}
