//! Go 1.19 in one file, laid out as `gofmt` would.

mod syntax;

use std::path::Path;
use std::process::Command;

use askama::Template;
use rustc_hash::FxHashSet;

use super::identifiers::{Identifiers, Naming};
use super::names::{Case, name_in};
use super::printer::print;
use super::syntax::Syntax;
use super::{Backend, Harness, SourceFile, Unit, literals, text};
use crate::error::Result;
use crate::lower::{Array, Expr, Program, Routine, Scalar, Target};
use syntax::{godoc, named_doc, scalar_name, table_name};

pub(super) const BACKEND: Backend = Backend {
    title: "Go",
    extensions: &["go"],
    target: Target::COMPILED,
    own_options: &[],
    unit_name: package_name,
    names_file_after_unit: false,
    write,
    compiler: ["GO", "go"],
    compiler_flags: None,
    harness,
};

const NOT_FOR_A_PACKAGE: &str = "break case chan const continue default defer else fallthrough for func go goto if import \
                                 interface map package range return select struct switch type var main init documentation";
const EXPORTED: &str = "Features Label Classify Predict Probabilities Scores Explain FromRow ClassifyBatch PredictBatch SelfTest \
                        ProbabilitiesBatch ShapValues ShapValuesBatch ShapCount \
                        FeatureCount LabelCount ScoreCount FeatureNames Missing MissingFeatures";

fn package_name(name: &str, _: bool) -> String {
    let name = name_in(Case::Snake, name).replace('_', "");
    if NOT_FOR_A_PACKAGE.split_whitespace().any(|word| word == name) { name + "tree" } else { name }
}

struct Go<'a> {
    program: &'a Program,
    /// The members of a feature's enum end with the one for missing.
    names: Identifiers<'a>,
    /// The function that parses each enum.
    parsers: Vec<String>,
}

impl<'a> Go<'a> {
    fn new(program: &'a Program) -> Self {
        let naming = Naming {
            field_case: Case::UpperCamel,
            reserved_fields: "",
            reserved_types: EXPORTED,
            member_case: Case::UpperCamel,
            reserved_members: "Missing",
        };
        // An enum is no scope, so its members take its name and must differ from everything else in the package.
        let mut names = Identifiers::new(program, &naming);
        let mut taken: FxHashSet<_> = EXPORTED
            .split_whitespace()
            .map(str::to_owned)
            .chain(names.enums().map(|enumeration| enumeration.name.clone()))
            .collect();
        let mut unique = |mut name: String| {
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        let mut parsers = Vec::new();
        let features = names
            .fields
            .iter_mut()
            .filter_map(|field| field.categories.as_mut())
            .map(|enumeration| (enumeration, Some("Missing")));
        for (enumeration, missing) in names.label.iter_mut().map(|enumeration| (enumeration, None)).chain(features) {
            let members = enumeration.members.iter().map(String::as_str).chain(missing);
            enumeration.members = members.map(|member| unique(format!("{}{member}", enumeration.name))).collect();
            parsers.push(unique(format!("Parse{}", enumeration.name)));
        }
        Self { program, names, parsers }
    }

    fn number_type(&self) -> &'static str {
        scalar_name(self.program.number)
    }

    fn missing(&self) -> String {
        self.number(f64::NAN, self.program.number).text
    }

    fn counts_truths(&self) -> bool {
        self.program.has_expression(|part| {
            matches!(part, Expr::OneIfAbove(_)) || matches!(part, Expr::Cast(from, _) if from.scalar() == Scalar::Bool)
        })
    }

    fn packs_tables(&self) -> bool {
        self.program.arrays.iter().any(literals::is_packed)
    }

    fn table(&self, array: &Array) -> String {
        let name = table_name(array.table);
        let item_type = scalar_name(array.stored_as);
        let value = match literals::packed(array, array.stored_as) {
            Some(lines) => {
                let bits = if array.stored_as == Scalar::F32 { 32 } else { 64 };
                format!("parsed[{item_type}]({bits}, `\n{lines}`)")
            }
            None => {
                let items = list(array.values.iter().map(|&value| self.number(value, array.stored_as).text));
                format!("[...]{item_type}{{{items}}}")
            }
        };
        format!("// {}\nvar {name} = {value}", named_doc(&format!("{name} holds"), array.doc))
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    text::list_indented_by(Go::INDENT, items, "")
}

fn strings(texts: impl IntoIterator<Item: AsRef<str>>) -> String {
    list(texts.into_iter().map(|text| literals::unicode_string(text.as_ref())))
}

#[derive(Template)]
#[template(path = "go/declarations.go", escape = "none")]
struct Declarations<'a> {
    go: &'a Go<'a>,
    program: &'a Program,
    functions: Vec<String>,
}

fn write(program: &Program, unit: &Unit) -> Result<Vec<SourceFile>> {
    let go = Go::new(program);
    let declarations = Declarations { go: &go, program, functions: print(&go, &program.functions, 0) }.to_string();
    // An import that nothing uses is an error.
    let has_nan = (program.has_numbers() && !program.is_minimal)
        || literals::names_missing_number(program)
        || program.has_expression(|part| matches!(part, Expr::IsMissing(_)));
    let tests_a_double = program.has(Routine::Index) || program.has(Routine::Rounded);
    let uses_math = (program.number.is_float() && has_nan)
        || tests_a_double
        || program.has_expression(|part| matches!(part, Expr::Exp(_)));
    let packages = [("math", uses_math), ("strconv", go.packs_tables()), ("strings", go.packs_tables())];
    let import: String =
        packages.iter().filter(|package| package.1).map(|package| format!("\nimport \"{}\"\n", package.0)).collect();
    let header = text::header(program, "//");
    let generated = "// Code generated by treegen. DO NOT EDIT.";
    let package = &unit.name;
    let doc = named_doc(&format!("Package {package}"), &text::paragraph(&program.functions[0].doc[0]));
    let declarations = declarations.trim();
    Ok(SourceFile::only(format!("{generated}\n{header}\n// {doc}\npackage {package}\n{import}\n{declarations}\n")))
}

#[derive(Template)]
#[template(path = "go/driver.go", escape = "none")]
struct Driver<'a> {
    go: &'a Go<'a>,
    program: &'a Program,
}

fn harness(program: &Program, _: &Unit, _: &str, folder: &Path) -> Harness {
    let driver = Driver { go: &Go::new(program), program }.to_string();
    let built = folder.join(format!("driver{}", std::env::consts::EXE_SUFFIX));
    Harness {
        source_file: "rule/rule.go".to_owned(),
        files: vec![("driver.go", driver), ("go.mod", "module driver\n\ngo 1.19\n".to_owned())],
        build: vec!["build".into(), "-o".into(), built.clone().into(), "driver.go".into()],
        builds_in_folder: true,
        run: Some(Command::new(built)),
    }
}
