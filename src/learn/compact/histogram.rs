//! The weight of each class in each bin of each feature, and the best tests that follow from it.

use super::bins::{BinTest, BinnedRows, Feature, MISSING_BIN};
use crate::learn::Impurity;
use crate::learn::split::label_sets;

/// Classes are padded to a multiple of this, so that sums over them vectorise in one fixed order.
const LANES: usize = 4;
/// Fewer than the exact learners try, since the search scores a great many nodes.
const EXHAUSTIVE_LABELS: usize = 6;

/// Where each feature's bins lie in a histogram.
pub(super) struct Shape<'a> {
    pub features: &'a [Feature],
    pub classes: usize,
    stride: usize,
    /// For each feature, the start of each of its bins.
    starts: Vec<[u32; 64]>,
    size: usize,
}

#[derive(Clone)]
pub(super) struct Histogram {
    cells: Vec<i32>,
    pub totals: Vec<i32>,
}

impl<'a> Shape<'a> {
    pub fn new(features: &'a [Feature], classes: usize) -> Self {
        let (stride, mut size) = (classes.next_multiple_of(LANES), 0);
        let starts = |feature: &Feature| {
            let starts = std::array::from_fn(|bin| (size + bin.min(feature.bin_count()) * stride) as u32);
            size += (feature.bin_count() + 1) * stride;
            starts
        };
        Self { features, classes, stride, starts: features.iter().map(starts).collect(), size }
    }

    pub fn empty(&self) -> Histogram {
        Histogram { cells: vec![0; self.size], totals: vec![0; self.stride] }
    }

    #[inline]
    pub fn add(&self, histogram: &mut Histogram, bins: &[u8], class: usize, weight: i32) {
        histogram.totals[class] += weight;
        let cells = &mut histogram.cells[class..];
        for (starts, &bin) in self.starts.iter().zip(bins) {
            cells[starts[usize::from(bin) % 64] as usize] += weight;
        }
    }

    pub fn histogram(&self, table: &BinnedRows, rows: &[u32]) -> Histogram {
        let mut histogram = self.empty();
        for &row in rows {
            self.add(
                &mut histogram,
                table.row(row),
                usize::from(table.classes[row as usize]),
                table.weights[row as usize],
            );
        }
        histogram
    }

    /// A feature's bins in order, and its missing bin.
    pub fn bins<'h>(&self, histogram: &'h Histogram, feature: usize) -> (std::slice::ChunksExact<'h, i32>, &'h [i32]) {
        let (start, missing) = (self.starts[feature][0] as usize, self.starts[feature][63] as usize);
        (histogram.cells[start..missing].chunks_exact(self.stride), &histogram.cells[missing..missing + self.stride])
    }

    /// The feature's test with the least Gini impurity, and a score that is higher the less that is.
    /// Each side must weigh `least`. `low` is scratch space.
    pub fn best_test(
        &self,
        histogram: &Histogram,
        feature: usize,
        least: i32,
        low: &mut Vec<i32>,
    ) -> Option<(f32, BinTest)> {
        let (bins, missing) = self.bins(histogram, feature);
        let (total, missing_weight): (i32, i32) = (histogram.totals.iter().sum(), missing.iter().sum());
        let known = total - missing_weight;
        low.clear();
        low.resize(self.stride, 0);
        if self.features[feature].is_nominal {
            let set = self.best_labels(histogram, feature, least)?;
            bins.enumerate().filter(|(bin, _)| set >> bin & 1 == 1).for_each(|(_, counts)| add(low, counts));
            let weight: i32 = low.iter().sum();
            return Some((purity(low, &histogram.totals, weight, total), BinTest { feature, bins: set }));
        }
        let (mut best, mut weight, mut holds_missing) = (None::<(f32, usize, usize, bool)>, 0, false);
        for (bin, counts) in bins.enumerate() {
            let more: i32 = counts.iter().sum();
            if more == 0 {
                // A cut goes midway through a stretch that no row has.
                best.iter_mut().filter(|best| best.2 + 1 == bin).for_each(|best| best.2 = bin);
                continue;
            }
            add(low, counts);
            weight += more;
            if known - weight < least {
                break;
            }
            // In the search, missing values follow the heavier side.
            if missing_weight > 0 && !holds_missing && weight >= known - weight {
                add(low, missing);
                holds_missing = true;
            }
            let score = purity(low, &histogram.totals, weight + if holds_missing { missing_weight } else { 0 }, total);
            if weight >= least && best.is_none_or(|best| score > best.0) {
                best = Some((score, bin, bin, holds_missing));
            }
        }
        best.map(|(score, first, last, holds_missing)| {
            (score, BinTest::up_to(feature, first.midpoint(last), holds_missing))
        })
    }

    /// The lighter of the best two sets of bins. Every other bin goes with the heavier.
    fn best_labels(&self, histogram: &Histogram, feature: usize, least: i32) -> Option<u64> {
        let present =
            || self.bins(histogram, feature).0.enumerate().filter(|(_, counts)| counts.iter().any(|&count| count > 0));
        present().nth(1)?;
        let classes: Vec<_> = (0..self.classes).filter(|&class| histogram.totals[class] > 0).collect();
        let counts: Vec<_> =
            present().flat_map(|(_, counts)| classes.iter().map(|&class| f64::from(counts[class]))).collect();
        let totals: Vec<f64> =
            (0..classes.len()).map(|class| counts.iter().skip(class).step_by(classes.len()).sum()).collect();
        let best = label_sets::best(&counts, &totals, Impurity::Gini, f64::from(least), EXHAUSTIVE_LABELS)?;
        let lighter = 2.0 * best.weight <= totals.iter().sum();
        Some(
            present()
                .zip(best.members)
                .filter(|&(_, is_member)| is_member == lighter)
                .fold(0, |set, ((bin, _), _)| set | 1 << bin),
        )
    }
}

impl BinTest {
    pub fn up_to(feature: usize, last_bin: usize, with_missing: bool) -> Self {
        Self { feature, bins: (u64::MAX >> (63 - last_bin)) | u64::from(with_missing) << MISSING_BIN }
    }
}

impl Histogram {
    pub fn without(mut self, part: &Self) -> Self {
        self.cells.iter_mut().zip(&part.cells).for_each(|(cell, part)| *cell -= part);
        self.totals.iter_mut().zip(&part.totals).for_each(|(total, part)| *total -= part);
        self
    }
}

#[inline]
fn add(sums: &mut [i32], counts: &[i32]) {
    sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}

#[inline]
fn purity(low: &[i32], totals: &[i32], low_weight: i32, total: i32) -> f32 {
    let (mut low_squares, mut high_squares) = ([0f32; LANES], [0f32; LANES]);
    for (low, totals) in low.as_chunks::<LANES>().0.iter().zip(totals.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            let (low, high) = (low[lane] as f32, (totals[lane] - low[lane]) as f32);
            low_squares[lane] += low * low;
            high_squares[lane] += high * high;
        }
    }
    low_squares.iter().sum::<f32>() / low_weight as f32 + high_squares.iter().sum::<f32>() / (total - low_weight) as f32
}
