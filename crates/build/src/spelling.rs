//! Options in messages, as the builder's setters.

use heck::ToUpperCamelCase;
use treegen::{OptionMention, Options};

/// `.min_leaf(2)` for the command's `--min-leaf 2`.
pub(crate) fn as_setter(mention: &OptionMention) -> Option<String> {
    let spec = Options::spec(&mention.name).ok()?;
    let argument = match (spec.value_type(), &mention.value) {
        ("bool", _) => "true".to_owned(),
        (_, None) => "..".to_owned(),
        ("String" | "PathBuf", Some(text)) => format!("{text:?}"),
        ("SelfTest", Some(rows)) => format!("SelfTest::Sample({rows})"),
        ("Lang", Some(word)) if word == "javascript" => "Lang::JavaScript".to_owned(),
        (_, Some(number)) if spec.choices.is_empty() => number.clone(),
        (choice, Some(word)) => format!("{choice}::{}", word.to_upper_camel_case()),
    };
    Some(format!(".{}({argument})", spec.name))
}

#[cfg(test)]
mod tests {
    use treegen::front_end::spell_options;

    #[test]
    fn flags_become_setters() {
        let flags = "`--binary` `--target` `--ignore 'my id'` `--trees 9` `--prune reduced-error` `--test FILE`";
        assert_eq!(
            spell_options(flags, super::as_setter),
            "`.binary(true)` `.target(..)` `.ignore(\"my id\")` `.trees(9)` `.prune(Prune::ReducedError)` `--test FILE`"
        );
    }
}
