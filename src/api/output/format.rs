//! What a file's extension promises, so that no file holds another format than its name says.

use std::path::Path;

use crate::emit::backend;
use crate::error::{Error, Result, listed};
use crate::options::{Lang, OptionValue};

/// Each format that is no back end's, with the extensions that plainly mean it. Any other extension, such as `txt`, may hold anything.
#[rustfmt::skip]
const FORMATS: &[(&str, &str)] = &[
    ("json", "json"), ("csv", "csv"), ("dot", "dot gv"), ("svg", "svg"), ("html", "html htm"),
    ("another language", "pyi cs kt kts scala swift m mm ts tsx mts jsx cjs rb php pl lua r jl dart hs ml fs vb vba bas ps1 sh \
                          zig nim ex exs erl clj groovy f f90 pas ada adb v sv vhd vhdl wasm wat asm s sas"),
    ("another format", "png jpg jpeg gif webp bmp tif tiff pdf eps ps tex doc docx odt rtf ppt pptx xls xlsx ods tsv \
                        arff parquet feather jsonl ndjson xml yaml yml toml pmml onnx pkl pickle joblib ubj cbm npy npz \
                        gz bz2 xz zst zip tar jar class o a so dll exe"),
];

/// The format to write to `path`: the one `asked` for, else the one that its extension says, else the
/// first of those `offered`. It is a wrong call if the extension says anything else.
///
/// ```
/// assert_eq!(treegen::front_end::output_format("tree.svg".as_ref(), None, &["text", "svg"])?, "svg");
/// assert!(treegen::front_end::output_format("tree.png".as_ref(), None, &["text", "svg"]).is_err());
/// # Ok::<(), treegen::Error>(())
/// ```
pub fn output_format<'a>(path: &Path, asked: Option<&'a str>, offered: &[&'a str]) -> Result<&'a str> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let language = Lang::ALL
        .iter()
        .position(|&lang| backend(lang).extensions.contains(&extension.as_str()))
        .map(|index| Lang::CHOICES[index]);
    let other = FORMATS.iter().find(|(_, extensions)| extensions.split_whitespace().any(|known| known == extension));
    let Some(promised) = language.or(other.map(|&(format, _)| format)) else {
        return Ok(asked.or(offered.first().copied()).unwrap_or_default());
    };
    let error = match asked {
        Some(asked) if asked != promised => Error::usage(format!("`{asked}` does not belong in a .{extension} file")),
        _ if offered.contains(&promised) => return Ok(promised),
        _ => Error::usage(format!("this command does not write .{extension} files")),
    };
    Err(error.help(format!("it writes {}; give the file an extension that fits", listed(offered))))
}
