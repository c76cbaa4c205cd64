//! One SQL query, which adds the column `prediction` to a table.

mod dialect;
mod inputs;
mod joins;
mod subquery;
mod terms;
mod times;

use askama::Template;
use rustc_hash::FxHashMap;

use super::{Backend, Harness, SourceFile, Unit, literals, text};
use crate::data::DateFormat;
use crate::error::{Error, Result, counted, quoted};
use crate::lower::{Program, Query, Reads, Target};
use crate::options::Dialect;

pub(super) const BACKEND: Backend = Backend {
    title: "SQL",
    extensions: &["sql"],
    target: Target { is_one_expression: true, ..Target::INTERPRETED },
    own_options: &["from", "dialect", "probabilities", "prediction_column"],
    unit_name: |name, _| name.to_owned(),
    names_file_after_unit: false,
    write,
    // Python's SQLite takes doubles as they are, where a shell would take digits.
    compiler: ["PYTHON", "python3"],
    compiler_flags: None,
    harness: |program, unit, _, folder| {
        let driver = Driver { program, table: table(unit) }.to_string();
        Harness::interpreted("rule.sql", ("driver.py", driver), folder)
    },
};

const MOST_CHARACTERS_IN_BIGQUERY: usize = 1_024_000;

struct Sql<'a> {
    program: &'a Program,
    query: &'a Query,
    dialect: Dialect,
    input_names: FxHashMap<usize, inputs::InputName>,
}

/// Values that are worked out once per row, as the dialect spells them.
struct Step {
    name: String,
    /// Lines of comment above it.
    remark: &'static [&'static str],
    values: Vec<NamedValue>,
}

struct NamedValue {
    name: String,
    is_text: bool,
    expression: String,
}

impl Step {
    fn select_list(&self) -> String {
        let item = |NamedValue { name, expression, .. }: &NamedValue| {
            if name == expression { name.clone() } else { format!("{expression} AS {name}") }
        };
        self.values.iter().map(item).collect::<Vec<_>>().join(",\n")
    }

    fn comment(&self) -> String {
        self.remark.iter().map(|line| format!("-- {line}\n")).collect()
    }
}

/// The parts of the table's name. One that was given may start with its schema.
fn table<'a>(unit: &Unit<'a>) -> Vec<&'a str> {
    unit.options.from.as_deref().map_or(vec![unit.input_stem], |name| name.split('.').collect())
}

fn write(program: &Program, unit: &Unit) -> Result<Vec<SourceFile>> {
    check_names(program)?;
    let query = program.query.as_ref().expect("the target asks for one");
    let dialect = unit.options.dialect.unwrap_or_default();
    let sql = Sql { program, query, dialect, input_names: inputs::names(program, dialect)? };
    let table = table(unit).into_iter().map(|part| dialect.name(part)).collect::<Result<Vec<_>>>()?.join(".");
    let body = if dialect == Dialect::Standard { sql.with_subquery(&table)? } else { sql.with_joins(&table)? };
    let mut text = text::header(program, "--") + &dialect::laid_out(&body);
    if dialect == Dialect::Bigquery {
        text = within_bigquery_limit(text, query)?;
    }
    if dialect == Dialect::Spark {
        // Strings and names have none by now, so these are in comments.
        text = text.replace(dialect::SPARK_VARIABLE, "$ {");
    }
    Ok(SourceFile::only(text))
}

fn within_bigquery_limit(text: String, query: &Query) -> Result<String> {
    let fits = |text: &str| text.chars().count() <= MOST_CHARACTERS_IN_BIGQUERY;
    if fits(&text) {
        return Ok(text);
    }
    let unindented: String = text.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    if fits(&unindented) {
        return Ok(unindented);
    }
    let most = counted(MOST_CHARACTERS_IN_BIGQUERY, "character");
    let needed = counted(unindented.chars().count(), "character");
    Err(Error::data(format!("BigQuery takes a query of at most {most}, and this one has {needed}"))
        .help(query.advice_on_size))
}

/// Most engines ignore letter case in names, even quoted ones.
fn check_names(program: &Program) -> Result<()> {
    let mut seen = FxHashMap::default();
    for (feature, name) in program.feature_names().into_iter().enumerate() {
        if let Some((twin, other)) = seen.insert(name.to_ascii_lowercase(), (feature, name))
            && (program.slots.contains(&feature) || program.slots.contains(&twin))
        {
            return Err(Error::data(format!("SQL cannot tell column {} from {}", quoted(name), quoted(other)))
                .help("rename one"));
        }
    }
    Ok(())
}

#[derive(Template)]
#[template(path = "sql/driver.py", escape = "none")]
struct Driver<'a> {
    program: &'a Program,
    table: Vec<&'a str>,
}

fn python_list(texts: impl IntoIterator<Item: AsRef<str>>) -> String {
    format!("[{}]", text::list(texts.into_iter().map(|text| literals::unicode_string(text.as_ref())), ""))
}
