//! The nested tests as Rust expressions.

use rayon::prelude::*;

use super::Rust;
use crate::emit::literals::number;
use crate::emit::program::{Arm, Condition, Guard, Step, StepId};
use crate::emit::text::{indent, support, wrap};

/// `classify` and the functions that it is cut into; nothing for the table layout.
pub(super) fn functions(rust: &Rust) -> Vec<String> {
    let Some(functions) = &rust.program.functions else { return Vec::new() };
    let function = |(index, &start): (usize, &StepId)| {
        let argument = if functions.reads_features(start) { "x" } else { "_" };
        let out = if index == 0 {
            let doc: String =
                rust.classify_doc().iter().map(|line| format!("    /// {line}").trim_end().to_owned() + "\n").collect();
            format!("{doc}    pub const fn classify({argument}: &Features) -> Label {{\n")
        } else {
            format!("    const fn subtree_{index}(x: &Features) -> Label {{\n")
        };
        let mut writer = Writer { rust, steps: &functions.steps, out };
        writer.block(start, 2);
        writer.out + "    }\n"
    };
    functions.starts.par_iter().enumerate().map(function).collect()
}

struct Writer<'a> {
    rust: &'a Rust<'a>,
    steps: &'a [Step],
    out: String,
}

impl Writer<'_> {
    fn block(&mut self, id: StepId, level: usize) {
        indent(&mut self.out, level);
        self.expression(id, level, "");
    }

    /// Writes to the end of the line. `comma` follows an expression that is not a block.
    fn expression(&mut self, id: StepId, level: usize, comma: &str) {
        match &self.steps[id] {
            &Step::Answer { label, right, rows } => {
                self.out.extend(["Label::", &self.rust.label.variants[label], comma]);
                support(&mut self.out, right, rows, self.rust.program.is_weighted);
            }
            Step::Blend => self.out.extend(["most_probable(x)", comma]),
            Step::Call(function) => self.out.extend(["subtree_", &function.to_string(), "(x)", comma]),
            Step::If { .. } => self.chain(id, level),
            Step::Match { feature, arms } => {
                self.out.extend(["match x.", &self.rust.fields[*feature], " {\n"]);
                arms.iter().for_each(|arm| self.arm(*feature, arm, level + 1));
                indent(&mut self.out, level);
                self.out.extend(["}", comma]);
            }
        }
        self.out.push('\n');
    }

    fn chain(&mut self, mut id: StepId, level: usize) {
        while let Step::If { condition, then, otherwise } = self.steps[id] {
            self.out.push_str("if ");
            self.condition(condition);
            self.out.push_str(" {\n");
            self.block(then, level + 1);
            indent(&mut self.out, level);
            self.out.push_str("} else ");
            id = otherwise;
        }
        self.out.push_str("{\n");
        self.block(id, level + 1);
        indent(&mut self.out, level);
        self.out.push('}');
    }

    fn condition(&mut self, condition: Condition) {
        let (Condition::IsMissing(feature) | Condition::Compare { feature, .. }) = condition;
        let program = self.rust.program;
        let field = &self.rust.fields[feature];
        let is_missing = if program.is_integer() { " == MISSING" } else { ".is_nan()" };
        let Condition::Compare { threshold, above, if_missing, .. } = condition else {
            return self.out.extend(["x.", field, is_missing]);
        };
        self.out.extend(["x.", field, if above { " > " } else { " <= " }]);
        number(&mut self.out, threshold, program.number.into());
        match Guard::new(if_missing, Some(program.is_integer() && !above)) {
            Guard::None => {}
            Guard::OrMissing => self.out.extend([" || x.", field, is_missing]),
            Guard::AndKnown => self.out.extend([" && x.", field, " != MISSING"]),
        }
    }

    fn arm(&mut self, feature: usize, arm: &Arm, level: usize) {
        let labels = self.rust.enums[feature].as_ref().expect("only a nominal feature is matched");
        let variants: Vec<_> =
            arm.labels.iter().map(|&label| format!("{}::{}", labels.name, labels.variants[label])).collect();
        let pattern = match (variants.is_empty(), arm.missing) {
            (true, false) => "_".to_owned(),
            (true, true) => "None".to_owned(),
            (false, missing) => format!("Some({}){}", variants.join(" | "), if missing { " | None" } else { "" }),
        };
        indent(&mut self.out, level);
        self.out.push_str(&wrap(pattern.split(' '), 80, &"    ".repeat(level + 1)).join("\n"));
        if matches!(self.steps[arm.step], Step::If { .. }) {
            self.out.push_str(" => {\n");
            self.block(arm.step, level + 1);
            indent(&mut self.out, level);
            self.out.push_str("}\n");
        } else {
            self.out.push_str(" => ");
            self.expression(arm.step, level, ",");
        }
    }
}
