//! C4.5 itself. The corpus check holds it against J48; these hold what must be so on any table.

use codegen_tests::tables::{Shape, example};

use crate::support::{cells, command, finish, folder, options, read, to_arff, tree};

#[test]
fn the_trees_of_the_examples() {
    let iris = "petalwidth <= 0.6: Iris-setosa (50.0)\npetalwidth > 0.6\n|   petalwidth <= 1.7\n|   |   petallength \
                <= 4.9: Iris-versicolor (48.0/1.0)\n|   |   petallength > 4.9\n|   |   |   petalwidth <= 1.5: \
                Iris-virginica (3.0)\n|   |   |   petalwidth > 1.5: Iris-versicolor (3.0/1.0)\n|   petalwidth > 1.7: \
                Iris-virginica (46.0/1.0)";
    assert_eq!(tree(&example("iris.arff"), &options("")), iris);
    assert_eq!(tree(&example("ball.arff"), &options("")), "rubber = Yes: Yes (5.0/2.0)\nrubber = No: No (3.0)");
}

#[test]
fn tiny_units_keep_their_tree() {
    let iris = example("iris.arff");
    let features = iris.schema().features().iter().enumerate();
    let scaled = features.fold(treegen::Table::builder("tiny"), |table, (index, feature)| {
        table.numeric(feature.name(), (0..150).map(|row| iris.row(row)[index] * 1e-6))
    });
    let scaled = scaled.class("class", (0..150).map(|row| iris.schema().labels()[row / 50].as_str())).unwrap();
    assert_eq!(treegen::Model::fit(&scaled, &options("")).unwrap().leaf_count(), 5);
}

#[test]
fn a_missing_value_is_shared_between_branches() {
    let table = read("t.csv", "a,c\np,x\np,x\np,x\nq,y\nq,y\n?,y\n", "").unwrap();
    assert_eq!(tree(&table, &options("unpruned")), "a = p: x (3.6/0.6)\na = q: y (2.4)");
    let model = treegen::Model::fit(&table, &options("unpruned laplace")).unwrap();
    let expected = 0.6 * 4.0 / 5.6 + 0.4 * 1.0 / 4.4;
    assert!((model.predict(&[f64::NAN]).probabilities[0] - expected).abs() < 1e-12);
    assert_eq!(model.predict(&[7.0]), model.predict(&[f64::NAN]));
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let dir = folder(&[("t.arff", &to_arff(&Shape { rows: 12_000, ..Shape::default() }.table(1)))]);
    for line in [
        "train t.arff",
        "train t.arff --algorithm random",
        "train t.arff --algorithm compact --max-leaves 8 --effort 1",
        "eval t.arff --cv 3 --format json",
    ] {
        let outputs = ["1", "2", "7"].map(|threads| finish(command(&dir, line).env("RAYON_NUM_THREADS", threads)).ok());
        assert!(outputs[0] == outputs[1] && outputs[0] == outputs[2], "{line}");
    }
}

#[test]
fn sparse_rows_give_the_tree_of_dense_ones() {
    compare_sparse_with_dense(&["1", "2", "-1", "-2", "?"]);
    compare_sparse_with_dense(&["1", "2", "-1", "-2"]);
}

fn compare_sparse_with_dense(stored: &[&str]) {
    let declarations: String = (0..60)
        .map(|column| format!("@attribute w{column} {}\n", if column % 4 == 0 { "{0,1,2,-1,-2}" } else { "numeric" }))
        .collect();
    let mut sparse = format!("@relation r\n{declarations}@attribute c {{x,y,z}}\n@data\n");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let columns: std::collections::BTreeSet<_> = (0..3).map(|_| random.usize(..60)).collect();
        let values: String =
            columns.iter().map(|column| format!("{column} {},", stored[random.usize(..stored.len())])).collect();
        sparse += &format!("{{{values}60 {}}}\n", ["x", "y", "z"][columns.first().unwrap() % 3]);
    }
    let sparse = read("t.arff", sparse, "").unwrap();
    let dense = read("t.arff", to_arff(&sparse), "").unwrap();
    assert_eq!(cells(&sparse), cells(&dense));
    for flags in ["", "binary", "reduced_error", "algorithm=cart max_depth=30", "number=i16"] {
        let expected = tree(&dense, &options(flags));
        assert!(expected.lines().count() > 20 && tree(&sparse, &options(flags)) == expected, "{flags}");
    }
}

#[test]
fn predicting_a_table_agrees_with_predicting_each_row() {
    let table = Shape { rows: 2000, ..Shape::default() }.table(2);
    for flags in ["", "missing=heaviest", "number=i16"] {
        let model = treegen::Model::fit(&table, &options(flags)).unwrap();
        let one_by_one: Vec<_> = (0..2000).map(|row| model.predict(&table.row(row)).label).collect();
        assert_eq!(treegen::Predictor::new(&model).classify(&table).unwrap(), one_by_one);
    }
}
