//! Removing temporary files when a signal ends the command.

use std::sync::Once;

/// What a shell reports for a command that was interrupted.
const INTERRUPTED: i32 = 130;

pub fn clean_up_on_interrupt() {
    static WATCHED: Once = Once::new();
    WATCHED.call_once(watch);
}

fn clean_up_and_exit() {
    crate::front_end::discard_unfinished_files();
    std::process::exit(INTERRUPTED);
}

/// A signal that the caller has ignored, as `nohup` does a hang-up, stays ignored.
#[cfg(unix)]
fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let heeded = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    // The result can be written without a handler too.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
    std::thread::spawn(move || {
        if signals.forever().next().is_some() {
            clean_up_and_exit();
        }
    });
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn watch() {
    // The result can be written without a handler too.
    let _ = ctrlc::set_handler(clean_up_and_exit);
}
