//! Which learner the options choose, and whether it takes all of them.

use super::{Algorithm, OptionSpec, Options, Stage, Tag};
use crate::error::{Error, Result};

/// A learner that the options can choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LearnerKind {
    Algorithm(Algorithm),
    /// The search of `--max-bytes`, which tries several algorithms.
    Budget,
}

impl LearnerKind {
    fn tag(self) -> Tag {
        match self {
            Self::Algorithm(Algorithm::C45) => Tag::C45,
            Self::Algorithm(Algorithm::Id3) => Tag::Id3,
            Self::Algorithm(Algorithm::Cart) => Tag::Cart,
            Self::Algorithm(Algorithm::Random) => Tag::Random,
            Self::Algorithm(Algorithm::Compact) => Tag::Compact,
            Self::Algorithm(Algorithm::Forest) => Tag::Forest,
            Self::Algorithm(Algorithm::Boost) => Tag::Boost,
            Self::Budget => Tag::Budget,
        }
    }

    fn takes(self, spec: &OptionSpec) -> bool {
        spec.stage != Stage::Learn || spec.has(Tag::EveryLearner) || spec.has(self.tag())
    }

    /// The flags that steer this learner, without those that choose it and those that mean the same to all.
    fn own_flags(self) -> Vec<String> {
        let is_own = |spec: &&OptionSpec| spec.has(self.tag()) && !matches!(spec.name, "algorithm" | "max_bytes");
        Options::SPECS.iter().filter(is_own).map(|spec| format!("`--{}`", spec.flag())).collect()
    }

    fn refusal(self, spec: &OptionSpec) -> Error {
        let flag = spec.flag();
        let own_flags = joined(&self.own_flags(), "and");
        let Self::Algorithm(algorithm) = self else {
            let message = format!("`--max-bytes` chooses the learner and the size itself, so it takes no `--{flag}`");
            return Error::usage(message).help(format!("of the learners' own options it takes only {own_flags}"));
        };
        let takers: Vec<_> = spec.algorithms().map(|taker| format!("`{taker}`")).collect();
        let error = Error::usage(format!("`{algorithm}` takes no `--{flag}`, which is for {}", joined(&takers, "or")));
        match algorithm {
            Algorithm::Cart | Algorithm::Compact if spec.name == "binary" => {
                error.help(format!("`{algorithm}` already splits categories into two sets"))
            }
            Algorithm::Compact | Algorithm::Forest | Algorithm::Boost => {
                error.help(format!("the options of `{algorithm}` are {own_flags}"))
            }
            // A greedy learner has too many options to list.
            _ => error.help("drop it, or choose the learner with `--algorithm`"),
        }
    }
}

impl OptionSpec {
    /// The values of `--algorithm` with which this option may be given.
    pub fn algorithms(&self) -> impl Iterator<Item = Algorithm> {
        Algorithm::ALL.iter().copied().filter(|&algorithm| LearnerKind::Algorithm(algorithm).takes(self))
    }
}

impl Options {
    /// The chosen learner. It is an error if an option is given that this learner does not take.
    pub(crate) fn learner(&self, is_regression: bool) -> Result<LearnerKind> {
        let learner = match self.learn.algorithm {
            _ if self.learn.max_bytes.is_some() => LearnerKind::Budget,
            Some(algorithm) => LearnerKind::Algorithm(algorithm),
            None if is_regression => LearnerKind::Algorithm(Algorithm::Cart),
            None => LearnerKind::Algorithm(Algorithm::C45),
        };
        match self.given().into_iter().find(|(spec, _)| !learner.takes(spec)) {
            Some((spec, _)) => Err(learner.refusal(spec)),
            None => Ok(learner),
        }
    }
}

/// `a, b and c`
fn joined(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_learning_option_lists_a_learner() {
        for spec in Options::SPECS {
            assert!(spec.algorithms().next().is_some() || LearnerKind::Budget.takes(spec), "{}", spec.name);
        }
    }
}
