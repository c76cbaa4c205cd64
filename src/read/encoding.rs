//! The encodings of text.

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, Result, quoted};
use crate::options::ReadOptions;

/// The one that the options name, for a file of text.
pub(super) fn encoding_of(options: &ReadOptions) -> Result<&'static Encoding> {
    if options.sheet.is_some() {
        return Err(Error::usage("`--sheet` is for workbooks, and this file is text"));
    }
    options.encoding.as_deref().map_or(Ok(UTF_8), encoding_named)
}

/// In UTF-16, a delimiter or a line break is one byte of ASCII beside a zero, and two zeros never stand together.
pub(super) fn utf16_encoding(bytes: &[u8]) -> Option<&'static str> {
    const TELLING_BYTES: usize = 1000;
    let head = &bytes[..bytes.len().min(TELLING_BYTES)];
    let zeros: Vec<_> = memchr::memchr_iter(0, head).collect();
    if zeros.len() < 2 || memchr::memmem::find(head, &[0, 0]).is_some() {
        return None;
    }
    Some(if zeros[0] % 2 == 1 { "utf-16le" } else { "utf-16be" })
}

pub(super) fn not_decoded(encoding: &'static Encoding) -> Error {
    Error::data(format!("this line is not valid {}", encoding.name()))
        .help("name the file's encoding, as in `--encoding windows-1252`, or save it as UTF-8")
}

/// By its name on the web or in Python.
fn encoding_named(name: &str) -> Result<&'static Encoding> {
    let hyphenated = name.to_ascii_lowercase().replace('_', "-");
    let joined = hyphenated.replace(['-', ' '], "");
    let on_the_web = match joined.as_str() {
        "utf8sig" | "utf8bom" => "utf-8",
        "utf16" | "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        "macroman" => "macintosh",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        joined => joined,
    };
    let found = [name, &hyphenated, on_the_web]
        .into_iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    found.ok_or_else(|| {
        Error::usage(format!("there is no encoding {}", quoted(name)))
            .help("try `utf-8`, `windows-1252`, `latin1`, `utf-16le` or `shift_jis`")
    })
}
