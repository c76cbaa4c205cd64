pub(super) fn search(
    grower: &super::Grower,
    sample: super::Sample,
    rows: &[u32],
    progress: super::Progress,
) -> crate::tree::Tree {
    grower.grow(sample, rows, progress)
}
