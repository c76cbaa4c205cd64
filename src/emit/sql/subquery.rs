//! The standard query. SQLite has no lateral join, so all steps are in one subquery.

use super::dialect::indented;
use super::{Sql, Step};
use crate::error::Result;
use crate::lower::QueryStage;
use crate::options::Dialect;

/// PostgreSQL's JIT takes about a second per this many conditions.
const MOST_CONDITIONS_FOR_JIT: usize = 400;

impl Sql<'_> {
    /// A subquery gives one value, so several outputs leave it as one JSON array.
    pub(super) fn packs_outputs(&self) -> bool {
        self.dialect == Dialect::Standard && self.query.outputs.len() > 1
    }

    pub(super) fn with_subquery(&self, table: &str) -> Result<String> {
        let outputs = &self.query.outputs;
        if !self.packs_outputs() {
            let subquery = self.subquery(&self.term(&outputs[0].value)?.text, "NULL")?;
            let prediction = format!("{subquery} AS {}", self.dialect.name(&outputs[0].name)?);
            return Ok(format!("SELECT\n  x.*,\n{}\nFROM {table} AS x\n", indented(&prediction)));
        }
        let mut items = Vec::new();
        let mut columns = vec!["x.*".to_owned()];
        for (index, output) in outputs.iter().enumerate() {
            items.push(format!("({})", self.term(&output.value)?.text));
            let item = format!("answers.value ->> {index}");
            let value = if output.is_text { item } else { self.dialect.as_double(&item) };
            columns.push(format!("{value} AS {}", self.dialect.name(&output.name)?));
        }
        let packed = format!("'{{\"row\": ['\n|| {}\n|| ']}}'", items.join(" || ','\n|| "));
        let subquery = self.subquery(&packed, "'{\"row\": []}'")?;
        let columns = indented(&columns.join(",\n"));
        Ok(format!("SELECT\n{columns}\nFROM {table} AS x, JSON_EACH(JSON({subquery})) AS answers\n"))
    }

    /// `if_unreadable` is the result for a row that has no answer.
    fn subquery(&self, result: &str, if_unreadable: &str) -> Result<String> {
        let mut tables = Vec::new();
        let mut groups = Vec::new();
        for reading in self.readings()? {
            let mut source = stored_columns(&reading.stored);
            let steps = reading.into_steps();
            for (index, step) in steps.iter().enumerate() {
                let is_between = index > 0 && index + 1 < steps.len();
                tables.push(materialized(step, source.as_ref(), is_between));
                source = Some(step.name.clone());
            }
            groups.extend(source);
        }
        let source = if groups.is_empty() { None } else { Some(groups.join(", ")) };
        self.select(tables, source, "", &self.query.stages, &self.if_readable(result, if_unreadable))
    }

    /// A subquery that goes on from `tables`, the last of which is `source`, through `stages` to the result.
    fn select(
        &self,
        mut tables: Vec<String>,
        mut source: Option<String>,
        mut filter: &str,
        stages: &[QueryStage],
        result: &str,
    ) -> Result<String> {
        let mut result = result.to_owned();
        for (index, stage) in stages.iter().enumerate() {
            let step = self.step(stage)?;
            let conditions: usize = stage.columns.iter().map(|column| column.value.condition_count()).sum();
            if conditions > MOST_CONDITIONS_FOR_JIT {
                // A list of values has no FROM, so it can use the earlier steps only from a subquery of its own.
                let table = interpreted(&step);
                let later = &stages[index + 1..];
                result = self.select(vec![table], Some(step.name), " WHERE is_filled", later, &result)?;
                break;
            }
            let from = source.map(|source| source + std::mem::take(&mut filter));
            tables.push(materialized(&step, from.as_ref(), true));
            source = Some(step.name);
        }
        let with = if tables.is_empty() { String::new() } else { format!("WITH\n{}\n", tables.join(",\n")) };
        let from = source.map_or(String::new(), |source| format!("\nFROM {source}{filter}"));
        Ok(format!("(\n{}\n)", indented(&format!("{with}SELECT {result}{from}"))))
    }
}

/// A plain subquery, since older DuckDB refuses names that differ only in letter case in a materialized one.
fn stored_columns(stored: &Step) -> Option<String> {
    let select = format!("{}SELECT\n{}", stored.comment(), indented(&stored.select_list()));
    (!stored.values.is_empty()).then(|| format!("(\n{}\n) AS {}", indented(&select), stored.name))
}

/// Without `MATERIALIZED`, an engine would write a step's expressions out again wherever they are used.
fn materialized(step: &Step, source: Option<&String>, keeps_source: bool) -> String {
    let kept = if keeps_source && source.is_some() { " *," } else { "" };
    let from = source.map_or(String::new(), |source| format!("\nFROM {source}"));
    let select = format!("SELECT{kept}\n{}{from}", indented(&step.select_list()));
    format!("{}{} AS MATERIALIZED (\n{}\n)", step.comment(), step.name, indented(&select))
}

/// A step as the first of two rows of values.
fn interpreted(step: &Step) -> String {
    let names: Vec<_> = step.values.iter().map(|value| value.name.as_str()).collect();
    let values: Vec<_> = step.values.iter().map(|value| value.expression.as_str()).collect();
    format!(
        "{}-- PostgreSQL's JIT would take minutes over this step. It leaves alone a list of values that has a subquery.\n\
         {} ({}, is_filled) AS (VALUES (\n{},\n  0 IN (SELECT 0)\n), ({}NULL))",
        step.comment(),
        step.name,
        names.join(", "),
        indented(&values.join(",\n")),
        "NULL, ".repeat(values.len())
    )
}
