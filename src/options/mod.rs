//! The one options type behind the command, the macro, the build helper and the saved model.

mod choices;
mod groups;
mod learners;
mod list;
mod value;

pub use choices::*;
pub use groups::{CommandKind, OptionGroup};
pub(crate) use learners::LearnerKind;
pub(crate) use value::OptionValue;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result, quoted, shell_word, suggest};

/// The stage that an option steers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// From a file to a table.
    Read,
    /// From a table to a tree.
    Learn,
    /// From a tree to source code. Only these apply to a saved model.
    Emit,
}

/// What sets an option apart, so that no front end needs to know it by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// It says how one file is saved, so a second file has its own.
    PerFile,
    /// The header of generated code does not list it.
    Unrecorded,
    /// Only one back end honours it.
    OneLanguage,
    /// It is about functions and arrays, which a query lacks.
    NeedsFunctions,
    /// Most users need it, so the short help shows it.
    Common,
    /// Every learner takes it, and it means the same to each.
    EveryLearner,
    /// It names what the file of another library's model does not.
    Import,
    /// It says how columns are read even where they come from a data frame.
    DataFrame,
    /// `--algorithm c45` takes it.
    C45,
    /// `--algorithm id3` takes it.
    Id3,
    /// `--algorithm cart` takes it.
    Cart,
    /// `--algorithm random` takes it.
    Random,
    /// `--algorithm compact` takes it.
    Compact,
    /// `--algorithm forest` takes it.
    Forest,
    /// `--algorithm boost` takes it.
    Boost,
    /// The search of `--max-bytes` takes it.
    Budget,
}

/// What follows an option's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    /// Nothing: it is on or off.
    Switch,
    /// One value.
    One,
    /// One value, which may be left out.
    Optional,
    /// One value, and the option may repeat.
    Many,
}

/// The description of one option, from which front ends build their own syntax.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct OptionSpec {
    /// The name with underscores; the long flag has hyphens in their place.
    pub name: &'static str,
    /// The one-letter flag.
    pub short: Option<char>,
    /// A placeholder for the value in help text.
    pub placeholder: &'static str,
    /// What it does. The first sentence can stand alone.
    pub help: &'static str,
    /// The stage that it steers.
    pub stage: Stage,
    /// What follows its name.
    pub arity: Arity,
    /// The values that it takes, if it is a choice.
    pub choices: &'static [&'static str],
    /// The job that the help lists it under.
    pub group: OptionGroup,
    /// The commands that take it.
    pub commands: &'static [CommandKind],
    tags: &'static [Tag],
    type_path: &'static str,
}

impl OptionSpec {
    /// Whether it has this tag.
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.contains(&tag)
    }

    /// The name of the Rust type that its setter takes.
    pub fn value_type(&self) -> &'static str {
        self.type_path.rsplit(':').next().unwrap_or_default().trim()
    }

    /// The long flag, without its dashes.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }
}

macro_rules! define_options {
    ($($stage:ident $part:ident: $Part:ident {
        $(#[doc = $help:literal] $name:ident $(-$short:literal)? $(<$placeholder:ident>)?
            in $group:ident $(for ($($command:ident),*))? $([$($tag:ident),*])?: $form:ident $(($type:ty))?;)*
    })*) => {
        $(
            #[derive(Debug, Clone, Default, PartialEq)]
            pub(crate) struct $Part {
                $(pub $name: field_type!($form $($type)?),)*
            }
        )*

        /// How to read a table, learn a tree and write it as code.
        ///
        /// Each setter is one of the command's long flags. Values are checked when they are used.
        ///
        /// ```
        /// use treegen::{Lang, Options};
        ///
        /// let typed = Options::new().confidence(0.1).lang(Lang::C);
        /// let mut by_name = Options::new();
        /// by_name.set("confidence", "0.1")?;
        /// by_name.set("lang", "c")?;
        /// assert_eq!(typed, by_name);
        /// # Ok::<(), treegen::Error>(())
        /// ```
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct Options {
            $(pub(crate) $part: $Part,)*
        }

        impl Options {
            /// Every option there is.
            #[doc(hidden)]
            pub const SPECS: &'static [OptionSpec] = &[$($(OptionSpec {
                name: stringify!($name),
                short: first_of!($(Some($short),)? None),
                placeholder: first_of!($(stringify!($placeholder),)? ""),
                help: $help.trim_ascii(),
                stage: Stage::$stage,
                arity: <field_type!($form $($type)?) as value::OptionField>::ARITY,
                choices: first_of!($(<$type as OptionValue>::CHOICES,)? &[]),
                group: OptionGroup::$group,
                commands: first_of!($(&[$(CommandKind::$command),*],)? OptionGroup::$group.commands()),
                type_path: first_of!($(stringify!($type),)? "bool"),
                tags: &[$($(Tag::$tag),*)?],
            },)*)*];

            $($(crate::option_setter! { #[doc = $help] $name $form $(($type))? => |this, value| {
                value::OptionField::put(&mut this.$part.$name, value);
                this
            }})*)*

            fn field(&mut self, name: &str) -> Option<&mut dyn value::AnySlot> {
                match name {
                    $($(stringify!($name) => Some(&mut self.$part.$name),)*)*
                    _ => None,
                }
            }
        }
    };
}

