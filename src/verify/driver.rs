//! The program that feeds rows to generated code, and how to build and run it.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use askama::Template;

use crate::options::{Lang, Options};

/// What the generated code is called and has.
struct Subject<'a> {
    name: String,
    package: Option<&'a str>,
    has_batch: bool,
    has_self_test: bool,
}

#[derive(Template)]
#[template(path = "verify/driver.rs", escape = "none")]
struct RustDriver<'a> {
    subject: &'a Subject<'a>,
}

#[derive(Template)]
#[template(path = "verify/driver.c", escape = "none")]
struct CDriver<'a> {
    subject: &'a Subject<'a>,
}

#[derive(Template)]
#[template(path = "verify/Driver.java", escape = "none")]
struct JavaDriver<'a> {
    subject: &'a Subject<'a>,
}

pub(super) struct Plan {
    lang: Lang,
    /// The driver, then the generated code.
    pub files: [(String, String); 2],
    main_class: String,
}

pub(super) fn plan(lang: Lang, options: &Options, source: &str) -> Plan {
    let subject = &Subject {
        name: options.unit_name(lang, "Rule"),
        package: options.emit.package.as_deref(),
        has_batch: options.emit.batch,
        has_self_test: options.emit.self_test.is_some(),
    };
    let (driver_file, driver, file) = match lang {
        Lang::Rust => ("driver.rs", RustDriver { subject }.render(), "rule.rs".to_owned()),
        Lang::C => ("driver.c", CDriver { subject }.render(), "rule.h".to_owned()),
        Lang::Java => ("TreegenDriver.java", JavaDriver { subject }.render(), format!("{}.java", subject.name)),
    };
    let files =
        [(driver_file.to_owned(), driver.expect("the template only formats text") + "\n"), (file, source.to_owned())];
    Plan { lang, files, main_class: subject.package.into_iter().chain(["TreegenDriver"]).collect::<Vec<_>>().join(".") }
}

impl Plan {
    pub fn build_arguments(&self, folder: &Path) -> Vec<OsString> {
        let [driver, generated] = self.files.each_ref().map(|(name, _)| folder.join(name).into_os_string());
        let program = folder.join("driver.exe").into_os_string();
        match self.lang {
            Lang::Rust => vec!["--edition=2021".into(), driver, "-o".into(), program],
            Lang::C => vec![driver, "-o".into(), program],
            Lang::Java => vec!["-d".into(), folder.into(), driver, generated],
        }
    }

    pub fn run_command(&self, compiler: &str, folder: &Path) -> Command {
        if self.lang != Lang::Java {
            return Command::new(folder.join("driver.exe"));
        }
        // The compiler's own runtime is sure to be new enough for its classes.
        let beside = Path::new(compiler).with_file_name("java");
        let mut command =
            Command::new(if beside.components().count() > 1 && beside.is_file() { beside } else { "java".into() });
        command.arg("-cp").arg(folder).arg(&self.main_class);
        command
    }
}
