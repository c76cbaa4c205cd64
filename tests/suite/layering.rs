//! Imports run one way. `docs/architecture.md` explains the layers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Any module may use these, and they use only each other, in this order.
const BASE: [&str; 3] = ["math", "error", "options"];

/// Each other module, with all that it may use. Those come earlier in the list, so there is no cycle.
const LAYERS: [(&str, &str); 15] = [
    ("data", ""),
    ("model", "data"),
    ("passes", "data model"),
    ("layout", "data model passes"),
    ("predict", "data model passes layout"),
    ("probe", "model"),
    ("describe", "data model"),
    ("read", "data model"),
    ("import", "data model"),
    ("learn", "data model passes layout predict"),
    ("eval", "data model predict describe learn"),
    ("view", "data model predict describe eval"),
    ("lower", "data model passes layout probe describe"),
    ("emit", "data lower"),
    ("verify", "data model predict probe describe lower emit"),
];

/// These join the layers, and none of the layers uses them.
const TOP: [&str; 3] = ["api", "cli", "bin"];

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path));
        } else {
            files.push(path);
        }
    }
    files
}

/// The first word of each path that starts at the crate's root, outside comments and macros' own paths.
fn used_names(source: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for (start, _) in line.match_indices("crate::").filter(|&(start, _)| !line[..start].ends_with('$')) {
            let path = &line[start + "crate::".len()..];
            let (name, rest) =
                path.split_at(path.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(path.len()));
            if !rest.starts_with('!') {
                names.insert(name);
            }
        }
    }
    names
}

fn check(module: &str, files: &[PathBuf], allowed: &[&str]) {
    for file in files {
        let source = std::fs::read_to_string(file).unwrap();
        for name in used_names(&source) {
            let is_allowed = name == module || allowed.contains(&name);
            assert!(is_allowed, "{} uses `crate::{name}`, which `{module}` may not", file.display());
        }
    }
}

#[test]
fn each_module_uses_only_the_layers_below_it() {
    for (place, module) in BASE.into_iter().enumerate() {
        check(module, &files_in(&source_folder().join(module)), &BASE[..place]);
    }
    for (place, (module, uses)) in LAYERS.into_iter().enumerate() {
        let uses: Vec<_> = uses.split_whitespace().collect();
        assert!(uses.iter().all(|used| LAYERS[..place].iter().any(|(lower, _)| lower == used)), "{module}");
        check(module, &files_in(&source_folder().join(module)), &[&BASE[..], &uses].concat());
    }
}

#[test]
fn the_templates_of_generated_code_know_only_the_program() {
    let mut files = files_in(&source_folder().join("../templates"));
    files.retain(|file| !file.starts_with(source_folder().join("../templates/view")));
    check("emit", &files, &["lower"]);
}

#[test]
fn every_module_has_a_layer() {
    let folders = std::fs::read_dir(source_folder()).unwrap().map(|entry| entry.unwrap().file_name());
    let found: BTreeSet<_> = folders.map(|name| name.into_string().unwrap()).filter(|name| name != "lib.rs").collect();
    let listed = BASE.into_iter().chain(LAYERS.map(|(module, _)| module)).chain(TOP);
    assert_eq!(found, listed.map(str::to_owned).collect());
}

#[test]
fn only_the_command_prints() {
    for file in files_in(&source_folder()).into_iter().filter(|file| !file.starts_with(source_folder().join("cli"))) {
        let source = std::fs::read_to_string(&file).unwrap();
        let mut code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        assert!(!code.any(|line| line.contains("println!") || line.contains("print!")), "{}", file.display());
    }
}
