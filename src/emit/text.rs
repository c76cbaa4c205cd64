//! Comments, in which users' text stays text, and the layout of lines.

use crate::tree::amount;

/// Plain ASCII that can neither end a comment nor become code inside one, in any of the languages.
pub(super) fn comment(text: &str) -> String {
    let mut safe = String::new();
    for c in deunicode::deunicode_with_tofu(&text.replace(char::is_control, " "), "?").chars().take(4000) {
        let c = match c {
            '\\' => '/',
            '`' => '\'',
            ' '..='~' => c,
            _ => ' ',
        };
        if matches!((safe.chars().last(), c), (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')) {
            safe.push(' ');
        }
        safe.push(c);
    }
    safe.trim().to_owned()
}

/// A comment in which text between backticks is code, as Javadoc.
pub(super) fn javadoc(comment: &str) -> String {
    let escaped = |part: &str| {
        part.chars().map(|c| if "&<>@{}".contains(c) { format!("&#{};", c as u8) } else { c.to_string() }).collect()
    };
    let part = |(index, part): (usize, &str)| match (index % 2, escaped(part)) {
        (0, text) => text,
        (_, text) if text == part => format!("{{@code {text}}}"),
        (_, text) => format!("<code>{text}</code>"),
    };
    comment.split('`').enumerate().map(part).collect()
}

/// The remark beside a leaf.
pub(super) fn support(out: &mut String, right: f64, rows: f64, is_weighted: bool) {
    out.extend([
        " // ",
        &if rows == 0.0 { "no training rows".to_owned() } else { amount(Some(right), rows, is_weighted) },
    ]);
}

/// Words on lines of at most `width`, each line but the first starting with `indent`.
pub(super) fn wrap<'a>(words: impl Iterator<Item = &'a str>, width: usize, indent: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= width => *line = format!("{line} {word}"),
            Some(_) => lines.push(format!("{indent}{word}")),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// What goes between a list's brackets: a short list as it is, a long one on full lines of its own,
/// one level deeper than `indent`.
pub(super) fn list<T>(
    items: impl IntoIterator<Item = T>,
    indent: &str,
    mut spell: impl FnMut(&mut String, T),
) -> String {
    let (mut text, mut item_text, mut line_start) = (String::new(), String::new(), 0);
    for item in items {
        item_text.clear();
        spell(&mut item_text, item);
        if text.is_empty() || text.len() - line_start + item_text.len() > 98 {
            line_start = text.len();
            text.extend(["\n", indent, "   "]);
        }
        text.extend([" ", &item_text, ","]);
    }
    if line_start == 0 && text.trim_start().len() <= 52 {
        text.trim_start().trim_end_matches(',').to_owned()
    } else {
        text + "\n" + indent
    }
}

pub(super) fn indent(out: &mut String, levels: usize) {
    const SPACES: &str = "                                                                ";
    for _ in 0..levels / 16 {
        out.push_str(SPACES);
    }
    out.push_str(&SPACES[..4 * (levels % 16)]);
}
