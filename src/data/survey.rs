//! How each column of a file was read, the ones left out included.

use super::{Column, Kind};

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
    /// What the user should know beyond the columns themselves, such as rows that were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
