//! The `treegen` command.

fn main() -> std::process::ExitCode {
    treegen::front_end::run_command(std::env::args_os().collect()).into()
}
