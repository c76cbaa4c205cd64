//! The elements of NumPy arrays.

use super::part::{printed_float, printed_truth};
use super::{Item, Part};
use crate::error::Result;

/// What a dtype says of an element.
#[derive(Clone, Copy)]
pub(super) struct Element {
    /// NumPy's letter, such as `f` for a float and `O` for an object.
    pub kind: char,
    pub size: usize,
    is_big_endian: bool,
}

impl Element {
    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    fn signed(self, bytes: &[u8]) -> i64 {
        let unused = 64 - 8 * self.size;
        (self.bits(bytes) << unused) as i64 >> unused
    }

    fn number(self, bytes: &[u8]) -> Option<f64> {
        Some(match (self.kind, self.size) {
            ('f', 8) => f64::from_bits(self.bits(bytes)),
            ('f', 4) => f32::from_bits(self.bits(bytes) as u32).into(),
            ('u' | 'b', 1..=8) => self.bits(bytes) as f64,
            ('i', 1..=8) => self.signed(bytes) as f64,
            _ => return None,
        })
    }

    fn printed(self, bytes: &[u8]) -> Option<String> {
        Some(match (self.kind, self.size) {
            ('U', _) => {
                let codes = bytes.chunks(4).map(|code| self.bits(code) as u32).take_while(|&code| code != 0);
                codes.map(char::from_u32).collect::<Option<_>>()?
            }
            ('S', _) => String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned(),
            ('b', _) => printed_truth(self.bits(bytes) != 0),
            ('i', 1..=8) => self.signed(bytes).to_string(),
            ('u', 1..=8) => self.bits(bytes).to_string(),
            ('f', 4) => printed_float(f32::from_bits(self.bits(bytes) as u32).to_string().parse().ok()?),
            _ => printed_float(self.number(bytes)?),
        })
    }
}

impl<'a> Part<'a> {
    /// The state of a dtype: a version, the byte order, a subtype, the fields' names, the fields and the size.
    fn dtype_state(self) -> Result<[Self; 6]> {
        let Item::Object { state: Some(state), .. } = *self.item() else { return Err(self.is_not("a NumPy array")) };
        self.at(state).first()
    }

    pub(super) fn element(self) -> Result<Element> {
        let [code] = self.arguments()?.first()?;
        let [_, order, .., size] = self.dtype_state()?;
        let mut code = code.text()?.chars();
        let kind = code.next().unwrap_or('?');
        let size = if matches!(kind, 'U' | 'S' | 'V') { size.index().ok() } else { code.as_str().parse().ok() };
        let size = size.filter(|&size| size > 0).ok_or_else(|| self.is_not("an array of numbers or text"))?;
        Ok(Element { kind, size, is_big_endian: order.as_text() == Some(">") })
    }

    /// What `read` makes of each element, or of one field of each record.
    fn elements<T>(self, field: Option<&'static str>, read: impl Fn(Element, &[u8]) -> Option<T>) -> Result<Vec<T>> {
        if !matches!(self.item(), Item::Array { is_by_column: false, .. }) {
            return Err(self.is_not("a NumPy array in row order"));
        }
        self.stored_elements(field, read)
    }

    /// The same, in the order in which they are stored.
    fn stored_elements<T>(
        self,
        field: Option<&'static str>,
        read: impl Fn(Element, &[u8]) -> Option<T>,
    ) -> Result<Vec<T>> {
        let Item::Array { dtype, data, .. } = *self.item() else { return Err(self.is_not("a NumPy array")) };
        let record = self.at(dtype).element()?;
        let data = self.at(data).bytes()?;
        let (element, offset) = match field {
            Some(field) => {
                let [dtype, offset] = self.at(dtype).dtype_state()?[4].get(field)?.first()?;
                (dtype.element()?, offset.index()?)
            }
            None => (record, 0),
        };
        self.work_limit().spend(data.len() / record.size * element.size.div_ceil(8))?;
        let read = |record: &[u8]| read(element, record.get(offset..)?.get(..element.size)?);
        data.chunks_exact(record.size)
            .map(read)
            .collect::<Option<_>>()
            .ok_or_else(|| self.is_not("an array of the usual type"))
    }

    /// The numbers of an array, or of one field of an array of records.
    pub fn column(self, field: Option<&'static str>) -> Result<Vec<f64>> {
        self.elements(field, Element::number)
    }

    /// The columns of a matrix that has `width` of them.
    pub fn matrix_columns(self, width: usize) -> Result<Vec<Vec<f64>>> {
        let numbers = self.stored_elements(None, Element::number)?;
        if numbers.is_empty() || !numbers.len().is_multiple_of(width) {
            return Err(self.is_not("a matrix with one column per feature"));
        }
        if matches!(self.item(), Item::Array { is_by_column: true, .. }) {
            return Ok(numbers.chunks(numbers.len() / width).map(<[_]>::to_vec).collect());
        }
        Ok((0..width).map(|column| numbers[column..].iter().copied().step_by(width).collect()).collect())
    }

    /// The fields of an array of records.
    pub fn field_names(self) -> Result<Vec<&'a str>> {
        let Item::Array { dtype, .. } = *self.item() else { return Err(self.is_not("a NumPy array")) };
        let [.., names, _, _] = self.at(dtype).dtype_state()?;
        names.items()?.into_iter().map(Self::text).collect()
    }

    /// Each record's field that is itself an array of 32-bit words.
    pub fn words(self, field: &'static str) -> Result<Vec<Vec<f64>>> {
        let Item::Array { dtype, .. } = *self.item() else { return Err(self.is_not("a NumPy array")) };
        let [.., fields, _] = self.at(dtype).dtype_state()?;
        let [array_type] = fields.get(field)?.first()?;
        let [_, _, subarray, ..] = array_type.dtype_state()?;
        let [word_type] = subarray.first()?;
        let word = word_type.element()?;
        if word.size != 4 {
            return Err(self.is_not("an array of the usual type"));
        }
        self.elements(Some(field), |_, bytes| bytes.chunks_exact(word.size).map(|bytes| word.number(bytes)).collect())
    }

    /// Whether it is an array whose type is text.
    pub fn holds_text(self) -> bool {
        let Item::Array { dtype, .. } = *self.item() else { return false };
        self.at(dtype).element().is_ok_and(|element| matches!(element.kind, 'U' | 'S'))
    }

    pub(super) fn printed_elements(self) -> Result<Vec<String>> {
        self.elements(None, Element::printed)
    }
}
