//! One ES module, with its types in JSDoc.

mod read;
mod syntax;

use askama::Template;
use heck::ToShoutySnakeCase;

use super::identifiers::{Identifiers, Naming};
use super::names::{Case, Names, is_identifier, name_in};
use super::printer::print;
use super::syntax::Syntax;
use super::{Backend, Harness, SourceFile, Unit, literals, text};
use crate::error::Result;
use crate::lower::{Array, Program, Reads, Routine, Scalar, Target};
use syntax::jsdoc;

pub(super) const BACKEND: Backend = Backend {
    title: "JavaScript",
    extensions: &["js", "mjs"],
    target: Target { most_nested_levels: 50_000, most_nested_nodes: 20_000, ..Target::INTERPRETED },
    own_options: &[],
    unit_name: |name, _| name_in(Case::Snake, name),
    names_file_after_unit: false,
    write,
    compiler: ["NODE", "node"],
    compiler_flags: None,
    harness: |program, _, _, folder| {
        let driver = Driver { js: &JavaScript::new(program), program }.to_string();
        Harness::interpreted("rule.mjs", ("driver.mjs", driver), folder)
    },
};

const NAMING: Naming = Naming {
    field_case: Case::LowerCamel,
    reserved_fields: "",
    reserved_types: "",
    member_case: Case::Screaming,
    reserved_members: "",
};

struct JavaScript<'a> {
    program: &'a Program,
    names: Identifiers<'a>,
    /// What the names of each nominal feature's constants start with.
    prefixes: Vec<String>,
}

impl<'a> JavaScript<'a> {
    fn new(program: &'a Program) -> Self {
        let names = Identifiers::new(program, &NAMING);
        let mut prefixes = Names::new(Case::Screaming, "");
        let prefixes = names.fields.iter().map(|field| prefixes.add(&field.name.to_shouty_snake_case())).collect();
        Self { program, names, prefixes }
    }

    /// A column's line in the type of a row.
    fn property_type(&self, feature: usize) -> String {
        let field = &self.program.fields[feature];
        let column = field.attribute.name();
        let mut key = if is_identifier(column) { column.to_owned() } else { literals::javascript_string(column) };
        key = key.replace('*', "\\x2a").replace('@', "\\x40");
        let types = match field.reads() {
            _ if read::is_inherited(column) => "unknown",
            Reads::Number => "number | boolean | string | null",
            Reads::Date => "Date | number | string | null",
            Reads::Time => "number | string | null",
            Reads::Category if field.synonyms.numbers.is_empty() => "string | null",
            Reads::Category | Reads::Code => "string | number | boolean | null",
        };
        format!("{key}?: {types}")
    }

    fn table(&self, array: &Array) -> String {
        let class = match array.stored_as {
            Scalar::F32 => "Float32Array",
            Scalar::F64 => "Float64Array",
            Scalar::U8 => "Uint8Array",
            Scalar::U16 => "Uint16Array",
            _ => "Int32Array",
        };
        let items = list(array.values.iter().map(|&value| self.number(value, array.stored_as).text));
        format!("/** {} */\nconst {} = new {class}([{items}]);", array.doc, array.table.name().to_uppercase())
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    text::list_indented_by(JavaScript::INDENT, items, "")
}

fn strings(texts: &[impl AsRef<str>]) -> String {
    list(texts.iter().map(|text| literals::javascript_string(text.as_ref())))
}

#[derive(Template)]
#[template(path = "javascript/module.js", escape = "none")]
struct Module<'a> {
    js: &'a JavaScript<'a>,
    program: &'a Program,
    functions: Vec<String>,
}

fn write(program: &Program, _: &Unit) -> Result<Vec<SourceFile>> {
    let js = JavaScript::new(program);
    Ok(SourceFile::only(
        Module { js: &js, program, functions: print(&js, &program.functions, 0) }.to_string().trim_end().to_owned()
            + "\n",
    ))
}

#[derive(Template)]
#[template(path = "javascript/driver.js", escape = "none")]
struct Driver<'a> {
    js: &'a JavaScript<'a>,
    program: &'a Program,
}
