//! Programs that the tests run.

use std::io::Write;
use std::path::Path;
use std::process::Command;

/// Whether a program is installed. Without it a test says so and passes, except under CI.
pub fn has(program: &str) -> bool {
    if Command::new(program).arg("--version").output().is_ok() {
        return true;
    }
    assert!(std::env::var_os("CI").is_none(), "{program} is not installed, and CI must run every test");
    skipped(&format!("{program}, which is not installed"));
    false
}

/// Says what part of a test lacked, straight to the stream: the harness hides what a passing test prints.
pub fn skipped(lacking: &str) {
    let _ = writeln!(std::io::stderr(), "SKIPPED: part of a test needs {lacking}");
}

/// Runs a command line in `folder`, and returns what it printed on both streams. It must succeed.
pub fn run(folder: &Path, command: &str) -> String {
    let mut words = command.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat();
    assert!(output.status.success(), "`{command}` failed ({}):\n{said}", output.status);
    said
}

/// A temporary folder with these files.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files.iter().map(|(name, text)| (folder.path().join(name), text)) {
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(&path, text)).unwrap();
    }
    folder
}
