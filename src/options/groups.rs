//! The jobs that options are grouped by, and the commands that do each job.

/// A command that takes options.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CommandKind {
    /// `treegen` with no subcommand.
    Generate,
    Columns,
    Train,
    Show,
    Predict,
    Eval,
    Gains,
    Report,
    Verify,
}

/// The job that an option serves. The long help lists the groups in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OptionGroup {
    /// No job in particular.
    General,
    /// Which column is the target, and which are features.
    Columns,
    /// What the cells of a column mean.
    Cells,
    /// How a table's file is laid out.
    File,
    /// The learner and the size of its model.
    Learner,
    /// What every learner takes.
    Training,
    /// How one tree chooses its splits.
    Growing,
    /// How one tree is cut back.
    Pruning,
    /// What is written.
    Output,
    /// What is written in one language.
    Language,
}

impl OptionGroup {
    /// The commands that take its options, unless an option lists its own.
    pub(super) const fn commands(self) -> &'static [CommandKind] {
        use CommandKind::{Columns, Eval, Gains, Generate, Predict, Report, Show, Train, Verify};
        match self {
            Self::General | Self::Columns | Self::Cells | Self::File => {
                &[Generate, Columns, Train, Show, Predict, Eval, Gains, Report, Verify]
            }
            Self::Learner | Self::Training | Self::Growing | Self::Pruning => {
                &[Generate, Train, Show, Predict, Eval, Gains, Report, Verify]
            }
            Self::Output | Self::Language => &[Generate, Report, Verify],
        }
    }
}
