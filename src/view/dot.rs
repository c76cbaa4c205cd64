//! The tree as a Graphviz graph.

use super::words;
use crate::tree::Model;

/// Graphviz reads backslash escapes and HTML entities inside a quoted label, and only 16 KB of it.
fn escaped(text: &str) -> String {
    words::shortened(text, 200).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub(super) fn graph(model: &Model) -> String {
    let title = escaped(&words::title(model));
    let mut text =
        format!("digraph tree {{\n    graph [ordering=out, label=\"{title}\", labelloc=t, fontname=Helvetica];\n");
    text += "    node [shape=box, fontname=Helvetica];\n    edge [fontname=Helvetica];\n";
    for (id, (node, answering)) in model.tree.0.iter().zip(model.tree.answering_counts()).enumerate() {
        let label = node.split.is_none().then(|| answering.label());
        let (title, style) = match &node.split {
            Some(split) => (words::feature(model, split), ""),
            None => (
                words::label(&model.schema.class, answering.label()),
                ", style=\"rounded,filled\", fillcolor=\"#eef2f6\"",
            ),
        };
        text += &format!(
            "    n{} [label=\"{}\\n{}\"{style}];\n",
            id + 1,
            escaped(&title),
            words::rows(model, &node.counts, label)
        );
    }
    for (id, split) in model.tree.splits() {
        for (branch, child) in split.children.iter().enumerate() {
            text += &format!(
                "    n{} -> n{} [label=\"{}\"];\n",
                id + 1,
                child + 1,
                escaped(&words::outcome(model, split, branch))
            );
        }
    }
    text + "}\n"
}
