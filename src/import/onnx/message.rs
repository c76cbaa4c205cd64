//! Protocol Buffers, read by field number.

use crate::error::Result;
use crate::import::allowance::damaged;
use crate::import::document::Bytes;

/// It is parsed anew for each field that is asked for, which takes no memory.
#[derive(Clone, Copy, Default)]
pub(super) struct Message<'a>(pub &'a [u8]);

fn varint(bytes: &mut Bytes) -> Result<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = bytes.byte()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(damaged("a number is too long"))
}

impl<'a> Message<'a> {
    /// Calls `visit` with the bytes of each value of a field. A packed run of numbers is one value.
    fn each(self, field: u64, mut visit: impl FnMut(&'a [u8]) -> Result<()>) -> Result<()> {
        let mut bytes = Bytes(self.0);
        while !bytes.0.is_empty() {
            let key = varint(&mut bytes)?;
            let length = match key & 7 {
                0 => bytes.0.iter().position(|&byte| byte < 0x80).map_or(usize::MAX, |last| last + 1),
                1 => 8,
                2 => usize::try_from(varint(&mut bytes)?).unwrap_or(usize::MAX),
                5 => 4,
                _ => return Err(damaged("it is not ONNX throughout")),
            };
            let value = bytes.take(length)?;
            if key >> 3 == field {
                visit(value)?;
            }
        }
        Ok(())
    }

    pub fn messages(self, field: u64) -> Result<Vec<Self>> {
        let mut messages = Vec::new();
        self.each(field, |value| {
            messages.push(Self(value));
            Ok(())
        })?;
        Ok(messages)
    }

    /// An absent message is an empty one.
    pub fn message(self, field: u64) -> Result<Self> {
        Ok(self.messages(field)?.pop().unwrap_or_default())
    }

    pub fn texts(self, field: u64) -> Result<Vec<&'a str>> {
        self.messages(field)?
            .into_iter()
            .map(|text| str::from_utf8(text.0).map_err(|_| damaged("a name is not UTF-8")))
            .collect()
    }

    pub fn text(self, field: u64) -> Result<&'a str> {
        Ok(self.texts(field)?.pop().unwrap_or_default())
    }

    fn numbers<T>(self, field: u64, read: impl Fn(&mut Bytes) -> Result<T>) -> Result<Vec<T>> {
        let mut numbers = Vec::new();
        self.each(field, |value| {
            let mut bytes = Bytes(value);
            while !bytes.0.is_empty() {
                numbers.push(read(&mut bytes)?);
            }
            Ok(())
        })?;
        Ok(numbers)
    }

    pub fn integers(self, field: u64) -> Result<Vec<i64>> {
        self.numbers(field, |bytes| Ok(varint(bytes)? as i64))
    }

    pub fn integer(self, field: u64) -> Result<i64> {
        Ok(self.integers(field)?.pop().unwrap_or(0))
    }

    pub fn floats(self, field: u64) -> Result<Vec<f64>> {
        self.numbers(field, |bytes| Ok(f32::from_le_bytes(bytes.array()?).into()))
    }

    pub fn doubles(self, field: u64) -> Result<Vec<f64>> {
        self.numbers(field, |bytes| Ok(f64::from_le_bytes(bytes.array()?)))
    }
}
