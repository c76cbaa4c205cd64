//! What the user sees beside the result: notes, the summary and progress, all on standard error.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::front_end::Purpose;
use crate::{Error, Input, Lang, Model, Options, Result, Table, Trainer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const STEPS: u64 = 1 << 40;

pub fn tell(line: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Writes a result to standard output. A closed pipe is not an error.
pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

pub fn stream(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unwritten(error)),
        _ => Ok(()),
    }
}

/// Whatever made the result may have failed with an error of its own.
pub fn unwritten(error: std::io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| Error::data(format!("cannot write the result: {error}")))
}

pub struct Console<'a> {
    options: &'a Options,
    is_watched: bool,
}

impl<'a> Console<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, is_watched: !options.is_quiet() && std::io::stderr().is_terminal() }
    }

    pub fn notes(&self, notes: impl IntoIterator<Item: AsRef<str>>) {
        if self.options.is_quiet() {
            return;
        }
        for note in notes {
            tell(&format!("note: {}", note.as_ref()));
        }
    }

    /// For a result whose format has no place for the name of what it predicts.
    pub fn name_the_class(&self, model: &Model) {
        self.notes([format!("the model predicts {}", model.schema().class())]);
    }

    fn with_progress<T>(&self, work: impl FnOnce(&(dyn Fn(f64) + Sync)) -> T) -> T {
        if !self.is_watched {
            return work(&|_| {});
        }
        let style = ProgressStyle::with_template("learning {wide_bar} {percent:>3}%").expect("the template is valid");
        let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        let start = Instant::now();
        let done = AtomicU64::new(0);
        work(&|fraction| {
            let done = done.fetch_add((fraction * STEPS as f64) as u64, Ordering::Relaxed);
            if start.elapsed() > PATIENCE {
                bar.set_position(done);
            }
        })
    }

    /// A finished model, or a table with the model learned from it. `lang` is the language that it is to be written in.
    pub fn open(&self, path: &Path, purpose: Purpose, lang: Option<Lang>) -> Result<Input> {
        let input = self.with_progress(|listener| Input::open_for(purpose, path, self.options, listener))?;
        self.notes(input.notes());
        self.notes(input.budget_summary(lang));
        if self.is_watched {
            tell(&input.model().summary());
        }
        Ok(input)
    }

    /// Reads a table and hands `work` a trainer for it.
    pub fn train<T>(&self, path: &Path, work: impl FnOnce(Trainer) -> Result<T>) -> Result<T> {
        self.options.check()?;
        self.train_on(&Table::read(path, self.options)?, work)
    }

    pub fn train_on<T>(&self, table: &Table, work: impl FnOnce(Trainer) -> Result<T>) -> Result<T> {
        let trainer = Trainer::new(table, self.options)?;
        self.notes(trainer.notes());
        if self.is_watched {
            tell(&table.summary());
        }
        self.with_progress(|listener| work(trainer.on_progress(listener)))
    }
}
