//! Generating code and having it checked.

use super::generate::stem;
use crate::data::Table;
use crate::emit::backend;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::{Dialect, Number, Options};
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
        for table in tables {
            model.check_table(table)?;
        }
        if options.emit.dialect.is_some_and(|dialect| dialect != Dialect::Standard) {
            return Err(Error::usage("a query is checked in SQLite, which takes only the standard dialect")
                .help("drop `--dialect`"));
        }
        // The check builds no crate, so it has no serde.
        let options = &options.clone().serde(false);
        let input_stem = stem(model.origin.table.as_ref());
        let program = model.program(options, self.lang)?;
        let unit = options.unit(options.unit_name(self.lang, "Rule"), &input_stem, None);
        let source = match source {
            Some(source) => source.to_owned(),
            None => (backend(self.lang).write)(&program, &unit)?.pop().map(|file| file.text).unwrap_or_default(),
        };
        let mut model = model.clone().with_rules(&options.emit)?;
        if program.query.is_some() && model.is_ensemble() {
            std::sync::Arc::make_mut(&mut model.ensemble).precision = Number::F64;
        }
        self.check(&Subject { model: &model, program: &program, unit: &unit, source: &source }, tables)
    }
}
