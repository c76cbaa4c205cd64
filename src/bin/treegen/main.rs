//! The `treegen` command.

mod columns;
mod console;
mod destination;
mod eval;
mod flags;
mod gains;
mod generate;
mod interrupts;
mod manual;
mod predict;
mod protocol;
mod report;
mod show;
mod train;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use treegen::ErrorKind;

const EXAMPLES: &str = "\
Examples:
  treegen --lang rust iris.arff > rule.rs
  treegen data.csv --target status -o rule.c
  treegen show data.csv
  treegen eval data.csv";

/// Compiles a decision tree into standalone source code. It learns one from a table, or reads another library's model.
#[derive(Parser)]
#[command(name = "treegen", version, after_help = EXAMPLES, max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    generate: generate::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Tell how each column is read, and why any is left out
    Columns(columns::Arguments),
    /// Save the model, to review and commit it without its data
    Train(train::Arguments),
    /// Print or draw the tree
    Show(show::Arguments),
    /// Give labels and probabilities for new rows
    Predict(predict::Arguments),
    /// Score the tree on rows that it has not seen
    Eval(eval::Arguments),
    /// Print what each feature would gain at a node
    Gains(gains::Arguments),
    /// Write an HTML report: the tree, its scores, curves, rules and code
    Report(report::Arguments),
    /// Build the code with your compiler and compare it with the model
    Verify(verify::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}

/// Options may also stand before the subcommand, where clap would take it for the input file.
fn parse() -> Cli {
    let words: Vec<_> = std::env::args_os().collect();
    let as_given = Cli::try_parse_from(&words).or_else(|error| {
        let command = Cli::command();
        let subcommands = (2..words.len()).filter(|&at| command.find_subcommand(&words[at]).is_some());
        let mut moved = subcommands
            .map(|at| Cli::try_parse_from([&words[..1], &words[at..=at], &words[1..at], &words[at + 1..]].concat()));
        match error.kind() {
            clap::error::ErrorKind::UnknownArgument | clap::error::ErrorKind::ArgumentConflict => {
                moved.clone().find(Result::is_ok).or_else(|| moved.next()).unwrap_or(Err(error))
            }
            _ => Err(error),
        }
    });
    as_given.unwrap_or_else(|error| error.exit())
}

fn main() -> ExitCode {
    let cli = parse();
    let done = match cli.command {
        None => generate::run(cli.generate),
        Some(Command::Columns(arguments)) => columns::run(arguments),
        Some(Command::Train(arguments)) => train::run(arguments),
        Some(Command::Show(arguments)) => show::run(arguments),
        Some(Command::Predict(arguments)) => predict::run(arguments),
        Some(Command::Eval(arguments)) => eval::run(arguments),
        Some(Command::Gains(arguments)) => gains::run(arguments),
        Some(Command::Report(arguments)) => report::run(arguments),
        Some(Command::Verify(arguments)) => verify::run(arguments),
        Some(Command::Completions { shell }) => manual::completions(Cli::command(), shell),
        Some(Command::Man) => manual::page(Cli::command()),
    };
    let Err(error) = done else { return ExitCode::SUCCESS };
    console::tell(&format!("error: {error}"));
    ExitCode::from(if error.kind() == ErrorKind::Usage { 2 } else { 1 })
}
