//! `@relation`, the `@attribute` lines and `@data`.

use rustc_hash::FxHashSet;

use super::tokens::{Token, Tokens};
use crate::data::{DateFormat, Kind, limits};
use crate::error::{Error, Result, quoted, suggest};
use crate::read::cells::DateReader;

pub(super) struct Declaration {
    pub name: String,
    pub at: usize,
    /// `None` for a `string` column.
    pub kind: Option<Kind>,
    /// What is wrong with its type, which matters only if the column is used.
    pub fault: Option<Error>,
    pub is_input: bool,
    pub is_output: bool,
}

const ORDER: &str = "an ARFF file has `@relation NAME`, then `@attribute NAME TYPE` lines, then `@data` and the rows; \
                     comments start with `%`";

/// Reads up to and including `@data`.
pub(super) fn read(tokens: &mut Tokens) -> Result<Vec<Declaration>> {
    keyword(tokens, &["@relation"])?;
    // The relation's name is not used, so one of several words does no harm.
    while tokens.next()? != Token::End {}

    let mut declarations = Vec::new();
    let mut found = keyword(tokens, &["@attribute"])?;
    while found != "@data" {
        if found == "@attribute" {
            declarations.push(declaration(tokens)?);
            limits::COLUMNS.check(declarations.len()).map_err(|error| tokens.locate(error))?;
        } else {
            read_roles(tokens, found.starts_with("@input"), &mut declarations)?;
        }
        found = keyword(tokens, &["@attribute", "@data", "@inputs", "@input", "@outputs", "@output"])?;
    }
    Ok(declarations)
}

fn declaration(tokens: &mut Tokens) -> Result<Declaration> {
    let name = text(tokens, "the attribute's name")?;
    let at = tokens.token_start();
    let mut fault = None;
    let kind = kind(tokens, &mut fault)?;
    skip_remarks(tokens)?;
    Ok(Declaration { name, at, kind, fault, is_input: true, is_output: false })
}

/// KEEL's `@inputs` or `@outputs`, with a list of attributes.
fn read_roles(tokens: &mut Tokens, are_inputs: bool, declarations: &mut [Declaration]) -> Result<()> {
    let known: FxHashSet<_> = declarations.iter().map(|declaration| &*declaration.name).collect();
    let mut listed = FxHashSet::default();
    while let Some(name) = tokens.next()?.text() {
        if !known.contains(name) {
            let error = Error::data(format!("no attribute is called {}", quoted(name)));
            return Err(
                tokens.locate(error.help(suggest(name, declarations.iter().map(|declaration| &*declaration.name))))
            );
        }
        listed.insert(name.to_owned());
    }
    for declaration in declarations {
        *(if are_inputs { &mut declaration.is_input } else { &mut declaration.is_output }) =
            listed.contains(&declaration.name);
    }
    Ok(())
}

fn keyword(tokens: &mut Tokens, expected: &[&'static str]) -> Result<&'static str> {
    tokens.next_line();
    let token = tokens.next()?;
    let found = expected.iter().find(|word| token.text().is_some_and(|text| text.eq_ignore_ascii_case(word)));
    found.copied().ok_or_else(|| {
        tokens
            .locate(Error::data(format!("expected `{}`", expected[..expected.len().min(2)].join("` or `"))).help(ORDER))
    })
}

fn text(tokens: &mut Tokens, what: &str) -> Result<String> {
    let token = tokens.next()?;
    token.text().map(str::to_owned).ok_or_else(|| tokens.locate(Error::data(format!("expected {what}")).help(ORDER)))
}

fn kind(tokens: &mut Tokens, fault: &mut Option<Error>) -> Result<Option<Kind>> {
    if tokens.peek() == b'{' {
        tokens.next()?;
        return Ok(Some(Kind::Nominal { categories: categories(tokens, fault)? }));
    }
    let name = text(tokens, "the attribute's type")?;
    Ok(match name.to_ascii_lowercase().split('[').next().unwrap_or_default() {
        "numeric" | "real" | "integer" => Some(Kind::Numeric),
        "string" => None,
        "date" if matches!(tokens.peek(), b'\n' | b'{') => Some(Kind::Date { format: DateFormat::Iso }),
        "date" => {
            let format = DateFormat::Java(text(tokens, "a date pattern")?);
            *fault = DateReader::new(&format).err().map(|error| tokens.locate(error));
            if !matches!(tokens.peek(), b'\n' | b'{' | b'[') {
                // Weka drops the rest, and with it every row's time of day.
                let error = Error::data("the date pattern goes on after a space or comma").help("put it in quotes");
                *fault = Some(tokens.locate(error));
            }
            Some(Kind::Date { format })
        }
        "relational" => {
            let error = Error::data("a decision tree cannot test a relational attribute");
            return Err(tokens.locate(error.help("flatten it into ordinary columns, one row an example")));
        }
        _ => {
            let error = Error::data(format!("{} is not a type", quoted(&name)));
            let help = "expected `numeric`, `string`, `date` or categories in braces; a name with spaces needs quotes";
            return Err(tokens.locate(error.help(help)));
        }
    })
}

fn categories(tokens: &mut Tokens, fault: &mut Option<Error>) -> Result<Vec<String>> {
    let mut categories = Vec::new();
    let mut seen = FxHashSet::default();
    loop {
        let token = tokens.next()?;
        let checked = match token.text() {
            None if token == Token::Close => return Ok(categories),
            None => {
                let help = "keep the list on one line, and put categories that hold `%`, `{` or `}` in quotes";
                return Err(tokens.locate(Error::data("expected a category or `}`").help(help)));
            }
            Some(category) if !seen.insert(category.to_owned()) => {
                Err(Error::data(format!("the category {} is declared twice", quoted(category)))
                    .help("remove one; a category with spaces needs quotes"))
            }
            Some(category) => {
                categories.push(category.to_owned());
                limits::CATEGORIES.check(categories.len())
            }
        };
        if let (Err(error), None) = (checked, &fault) {
            *fault = Some(tokens.locate(error));
        }
    }
}

/// Passes over an attribute's weight and any text after its type, neither of which C4.5 uses.
fn skip_remarks(tokens: &mut Tokens) -> Result<()> {
    if tokens.peek() == b'{' {
        tokens.next()?;
        let is_number = tokens.next()?.text().is_some_and(|text| text.parse::<f64>().is_ok());
        if !is_number || tokens.next()? != Token::Close {
            let error = Error::data("braces after a type may hold only the attribute's weight");
            return Err(tokens.locate(error.help("for categories, write the braces in place of the type")));
        }
    }
    while tokens.next()? != Token::End {}
    Ok(())
}
