//! The generator of `java.util.Random`, so that a seed gives Weka's shuffles and folds.

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const MASK: u64 = (1 << 48) - 1;

#[derive(Clone)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: i64) -> Self {
        Self((seed as u64 ^ MULTIPLIER) & MASK)
    }

    /// An independent stream, so that parallel work draws the same numbers in any order.
    pub fn fork(&self, stream: usize) -> Self {
        // SplitMix64's finaliser: neighbouring states would otherwise give related numbers.
        let mut z = self.0.wrapping_add((stream as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self((z ^ (z >> 31)) & MASK)
    }

    fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) & MASK;
        self.0 >> (48 - count)
    }

    /// `nextInt(bound)`.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        if bound.is_power_of_two() {
            return ((bound * self.bits(31)) >> 31) as usize;
        }
        loop {
            let drawn = self.bits(31);
            // The last, partial run of `bound` numbers would favour small results.
            if drawn - drawn % bound + bound <= 1 << 31 {
                return (drawn % bound) as usize;
            }
        }
    }

    /// Uniform in `[0, 1)`.
    pub fn fraction(&mut self) -> f64 {
        ((self.bits(26) << 27) + self.bits(27)) as f64 / (1u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
