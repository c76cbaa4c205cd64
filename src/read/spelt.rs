//! A table's columns as text, for the names that an imported model lacks.

use rustc_hash::FxHashMap;

use super::convert::Converter;
use super::delimited::trim;
use super::raw::RawTable;
use crate::data::SpeltColumn;
use crate::options::ReadOptions;

/// The index of a data frame, which has no name, is left out.
pub(super) fn columns(
    raw: &RawTable,
    options: &ReadOptions,
    is_wanted: &dyn Fn(usize, &str) -> bool,
) -> Vec<SpeltColumn> {
    let converter = Converter::new(raw, [].into_iter(), options, None);
    let mut columns = Vec::new();
    for column in raw.columns.iter().filter(|column| !raw.named || !column.is_unnamed) {
        let mut spelt = SpeltColumn { name: column.name.clone(), ..SpeltColumn::default() };
        if is_wanted(columns.len(), &column.name) {
            let mut places = FxHashMap::default();
            for cell in converter.spellings(column) {
                let place = places.entry(cell).or_insert_with_key(|text| {
                    spelt.texts.push(trim(text).to_owned());
                    spelt.untrimmed.push(text.clone());
                    spelt.texts.len() as u32 - 1
                });
                spelt.rows.push(*place);
            }
        }
        columns.push(spelt);
    }
    columns
}
