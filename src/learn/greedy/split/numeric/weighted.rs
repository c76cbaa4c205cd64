//! The scans for rows of any weight.

use super::{Known, ThresholdScan};
use crate::learn::sample::MISSING;
use crate::math::{add_n_log_n, n_log_n};

pub(super) fn scan_gini(scan: &mut ThresholdScan, known: &Known, skips_close_values: bool) {
    let mut class_low = vec![0.0; known.totals.len()];
    let mut low = 0.0;
    let mut low_terms = 0.0;
    let mut last_rank = MISSING;
    let mut high_terms: f64 = known.totals.iter().map(|total| total * total).sum();
    known.for_each(|rank, class, weight| {
        let high = known.weight - low;
        scan.consider(
            known,
            skips_close_values,
            (last_rank, rank),
            (low, high),
            low_terms / low + high_terms / high - known.weight,
        );
        low_terms += weight * (2.0 * class_low[class] + weight);
        high_terms -= weight * (2.0 * (known.totals[class] - class_low[class]) - weight);
        class_low[class] += weight;
        low += weight;
        last_rank = rank;
    });
}

/// Weighted rows are taken this many at a time, so that their logarithms can be taken in vectors.
const BLOCK: usize = 128;
const LANES: usize = 8;

#[derive(Default)]
pub(super) struct Blocks {
    block: Option<Box<Block>>,
    /// For each class: its weight below the cut, and its terms on both sides.
    class_low: Vec<f64>,
    class_terms: Vec<f64>,
}

/// For each row of a block: its class's weights on both sides after it moves, and all weights before.
struct Block {
    rank: [u32; BLOCK],
    class: [u32; BLOCK],
    class_low: [f64; BLOCK],
    class_high: [f64; BLOCK],
    low: [f64; BLOCK],
    high: [f64; BLOCK],
    side_terms: [f64; BLOCK],
}

impl Blocks {
    pub fn scan_entropy(&mut self, scan: &mut ThresholdScan, known: &Known, skips_close_values: bool) {
        let zeros = [0.0; BLOCK];
        let block = &mut **self.block.get_or_insert_with(|| {
            Box::new(Block {
                rank: [0; BLOCK],
                class: [0; BLOCK],
                class_low: zeros,
                class_high: zeros,
                low: zeros,
                high: zeros,
                side_terms: zeros,
            })
        });
        let totals = &known.totals[..];
        self.class_low.clear();
        self.class_low.resize(totals.len(), 0.0);
        self.class_terms.clear();
        self.class_terms.extend(totals.iter().map(|&total| n_log_n(total)));
        let class_low = &mut self.class_low[..];
        let class_terms = &mut self.class_terms[..];
        let mut carried = (class_terms.iter().sum(), MISSING);
        let mut length = 0;
        let mut low = 0.0;
        known.for_each(|rank, class, weight| {
            let at = length % BLOCK;
            class_low[class] += weight;
            block.rank[at] = rank;
            block.class[at] = class as u32;
            block.class_low[at] = class_low[class];
            block.class_high[at] = totals[class] - class_low[class];
            block.low[at] = low;
            block.high[at] = known.weight - low;
            low += weight;
            length += 1;
            if length % BLOCK == 0 {
                carried = block.score(BLOCK, carried, class_terms, scan, known, skips_close_values);
            }
        });
        block.score(length % BLOCK, carried, class_terms, scan, known, skips_close_values);
    }
}

impl Block {
    /// Scores the cut in front of each row. The sum of the classes' terms and the last rank carry over.
    #[inline(never)]
    fn score(
        &mut self,
        length: usize,
        carried: (f64, u32),
        class_terms: &mut [f64],
        scan: &mut ThresholdScan,
        known: &Known,
        skips_close_values: bool,
    ) -> (f64, u32) {
        let padded = length.next_multiple_of(LANES);
        self.side_terms[..padded].copy_from_slice(&self.low[..padded]);
        add_n_log_n(&mut self.side_terms[..padded], &self.high[..padded]);
        add_n_log_n(&mut self.class_low[..padded], &self.class_high[..padded]);
        let (mut terms, mut last_rank) = carried;
        for at in 0..length.min(BLOCK) {
            scan.consider(
                known,
                skips_close_values,
                (last_rank, self.rank[at]),
                (self.low[at], self.high[at]),
                terms - self.side_terms[at],
            );
            terms +=
                self.class_low[at] - std::mem::replace(&mut class_terms[self.class[at] as usize], self.class_low[at]);
            last_rank = self.rank[at];
        }
        (terms, last_rank)
    }
}
