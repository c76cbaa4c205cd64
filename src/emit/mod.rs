//! From a program to source code. A back end only spells what lowering has decided.

mod backend;
mod c;
mod go;
mod identifiers;
mod java;
mod javascript;
mod literals;
mod names;
mod printer;
mod python;
mod rust;
mod sql;
mod syntax;
mod text;

pub(crate) use backend::{Backend, Harness, SourceFile, Unit};

use crate::options::Lang;

/// The one place that knows every back end.
pub(crate) fn backend(lang: Lang) -> &'static Backend {
    match lang {
        Lang::Rust => &rust::BACKEND,
        Lang::C => &c::BACKEND,
        Lang::Java => &java::BACKEND,
        Lang::Python => &python::BACKEND,
        Lang::JavaScript => &javascript::BACKEND,
        Lang::Go => &go::BACKEND,
        Lang::Sql => &sql::BACKEND,
    }
}
