//! Comments, in which users' text stays text, and the layout of lines.

/// Plain ASCII that can neither end a comment nor become code inside one, in any of the languages.
pub(super) fn comment(text: &str) -> String {
    harmless(text).trim().to_owned()
}

/// The same for a paragraph of documentation, whose backticks mark code.
pub(super) fn paragraph(text: &str) -> String {
    text.split('`').map(harmless).collect::<Vec<_>>().join("`")
}

fn harmless(text: &str) -> String {
    /// C promises lines of 4,095 characters.
    const LONGEST: usize = 4000;
    let mut safe = String::new();
    for c in deunicode::deunicode_with_tofu(&text.replace(char::is_control, " "), "?").chars().take(LONGEST) {
        let c = match c {
            '\\' => '/',
            '`' => '\'',
            ' '..='~' => c,
            _ => ' ',
        };
        if matches!(
            (safe.chars().last(), c),
            (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?') | (Some('<'), '/' | '!')
        ) {
            safe.push(' ');
        }
        safe.push(c);
    }
    safe
}

/// A text's words on lines of at most `width`, each line but the first starting with `indent`.
pub(super) fn wrap(text: &str, width: usize, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .subsequent_indent(indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

/// The comment at the top of a file, with `mark` before each line.
pub(super) fn header(program: &crate::lower::Program, mark: &str) -> String {
    let lines = program.header.iter().flat_map(|paragraph| wrap(&comment(paragraph), LINE_WIDTH, "  "));
    lines.map(|line| format!("{mark} {line}\n")).collect()
}

/// The widest line of a header, and of a list's items.
pub(super) const LINE_WIDTH: usize = 96;
/// A list up to this long stays on the line of its brackets.
const SHORT_LIST: usize = 52;

/// What goes between a list's brackets: a short list as it is, a long one on full lines of its own,
/// four spaces deeper than `indent`.
pub(super) fn list(items: impl IntoIterator<Item = String>, indent: &str) -> String {
    list_indented_by("    ", items, indent)
}

/// The same for a language that indents by another `step`.
pub(super) fn list_indented_by(step: &str, items: impl IntoIterator<Item = String>, indent: &str) -> String {
    let mut text = String::new();
    let mut line_start = 0;
    for item in items {
        if text.is_empty() || text.len() - line_start + item.len() > LINE_WIDTH + ", ".len() {
            line_start = text.len();
            text.extend(["\n", indent, step]);
        } else {
            text.push(' ');
        }
        text.extend([&item, ","]);
    }
    if line_start == 0 && text.trim_start().len() <= SHORT_LIST {
        text.trim_start().trim_end_matches(',').to_owned()
    } else {
        text + "\n" + indent
    }
}
