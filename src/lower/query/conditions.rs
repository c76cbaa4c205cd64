//! The condition of each branch, and the limit on how many a query holds.

use super::lookups;
use super::term::{Condition, InputValues, Term};
use crate::error::{Error, Result, counted};
use crate::lower::ir::Operator;
use crate::model::{Model, Split, Test};

/// Conditions and listed categories. Engines take seconds and gigabytes to plan more.
const MOST_CONDITIONS: usize = 500_000;

pub(super) struct Conditions<'a> {
    pub model: &'a Model,
    used: usize,
}

impl<'a> Conditions<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, used: 0 }
    }

    pub fn spend(&mut self, amount: usize) -> Result<()> {
        self.used += amount;
        if self.used <= MOST_CONDITIONS {
            return Ok(());
        }
        let most = counted(MOST_CONDITIONS, "condition");
        Err(Error::data(format!("a query may have at most {most}, and this model needs more"))
            .help(advice_on_size(self.model)))
    }

    /// Counts conditions that are about to be written.
    pub fn spend_on(&mut self, conditions: &[Condition]) -> Result<()> {
        for condition in conditions {
            self.spend(match condition {
                Condition::Input { values: InputValues::Listed(listed) | InputValues::Unlisted(listed), .. } => {
                    1 + listed.len()
                }
                _ => 1,
            })?;
        }
        Ok(())
    }

    pub fn is_missing(&self, split: &Split) -> Condition {
        Condition::Input { feature: split.feature, values: InputValues::None, or_missing: true }
    }

    /// That a row takes this branch and no other.
    pub fn takes(&self, split: &Split, branch: usize) -> Condition {
        if let (Some(lookup), Some(bound)) =
            (split.feature.checked_sub(self.model.inputs.len()), split.test.threshold())
        {
            let operator = if branch == 0 { Operator::AtMost } else { Operator::Greater };
            return Condition::Compare(lookups::column(lookup), operator, Term::Number(bound));
        }
        self.passes(split.feature, &split.test, branch, split.missing_branch(self.model.missing) == Some(branch))
    }

    /// That a feature's value takes this branch of a test or, with `or_missing`, is missing.
    pub fn passes(&self, feature: usize, test: &Test, branch: usize, or_missing: bool) -> Condition {
        let values = match (test, branch) {
            (&Test::AtMost(threshold), 0) => InputValues::Compared(Operator::AtMost, threshold),
            (&Test::AtMost(threshold), _) => InputValues::Compared(Operator::Greater, threshold),
            (&Test::Below(threshold), 0) => InputValues::Compared(Operator::Less, threshold),
            (&Test::Below(threshold), _) => InputValues::Compared(Operator::AtLeast, threshold),
            (Test::IsKnown, 0) => InputValues::All,
            (Test::IsKnown, _) => InputValues::None,
            (Test::OneOf(listed), 0) => InputValues::Listed(indices(listed)),
            (Test::EachOf(listed), _) if branch < listed.len() => {
                InputValues::Listed(indices(&listed[branch..=branch]))
            }
            (Test::OneOf(listed) | Test::EachOf(listed), _) => InputValues::Unlisted(indices(listed)),
        };
        Condition::Input { feature, values, or_missing }
    }
}

fn indices(categories: &[u32]) -> Vec<usize> {
    categories.iter().map(|&category| category as usize).collect()
}

/// What makes this model's query smaller.
pub(super) fn advice_on_size(model: &Model) -> &'static str {
    if model.blends() {
        "`--missing heaviest` gives a much shorter query; or train a smaller tree, or write another language"
    } else {
        "train fewer or smaller trees, or write another language"
    }
}
