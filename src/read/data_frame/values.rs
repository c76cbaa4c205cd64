//! From Arrow's arrays to a raw column.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_schema::{DataType, TimeUnit};
use rustc_hash::FxHashMap;

use crate::data::{Column, DateFormat, Kind, LARGEST_EXACT_INTEGER, limits, sorted_categories};
use crate::read::cells::Cells;
use crate::read::raw::RawValues;
use crate::read::sheet::Stored;

const MILLISECONDS_PER_DAY: f64 = 86_400_000.0;

/// What becomes of text and whole numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Typing {
    /// They will be matched with a model's features.
    AsItComes,
    /// Text is categories, in their sorted order. An empty string is missing.
    Sorted,
    /// They are cells, which may turn out to be labels, ids or dates.
    Guessed,
}

/// What a column's type says that it holds.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Numbers,
    /// Numbers that a double may not hold, which are read as they print.
    Digits,
    Text,
    Dates,
    Times,
}

fn holds(data_type: &DataType) -> Option<Holds> {
    use DataType::*;
    Some(match data_type {
        Decimal32(..) | Decimal64(..) | Decimal128(..) | Decimal256(..) => Holds::Digits,
        _ if data_type.is_numeric() => Holds::Numbers,
        Null => Holds::Numbers,
        Boolean | Utf8 | LargeUtf8 | Utf8View => Holds::Text,
        Date32 | Date64 | Timestamp(..) => Holds::Dates,
        Time32(_) | Time64(_) | Duration(_) => Holds::Times,
        Dictionary(_, values) => holds(values)?,
        _ => return None,
    })
}

pub(super) fn of_chunks(chunks: &[ArrayRef], rows: usize, typing: Typing) -> RawValues {
    let data_type = chunks.first().map_or(&DataType::Null, |chunk| chunk.data_type());
    let Some(mut holds) = holds(data_type) else { return RawValues::Unreadable(format!("has the type {data_type}")) };
    let mut reader = ArrayReader::default();
    let mut values = Vec::with_capacity(rows);
    for chunk in chunks {
        reader.append(chunk, &mut values);
    }
    if reader.has_lost_digits {
        holds = Holds::Digits;
        reader.spells_integers = true;
        values.clear();
        for chunk in chunks {
            reader.append(chunk, &mut values);
        }
    }
    values.resize(rows, f64::NAN);
    let texts = reader.texts;
    let are_whole = || values.iter().all(|value| value.fract() == 0.0 || value.is_nan());
    let kind = match (holds, typing) {
        (Holds::Digits, _) | (Holds::Text, Typing::Guessed) => return cells_of_texts(&texts, &values),
        (Holds::Numbers, Typing::Guessed) if are_whole() => return cells_of_numbers(&values),
        (Holds::Numbers, _) => Kind::Numeric,
        (Holds::Dates, _) => Kind::Date { format: DateFormat::Iso },
        (Holds::Times, _) => Kind::Date { format: DateFormat::Time },
        (Holds::Text, Typing::AsItComes) => Kind::Nominal { categories: texts },
        (Holds::Text, Typing::Sorted) => Kind::Nominal { categories: sort_categories(&texts, &mut values) },
    };
    RawValues::Typed(kind, Column::Dense(values))
}

/// `None` unless the array holds numbers.
pub(super) fn numbers(array: &dyn Array) -> Option<Column> {
    holds(array.data_type()).filter(|&holds| holds == Holds::Numbers)?;
    let mut values = Vec::new();
    ArrayReader::default().append(array, &mut values);
    Some(Column::Dense(values))
}

fn cells_of_texts(texts: &[String], indices: &[f64]) -> RawValues {
    let text = |&index: &f64| if index.is_nan() { "" } else { &texts[index as usize] };
    if indices.iter().map(|index| text(index).len()).sum::<usize>() > limits::FILE_BYTES.most {
        return RawValues::Unreadable("holds more text than a file may".to_owned());
    }
    let mut cells = Cells::default();
    for index in indices {
        cells.push(text(index));
    }
    RawValues::Untyped(cells)
}

fn cells_of_numbers(values: &[f64]) -> RawValues {
    let mut cells = Cells::default();
    for &value in values {
        if value.is_nan() {
            cells.push("");
        } else {
            cells.push(&value.to_string());
            cells.set_last(Stored::Number(value));
        }
    }
    RawValues::Untyped(cells)
}

/// Gives the texts that some row has, and makes `indices` count among those.
fn sort_categories(texts: &[String], indices: &mut [f64]) -> Vec<String> {
    let mut is_used = vec![false; texts.len()];
    for &index in indices.iter().filter(|index| !index.is_nan()) {
        is_used[index as usize] = true;
    }
    let used: Vec<_> = (0..texts.len()).filter(|&index| is_used[index] && !texts[index].is_empty()).collect();
    let (categories, sorted) = sorted_categories(&used.iter().map(|&index| &texts[index]).collect::<Vec<_>>());
    let mut new_indices = vec![f64::NAN; texts.len()];
    for (index, new_index) in used.into_iter().zip(sorted) {
        new_indices[index] = new_index;
    }
    for index in indices.iter_mut().filter(|index| !index.is_nan()) {
        *index = new_indices[*index as usize];
    }
    categories
}

