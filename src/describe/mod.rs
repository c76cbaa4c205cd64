//! A model in words, for both the views and generated code.

mod interface;
mod means;
mod outline;
mod reasons;
pub(crate) mod rules;
pub(crate) mod words;

pub(crate) use interface::Interface;
pub(crate) use means::node_means;
pub(crate) use outline::{Entry, Outline};
pub(crate) use reasons::{TreeReasons, explanations, leading_features, setting};
