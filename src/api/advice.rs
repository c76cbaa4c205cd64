//! A finished model refuses the options of reading and learning, so no hint may offer it one.

use crate::error::{Error, OptionMention};
use crate::options::{Options, Stage, Tag};

fn is_only_for_training(mention: &OptionMention) -> bool {
    Options::spec(&mention.name)
        .is_ok_and(|spec| spec.stage != Stage::Emit && !spec.has(Tag::PerFile) && !spec.has(Tag::Import))
}

impl Error {
    /// The error without the suggestions that only someone who is training could follow.
    pub(super) fn for_finished_model(self) -> Self {
        self.without_suggestions(is_only_for_training)
    }
}
