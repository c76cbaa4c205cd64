//! Errors as values: what went wrong, where, and what to do about it.

use std::fmt::Write as _;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

/// The result of anything in treegen that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
pub struct Error(Box<Report>);

#[derive(Clone)]
struct Report {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    path: Option<String>,
    excerpt: Option<Excerpt>,
}

#[derive(Clone)]
struct Excerpt {
    line: usize,
    text: String,
    mark: Range<usize>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Report { kind, message, help: None, path: None, excerpt: None }))
    }

    /// An error in the options.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message.into())
    }

    /// An error in a file.
    pub fn data(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Data, message.into())
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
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

impl Report {
    fn render(&self) -> String {
        let path = self.path.as_deref();
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(Excerpt { line, text, mark }) = &self.excerpt {
            let snippet = Snippet::source(text).line_start(*line).path(path);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(mark.clone())));
        } else if let Some(path) = path {
            group = group.element(Origin::path(path));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        // Whoever shows the error (the command, rustc, Cargo) adds a prefix of its own.
        let report = Renderer::plain().render(&[group]);
        report.strip_prefix("error: ").unwrap_or(&report).to_owned()
    }
}

fn floor_boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// A user's text on one line, with nothing that could steer a terminal or reorder what it shows.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}') {
            let _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A user's text as a message quotes it.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

/// The first few of `names`, quoted.
pub(crate) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(12).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A hint for a name that is not among `known`: the likeliest one, or else the list.
pub(crate) fn suggest<'a>(wrong: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let folded = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let wrong = folded(wrong);
    let likeness = |name| (strsim::normalized_damerau_levenshtein(&wrong, &folded(name)), name);
    match known.clone().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness >= 0.6 => format!("did you mean {}?", quoted(name)),
        _ => format!("the choices are {}", listed(known)),
    }
}

/// `1 row`, `2,451 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let number = groups.collect::<Vec<_>>().join(",");
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "leaf") => format!("{number} leaves"),
        (_, "class") => format!("{number} classes"),
        _ => format!("{number} {noun}s"),
    }
}
