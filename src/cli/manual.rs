//! `treegen completions` and `treegen man`.

use crate::{Error, Options, Result};
use clap::Command;
use clap_mangen::Man;

use super::console;

pub fn completions(mut command: Command, shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "treegen", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}

/// One page: the main job with every shared option, then each subcommand with its own arguments.
pub fn page(command: Command) -> Result<()> {
    let write = |roff: &mut Vec<u8>| {
        let main = Man::new(command.clone());
        main.render_title(roff)?;
        main.render_name_section(roff)?;
        main.render_synopsis_section(roff)?;
        main.render_description_section(roff)?;
        main.render_options_section(roff)?;
        for subcommand in command.get_subcommands() {
            let own = subcommand
                .get_arguments()
                .filter(|argument| Options::spec(&argument.get_id().as_str().replace('-', "_")).is_err());
            let own = own.map(|argument| argument.clone().help_heading(None));
            let name = format!("treegen {}", subcommand.get_name());
            let about = subcommand.get_about().cloned().unwrap_or_default();
            let mut section = Vec::new();
            Man::new(Command::new(&name).disable_help_flag(true).args(own)).render_options_section(&mut section)?;
            let arguments = String::from_utf8_lossy(&section).replace(".SH OPTIONS\n", "");
            roff.extend(format!(".SH \"{}\"\n{about}.\n{arguments}", name.to_uppercase()).bytes());
        }
        main.render_extra_section(roff)
    };
    let mut roff = Vec::new();
    write(&mut roff).map_err(|error: std::io::Error| Error::data(format!("cannot write the manual: {error}")))?;
    console::print(&String::from_utf8_lossy(&roff))
}
