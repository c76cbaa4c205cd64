//! The subcommands, and the parsing of a command line.

use std::ffi::OsString;

use crate::front_end::{CommandKind, Stage};
use crate::{Error, Options, Result};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgMatches, Command, CommandFactory};

use super::{columns, eval, flags, gains, generate, predict, report, show, train, verify};

const EXAMPLES: &str = "\
Examples:
  treegen data.csv --target status -o rule.c
  treegen xgboost-model.json --lang go";

const MORE_HELP: &str = "These are the common flags. `--help` lists them all.";

/// Compiles a tree model, learned from a table or imported, into source code
#[derive(clap::Parser)]
#[command(name = "treegen", version, max_term_width = 110)]
#[command(after_help = format!("{EXAMPLES}\n\n{MORE_HELP}"), after_long_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,
    #[command(flatten)]
    pub generate: generate::GenerateCommand,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Show how each column of a table is read
    Columns(columns::ColumnsCommand),
    /// Save the model as JSON, to review and commit without its data
    Train(train::TrainCommand),
    /// Print or draw the model
    Show(show::ShowCommand),
    /// Predict new rows
    Predict(predict::PredictCommand),
    /// Score a learner or a model on rows that it has not seen
    Eval(eval::EvalCommand),
    /// Show what a split on each feature would gain
    Gains(gains::GainsCommand),
    /// Write the model, its scores and its code as one HTML page
    Report(report::ReportCommand),
    /// Build the code with your compiler, and compare it with the model
    Verify(verify::VerifyCommand),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

/// `None` for a subcommand that takes no options.
pub fn kind(subcommand: Option<&str>) -> Option<CommandKind> {
    let Some(name) = subcommand else { return Some(CommandKind::Generate) };
    Some(match name {
        "columns" => CommandKind::Columns,
        "train" => CommandKind::Train,
        "show" => CommandKind::Show,
        "predict" => CommandKind::Predict,
        "eval" => CommandKind::Eval,
        "gains" => CommandKind::Gains,
        "report" => CommandKind::Report,
        "verify" => CommandKind::Verify,
        _ => return None,
    })
}

/// The command and its subcommands, each with its own flags.
pub fn definition() -> Command {
    flags::add_to(Cli::command(), CommandKind::Generate).mut_subcommands(|subcommand| {
        let Some(kind) = kind(Some(subcommand.get_name())) else { return subcommand };
        let after_long_help = subcommand.get_after_long_help().cloned().unwrap_or_default();
        flags::add_to(subcommand, kind).after_help(MORE_HELP).after_long_help(after_long_help)
    })
}

/// Exits after printing the help, the version, or a mistake that clap can explain by itself.
pub fn parse(mut words: Vec<OsString>) -> Result<ArgMatches> {
    let mut command = definition();
    let mut error = match command.try_get_matches_from_mut(&words) {
        Ok(matches) => return Ok(matches),
        Err(error) => error,
    };
    let is_subcommand = |word: &OsString| command.find_subcommand(word).is_some();
    // Flags may also stand before the subcommand, where clap takes it for the input file.
    let may_be_misplaced = matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict);
    if may_be_misplaced && !words.get(1).is_some_and(is_subcommand) {
        let mut first_failure = None;
        for at in (2..words.len()).filter(|&at| is_subcommand(&words[at])) {
            let mut moved = words.clone();
            moved[1..=at].rotate_right(1);
            match definition().try_get_matches_from(&moved) {
                Ok(matches) => return Ok(matches),
                Err(error) => first_failure.get_or_insert((moved, error)),
            };
        }
        if let Some(failure) = first_failure {
            (words, error) = failure;
        }
    }
    let subcommand = words.get(1).and_then(|word| command.find_subcommand(word));
    match flag_of_another_command(&command, subcommand, &error) {
        Some(refusal) => Err(refusal),
        None => error.exit(),
    }
}

/// The error for a flag that exists, but not in the subcommand that was called.
fn flag_of_another_command(root: &Command, called: Option<&Command>, error: &clap::Error) -> Option<Error> {
    let (ErrorKind::UnknownArgument, Some(ContextValue::String(word))) =
        (error.kind(), error.get(ContextKind::InvalidArg))
    else {
        return None;
    };
    let is_meant = |flag: &&Arg| {
        flag.get_long().is_some_and(|long| *word == format!("--{long}"))
            || flag.get_short().is_some_and(|short| *word == format!("-{short}"))
    };
    let title = |command: &Command| match command.get_name() {
        "treegen" => "`treegen INPUT`".to_owned(),
        name => format!("`treegen {name}`"),
    };
    let called_kind = kind(called.map(Command::get_name));
    let called = called.unwrap_or(root);
    if called.get_arguments().any(|flag| is_meant(&flag)) {
        return None;
    }
    let mut takers = Vec::new();
    let mut option = None;
    for command in [root].into_iter().chain(root.get_subcommands()) {
        if let Some(flag) = command.get_arguments().find(is_meant) {
            takers.push(title(command));
            option = Options::spec(&flag.get_id().as_str().replace('-', "_")).ok();
        }
    }
    if takers.is_empty() {
        return None;
    }
    let cause = match (called_kind, option.map(|spec| spec.stage)) {
        (Some(CommandKind::Report), Some(Stage::Emit)) => "shows the code in every language, so it ",
        (Some(CommandKind::Columns), Some(_)) => "only reads a table, so it ",
        (Some(CommandKind::Gains), Some(Stage::Read)) => "imports no model, so it ",
        (Some(_), Some(Stage::Emit)) => "writes no source code, so it ",
        _ => "",
    };
    let error = Error::usage(format!("{} {cause}takes no `{word}`", title(called)));
    Some(error.help(format!("drop it; it is for {}", takers.join(", "))))
}
