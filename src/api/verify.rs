//! Generating code and having it checked.

use crate::data::Table;
use crate::emit::backend;
use crate::error::Result;
use crate::model::Model;
use crate::options::Options;
use crate::verify::{Subject, Verified, Verifier};

impl Verifier {
    /// Generates the code and checks it. The error tells the first row that differs.
    pub fn verify(&self, model: &Model, options: &Options, tables: &[&Table]) -> Result<Verified> {
        self.verify_either(model, options, tables, None)
    }

    /// Checks source that was generated earlier with `options`, which must give its name. For C it is one header.
    pub fn verify_source(&self, model: &Model, options: &Options, tables: &[&Table], source: &str) -> Result<Verified> {
        self.verify_either(model, options, tables, Some(source))
    }

    fn verify_either(
        &self,
        model: &Model,
        options: &Options,
        tables: &[&Table],
        source: Option<&str>,
    ) -> Result<Verified> {
        tables.iter().try_for_each(|table| model.check_schema(table))?;
        let (program, unit) =
            (model.program(options, self.lang)?, options.unit(options.unit_name(self.lang, "Rule"), None));
        let source = match source {
            Some(source) => source.to_owned(),
            None => (backend(self.lang).write)(&program, &unit)?.pop().map(|file| file.text).unwrap_or_default(),
        };
        let model = model.clone().with_missing(options.emit.missing.unwrap_or(model.missing));
        self.check(&Subject { model: &model, program: &program, unit: &unit, source: &source }, tables)
    }
}
