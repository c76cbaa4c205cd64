//! Trees, scores and predictions for people to read.

mod chart;
mod dot;
mod gains;
mod layout;
mod predictions;
mod report;
mod rules;
mod scores;
mod survey;
mod svg;
mod text;
mod words;

pub use predictions::PredictionFormat;

use crate::error::Result;
use crate::tree::Model;

/// A way to show a tree.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum TreeFormat {
    /// A line a branch, as Weka prints it.
    #[default]
    Text,
    /// An if-then rule a leaf, with its support and confidence.
    Rules,
    /// Each node's number, depth and class counts.
    Nodes,
    /// A column a node, for trees with a branch a label.
    Matrix,
    /// A graph for Graphviz.
    Dot,
    /// A picture.
    Svg,
}

impl Model {
    /// The tree as text or as a picture.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table, TreeFormat};
    /// # let model = Model::fit(&Table::read("examples/ball.arff", &Options::new())?, &Options::new())?;
    /// assert!(model.show(TreeFormat::Text)?.starts_with("rubber = Yes: Yes (5.0/2.0)\n"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn show(&self, format: TreeFormat) -> Result<String> {
        Ok(match format {
            TreeFormat::Text => text::branches(self),
            TreeFormat::Rules => rules::text(self),
            TreeFormat::Nodes => text::nodes(self),
            TreeFormat::Matrix => text::matrix(self)?,
            TreeFormat::Dot => dot::graph(self),
            TreeFormat::Svg => svg::picture(self),
        })
    }
}
