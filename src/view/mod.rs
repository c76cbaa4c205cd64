//! Trees, scores and predictions for people to read.

mod dot;
mod folding;
mod gains;
mod importance;
mod layout;
mod predictions;
mod report;
mod scores;
mod survey;
mod svg;
mod text;
mod words;

pub use predictions::PredictionFormat;
pub(crate) use predictions::PredictionWriter;
pub(crate) use report::{Arguments, Report, escaped_length};

use crate::describe::{Outline, rules};
use crate::error::{Error, Result, counted};
use crate::model::Model;

/// A way to show a tree.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum TreeFormat {
    /// One line per branch, as Weka prints it.
    #[default]
    Text,
    /// One if-then rule per leaf, with its support and confidence.
    Rules,
    /// Each node's number, depth and class counts.
    Nodes,
    /// One column per node, for trees with one branch per category.
    Matrix,
    /// A graph for Graphviz.
    Dot,
    /// A picture.
    Svg,
}

impl Model {
    /// The tree as text or as a picture. For an ensemble, the text is a summary.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table, TreeFormat};
    /// # let model = Model::fit(&Table::read("examples/ball.arff", &Options::new())?, &Options::new())?;
    /// assert!(model.show(TreeFormat::Text)?.starts_with("rubber = Yes: Yes (5.0/2.0)\n"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn show(&self, format: TreeFormat) -> Result<String> {
        match format {
            _ if self.only_tree().is_some() => self.show_tree(0, format),
            TreeFormat::Text => Ok(importance::summary(self)),
            _ => Err(Error::usage(format!("the model has {}", counted(self.trees().len(), "tree")))
                .help("choose one with `--tree`")),
        }
    }

    /// One of the model's trees, counted from 0.
    pub fn show_tree(&self, index: usize, format: TreeFormat) -> Result<String> {
        let tree = self
            .trees()
            .get(index)
            .ok_or_else(|| Error::usage(format!("the model has only {}", counted(self.trees().len(), "tree"))))?;
        let outline = Outline::new(self, tree, !matches!(format, TreeFormat::Dot | TreeFormat::Svg));
        Ok(match format {
            TreeFormat::Text => text::branches(&outline),
            TreeFormat::Rules => rules::text(&outline),
            TreeFormat::Nodes => text::nodes(&outline),
            TreeFormat::Matrix => text::matrix(&outline)?,
            TreeFormat::Dot => dot::graph(&outline),
            TreeFormat::Svg => svg::picture(&outline, None),
        })
    }
}
