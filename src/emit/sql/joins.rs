//! The query of the other dialects, in which each step is joined to the row.

use super::dialect::indented;
use super::{Sql, Step};
use crate::error::Result;
use crate::options::Dialect;

impl Sql<'_> {
    pub(super) fn with_joins(&self, table: &str) -> Result<String> {
        let mut steps: Vec<_> = self.readings()?.into_iter().flat_map(|reading| reading.into_steps()).collect();
        for stage in &self.query.stages {
            steps.push(self.step(stage)?);
        }
        let mut columns = vec!["x.*".to_owned()];
        for output in &self.query.outputs {
            let value = self.if_readable(&self.term(&output.value)?.text, "NULL");
            columns.push(format!("{value} AS {}", self.dialect.name(&output.name)?));
        }
        let joins: String = steps.iter().map(|step| step.comment() + &self.join(step)).collect();
        Ok(format!("SELECT\n{}\nFROM {table} AS x\n{joins}", indented(&columns.join(",\n"))))
    }

    fn join(&self, step: &Step) -> String {
        let name = &step.name;
        match self.dialect {
            Dialect::Bigquery => {
                format!("CROSS JOIN UNNEST([STRUCT(\n{}\n)]) AS {name}\n", indented(&step.select_list()))
            }
            Dialect::Sqlserver => {
                format!("CROSS APPLY (SELECT TOP 1\n{}\n) AS {name}\n", indented(&step.select_list()))
            }
            Dialect::Spark => {
                format!("LATERAL VIEW INLINE(ARRAY(STRUCT(\n{}\n))) {name}\n", indented(&step.select_list()))
            }
            // This is the only lateral join that MariaDB has.
            _ => {
                let values: Vec<_> = step.values.iter().map(|value| value.expression.as_str()).collect();
                let mut columns = Vec::new();
                for (index, value) in step.values.iter().enumerate() {
                    let column_type = if value.is_text { "TEXT CHARACTER SET utf8mb4" } else { "DOUBLE" };
                    columns.push(format!("{} {column_type} PATH '$[{index}]'", value.name));
                }
                let values = indented(&values.join(",\n"));
                let columns = indented(&columns.join(",\n"));
                format!("CROSS JOIN JSON_TABLE(JSON_ARRAY(\n{values}\n), '$' COLUMNS (\n{columns}\n)) AS {name}\n")
            }
        }
    }
}
