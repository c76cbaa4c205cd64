//! The best test for the two subtrees below it, as in TAO.

use super::candidate_tree::CandidateTree;
use super::moves::Moves;
use crate::learn::binned::{BinSet, BinSetTest, Histogram, Lanes, RowStatistics};

/// A row's weight, for the first branch or against it.
struct BranchPreferences<'a> {
    weights: &'a [i32],
    sign: i32,
}

impl RowStatistics for BranchPreferences<'_> {
    type Statistic = i32;

    fn blocks(&self) -> usize {
        1
    }

    #[inline(always)]
    fn of(&self, row: u32) -> i32 {
        self.sign * self.weights[row as usize]
    }

    #[inline(always)]
    fn add(&self, statistic: i32, cells: &mut [Lanes], bin: usize) {
        cells[bin][0] += statistic;
    }
}

impl Moves<'_> {
    /// The test that sends the most weight to a subtree that gets it right.
    pub(super) fn refit(&self, current: BinSetTest, children: &[CandidateTree; 2], rows: &[u32]) -> BinSetTest {
        let table = self.table;
        let mut wishes = [Vec::new(), Vec::new()];
        let mut best = (0, current);
        let mut heavier = 0i64;
        let mut most = 0;
        for &row in rows {
            let bins = table.bins.row(row);
            let class = table.classes[row as usize];
            let weight = table.weights[row as usize];
            let is_right = [children[0].classify(bins) == class, children[1].classify(bins) == class];
            let goes_first = current.branch(bins[current.feature]) == 0;
            heavier += i64::from(if goes_first { weight } else { -weight });
            if is_right[0] != is_right[1] {
                wishes[usize::from(is_right[1])].push(row);
                best.0 += i32::from(goes_first) * if is_right[0] { weight } else { -weight };
                most += i32::from(is_right[0]) * weight;
            }
        }
        if best.0 == most {
            return current;
        }
        let mut histogram = Histogram::new(
            self.features,
            &table.bins,
            &wishes[0],
            &BranchPreferences { weights: &table.weights, sign: 1 },
        );
        histogram.add_rows(&table.bins, &wishes[1], &BranchPreferences { weights: &table.weights, sign: -1 });
        let goes_first = |cell: &Lanes| cell[0] > 0 || (cell[0] == 0 && heavier >= 0);
        for (feature, cells) in histogram.features() {
            if self.features[feature].is_nominal() {
                let sum = cells.iter().map(|cell| cell[0].max(0)).sum();
                if sum > best.0 {
                    let bins = BinSet::from_iter((0..cells.len()).filter(|&bin| goes_first(&cells[bin])));
                    best = (sum, BinSetTest { feature, bins });
                }
                continue;
            }
            let Some((missing, known)) = cells.split_last() else { continue };
            let mut sum = missing[0].max(0);
            // After the last bin, a test can only part the known from the missing.
            for (bin, cell) in known.iter().enumerate().take(known.len() - usize::from(missing[0] >= 0)) {
                sum += cell[0];
                if sum > best.0 {
                    best = (sum, BinSetTest { feature, bins: self.features[feature].up_to(bin, goes_first(missing)) });
                }
            }
        }
        best.1
    }
}
