//! How each column of a file was read, the ones left out included.

use super::{Attribute, Column, Kind, Table};

/// Each column's role, type and contents. It prints as `treegen columns` does.
///
/// ```
/// let survey = treegen::Survey::read("examples/iris.arff", &treegen::Options::new())?;
/// assert!(survey.to_string().contains("4.3 to 7.9"));
/// # Ok::<(), treegen::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Survey {
    pub(crate) rows: usize,
    pub(crate) columns: Vec<SurveyedColumn>,
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct SurveyedColumn {
    pub name: String,
    pub role: &'static str,
    /// `None` where it cannot be read as anything.
    pub contents: Option<(Kind, Column)>,
    /// Why it is left out, or what stops it from being read.
    pub remark: Option<String>,
}

impl Survey {
    /// The columns of a table that was read without fault.
    pub(crate) fn of_table(table: &Table) -> Self {
        let schema = &table.schema;
        let rows = table.row_count();
        let surveyed = |attribute: &Attribute, role, values: Column| {
            let contents = Some((attribute.kind.clone(), values));
            (attribute.position, SurveyedColumn { name: attribute.name.clone(), role, contents, remark: None })
        };
        let target = |row| table.class(row).map(|class| class as f64).or(table.value(row)).unwrap_or(f64::NAN);
        let mut columns = vec![surveyed(&schema.class, "class", Column::Dense((0..rows).map(target).collect()))];
        let features = schema.features.iter().zip(&*table.columns);
        columns.extend(features.map(|(feature, values)| surveyed(feature, "feature", values.clone())));
        columns.extend(schema.left_out.iter().map(|column| {
            (
                column.position,
                SurveyedColumn { name: column.name.clone(), role: "left out", contents: None, remark: None },
            )
        }));
        columns.sort_by_key(|&(position, _)| position);
        Self { rows, columns: columns.into_iter().map(|(_, column)| column).collect(), notes: table.notes.clone() }
    }

    /// What the user should know beyond the columns themselves, such as rows that were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