/// Gives each row a double: its number, its milliseconds, the index of its text, or NaN for a null.
#[derive(Default)]
struct ArrayReader {
    texts: Vec<String>,
    indices: FxHashMap<String, usize>,
    has_lost_digits: bool,
    spells_integers: bool,
}

impl ArrayReader {
    /// The array's type is one that [`holds`] knows.
    fn append(&mut self, array: &dyn Array, out: &mut Vec<f64>) {
        use DataType::*;
        let first = out.len();
        match array.data_type() {
            // Adding 0 turns −0 into 0.
            Float64 => extend::<Float64Type>(array, out, |value| value + 0.0),
            Float32 => extend::<Float32Type>(array, out, |value| f64::from(value) + 0.0),
            Float16 => extend::<Float16Type>(array, out, |value| value.to_f64() + 0.0),
            Int8 => extend::<Int8Type>(array, out, f64::from),
            Int16 => extend::<Int16Type>(array, out, f64::from),
            Int32 => extend::<Int32Type>(array, out, f64::from),
            UInt8 => extend::<UInt8Type>(array, out, f64::from),
            UInt16 => extend::<UInt16Type>(array, out, f64::from),
            UInt32 => extend::<UInt32Type>(array, out, f64::from),
            Int64 if self.spells_integers => extend::<Int64Type>(array, out, |value| self.index(&value.to_string())),
            UInt64 if self.spells_integers => extend::<UInt64Type>(array, out, |value| self.index(&value.to_string())),
            Int64 => extend::<Int64Type>(array, out, |value| value as f64),
            UInt64 => extend::<UInt64Type>(array, out, |value| value as f64),
            Decimal32(..) => self.append_decimals::<Decimal32Type>(array, out),
            Decimal64(..) => self.append_decimals::<Decimal64Type>(array, out),
            Decimal128(..) => self.append_decimals::<Decimal128Type>(array, out),
            Decimal256(..) => self.append_decimals::<Decimal256Type>(array, out),
            Boolean => {
                // As pandas writes them.
                let indices = [self.index("False"), self.index("True")];
                out.extend(array.as_boolean().values().iter().map(|truth| indices[usize::from(truth)]));
            }
            Utf8 => self.append_texts(array.as_string::<i32>(), out),
            LargeUtf8 => self.append_texts(array.as_string::<i64>(), out),
            Utf8View => self.append_texts(array.as_string_view(), out),
            Date32 => extend::<Date32Type>(array, out, |days| f64::from(days) * MILLISECONDS_PER_DAY),
            Date64 => extend::<Date64Type>(array, out, |milliseconds| milliseconds as f64),
            Timestamp(unit, _) | Time64(unit) | Duration(unit) => {
                let ticks = array.to_data();
                out.extend(ticks.buffer::<i64>(0)[..array.len()].iter().map(|&ticks| milliseconds(ticks, *unit)));
            }
            Time32(unit) => {
                let ticks = array.to_data();
                out.extend(
                    ticks.buffer::<i32>(0)[..array.len()].iter().map(|&ticks| milliseconds(ticks.into(), *unit)),
                );
            }
            Dictionary(..) if !array.as_any_dictionary().values().is_empty() => {
                let dictionary = array.as_any_dictionary();
                let mut entries = Vec::new();
                self.append(dictionary.values(), &mut entries);
                out.extend(dictionary.normalized_keys().into_iter().map(|key| entries[key]));
            }
            _ => out.resize(first + array.len(), f64::NAN),
        }
        let values = &mut out[first..];
        if let Some(nulls) = array.nulls() {
            for (value, is_valid) in values.iter_mut().zip(nulls) {
                *value = if is_valid { *value } else { f64::NAN };
            }
        }
        if matches!(array.data_type(), Int64 | UInt64) {
            self.has_lost_digits |= values.iter().any(|value| value.abs() > LARGEST_EXACT_INTEGER);
        }
    }

    fn append_texts<'a>(&mut self, texts: impl IntoIterator<Item = Option<&'a str>>, out: &mut Vec<f64>) {
        out.extend(texts.into_iter().map(|text| text.map_or(f64::NAN, |text| self.index(text))));
    }

    fn append_decimals<T: DecimalType>(&mut self, array: &dyn Array, out: &mut Vec<f64>) {
        let decimals = array.as_primitive::<T>();
        out.extend((0..decimals.len()).map(|row| self.index(&decimals.value_as_string(row))));
    }

    #[inline]
    fn index(&mut self, text: &str) -> f64 {
        if let Some(&index) = self.indices.get(text) {
            return index as f64;
        }
        self.indices.insert(text.to_owned(), self.texts.len());
        self.texts.push(text.to_owned());
        (self.texts.len() - 1) as f64
    }
}

fn extend<T: ArrowPrimitiveType>(array: &dyn Array, out: &mut Vec<f64>, convert: impl FnMut(T::Native) -> f64) {
    out.extend(array.as_primitive::<T>().values().iter().copied().map(convert));
}

/// Whole ones, as dates in text are read.
fn milliseconds(ticks: i64, unit: TimeUnit) -> f64 {
    match unit {
        TimeUnit::Second => ticks as f64 * 1000.0,
        TimeUnit::Millisecond => ticks as f64,
        TimeUnit::Microsecond => ticks.div_euclid(1000) as f64,
        TimeUnit::Nanosecond => ticks.div_euclid(1_000_000) as f64,
    }
}
