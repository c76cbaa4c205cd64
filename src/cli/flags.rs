//! The library's options as flags.

use crate::front_end::{Arity, CommandKind, OptionGroup, OptionSpec, RowStream, Tag};
use crate::{Algorithm, Error, OptionMention, Options, Result};
use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};

/// Starts the flags that describe a second file.
const ROWS_PREFIX: &str = "rows-";

/// The options that a command was given.
pub struct Flags {
    pub options: Options,
    /// How a second file is saved, where that differs from the training table and cannot be told.
    rows: Options,
}

impl Flags {
    pub fn parse(kind: CommandKind, matches: &ArgMatches) -> Result<Self> {
        let rows = parse_options(matches, rows_specs(kind), ROWS_PREFIX);
        Ok(Self {
            options: parse_options(matches, specs(kind), "")?,
            rows: rows.map_err(|error| error.with_spelling(as_rows_flag))?,
        })
    }

    /// Starts on a second file that is read in parts.
    pub fn stream_rows(&self, path: &Path) -> Result<RowStream> {
        RowStream::open(path, &self.rows, as_rows_flag)
    }

    /// Reads the second file. An error names the flags for this file, and not those for the table.
    pub fn read_rows<T>(&self, read: impl FnOnce(&Options) -> Result<T>) -> Result<T> {
        read(&self.rows).map_err(|error| error.with_spelling(as_rows_flag))
    }
}

fn as_rows_flag(mention: &OptionMention) -> Option<String> {
    let flag = rows_flag(&mention.name)?;
    Some(match &mention.value {
        Some(value) => format!("{flag} {value}"),
        None => flag,
    })
}

fn rows_flag(option: &str) -> Option<String> {
    let spec = Options::spec(option).ok()?;
    spec.has(Tag::PerFile).then(|| format!("--{ROWS_PREFIX}{}", spec.flag()))
}

/// Where a finished model refused a flag that describes a file, names the one for the second file.
pub fn suggest_rows_flag(kind: CommandKind, error: Error) -> Error {
    match error.refused_option().and_then(rows_flag) {
        Some(flag) if reads_second_file(kind) => error.help(format!("for a file of rows, say `{flag}`")),
        _ => error,
    }
}

fn reads_second_file(kind: CommandKind) -> bool {
    matches!(kind, CommandKind::Predict | CommandKind::Eval | CommandKind::Report | CommandKind::Verify)
}

/// The options that a command takes, group by group.
fn specs(kind: CommandKind) -> Vec<&'static OptionSpec> {
    let mut specs: Vec<_> = Options::SPECS.iter().filter(|spec| spec.commands.contains(&kind)).collect();
    specs.sort_by_key(|spec| spec.group);
    specs
}

fn rows_specs(kind: CommandKind) -> Vec<&'static OptionSpec> {
    if !reads_second_file(kind) {
        return Vec::new();
    }
    Options::SPECS.iter().filter(|spec| spec.has(Tag::PerFile)).collect()
}

fn parse_options(matches: &ArgMatches, specs: Vec<&OptionSpec>, prefix: &str) -> Result<Options> {
    let mut options = Options::new();
    for spec in specs {
        for text in matches.get_many::<String>(&format!("{prefix}{}", spec.flag())).into_iter().flatten() {
            options.set(spec.name, text)?;
        }
    }
    Ok(options)
}

/// Gives a command the flags that it takes.
pub fn add_to(mut command: Command, kind: CommandKind) -> Command {
    for spec in specs(kind) {
        // A flag that `predict` shares with generated code is one of the few that shape its output.
        let shapes_predictions = kind == CommandKind::Predict && spec.group == OptionGroup::Output;
        let is_in_short_help = spec.has(Tag::Common) || shapes_predictions;
        let flag = argument(spec, "").short(spec.short).help_heading(heading(spec.group));
        command = command.arg(flag.hide_short_help(!is_in_short_help));
    }
    for spec in rows_specs(kind) {
        command =
            command.arg(argument(spec, ROWS_PREFIX).help_heading("Reading the second file").hide_short_help(true));
    }
    command
}

fn heading(group: OptionGroup) -> Option<&'static str> {
    Some(match group {
        OptionGroup::General => return None,
        OptionGroup::Columns => "Choosing the columns",
        OptionGroup::Cells => "Reading the cells",
        OptionGroup::File => "Reading the file",
        OptionGroup::Learner => "Choosing the learner and its size",
        OptionGroup::Training => "Training with any learner",
        OptionGroup::Growing => "Growing one tree",
        OptionGroup::Pruning => "Pruning one tree",
        OptionGroup::Output => "Shaping the output",
        OptionGroup::Language => "Writing one language",
    })
}

fn argument(spec: &OptionSpec, prefix: &str) -> Arg {
    let name = format!("{prefix}{}", spec.flag());
    let first_sentence = spec.help.split(". ").next().unwrap_or_default().trim_end_matches('.');
    let flag = Arg::new(&name).long(&name).help(first_sentence).long_help(long_help(spec));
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
        return flag;
    }
    // Only the long help has room for the choices.
    flag.value_parser(PossibleValuesParser::new(spec.choices)).ignore_case(true).hide_possible_values(true)
}

fn long_help(spec: &OptionSpec) -> String {
    let mut help = spec.help.to_owned();
    if !spec.choices.is_empty() {
        help += &format!("\nChoices: {}.", spec.choices.join(", "));
    }
    let algorithms: Vec<_> = spec.algorithms().map(|algorithm| algorithm.to_string()).collect();
    if (1..Algorithm::ALL.len()).contains(&algorithms.len()) {
        help += &format!("\nLearners: {}.", algorithms.join(", "));
    }
    help
}
