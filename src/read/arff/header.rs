//! `@relation`, the `@attribute` lines and `@data`.

use rustc_hash::FxHashSet;

use super::tokens::{Token, Tokens};
use crate::data::{Kind, limits};
use crate::error::{Error, Result, quoted};
use crate::read::cells::from_java_pattern;

pub(super) struct Declaration {
    pub name: String,
    pub at: usize,
    /// `None` for a `string` column.
    pub kind: Option<Kind>,
}

const ORDER: &str = "an ARFF file has `@relation NAME`, then `@attribute NAME TYPE` lines, then `@data` and the rows; \
                     comments start with `%`";

/// Reads up to and including `@data`.
pub(super) fn read(tokens: &mut Tokens) -> Result<Vec<Declaration>> {
    keyword(tokens, &["@relation"])?;
    // The relation's name is not used, so one of several words does no harm.
    while tokens.next()? != Token::End {}

    let (mut declarations, mut names) = (Vec::new(), FxHashSet::default());
    keyword(tokens, &["@attribute"])?;
    loop {
        let name = text(tokens, "the attribute's name")?;
        let at = tokens.token_start();
        limits::COLUMNS.check(declarations.len() + 1).map_err(|error| tokens.locate(error))?;
        if !names.insert(name.clone()) {
            return Err(
                tokens.locate(Error::data(format!("two attributes are called {}", quoted(&name))).help("rename one"))
            );
        }
        declarations.push(Declaration { name, at, kind: kind(tokens)? });
        skip_remarks(tokens)?;
        if keyword(tokens, &["@attribute", "@data"])? == "@data" {
            return Ok(declarations);
        }
    }
}

fn keyword(tokens: &mut Tokens, expected: &[&'static str]) -> Result<&'static str> {
    tokens.next_line();
    let token = tokens.next()?;
    let found = expected.iter().find(|word| token.text().is_some_and(|text| text.eq_ignore_ascii_case(word)));
    found
        .copied()
        .ok_or_else(|| tokens.locate(Error::data(format!("expected `{}`", expected.join("` or `"))).help(ORDER)))
}

fn text(tokens: &mut Tokens, what: &str) -> Result<String> {
    let token = tokens.next()?;
    token.text().map(str::to_owned).ok_or_else(|| tokens.locate(Error::data(format!("expected {what}")).help(ORDER)))
}

fn kind(tokens: &mut Tokens) -> Result<Option<Kind>> {
    if tokens.peek() == b'{' {
        tokens.next()?;
        return Ok(Some(Kind::Nominal { labels: labels(tokens)? }));
    }
    let name = text(tokens, "the attribute's type")?;
    Ok(match name.to_ascii_lowercase().as_str() {
        "numeric" | "real" | "integer" => Some(Kind::Numeric),
        "string" => None,
        "date" if matches!(tokens.peek(), b'\n' | b'{') => Some(Kind::Date { format: None }),
        "date" => {
            let format = from_java_pattern(&text(tokens, "a date pattern")?).map_err(|error| tokens.locate(error))?;
            if !matches!(tokens.peek(), b'\n' | b'{' | b'[') {
                // Weka drops the rest, and with it every row's time of day.
                return Err(tokens
                    .locate(Error::data("the date pattern goes on after a space or comma").help("put it in quotes")));
            }
            Some(Kind::Date { format: Some(format) })
        }
        "relational" => {
            let error = Error::data("a decision tree cannot test a relational attribute");
            return Err(tokens.locate(error.help("flatten it into ordinary columns, one row an example")));
        }
        _ => {
            let error = Error::data(format!("{} is not a type", quoted(&name)));
            let help = "expected `numeric`, `string`, `date` or labels in braces; a name with spaces needs quotes";
            return Err(tokens.locate(error.help(help)));
        }
    })
}

fn labels(tokens: &mut Tokens) -> Result<Vec<String>> {
    let (mut labels, mut seen) = (Vec::new(), FxHashSet::default());
    loop {
        let token = tokens.next()?;
        let fault = match token.text() {
            None if token == Token::Close => return Ok(labels),
            None => Error::data("expected a label or `}`")
                .help("keep the list on one line, and put labels that hold `%`, `{` or `}` in quotes"),
            Some(label) if !seen.insert(label.to_owned()) => {
                Error::data(format!("the label {} is declared twice", quoted(label)))
                    .help("remove one; a label with spaces needs quotes")
            }
            Some(label) => {
                labels.push(label.to_owned());
                limits::LABELS.check(labels.len()).map_err(|error| tokens.locate(error))?;
                continue;
            }
        };
        return Err(tokens.locate(fault));
    }
}

/// Passes over an attribute's weight and any text after its type, neither of which C4.5 uses.
fn skip_remarks(tokens: &mut Tokens) -> Result<()> {
    if tokens.peek() == b'{' {
        tokens.next()?;
        let is_number = tokens.next()?.text().is_some_and(|text| text.parse::<f64>().is_ok());
        if !is_number || tokens.next()? != Token::Close {
            let error = Error::data("braces after a type may hold only the attribute's weight");
            return Err(tokens.locate(error.help("for labels, write the braces in place of the type")));
        }
    }
    while tokens.next()? != Token::End {}
    Ok(())
}
