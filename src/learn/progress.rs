//! How far long work has come.

/// Tells a listener each further fraction of the whole job as it is done.
#[derive(Clone, Copy)]
pub(crate) struct Progress<'a> {
    listener: Option<&'a (dyn Fn(f64) + Sync)>,
    share: f64,
}

impl<'a> Progress<'a> {
    pub const SILENT: Self = Self { listener: None, share: 0.0 };

    pub fn new(listener: Option<&'a (dyn Fn(f64) + Sync)>) -> Self {
        Self { listener, share: 1.0 }
    }

    /// The progress of one of `parts` equal parts.
    pub fn part(self, parts: usize) -> Self {
        Self { share: self.share / parts as f64, ..self }
    }

    pub fn advance(self, fraction: f64) {
        if let Some(listener) = self.listener {
            listener(self.share * fraction);
        }
    }
}
