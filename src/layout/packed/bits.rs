//! Writing a string of bits.

/// A new set of categories is looked for among this many of the latest bits, since sets may overlap.
const SEARCHED_BITS: usize = 4096;

/// Equally wide numbers that follow each other.
#[derive(Clone, Copy, Default)]
pub(crate) struct BitArray {
    pub start: u32,
    pub width: u32,
}

/// The bits that numbers up to `largest` need.
pub(super) fn width_of(largest: usize) -> u32 {
    usize::BITS - largest.leading_zeros()
}

#[derive(Default)]
pub(super) struct Bits(Vec<bool>);

impl Bits {
    pub fn end(&self) -> u32 {
        self.0.len() as u32
    }

    /// The highest bit goes first.
    pub fn push(&mut self, number: usize, width: u32) {
        self.0.extend((0..width).rev().map(|bit| number >> bit & 1 == 1));
    }

    /// The numbers take as many bits each as the largest needs, and at least `least_width`.
    pub fn push_array(&mut self, numbers: &[u32], least_width: u32) -> BitArray {
        let largest = numbers.iter().copied().max().unwrap_or(0);
        let array = BitArray { start: self.end(), width: width_of(largest as usize).max(least_width) };
        for &number in numbers {
            self.push(number as usize, array.width);
        }
        array
    }

    /// Where a set starts, counted from `sets_start`. It is added unless it is there already.
    pub fn place_of_set(&mut self, set: &[bool], sets_start: u32) -> usize {
        let from = self.0.len().saturating_sub(SEARCHED_BITS).max(sets_start as usize);
        // A small set of many categories matches long stretches of zeros, so its first member is tried first.
        let first = set.iter().position(|&is_member| is_member);
        let fits = |&start: &usize| {
            first.is_none_or(|first| self.0.get(start + first) != Some(&false))
                && self.0[start..].iter().zip(set).all(|(there, own)| there == own)
        };
        let start = (from..self.0.len()).find(fits).unwrap_or(self.0.len());
        self.0.extend(set.iter().skip(self.0.len() - start));
        start - sets_start as usize
    }

    /// The lowest bit of a byte comes first.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| 2 * byte + u8::from(bit))).collect()
    }
}
