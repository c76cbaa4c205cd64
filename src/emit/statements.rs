//! The nested tests as statements, which C and Java write alike.

use rayon::prelude::*;

use super::program::{Arm, Condition, Functions, Step, StepId};
use super::text::{indent, support};

/// How one of the two languages spells the pieces.
pub(super) trait Spelling: Sync {
    fn label(&self, label: usize) -> &str;
    fn blend(&self) -> String;
    fn call(&self, function: usize) -> String;
    fn condition(&self, out: &mut String, condition: Condition);
    /// The tests of a match that reads better as a chain of `if`s, for each arm but the last.
    fn arm_conditions(&self, feature: usize, arms: &[Arm]) -> Option<Vec<String>>;
    fn switch_subject(&self, feature: usize) -> String;
    /// `case …:` for a label or for missing.
    fn case(&self, feature: usize, label: Option<usize>) -> String;
}

/// The body of each function, with function `n` indented by `level(n)`.
pub(super) fn bodies(
    functions: &Functions,
    spelling: &impl Spelling,
    is_weighted: bool,
    level: impl Fn(usize) -> usize + Sync,
) -> Vec<String> {
    let body = |(function, &start): (usize, &StepId)| {
        let mut writer = Writer { steps: &functions.steps, spelling, is_weighted, out: String::new() };
        writer.step(start, level(function));
        writer.out.pop();
        writer.out
    };
    functions.starts.par_iter().enumerate().map(body).collect()
}

struct Writer<'a, S> {
    steps: &'a [Step],
    spelling: &'a S,
    is_weighted: bool,
    out: String,
}

impl<S: Spelling> Writer<'_, S> {
    fn line(&mut self, level: usize, parts: &[&str]) {
        indent(&mut self.out, level);
        self.out.extend(parts.iter().copied());
        self.out.push('\n');
    }

    fn step(&mut self, id: StepId, level: usize) {
        match &self.steps[id] {
            &Step::Answer { label, right, rows } => {
                indent(&mut self.out, level);
                self.out.extend(["return ", self.spelling.label(label), ";"]);
                support(&mut self.out, right, rows, self.is_weighted);
                self.out.push('\n');
            }
            Step::Blend => self.line(level, &["return ", &self.spelling.blend(), ";"]),
            &Step::Call(function) => self.line(level, &["return ", &self.spelling.call(function), ";"]),
            Step::If { .. } => self.chain(id, level),
            Step::Match { feature, arms } => match self.spelling.arm_conditions(*feature, arms) {
                Some(conditions) => self.arms_as_chain(&conditions, arms, level),
                None => self.switch(*feature, arms, level),
            },
        }
    }

    fn chain(&mut self, mut id: StepId, level: usize) {
        let mut opening = "if (";
        while let Step::If { condition, then, otherwise } = self.steps[id] {
            indent(&mut self.out, level);
            self.out.push_str(opening);
            self.spelling.condition(&mut self.out, condition);
            self.out.push_str(") {\n");
            self.step(then, level + 1);
            (id, opening) = (otherwise, "} else if (");
        }
        self.line(level, &["} else {"]);
        self.step(id, level + 1);
        self.line(level, &["}"]);
    }

    fn arms_as_chain(&mut self, conditions: &[String], arms: &[Arm], level: usize) {
        for (index, (condition, arm)) in conditions.iter().zip(arms).enumerate() {
            self.line(level, &[if index == 0 { "if (" } else { "} else if (" }, condition, ") {"]);
            self.step(arm.step, level + 1);
        }
        self.line(level, &["}"]);
        self.step(arms[conditions.len()].step, level);
    }

    fn switch(&mut self, feature: usize, arms: &[Arm], level: usize) {
        self.line(level, &["switch (", &self.spelling.switch_subject(feature), ") {"]);
        for (index, arm) in arms.iter().enumerate() {
            for label in
                arm.labels.iter().copied().map(Some).chain((arm.missing && index + 1 < arms.len()).then_some(None))
            {
                self.line(level, &[&self.spelling.case(feature, label)]);
            }
            if index + 1 == arms.len() {
                self.line(level, &["default:"]);
            }
            self.step(arm.step, level + 1);
        }
        self.line(level, &["}"]);
    }
}
