//! What a class file cannot hold, refused before javac would.

use crate::emit::names::is_identifier;
use crate::emit::program::Program;
use crate::emit::reserved;
use crate::error::{Error, Result, counted, quoted};

/// An enum's initialiser reaches the 64 KB of a method just past this, with javac 8.
const MOST_CONSTANTS: usize = 2400;
const LONGEST_STRING: usize = 65_535;
/// Entries of the constant pool of `Features`, of which a number takes 3 and an enum 10.
const MOST_POOL_ENTRIES: usize = 60_000;

pub(super) fn check(program: &Program, package: Option<&str>) -> Result<()> {
    let is_word = |word: &str| {
        is_identifier(word.trim_start_matches('_'))
            && !reserved::JAVA_KEYWORDS.split_whitespace().any(|keyword| keyword == word)
    };
    if let Some(package) = package.filter(|package| !package.split('.').all(is_word)) {
        return Err(Error::usage(format!("{} is not a Java package name", quoted(package)))
            .help("write it like `com.example.rules`"));
    }
    if package.is_some_and(|package| package.split('.').next() == Some("java")) {
        return Err(Error::usage("Java loads no class of yours from a package that starts with `java`")
            .help("write it like `com.example.rules`"));
    }
    for attribute in program.fields.iter().map(|field| field.attribute).chain([program.class]) {
        let labels = attribute.labels().unwrap_or_default();
        // Class files spend up to twice what UTF-8 does on a character.
        let fault = if labels.len() > MOST_CONSTANTS {
            format!("{}, and a Java enum holds at most {MOST_CONSTANTS}", counted(labels.len(), "label"))
        } else if labels.iter().any(|label| 2 * label.len() > LONGEST_STRING) {
            "a label that is too long for a Java string".to_owned()
        } else {
            continue;
        };
        return Err(Error::data(format!("column {} has {fault}", quoted(&attribute.name)))
            .help("leave it out with `--ignore`, or write Rust"));
    }
    if program.fields.iter().map(|field| if field.attribute.is_nominal() { 10 } else { 3 }).sum::<usize>()
        > MOST_POOL_ENTRIES
    {
        let error = Error::data(format!("{} are too many for a Java class", counted(program.fields.len(), "feature")));
        return Err(
            error.help("it holds 20,000 numbers or 6,000 enums; leave columns out with `--ignore`, or write Rust or C")
        );
    }
    Ok(())
}
