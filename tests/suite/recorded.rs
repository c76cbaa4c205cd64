//! Other libraries' models, with the answers that the scripts in `tests/models` recorded from those libraries.

use std::path::PathBuf;

use serde_json::Value;
use treegen::{Model, Options};

use crate::support::folder;

/// How far a 32-bit library's probability may be from treegen's.
const TOLERANCE: f64 = 2e-6;

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/models", name].iter().collect()
}

pub fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(path("imported").join(name)).unwrap()
}

pub fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

pub fn parse(bytes: &[u8]) -> treegen::Result<Model> {
    Model::parse("model", bytes, &Options::new())
}

/// The training table, for the models whose files lack the names of their categories.
pub fn training_table() -> String {
    std::fs::read_to_string(path("doors.csv")).unwrap()
}

/// A folder in which the model has a name that says nothing of its format.
pub fn beside(name: &str, rows: &str) -> tempfile::TempDir {
    let dir = folder(&[("rows.csv", rows), ("doors.csv", &training_table())]);
    std::fs::write(dir.path().join("model"), bytes(name)).unwrap();
    dir
}

pub struct Recorded {
    /// The model's file.
    pub name: String,
    pub answers: Value,
}

impl Recorded {
    pub fn of(name: &str) -> Self {
        let file = std::fs::read(path(&format!("answers/{name}.json"))).unwrap();
        Self { name: name.to_owned(), answers: serde_json::from_slice(&file).unwrap() }
    }

    pub fn all() -> Vec<Self> {
        let mut files: Vec<_> = std::fs::read_dir(path("answers")).unwrap().map(|file| file.unwrap().path()).collect();
        files.sort();
        assert_eq!(files.len(), 69);
        files.iter().map(|file| Self::of(file.file_stem().unwrap().to_str().unwrap())).collect()
    }

    /// CSV, with `NA` for a missing value.
    pub fn rows(&self) -> &str {
        self.answers["rows"].as_str().unwrap()
    }

    pub fn folder(&self) -> tempfile::TempDir {
        let dir = beside(&self.name, self.rows());
        if let Some(data) = self.data() {
            std::fs::copy(data, dir.path().join("doors.csv")).unwrap();
        }
        dir
    }

    /// The training table, if the model needs it.
    fn data(&self) -> Option<PathBuf> {
        self.answers["data"].as_str().map(path)
    }

    /// The flags that supply what the file lacks, for a command that runs in its folder.
    pub fn flags(&self) -> String {
        match (self.answers["missing_value"].as_f64(), self.data()) {
            (Some(marker), _) => format!("--missing-value {marker}"),
            (None, Some(_)) => "--data doors.csv".to_owned(),
            (None, None) => String::new(),
        }
    }

    pub fn options(&self) -> Options {
        match (self.answers["missing_value"].as_f64(), self.data()) {
            (Some(marker), _) => Options::new().missing_value(marker),
            (None, Some(data)) => Options::new().data(data),
            (None, None) => Options::new(),
        }
    }

    pub fn model(&self) -> Model {
        Model::parse(&self.name, &bytes(&self.name), &self.options()).unwrap()
    }

    /// Checks answers in the form that `predict --format json` gives them. `route` is where they came from.
    #[track_caller]
    pub fn check(&self, answers: &[Value], route: &str) {
        let is_near =
            |ours: &Value, theirs: &Value| (ours.as_f64().unwrap() - theirs.as_f64().unwrap()).abs() < TOLERANCE;
        assert_eq!(answers.len(), 40, "{}, {route}", self.name);
        for (row, answer) in answers.iter().enumerate() {
            let mut is_right = match self.answers.get("values") {
                Some(values) => is_near(&answer["value"], &values[row]),
                None => answer["label"] == self.answers["labels"][row],
            };
            for (label, share) in self.answers["shares"][row].as_array().into_iter().flatten().enumerate() {
                is_right &= is_near(&answer["probabilities"][label], share);
            }
            assert!(is_right, "{}, {route}, row {row}: {answer}", self.name);
        }
    }
}
