//! The text of a column that is copied, for the types that would lose something as a model's doubles.

use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, TimeUnit};

use crate::data::time_text;

const NANOSECONDS_PER_MILLISECOND: i128 = 1_000_000;

/// `None` for any other type. A null is empty.
pub(super) fn of_chunks(chunks: &[ArrayRef]) -> Option<Vec<String>> {
    let mut cells = Vec::new();
    for chunk in chunks {
        let data = chunk.to_data();
        let nanoseconds = |row: usize, unit: &TimeUnit| i128::from(data.buffer::<i64>(0)[row]) * nanoseconds_in(*unit);
        let spell: &dyn Fn(usize) -> String = match chunk.data_type() {
            DataType::Float32 => &|row| chunk.as_primitive::<Float32Type>().value(row).to_string(),
            DataType::Timestamp(unit, zone) => &move |row| moment(nanoseconds(row, unit), zone.is_some()),
            DataType::Time64(unit) | DataType::Duration(unit) => &move |row| time(nanoseconds(row, unit)),
            _ => return None,
        };
        cells.extend((0..chunk.len()).map(|row| if chunk.is_null(row) { String::new() } else { spell(row) }));
    }
    Some(cells)
}

fn nanoseconds_in(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1000 * NANOSECONDS_PER_MILLISECOND,
        TimeUnit::Millisecond => NANOSECONDS_PER_MILLISECOND,
        TimeUnit::Microsecond => 1000,
        TimeUnit::Nanosecond => 1,
    }
}

/// One with a zone is written in UTC, and says so.
fn moment(nanoseconds: i128, has_zone: bool) -> String {
    let Ok(instant) = jiff::Timestamp::from_nanosecond(nanoseconds) else { return nanoseconds.to_string() };
    let text = instant.to_string().replace('T', " ");
    if has_zone { text } else { text.trim_end_matches('Z').to_owned() }
}

fn time(nanoseconds: i128) -> String {
    const PER_SECOND: i128 = 1000 * NANOSECONDS_PER_MILLISECOND;
    let sign = if nanoseconds < 0 { "-" } else { "" };
    let whole = time_text((nanoseconds.abs() / PER_SECOND * 1000) as f64);
    let fraction = format!(".{:09}", nanoseconds.abs() % PER_SECOND);
    format!("{sign}{whole}{}", fraction.trim_end_matches('0').trim_end_matches('.'))
}
