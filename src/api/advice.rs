//! A finished model refuses the options of reading and learning, so no hint may offer it one.

use crate::error::Error;
use crate::options::{OptionSpec, Options, Stage, Tag};

fn offers_training_option(clause: &str) -> bool {
    let is_refused =
        |spec: &&OptionSpec| spec.stage != Stage::Emit && !spec.has(Tag::PerFile) && !spec.has(Tag::Import);
    let mut refused = Options::SPECS.iter().filter(is_refused);
    refused.any(|spec| ["`", " "].iter().any(|end| clause.contains(&format!("`--{}{end}", spec.flag()))))
}

impl Error {
    /// The error without the parts of its hint that only someone who is training could follow.
    /// Semicolons divide a hint into such parts.
    #[doc(hidden)]
    #[must_use]
    pub fn for_finished_model(self) -> Self {
        let Some(hint) = self.hint() else { return self };
        let kept = hint.split("; ").filter(|clause| !offers_training_option(clause)).collect::<Vec<_>>().join("; ");
        match kept.strip_prefix("or ").unwrap_or(&kept) {
            "" => self.without_help(),
            help => self.help(help),
        }
    }
}
