//! J48's less common flags, on a table where each changes the tree.

use crate::support::{folder, run_in};

const HEADER: &str =
    "@relation r\n@attribute a numeric\n@attribute b {p,q,r}\n@attribute c {u,v}\n@attribute class {x,y}\n@data\n";
const ROWS: &str = "5,q,v,y 3,q,u,x 4,p,u,x 4,q,u,x 9,q,u,y 9,q,u,y 9,r,u,y 9,r,v,y 4,q,v,x 1,q,v,x 2,r,v,x 4,p,u,y 3,q,u,x 5,q,v,x 7,r,u,y 7,p,v,x 1,q,u,x 0,p,u,y 5,p,u,x 6,r,v,y 1,p,v,x 1,r,u,x 6,r,u,y 1,r,u,x 6,p,v,x 9,p,u,x 1,p,u,y 6,p,v,x 7,q,v,x 0,r,u,x";

#[test]
fn each_flag_gives_the_tree_that_weka_printed() {
    let dir = folder(&[("t.arff", &(HEADER.to_owned() + &ROWS.replace(' ', "\n") + "\n"))]);
    // Our flags, each followed by the output of Weka 3.9.6 with its own.
    let cases: Vec<_> = include_str!("j48_flags.txt").split("==").skip(1).collect();
    assert_eq!(cases.len(), 9);
    for (flags, tree) in cases.iter().filter_map(|case| case.split_once('\n')) {
        let shown = run_in(&dir, &format!("show t.arff{flags}")).ok();
        assert!(shown.starts_with(&format!("{tree}\n")), "with{flags}:\n{shown}");
    }
}
