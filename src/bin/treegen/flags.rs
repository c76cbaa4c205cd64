//! The library's options as flags.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use treegen::{Arity, OptionSpec, Options, Stage, Table};

/// Every option. Help shows those about source code only where `WRITES_CODE`.
pub struct Flags<const WRITES_CODE: bool>(pub Options);

fn argument(spec: &OptionSpec, writes_code: bool) -> Arg {
    let heading = match spec.stage {
        Stage::Read => "Reading",
        Stage::Learn => "Learning",
        Stage::Emit => "Output",
    };
    let is_idle = spec.stage == Stage::Emit && !writes_code && !matches!(spec.name, "missing" | "quiet");
    let flag = Arg::new(spec.name)
        .long(spec.flag())
        .short(spec.short)
        .help(spec.help.trim_end_matches('.'))
        .help_heading(heading)
        .hide(is_idle);
    let valued = |flag: Arg| {
        flag.value_name(spec.placeholder).allow_negative_numbers(true).allow_hyphen_values(spec.name == "na")
    };
    let flag = match spec.arity {
        Arity::Switch => {
            flag.action(ArgAction::Set).num_args(0).default_missing_value("true").overrides_with(spec.name)
        }
        Arity::One => valued(flag).overrides_with(spec.name),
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
        command.args(Options::SPECS.iter().map(|spec| argument(spec, WRITES_CODE)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const WRITES_CODE: bool> FromArgMatches for Flags<WRITES_CODE> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Options::new());
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for spec in Options::SPECS {
            for text in matches.get_many::<String>(spec.name).into_iter().flatten() {
                self.0
                    .set(spec.name, text)
                    .map_err(|error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error))?;
            }
        }
        Ok(())
    }
}

/// How a second file is saved, where that differs from the training table and cannot be told.
#[derive(Args)]
#[command(next_help_heading = "Reading the second file")]
pub struct RowsFlags {
    /// Its sheet
    #[arg(long, value_name = "SHEET")]
    rows_sheet: Option<String>,
    /// Its encoding (default: the training table's)
    #[arg(long, value_name = "NAME")]
    rows_encoding: Option<String>,
    /// Its delimiter
    #[arg(long, value_name = "CHAR")]
    rows_delimiter: Option<String>,
    /// Its decimal mark
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    rows_decimal: Option<String>,
    /// Its first row names the columns
    #[arg(long)]
    rows_header: bool,
    /// Its first row is data
    #[arg(long)]
    rows_no_header: bool,
    /// Its lines to pass over. Repeat for more
    #[arg(long, value_name = "LINES")]
    rows_skip_lines: Vec<String>,
}

impl RowsFlags {
    /// Reads the second file. A hint about a flag for the table is turned into the flag for this file.
    pub fn read(&self, read: impl FnOnce(&Options) -> treegen::Result<Table>) -> treegen::Result<Table> {
        read(&self.options()?).map_err(|error| {
            let Some(hint) = error.hint() else { return error };
            let flags = ["sheet", "encoding", "delimiter", "decimal", "header", "no-header", "skip-lines"];
            let hint = flags
                .iter()
                .fold(hint.to_owned(), |hint, flag| hint.replace(&format!("`--{flag}"), &format!("`--rows-{flag}")));
            error.help(hint)
        })
    }

    fn options(&self) -> treegen::Result<Options> {
        let mut options = Options::new().header(self.rows_header).no_header(self.rows_no_header);
        let given = [
            ("sheet", &self.rows_sheet),
            ("encoding", &self.rows_encoding),
            ("delimiter", &self.rows_delimiter),
            ("decimal", &self.rows_decimal),
        ];
        given
            .into_iter()
            .filter_map(|(name, text)| Some((name, text.as_ref()?)))
            .try_for_each(|(name, text)| options.set(name, text))?;
        Ok(self.rows_skip_lines.iter().fold(options, Options::skip_lines))
    }
}
