//! A column as its file spells it, before anything gives it a type.

#[derive(Default)]
pub(crate) struct SpeltColumn {
    pub name: String,
    /// Each cell's text, once per way that it is padded.
    pub texts: Vec<String>,
    /// The same, with any spaces around them.
    pub untrimmed: Vec<String>,
    /// Each row's place among those.
    pub rows: Vec<u32>,
}

/// A name without its letter case, with the underscores that LightGBM puts for spaces, and with none around it.
pub(crate) fn loosely(name: &str) -> String {
    name.to_lowercase().replace(' ', "_").trim_matches('_').to_owned()
}
