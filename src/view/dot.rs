//! The tree as a Graphviz graph.

use super::words;
use crate::describe::Outline;

/// Graphviz reads backslash escapes and HTML entities inside a quoted label, and only 16 KB of it.
fn escaped(text: &str) -> String {
    words::shortened(text, 200).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub(super) fn graph(outline: &Outline) -> String {
    let title = escaped(&words::title(outline.model));
    let mut text =
        format!("digraph tree {{\n    graph [ordering=out, label=\"{title}\", labelloc=t, fontname=Helvetica];\n");
    text += "    node [shape=box, fontname=Helvetica];\n    edge [fontname=Helvetica];\n";
    for (id, entry) in outline.entries.iter().enumerate() {
        let style = if entry.children.is_empty() { ", style=\"rounded,filled\", fillcolor=\"#eef2f6\"" } else { "" };
        text += &format!(
            "    n{} [label=\"{}\\n{}\"{style}];\n",
            id + 1,
            escaped(&outline.title(entry)),
            outline.rows(entry)
        );
    }
    for (id, arrival) in outline.entries.iter().enumerate().filter_map(|(id, entry)| Some((id, entry.arrival?))) {
        text += &format!(
            "    n{} -> n{} [label=\"{}\"];\n",
            arrival.parent + 1,
            id + 1,
            escaped(&outline.outcome(arrival, true))
        );
    }
    text + "}\n"
}
