//! Where a table stands in its file.

pub(super) struct Frame {
    pub names: Option<Vec<String>>,
    pub width: usize,
    /// The byte at which the header, or else the first row, starts.
    pub start: usize,
    pub data_start: usize,
    pub note: Option<String>,
}
