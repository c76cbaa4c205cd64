//! The library's options as flags.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use treegen::front_end::{Arity, OptionSpec, Stage, Tag};
use treegen::{Options, Table};

/// Every option. Help shows those about source code only where `WRITES_CODE`.
pub struct Flags<const WRITES_CODE: bool>(pub Options);

fn argument(spec: &OptionSpec, prefix: &str) -> Arg {
    let name = format!("{prefix}{}", spec.flag());
    let flag = Arg::new(&name).long(&name).help(spec.help.trim_end_matches('.'));
    let valued = |flag: Arg| {
        flag.value_name(spec.placeholder).allow_negative_numbers(true).allow_hyphen_values(spec.placeholder == "TEXT")
    };
    let flag = match spec.arity {
        Arity::Switch => flag.action(ArgAction::Set).num_args(0).default_missing_value("true").overrides_with(&name),
        Arity::One => valued(flag).overrides_with(&name),
        Arity::Optional => valued(flag).num_args(0..=1).require_equals(true).default_missing_value("true"),
        Arity::Many => valued(flag).action(ArgAction::Append),
    };
    if spec.choices.is_empty() {
        flag
    } else {
        flag.value_parser(PossibleValuesParser::new(spec.choices)).ignore_case(true)
    }
}

impl<const WRITES_CODE: bool> Args for Flags<WRITES_CODE> {
    fn augment_args(command: Command) -> Command {
        command.args(Options::SPECS.iter().map(|spec| {
            let heading = match spec.stage {
                Stage::Read => "Reading",
                Stage::Learn => "Learning",
                Stage::Emit => "Output",
            };
            let is_idle = spec.stage == Stage::Emit && !WRITES_CODE && !spec.has(Tag::EveryCommand);
            argument(spec, "").short(spec.short).help_heading(heading).hide(is_idle)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const WRITES_CODE: bool> FromArgMatches for Flags<WRITES_CODE> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        options(matches, Options::SPECS.iter(), "").map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

fn options<'a>(
    matches: &ArgMatches,
    specs: impl Iterator<Item = &'a OptionSpec>,
    prefix: &str,
) -> Result<Options, clap::Error> {
    let mut options = Options::new();
    for spec in specs {
        for text in matches.get_many::<String>(&format!("{prefix}{}", spec.flag())).into_iter().flatten() {
            options
                .set(spec.name, text)
                .map_err(|error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error))?;
        }
    }
    Ok(options)
}

/// How a second file is saved, where that differs from the training table and cannot be told.
pub struct RowsFlags(Options);

const ROWS_PREFIX: &str = "rows-";

fn per_file() -> impl Iterator<Item = &'static OptionSpec> {
    Options::SPECS.iter().filter(|spec| spec.has(Tag::PerFile))
}

impl Args for RowsFlags {
    fn augment_args(command: Command) -> Command {
        command.args(per_file().map(|spec| argument(spec, ROWS_PREFIX).help_heading("Reading the second file")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for RowsFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        options(matches, per_file(), ROWS_PREFIX).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl RowsFlags {
    /// Reads the second file. A hint about a flag for the table is turned into the flag for this file.
    pub fn read(&self, read: impl FnOnce(&Options) -> treegen::Result<Table>) -> treegen::Result<Table> {
        read(&self.0).map_err(|error| {
            let Some(hint) = error.hint().map(str::to_owned) else { return error };
            error.help(
                per_file()
                    .map(OptionSpec::flag)
                    .fold(hint, |hint, flag| hint.replace(&format!("`--{flag}"), &format!("`--{ROWS_PREFIX}{flag}"))),
            )
        })
    }

    /// Where a saved model refused a flag that describes a file, names the one for the second file.
    pub fn redirect(error: treegen::Error) -> treegen::Error {
        match per_file().find(|spec| error.message().starts_with(&format!("`--{}` cannot change", spec.flag()))) {
            Some(spec) => error.help(format!("for a file of rows, say `--{ROWS_PREFIX}{}`", spec.flag())),
            None => error,
        }
    }
}
