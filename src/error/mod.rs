//! Errors as values: what went wrong, where, and what to do about it.

mod markup;
mod wording;

pub use markup::{OptionMention, Spelling, spell_options};
pub(crate) use wording::{counted, listed, percent, printable, quoted, shell_word, suggest};

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

/// The result of anything in treegen that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The options are wrong, whatever the data.
    Usage,
    /// A file cannot be read, or holds something that treegen cannot use.
    Data,
}

/// A failure. It prints as a report: the message, `path:line` with the line itself, and a hint.
///
/// ```
/// let error = treegen::Table::parse("t.csv", b"a,b\n1,x\n2\n", &Default::default()).unwrap_err();
/// assert_eq!(error.line(), Some(3));
/// assert!(error.to_string().contains("t.csv:3"));
/// ```
#[derive(Clone, thiserror::Error)]
#[error("{}", .0.render())]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    path: Option<String>,
    excerpt: Option<Excerpt>,
    refused_option: Option<&'static str>,
    spelling: Spelling,
}

#[derive(Clone)]
struct Excerpt {
    line: usize,
    text: String,
    mark: Range<usize>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details {
            kind,
            message,
            help: None,
            path: None,
            excerpt: None,
            refused_option: None,
            spelling: |_| None,
        }))
    }

    /// An error in the options.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message.into())
    }

    /// An error in a file.
    pub fn data(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Data, message.into())
    }

    /// An error in the JSON `text`, at its place.
    pub(crate) fn in_json(what: &str, text: &str, error: &serde_json::Error) -> Self {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Self::data(format!("{what}: {}", printable(cause))).on_line(
            error.line().max(1),
            line,
            error.column().saturating_sub(1)..error.column(),
        )
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Drops each suggestion of the hint that speaks of an option which `is_refused`.
    pub(crate) fn without_suggestions(mut self, is_refused: impl Fn(&OptionMention) -> bool) -> Self {
        self.0.help = self.0.help.and_then(|hint| markup::without_suggestions(&hint, is_refused));
        self
    }

    /// Records that the input does not take this option at all.
    pub(crate) fn refusing(mut self, option: &'static str) -> Self {
        self.0.refused_option = Some(option);
        self
    }

    /// The name of the option that the input does not take, if that is the error.
    #[doc(hidden)]
    pub fn refused_option(&self) -> Option<&'static str> {
        self.0.refused_option
    }

    /// Makes the report write options as a front end does. The default is the command's flags.
    #[doc(hidden)]
    #[must_use]
    pub fn with_spelling(mut self, spelling: Spelling) -> Self {
        self.0.spelling = spelling;
        self
    }

    /// Names the file at fault by its path from `folder`, if it lies there.
    #[doc(hidden)]
    #[must_use]
    pub fn relative_to(mut self, folder: &Path) -> Self {
        if let Some(path) = &mut self.0.path
            && let Ok(relative) = Path::new(path).strip_prefix(folder)
        {
            *path = relative.display().to_string();
        }
        self
    }

    /// Names no file, for an input that is none.
    #[doc(hidden)]
    #[must_use]
    pub fn without_file(mut self) -> Self {
        self.0.path = None;
        self
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, path: &str) -> Self {
        self.0.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Points at the bytes `mark` of `text`, which is line number `line`.
    pub(crate) fn on_line(mut self, line: usize, text: &str, mark: Range<usize>) -> Self {
        const CONTEXT: usize = 200;
        let start = floor_boundary(text, mark.start);
        let end = floor_boundary(text, mark.end.clamp(start, start + CONTEXT));
        let from = floor_boundary(text, start.saturating_sub(CONTEXT));
        let to = floor_boundary(text, end + CONTEXT);
        let text = text[from..to].to_owned();
        self.0.excerpt = Some(Excerpt { line, text, mark: start - from..end - from });
        self
    }

    /// Starts the message with what it speaks of.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Names the row at fault, where there is no line to show.
    pub(crate) fn in_row(mut self, index: usize) -> Self {
        self.0.message += &format!(" (row {}, counting from 1)", index + 1);
        self
    }

    /// Whether the options or the data are at fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place or the hint.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The options that the message and then the hint speak of.
    ///
    /// ```
    /// let error = treegen::Options::new().set("min_leaf", "many").unwrap_err();
    /// assert_eq!(error.options()[0].name, "min_leaf");
    /// ```
    pub fn options(&self) -> Vec<OptionMention> {
        let texts = [self.message(), self.hint().unwrap_or_default()];
        texts.into_iter().flat_map(markup::mentions).map(|(_, mention)| mention).collect()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }
}

// `unwrap` and a `main` that returns an error print this form, so it is the readable one too.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl Details {
    fn render(&self) -> String {
        let path = self.path.as_deref();
        let message = spell_options(&self.message, self.spelling);
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.primary_title(message));
        if let Some(Excerpt { line, text, mark }) = &self.excerpt {
            let snippet = Snippet::source(text).line_start(*line).path(path);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(mark.clone())));
        } else if let Some(path) = path {
            group = group.element(Origin::path(path));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(spell_options(help, self.spelling)));
        }
        // Whoever shows the error (the command, rustc, Cargo) adds a prefix of its own.
        let report = Renderer::plain().render(&[group]);
        report.strip_prefix("error: ").unwrap_or(&report).to_owned()
    }
}

fn floor_boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}