macro_rules! field_type {
    (switch) => { bool };
    (one $type:ty) => { Option<$type> };
    (text $type:ty) => { Option<$type> };
    (many $type:ty) => { Vec<$type> };
    (texts $type:ty) => { Vec<$type> };
}

macro_rules! first_of {
    ($first:expr $(, $other:expr)?) => {
        $first
    };
}

crate::with_option_list!(define_options);

impl Options {
    /// The defaults: J48's tree, as Rust.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks an option up by its name, and suggests the right one for a misspelling.
    #[doc(hidden)]
    pub fn spec(name: &str) -> Result<&'static OptionSpec> {
        Self::SPECS.iter().find(|spec| spec.name == name).ok_or_else(|| {
            Error::usage(format!("there is no option {}", quoted(name)))
                .help(suggest(name, Self::SPECS.iter().map(|spec| spec.name)))
        })
    }

    /// Sets an option from text. A switch takes `true` or `false`; an option that repeats adds.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let spec = Self::spec(name)?;
        let field = self.field(name).expect("each spec has a field");
        field.parse(text).map_err(|expected| match spec.choices {
            [] => Error::usage(format!("`--{}` takes {expected}, not {}", spec.flag(), quoted(text))),
            choices => Error::usage(format!("`--{}` cannot be {}", spec.flag(), quoted(text)))
                .help(suggest(text, choices.iter().copied())),
        })
    }

    /// The options that were given, each with its value as text, in the order of [`Self::SPECS`].
    #[doc(hidden)]
    pub fn given(&self) -> Vec<(&'static OptionSpec, String)> {
        let mut options = self.clone();
        let mut given = Vec::new();
        for spec in Self::SPECS {
            let texts = options.field(spec.name).expect("each spec has a field").texts();
            given.extend(texts.into_iter().map(|text| (spec, text)));
        }
        given
    }

    /// Only the options that `is_kept`.
    #[doc(hidden)]
    pub fn keeping(&self, is_kept: impl Fn(&OptionSpec) -> bool) -> Self {
        let mut kept = Self::new();
        for (spec, text) in self.given().into_iter().filter(|(spec, _)| is_kept(spec)) {
            kept.set(spec.name, &text).expect("an option reads its own text");
        }
        kept
    }

    /// The options of `stages` that shape the result, as flags that are the same on every machine.
    pub(crate) fn flags(&self, stages: &[Stage]) -> Vec<String> {
        self.keeping(|spec| stages.contains(&spec.stage) && !spec.has(Tag::Unrecorded)).all_flags()
    }

    /// Every option that was given, in that form.
    pub(crate) fn all_flags(&self) -> Vec<String> {
        let flag = |(spec, text): (&OptionSpec, String)| match spec.arity {
            Arity::Switch => format!("--{}", spec.flag()),
            Arity::Optional => format!("--{}={text}", spec.flag()),
            _ => format!("--{} {}", spec.flag(), shell_word(&text)),
        };
        // Each choice has one spelling, and a path is only its file's name.
        let mut options = self.clone();
        let learn = &mut options.learn;
        if std::mem::take(&mut learn.unpruned) {
            learn.prune.get_or_insert(Prune::None);
        }
        if std::mem::take(&mut learn.reduced_error) {
            learn.prune.get_or_insert(Prune::ReducedError);
        }
        for path in options.paths() {
            *path = path.file_name().unwrap_or_default().into();
        }
        options.given().into_iter().map(flag).collect()
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.learn.validation.iter_mut().chain(&mut self.read.like).chain(&mut self.read.data)
    }

    /// Takes each relative path among the options to start at `folder`, and returns the files that they name.
    #[doc(hidden)]
    pub fn anchor_paths(&mut self, folder: &Path) -> Vec<PathBuf> {
        for path in self.paths() {
            *path = folder.join(&*path);
        }
        self.paths().map(|path| path.clone()).collect()
    }

    /// The `name` option.
    #[doc(hidden)]
    pub fn given_name(&self) -> Option<&str> {
        self.emit.name.as_deref()
    }

    /// The `explain` option.
    #[doc(hidden)]
    pub fn explains(&self) -> bool {
        self.emit.explain
    }

    /// The `shap` option.
    #[doc(hidden)]
    pub fn adds_shap(&self) -> bool {
        self.emit.shap
    }

    /// The `probabilities` option.
    #[doc(hidden)]
    pub fn adds_probabilities(&self) -> bool {
        self.emit.probabilities
    }

    /// Whether notes are to be kept from the user.
    #[doc(hidden)]
    pub fn is_quiet(&self) -> bool {
        self.emit.quiet
    }
}

impl EmitOptions {
    /// The label and the probability of the `threshold` option.
    pub fn threshold(&self) -> Result<Option<(&str, f64)>> {
        let Some(rule) = &self.threshold else { return Ok(None) };
        let parts = rule.rsplit_once('=').and_then(|(label, number)| Some((label, number.trim().parse().ok()?)));
        let error = || Error::usage(format!("`--threshold` takes a label and a probability, not {}", quoted(rule)));
        parts.map(Some).ok_or_else(|| error().help("for `yes` at 20%, write `--threshold yes=0.2`"))
    }
}
