//! Java 8 in one class, with no jar.

mod limits;
mod syntax;
mod tables;

use std::path::Path;
use std::process::Command;

use askama::Template;

use super::identifiers::{Identifiers, Naming};
use super::names::{Case, is_identifier, name_in};
use super::printer::print;
use super::syntax::Syntax;
use super::{Backend, Harness, SourceFile, Unit, literals, text};
use crate::error::Result;
use crate::lower::{Expr, Function, FunctionSize, Program, Routine, Target};
use syntax::javadoc;

pub(super) const BACKEND: Backend = Backend {
    title: "Java",
    extensions: &["java"],
    target: Target {
        has_sized_arrays: false,
        // Each test of a cell has calls to inline, and HotSpot inlines only so much per method.
        cell_function_size: Some(1100),
        // In bytes of bytecode, roughly. HotSpot does not compile a method of over 8,000.
        function_size: FunctionSize {
            most: 4500,
            comparison: 12,
            missing_check: 10,
            switch: 40,
            switch_category: 10,
            leaf: 7,
        },
        most_assignments: 250,
        ..Target::COMPILED
    },
    own_options: &["package"],
    unit_name: class_name,
    names_file_after_unit: true,
    write,
    compiler: ["JAVAC", "javac"],
    compiler_flags: Some(["JAVAFLAGS", ""]),
    harness,
};

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
                        enum extends false final finally float for goto if implements import instanceof int interface \
                        long native new null package private protected public return short static strictfp super \
                        switch synchronized this throw throws transient true try void volatile while";

/// What generated Java uses by its simple name, and the words that only a type may not be.
const TYPES: &str = "String Object Number Double Float Integer Short Math Enum Class System Override StringBuilder \
                     IllegalArgumentException Features Label Tables T java var record yield sealed permits";

/// The pieces that share a class, whose constant pool has 65,535 entries.
const PIECES_PER_CLASS: usize = 16;

/// The name as it is, since Java ties a class to its file; or if that cannot be, in upper camel case.
fn class_name(name: &str, is_given: bool) -> String {
    let is_free = |name: &str| {
        let mut taken = KEYWORDS.split_whitespace().chain(TYPES.split_whitespace());
        !taken.any(|word| word == name) && name.strip_prefix("Part").is_none_or(|number| number.parse::<u32>().is_err())
    };
    if is_given && is_identifier(name) && is_free(name) {
        return name.to_owned();
    }
    let camel = name_in(Case::UpperCamel, name);
    if is_free(&camel) { camel } else { camel + "Tree" }
}

/// 0 for the outer class, and otherwise the number of the `Part` that holds a function.
fn part_of(routine: Routine) -> usize {
    routine.piece().unwrap_or(0) / PIECES_PER_CLASS
}

struct Java<'a> {
    program: &'a Program,
    names: Identifiers<'a>,
}

impl<'a> Java<'a> {
    fn new(program: &'a Program, class: &str) -> Self {
        let parts: String =
            (1..=program.functions.len() / PIECES_PER_CLASS).map(|part| format!("Part{part} ")).collect();
        let naming = Naming {
            field_case: Case::LowerCamel,
            reserved_fields: &format!("java {KEYWORDS}"),
            reserved_types: &format!("{class} {parts} {TYPES}"),
            member_case: Case::Screaming,
            reserved_members: "",
        };
        Self { program, names: Identifiers::new(program, &naming) }
    }

    fn number_type(&self) -> &'static str {
        syntax::scalar_name(self.program.number)
    }

    fn missing(&self) -> String {
        self.number(f64::NAN, self.program.number).text
    }

    fn reads_all_cells(&self) -> bool {
        self.program.has_expression(|part| matches!(part, Expr::Call(Routine::Cell, ..)))
    }

    /// The tested features that hold categories, after how many that do not.
    fn tested_categories(&self) -> (usize, Vec<String>) {
        let enums: Vec<_> = self
            .program
            .slots
            .iter()
            .filter_map(|&feature| Some(format!("{}.all", self.names.fields[feature].categories.as_ref()?.name)))
            .collect();
        (self.program.slots.len() - enums.len(), enums)
    }
}

#[derive(Template)]
#[template(path = "java/class.java", escape = "none")]
struct Class<'a> {
    java: &'a Java<'a>,
    program: &'a Program,
    unit: &'a Unit<'a>,
    public: Vec<String>,
    from_row: Vec<String>,
    private: Vec<String>,
    /// The functions of each `Part`.
    parts: Vec<Vec<String>>,
    tables: tables::TableFields,
}

fn write(program: &Program, unit: &Unit) -> Result<Vec<SourceFile>> {
    limits::check(program, unit.options.package.as_deref())?;
    let java = Java::new(program, &unit.name);
    let (outer, inner): (Vec<&Function>, Vec<_>) =
        program.functions.iter().partition(|function| part_of(function.routine) == 0);
    let functions = |is_wanted: fn(Routine) -> bool, depth| {
        print(&java, outer.iter().copied().filter(|function| is_wanted(function.routine)), depth)
    };
    let class = Class {
        java: &java,
        program,
        unit,
        public: functions(|routine| routine.is_public() && routine != Routine::FromRow, 1),
        from_row: functions(|routine| routine == Routine::FromRow, 2),
        private: functions(|routine| !routine.is_public(), 1),
        parts: inner
            .chunk_by(|a, b| part_of(a.routine) == part_of(b.routine))
            .map(|part| print(&java, part.iter().copied(), 2))
            .collect(),
        tables: tables::TableFields::new(&java),
    };
    Ok(SourceFile::only(class.to_string() + "\n"))
}

#[derive(Template)]
#[template(path = "java/Driver.java", escape = "none")]
struct Driver<'a> {
    names: Identifiers<'a>,
    program: &'a Program,
    unit: &'a Unit<'a>,
}

fn harness(program: &Program, unit: &Unit, compiler: &str, folder: &Path) -> Harness {
    let driver = Driver { names: Java::new(program, &unit.name).names, program, unit };
    let source_file = format!("{}.java", unit.name);
    // The compiler's own runtime is sure to be new enough for its classes.
    let beside = Path::new(compiler).with_file_name("java");
    let mut run =
        Command::new(if beside.components().count() > 1 && beside.is_file() { beside } else { "java".into() });
    run.arg("-cp")
        .arg(folder)
        .arg(unit.options.package.as_deref().into_iter().chain(["TreegenDriver"]).collect::<Vec<_>>().join("."));
    Harness {
        build: vec![
            "-d".into(),
            folder.into(),
            folder.join("TreegenDriver.java").into(),
            folder.join(&source_file).into(),
        ],
        source_file,
        files: vec![("TreegenDriver.java", driver.to_string())],
        builds_in_folder: false,
        run: Some(run),
    }
}
