//! The `treegen` command.

mod columns;
mod command_line;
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

use std::ffi::OsString;

use crate::{ErrorKind, Result};
use clap::{ArgMatches, FromArgMatches};

use command_line::{Cli, Subcommand};
use flags::Flags;

/// Runs the command, and returns its exit status. The first argument is its own name. It may also end the process.
pub fn run_command(arguments: Vec<OsString>) -> u8 {
    let done = command_line::parse(arguments).and_then(|matches| run(&matches));
    let Err(error) = done else { return 0 };
    console::tell(&format!("error: {error}"));
    if error.kind() == ErrorKind::Usage { 2 } else { 1 }
}

fn run(matches: &ArgMatches) -> Result<()> {
    let cli = Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    let own_matches = matches.subcommand().map_or(matches, |(_, own)| own);
    let with_flags = |job: &dyn Fn(&Flags) -> Result<()>| {
        let kind = command_line::kind(matches.subcommand_name()).expect("the command takes options");
        job(&Flags::parse(kind, own_matches)?).map_err(|error| flags::suggest_rows_flag(kind, error))
    };
    match &cli.subcommand {
        None => with_flags(&|flags| cli.generate.run(flags)),
        Some(Subcommand::Columns(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Train(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Show(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Predict(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Eval(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Gains(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Report(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Verify(command)) => with_flags(&|flags| command.run(flags)),
        Some(Subcommand::Completions { shell }) => manual::completions(command_line::definition(), *shell),
        Some(Subcommand::Man) => manual::page(command_line::definition()),
    }
}
