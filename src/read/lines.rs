//! Line breaks of any system.

pub(super) fn line_ends(bytes: &[u8]) -> usize {
    memchr::memchr2_iter(b'\n', b'\r', bytes).count() - memchr::memmem::find_iter(bytes, b"\r\n").count()
}

/// The byte after the first line break from `start` on, or else the end.
pub(super) fn end_of_line(text: &str, start: usize) -> usize {
    let Some(at) = text[start..].find(['\n', '\r']).map(|length| start + length) else { return text.len() };
    at + if text[at..].starts_with("\r\n") { 2 } else { 1 }
}
