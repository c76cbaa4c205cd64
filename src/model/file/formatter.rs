//! JSON that reads well in a diff.

use serde::Serialize;

/// The value as it is written at this depth of objects.
pub(super) fn to_json(value: &impl Serialize, depth: usize) -> String {
    let mut json = Vec::new();
    let mut writer = serde_json::Serializer::with_formatter(&mut json, LinePerRecord { depth, in_list: depth > 0 });
    value.serialize(&mut writer).expect("a model is plain data");
    String::from_utf8(json).expect("JSON is UTF-8")
}

/// Starts a line for each top-level key and each object in a list, so that a diff shows whole nodes.
struct LinePerRecord {
    depth: usize,
    in_list: bool,
}

impl serde_json::ser::Formatter for LinePerRecord {
    fn begin_object<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        self.depth += 1;
        out.write_all(if std::mem::take(&mut self.in_list) { b"\n    {" } else { b"{" })
    }

    fn end_object<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}" } else { b"}" })
    }

    fn begin_object_key<W: ?Sized + std::io::Write>(&mut self, out: &mut W, first: bool) -> std::io::Result<()> {
        self.in_list = false;
        out.write_all(match (self.depth, first) {
            (1, true) => b"\n  ",
            (1, false) => b",\n  ",
            (_, true) => b"",
            (_, false) => b", ",
        })
    }

    fn begin_object_value<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        out.write_all(b": ")
    }

    fn begin_array_value<W: ?Sized + std::io::Write>(&mut self, out: &mut W, first: bool) -> std::io::Result<()> {
        self.in_list = true;
        out.write_all(if first { b"" } else { b"," })
    }
}
