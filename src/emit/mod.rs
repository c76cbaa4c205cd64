//! From a tree to source code: one language-neutral program, which each back end spells.

mod c;
mod java;
mod literals;
mod names;
mod program;
mod reserved;
mod rust;
mod statements;
mod text;

use crate::error::{Error, Result};
use crate::options::{EmitOptions, Lang};
use crate::tree::Model;
use program::Program;

pub(crate) use names::{java_class, snake_name};

/// What to write, beyond the options.
pub(crate) struct Request<'a> {
    pub lang: Lang,
    /// The Java class or the C prefix, before it is made an identifier.
    pub name: &'a str,
    /// For C: the name of a header to write beside a `.c` file, in place of one header with everything.
    pub header_file: Option<&'a str>,
    /// The options about the output, for the comment at the top.
    pub flags: Vec<String>,
}

/// The source, and the C header if one was asked for.
pub(crate) fn emit(model: &Model, options: &EmitOptions, request: Request) -> Result<(String, Option<String>)> {
    if options.package.is_some() && request.lang != Lang::Java {
        return Err(Error::usage("`--package` is for Java").help("add `--lang java`, or drop it"));
    }
    let program = Program::new(model, options, request.flags)?;
    match request.lang {
        Lang::Rust => Ok((rust::write(&program), None)),
        Lang::C => c::write(&program, request.name, request.header_file),
        Lang::Java => Ok((java::write(&program, request.name, options.package.as_deref())?, None)),
    }
}
