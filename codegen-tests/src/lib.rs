//! What the tests of generated code share: strict compilers, tables to learn from, and random models.

pub mod databases;
pub mod models;
pub mod tables;
pub mod tools;

use treegen::{Lang, Model, Options, Table, Verifier};

pub const STRICT_C: &str = "-Wall -Wextra -Wpedantic -Wshadow -Werror";

/// Options from flags without their dashes, such as `number=i16 batch`.
pub fn options(flags: &str) -> Options {
    let mut options = Options::new();
    for flag in flags.split_whitespace() {
        let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
        options.set(name, value).unwrap();
    }
    options
}

/// The same, without those that the language refuses.
pub fn options_for(lang: Lang, flags: &str) -> Options {
    let is_refused = |flag: &&str| {
        lang == Lang::Sql && ["layout", "batch", "self_test", "shap"].iter().any(|name| flag.starts_with(name))
    };
    options(&flags.split_whitespace().filter(|flag| !is_refused(flag)).collect::<Vec<_>>().join(" ")).lang(lang)
}

/// A compiler, from its command line, if it is installed.
pub fn compiler(lang: Lang, command: &str) -> Option<Verifier> {
    tools::has(command.split(' ').next()?).then(|| Verifier::new(lang, command.split_whitespace()))
}

/// The language's usual compiler with warnings denied.
pub fn strict(lang: Lang) -> Option<Verifier> {
    match lang {
        Lang::Rust => compiler(lang, "rustc -D warnings"),
        Lang::C => compiler(lang, &format!("cc -std=c99 -O1 {STRICT_C}")),
        Lang::Java => compiler(lang, "javac --release 8 -encoding US-ASCII -Xlint:all,-options -Werror"),
        Lang::Python | Lang::Sql => compiler(lang, "python3 -W error"),
        Lang::JavaScript => compiler(lang, "node"),
        Lang::Go => compiler(lang, "go"),
        _ => panic!("{lang} has no strict compiler here"),
    }
}

/// Each language whose tools are installed.
pub fn verifiers() -> impl Iterator<Item = (Lang, Verifier)> {
    Lang::ALL.iter().filter_map(|&lang| Some((lang, strict(lang)?)))
}

/// Checks a model's code in every language against it.
pub fn check_model(model: &Model, flags: &str, tables: &[&Table]) {
    let names: Vec<_> = model.schema().features().iter().map(|feature| feature.name().to_ascii_lowercase()).collect();
    let sql_may_refuse = names.iter().enumerate().any(|(index, name)| name.is_empty() || names[..index].contains(name));
    for (lang, verifier) in verifiers() {
        if let Err(error) = verifier.verify(model, &options_for(lang, flags), tables) {
            let is_fair = lang == Lang::Sql && sql_may_refuse && error.message().starts_with("SQL cannot");
            assert!(is_fair, "{lang} with `{flags}`: {error}");
        }
    }
}

/// Learns a tree, and checks its code.
pub fn check(table: &Table, flags: &str) -> Model {
    let model = Model::fit(table, &options(flags)).unwrap();
    check_model(&model, flags, &[table]);
    model
}
