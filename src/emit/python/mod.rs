//! Python 3.10 in one module, on the standard library alone.

mod read;
mod syntax;

use askama::Template;

use super::identifiers::{Identifiers, Naming};
use super::names::{Case, name_in};
use super::printer::print;
use super::syntax::Syntax;
use super::{Backend, Harness, SourceFile, Unit, literals, text};
use crate::error::Result;
use crate::lower::{Array, FunctionSize, Program, Reads, Routine, Scalar, Target};
use syntax::{docstring, scalar_name};

pub(super) const BACKEND: Backend = Backend {
    title: "Python",
    extensions: &["py"],
    target: Target {
        // A call costs as much as several tests.
        function_size: FunctionSize::nodes(3000),
        // Each function takes 16 levels, and the interpreter allows 1,000 calls in all.
        most_nested_levels: 8000,
        most_nested_nodes: 100_000,
        ..Target::INTERPRETED
    },
    own_options: &[],
    unit_name: |name, _| name_in(Case::Snake, name),
    names_file_after_unit: false,
    write,
    compiler: ["PYTHON", "python3"],
    compiler_flags: None,
    harness: |program, _, _, folder| {
        let driver = Driver { names: Python::new(program).names, program }.to_string();
        Harness::interpreted("rule.py", ("driver.py", driver), folder)
    },
};

const NAMING: Naming = Naming {
    field_case: Case::Snake,
    // The keywords, and what the body of `Features` uses.
    reserved_fields: "and as assert async await break class continue def del elif else except finally for from global \
                      if import in is lambda nonlocal not or pass raise return try while with yield \
                      float nan staticmethod from_row from_dict self",
    reserved_types: "Features Label Enum Sequence MutableSequence None True False ValueError TypeError",
    member_case: Case::Screaming,
    reserved_members: "",
};

struct Python<'a> {
    program: &'a Program,
    names: Identifiers<'a>,
    /// An ensemble reads each field many times, and a local is the quickest thing to read.
    copies_fields: bool,
}

impl<'a> Python<'a> {
    fn new(program: &'a Program) -> Self {
        Self { program, names: Identifiers::new(program, &NAMING), copies_fields: program.nests_an_ensemble }
    }

    fn table(&self, array: &Array) -> String {
        let name = array.table.name().to_uppercase();
        let item_type = scalar_name(array.stored_as);
        let value =
            match literals::packed(array, if array.stored_as.is_float() { Scalar::F64 } else { array.stored_as }) {
                Some(lines) => format!("tuple(map({item_type}, str.split(\"\"\"\n{lines}\"\"\")))"),
                None => {
                    let items =
                        text::list(array.values.iter().map(|&value| self.number(value, array.stored_as).text), "");
                    format!("({items}{})", if array.values.len() == 1 { "," } else { "" })
                }
            };
        format!("# {}\n_{name}: tuple[{item_type}, ...] = {value}", array.doc)
    }
}

#[derive(Template)]
#[template(path = "python/module.py", escape = "none")]
struct Module<'a> {
    python: &'a Python<'a>,
    program: &'a Program,
    imports: Vec<String>,
    from_row: Vec<String>,
    functions: Vec<String>,
}

/// Only what the functions name, since linters object to anything more.
fn imports(python: &Python, program: &Program, functions: &[String]) -> Vec<String> {
    let is_used = |use_of_it: &str| {
        functions.iter().any(|function| {
            function
                .lines()
                .any(|line| !line.contains("\"\"\"") && !line.contains("return \"") && line.contains(use_of_it))
        })
    };
    let reads_times = python.reads(Reads::Date) || python.reads(Reads::Time);
    let widens_numbers = python.reads_numbers() && !program.was_learned;
    // The aliases leave these names free for the enums of columns.
    let modules: [(&str, &[(&str, bool)]); 10] = [
        ("array", &[("array", is_used(" array(\"f\""))]),
        ("collections.abc", &[("Mapping as _Mapping", !program.is_minimal)]),
        (
            "collections.abc",
            &[("MutableSequence", is_used(": MutableSequence[")), ("Sequence", is_used(": Sequence["))],
        ),
        ("dataclasses", &[("dataclass", true)]),
        ("datetime", &[("datetime", python.reads(Reads::Date)), ("timedelta", reads_times)]),
        ("enum", &[("Enum", python.names.enums().next().is_some())]),
        ("math", &[("exp", is_used("exp(min(")), ("isnan", is_used("isnan(")), ("nan", true)]),
        ("numbers", &[("Real as _Real", reads_times || widens_numbers || python.label_numbers().is_some())]),
        ("re", &[("fullmatch", reads_times)]),
        ("typing", &[("TypeVar as _TypeVar", program.has_nominals())]),
    ];
    let import = |(module, names): (&str, &[(&str, bool)])| {
        let names: Vec<_> = names.iter().filter(|name| name.1).map(|name| name.0).collect();
        (!names.is_empty()).then(|| format!("from {module} import {}", names.join(", ")))
    };
    modules.into_iter().filter_map(import).collect()
}

fn write(program: &Program, _: &Unit) -> Result<Vec<SourceFile>> {
    let python = Python::new(program);
    let (methods, others): (Vec<_>, Vec<_>) =
        program.functions.iter().partition(|function| function.routine == Routine::FromRow);
    let from_row = print(&python, methods, 1);
    let functions = print(&python, others, 0);
    let imports = imports(&python, program, &[&from_row[..], &functions].concat());
    Ok(SourceFile::only(
        Module { python: &python, program, imports, from_row, functions }.to_string().trim_end().to_owned() + "\n",
    ))
}

#[derive(Template)]
#[template(path = "python/driver.py", escape = "none")]
struct Driver<'a> {
    names: Identifiers<'a>,
    program: &'a Program,
}
