//! Where results go, and what they say of themselves.

use std::fs::{self, read_to_string};

use crate::support::{folder, run, run_in};

#[test]
fn an_extension_never_gets_another_format() {
    let dir = folder(&[]);
    for call in [
        "-o rule.cs",
        "--lang c -o rule.rs",
        "--name Foo -o Bar.java",
        "show -o tree.png",
        "show --format dot -o tree.svg",
        "train -o model.pkl",
        "eval -o scores.csv",
        "report -o report.pdf",
        "predict examples/iris.arff -o answers.xlsx",
    ] {
        assert_eq!(run_in(&dir, &format!("{call} examples/iris.arff")).status, 2, "{call}");
    }
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 0);
    for (call, start) in
        [("show -o a.SVG", "<svg"), ("show -o a.gv", "digraph"), ("eval -o a.json", "{"), ("--lang c -o a.txt", "//")]
    {
        run_in(&dir, &format!("{call} examples/iris.arff")).ok();
        assert!(
            read_to_string(dir.path().join(call.rsplit(' ').next().unwrap())).unwrap().starts_with(start),
            "{call}"
        );
    }
}

#[test]
fn every_command_names_what_is_predicted() {
    let calls = [
        "",
        "columns",
        "train",
        "eval --cv 2",
        "eval --cv 2 --format json",
        "gains",
        "report --cv 2",
        "predict examples/ball.arff",
        "predict --format json examples/ball.arff",
    ];
    let shows = ["text", "rules", "nodes", "matrix", "dot", "svg"].map(|format| format!("show --format {format}"));
    for call in calls.into_iter().chain(shows.iter().map(String::as_str)) {
        let outcome = run(&format!("{call} examples/ball.arff"));
        assert!((outcome.err.clone() + &outcome.ok()).contains("bounces"), "{call}");
    }
}

#[test]
fn options_may_stand_before_the_subcommand() {
    assert_eq!(
        run("-q -M 3 predict examples/iris.arff examples/iris.arff").ok(),
        run("predict examples/iris.arff examples/iris.arff -M 3").ok()
    );
    assert!(run("--name show examples/iris.arff --lang c").ok().contains("show_classify"));
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::process::Command;

    use super::*;

    fn treegen(folder: impl AsRef<std::path::Path>, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_treegen"));
        command.current_dir(folder).args(words);
        command
    }

    #[test]
    fn a_redirected_stream_keeps_what_is_around_the_result() {
        let dir = folder(&[("t.csv", "a,c\n1,x\n2,y\n")]);
        let mut log = fs::File::create(dir.path().join("log")).unwrap();
        writeln!(log, "before").unwrap();
        treegen(&dir, &["predict", "t.csv", "t.csv", "-o", "/dev/stdout"])
            .stdout(log.try_clone().unwrap())
            .status()
            .unwrap();
        writeln!(log, "after").unwrap();
        assert_eq!(read_to_string(dir.path().join("log")).unwrap(), "before\nc\nx\nx\nafter\n");
    }

    #[test]
    fn links_are_followed_and_read_only_files_kept() {
        let dir = folder(&[("kept.rs", "mine")]);
        std::os::unix::fs::symlink("target.rs", dir.path().join("link.rs")).unwrap();
        run_in(&dir, "examples/iris.arff -o link.rs").ok();
        assert!(dir.path().join("link.rs").is_symlink() && dir.path().join("target.rs").is_file());

        fs::set_permissions(dir.path().join("kept.rs"), std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
        run_in(&dir, "examples/iris.arff -o kept.rs").fails(1, &["permission denied"]);
        assert_eq!(read_to_string(dir.path().join("kept.rs")).unwrap(), "mine");
    }

    /// Runs `predict` with some signals ignored, and sends it others once it is writing.
    /// Returns its status, and how many files it left.
    fn interrupted(ignored: &str, sent: &str) -> (Option<i32>, usize) {
        // Gigabytes of probabilities, so that the writing is sure to be under way.
        let table: String = (0..8000).map(|row| format!("{},c{}\n", row % 7, row % 2000)).collect();
        let dir =
            folder(&[("t.csv", &format!("n,c\n{table}")), ("rows.csv", &format!("n\n{}", "1\n".repeat(400_000)))]);
        let script = format!("trap '' {ignored}; exec \"$0\" predict t.csv rows.csv --probabilities -o out.csv");
        let mut shell = Command::new("sh");
        let mut child = shell.args(["-c", &script, env!("CARGO_BIN_EXE_treegen")]).current_dir(&dir).spawn().unwrap();
        while fs::read_dir(&dir).unwrap().count() == 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        for signal in sent.split(' ') {
            Command::new("sh").args(["-c", &format!("kill -s {signal} {}", child.id())]).status().unwrap();
        }
        (child.wait().unwrap().code(), fs::read_dir(&dir).unwrap().count() - 2)
    }

    #[test]
    fn an_interrupt_leaves_no_file() {
        assert_eq!(interrupted("USR1", "TERM"), (Some(130), 0));
    }

    #[test]
    fn an_interrupt_leaves_no_file_where_other_signals_are_ignored() {
        assert_eq!(interrupted("HUP INT", "HUP INT TERM"), (Some(130), 0));
    }
}
