//! What a class file cannot hold, refused before javac would.

use crate::emit::names::is_identifier;
use crate::error::{Error, Result, counted, quoted};
use crate::lower::Program;

/// An enum's initialiser reaches the 64 KB of a method just past these.
const MOST_CONSTANTS: usize = 3400;
const MOST_CONSTANTS_WITH_JAVAC_8: usize = 2400;
const LONGEST_STRING: usize = 65_535;
/// Entries of the constant pool of `Features`, of which a number takes 3 and an enum 10.
const MOST_POOL_ENTRIES: usize = 60_000;

/// Whether an enum is too long for old compilers, which put more in its initialiser.
pub(super) fn needs_new_javac(program: &Program) -> bool {
    program.nominals().any(|attribute| attribute.category_count() > MOST_CONSTANTS_WITH_JAVAC_8)
}

pub(super) fn check(program: &Program, package: Option<&str>) -> Result<()> {
    let is_word = |word: &str| {
        is_identifier(word.trim_start_matches('_'))
            && !super::KEYWORDS.split_whitespace().any(|keyword| keyword == word)
    };
    if let Some(package) = package.filter(|package| !package.split('.').all(is_word)) {
        return Err(Error::usage(format!("{} is not a Java package name", quoted(package)))
            .help("write it like `com.example.rules`"));
    }
    if package.is_some_and(|package| package.split('.').next() == Some("java")) {
        return Err(Error::usage("Java loads no class of yours from a package that starts with `java`")
            .help("write it like `com.example.rules`"));
    }
    for attribute in program.nominals() {
        let categories = attribute.categories().unwrap_or_default();
        // Class files spend up to twice what UTF-8 does on a character.
        let fault = if categories.len() > MOST_CONSTANTS {
            format!("{}, and a Java enum holds at most {MOST_CONSTANTS}", counted(categories.len(), "value"))
        } else if categories.iter().any(|text| 2 * text.len() > LONGEST_STRING) {
            "a value that is too long for a Java string".to_owned()
        } else {
            continue;
        };
        return Err(Error::data(format!("column {} has {fault}", quoted(&attribute.name)))
            .help("leave it out with `--ignore`; or write Rust"));
    }
    if program.fields.iter().map(|field| if field.attribute.is_nominal() { 10 } else { 3 }).sum::<usize>()
        > MOST_POOL_ENTRIES
    {
        let error = Error::data(format!("{} are too many for a Java class", counted(program.fields.len(), "feature")));
        return Err(
            error.help("it holds 20,000 numbers or 6,000 enums; leave columns out with `--ignore`; or write Rust or C")
        );
    }
    Ok(())
}
