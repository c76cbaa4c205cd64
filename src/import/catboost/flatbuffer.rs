//! Reading a FlatBuffer by the numbers of its fields, with every offset checked.

use crate::error::Result;
use crate::import::faults::run;
use crate::import::work_limit::WorkLimit;

const OFFSET_BYTES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    buffer: &'a [u8],
    start: usize,
    work_limit: &'a WorkLimit,
}

impl<'a> Table<'a> {
    pub fn root(buffer: &'a [u8], work_limit: &'a WorkLimit) -> Result<Self> {
        let buffer = Self { buffer, start: 0, work_limit };
        buffer.table_at(0)
    }

    fn bytes_at<const N: usize>(self, place: usize) -> Result<[u8; N]> {
        Ok(run(self.buffer, place, N)?.try_into().expect("it has that length"))
    }

    /// Where the offset at this place leads.
    fn follow(self, place: usize) -> Result<usize> {
        Ok(place.saturating_add(u32::from_le_bytes(self.bytes_at(place)?) as usize))
    }

    fn table_at(self, place: usize) -> Result<Self> {
        Ok(Self { start: self.follow(place)?, ..self })
    }

    /// Where a field stands, unless it has its default.
    fn place_of(self, field: usize) -> Result<Option<usize>> {
        let to_directory = i32::from_le_bytes(self.bytes_at(self.start)?);
        let directory = self.start.wrapping_sub(to_directory as usize);
        let entry = 4 + 2 * field;
        if entry >= usize::from(u16::from_le_bytes(self.bytes_at(directory)?)) {
            return Ok(None);
        }
        let offset = usize::from(u16::from_le_bytes(self.bytes_at(directory + entry)?));
        Ok((offset > 0).then_some(self.start + offset))
    }

    pub fn scalar<T, const N: usize>(self, field: usize, read: fn([u8; N]) -> T, default: T) -> Result<T> {
        self.place_of(field)?.map_or(Ok(default), |place| self.bytes_at(place).map(read))
    }

    pub fn table(self, field: usize) -> Result<Option<Self>> {
        self.place_of(field)?.map(|place| self.table_at(place)).transpose()
    }

    /// Where the items of the vector that this place leads to start, and their bytes.
    fn vector_at(self, place: Option<usize>, item_bytes: usize) -> Result<(usize, &'a [u8])> {
        let Some(place) = place else { return Ok((0, &[])) };
        let start = self.follow(place)?;
        let count = u32::from_le_bytes(self.bytes_at(start)?) as usize;
        let bytes = run(self.buffer, start + OFFSET_BYTES, count.saturating_mul(item_bytes))?;
        self.work_limit.spend(bytes.len())?;
        Ok((start + OFFSET_BYTES, bytes))
    }

    /// A vector of bytes, or a string.
    pub fn bytes(self, field: usize) -> Result<&'a [u8]> {
        Ok(self.vector_at(self.place_of(field)?, 1)?.1)
    }

    pub fn text(self, field: usize) -> Result<String> {
        Ok(String::from_utf8_lossy(self.bytes(field)?).into_owned())
    }

    /// A vector of numbers or of structs.
    pub fn items<T, const N: usize>(self, field: usize, read: fn([u8; N]) -> T) -> Result<Vec<T>> {
        let (_, bytes) = self.vector_at(self.place_of(field)?, N)?;
        Ok(bytes.as_chunks().0.iter().copied().map(read).collect())
    }

    fn offsets(self, field: usize) -> Result<impl Iterator<Item = usize>> {
        let (start, bytes) = self.vector_at(self.place_of(field)?, OFFSET_BYTES)?;
        Ok((start..start + bytes.len()).step_by(OFFSET_BYTES))
    }

    pub fn tables(self, field: usize) -> Result<Vec<Self>> {
        self.offsets(field)?.map(|place| self.table_at(place)).collect()
    }

    pub fn strings(self, field: usize) -> Result<Vec<&'a [u8]>> {
        self.offsets(field)?.map(|place| Ok(self.vector_at(Some(place), 1)?.1)).collect()
    }
}
