//! Running the command, and small tables.

use std::path::Path;

use treegen::{Model, Options, Table, TreeFormat};

pub use codegen_tests::options;
pub use codegen_tests::tools::folder;

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Outcome {
    /// The output of a run that must succeed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// Checks that the run failed with `status`, printed no result, and said each of `words`.
    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) {
        assert_eq!((self.status, self.out.as_str()), (status, ""), "{}", self.err);
        for word in words.iter() {
            assert!(self.err.contains(word), "no `{word}` in:\n{}", self.err);
        }
    }
}

pub fn command(folder: impl AsRef<Path>, line: &str) -> assert_cmd::Command {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/");
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_treegen"));
    command.current_dir(folder).args(line.split_whitespace().map(|word| word.replace("examples/", examples)));
    command
}

pub fn finish(command: &mut assert_cmd::Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn run_in(folder: impl AsRef<Path>, line: &str) -> Outcome {
    finish(&mut command(&folder, line))
}

pub fn run(line: &str) -> Outcome {
    run_in(".", line)
}

pub fn read(name: &str, text: impl AsRef<[u8]>, flags: &str) -> treegen::Result<Table> {
    Table::parse(name, text.as_ref(), &options(flags))
}

/// Checks that reading fails on `line` and says each of `words`.
#[track_caller]
pub fn refused(name: &str, text: impl AsRef<[u8]>, line: usize, words: &[&str]) {
    let error = read(name, text, "").map(|table| cells(&table)).unwrap_err();
    assert!(error.to_string().contains(&format!("{name}:{line}:")), "{error}");
    for word in words.iter() {
        assert!(error.to_string().contains(word), "no `{word}` in:\n{error}");
    }
}

/// The table as lines of cells joined by `|`: the names, then the rows. Labels are in quotes.
pub fn cells(table: &Table) -> Vec<String> {
    let attributes: Vec<_> = table.schema().features().iter().chain([table.schema().class()]).collect();
    let row = |row: usize| {
        let values = table.row(row).into_iter().chain([table.class(row).map_or(f64::NAN, |class| class as f64)]);
        let cells = values.zip(&attributes).map(|(value, attribute)| match attribute.categories() {
            _ if value.is_nan() => "?".to_owned(),
            Some(labels) => format!("'{}'", labels[value as usize]),
            None => value.to_string(),
        });
        cells.collect::<Vec<_>>().join("|")
    };
    let names = attributes.iter().map(|attribute| attribute.name()).collect::<Vec<_>>().join("|");
    [names].into_iter().chain((0..table.row_count()).map(row)).collect()
}

/// The printed tree without its summary.
pub fn tree(table: &Table, options: &Options) -> String {
    let text = Model::fit(table, options).unwrap().show(TreeFormat::Text).unwrap();
    text.split("\n\n").next().unwrap().to_owned()
}

/// The table as dense ARFF.
pub fn to_arff(table: &Table) -> String {
    let declare = |attribute: &treegen::Attribute| {
        let kind = attribute.categories().map_or("numeric".to_owned(), |labels| format!("{{{}}}", labels.join(",")));
        format!("@attribute '{}' {kind}\n", attribute.name())
    };
    let header: String = table.schema().features().iter().chain([table.schema().class()]).map(declare).collect();
    format!("@relation r\n{header}@data\n{}\n", cells(table)[1..].join("\n").replace('|', ","))
}
