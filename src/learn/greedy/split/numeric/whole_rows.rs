//! The scan by entropy where every row weighs 1: counts are whole, and every logarithm is a look-up.

use super::{Cut, Known, ThresholdScan, may_cut};
use crate::learn::sample::RankedRow;
use crate::math::EPSILON;

/// Besides its classes, scoring a cut from scratch is taken to cost as much as moving this many rows.
const CUT_COST: usize = 8;
/// `scan_minority` is used where fewer than one row in this many is outside the largest class.
const MINORITY_PARTS: usize = 5;

pub(super) fn scan(
    scan: &mut ThresholdScan,
    known: &Known,
    skips_close_values: bool,
    n_log_n: &[f64],
    sides: &mut Vec<Sides>,
) {
    let entries = known.entries;
    let classes = &known.sample.classes[..];
    let rows = entries.len();
    let least = ((scan.least - EPSILON).floor() as usize + 1).max(1);
    if rows < 2 * least {
        return;
    }
    let n_log_n = &n_log_n[..=rows];
    sides.clear();
    sides.extend(known.totals.iter().map(|&total| Sides {
        low: 0,
        high: total as u32,
        terms: n_log_n[total as usize],
    }));
    let sides = &mut sides[..];
    let mut terms: f64 = sides.iter().map(|sides| sides.terms).sum();
    let mut moved = 0;
    let levels = (RankedRow(entries[rows - 1]).rank() - RankedRow(entries[0]).rank()) as usize;
    if levels * (sides.len() + CUT_COST) < rows {
        return scan_runs(scan, known, skips_close_values, n_log_n, sides);
    }
    let majority = (0..sides.len()).max_by_key(|&class| sides[class].high).unwrap_or(0);
    if !skips_close_values && MINORITY_PARTS * (rows - sides[majority].high as usize) < rows {
        return scan_minority(scan, known, n_log_n, sides, majority, least);
    }
    while moved < rows - least {
        terms += sides[classes[entries[moved] as u32 as usize] as usize].move_row(n_log_n);
        moved += 1;
        let score = terms - (n_log_n[moved] + n_log_n[rows - moved]);
        if score > scan.bar && moved >= least {
            let ranks = (RankedRow(entries[moved - 1]).rank(), RankedRow(entries[moved]).rank());
            if may_cut(known, skips_close_values, ranks.0, ranks.1) {
                scan.hold(Cut { score, ranks, low_weight: moved as f64 });
            }
        }
    }
    let pairs = entries[least - 1..]
        .iter()
        .zip(&entries[least..=rows - least])
        .map(|(&a, &b)| (RankedRow(a).rank(), RankedRow(b).rank()));
    scan.admissible = if skips_close_values {
        pairs.filter(|&(a, b)| may_cut(known, true, a, b)).count()
    } else {
        pairs.filter(|(a, b)| a != b).count()
    };
}

/// Where one class is most of the rows, only cuts beside a value with some other class are scored,
/// and the first and the last: between them the score is convex, so no other cut can be the best.
fn scan_minority(
    scan: &mut ThresholdScan,
    known: &Known,
    n_log_n: &[f64],
    sides: &mut [Sides],
    majority: usize,
    least: usize,
) {
    let entries = known.entries;
    let classes = &known.sample.classes[..];
    let rows = known.entries.len();
    let is_cut = |&at: &usize| RankedRow(entries[at - 1]).rank() != RankedRow(entries[at]).rank();
    let cuts = || (least..rows - least + 1).filter(is_cut);
    let Some(first) = cuts().next() else { return };
    let last = cuts().next_back().unwrap_or(first);
    let pairs = entries[first - 1..].iter().zip(&entries[first..=last]);
    scan.admissible = pairs.filter(|&(&a, &b)| RankedRow(a).rank() != RankedRow(b).rank()).count();

    let mut minority = vec![0u32; rows - sides[majority].high as usize + 1];
    let mut count = 0;
    for (at, &entry) in entries.iter().enumerate() {
        minority[count] = at as u32;
        count += usize::from(usize::from(classes[RankedRow(entry).row()]) != majority);
    }
    minority[count] = rows as u32;
    let majority_rows = sides[majority].high as usize;
    let mut terms = sides.iter().map(|sides| sides.terms).sum::<f64>() - sides[majority].terms;
    let mut cut = first;
    let mut moved = 0;
    loop {
        while (minority[moved] as usize) < cut {
            let class = &mut sides[usize::from(classes[RankedRow(entries[minority[moved] as usize]).row()])];
            terms += class.move_row(n_log_n);
            moved += 1;
        }
        let score =
            terms + n_log_n[cut - moved] + n_log_n[majority_rows + moved - cut] - (n_log_n[cut] + n_log_n[rows - cut]);
        if score > scan.bar {
            scan.hold(Cut {
                score,
                ranks: (RankedRow(entries[cut - 1]).rank(), RankedRow(entries[cut]).rank()),
                low_weight: cut as f64,
            });
        }
        if cut == last {
            return;
        }
        // The cut in front of the next minority row's value or, if this is that one, the cut behind it.
        let next = (minority[moved] as usize).min(last);
        cut = (cut + 1..next + 1).rfind(is_cut).or_else(|| (next + 1..last).find(is_cut)).unwrap_or(last);
    }
}

/// Where values repeat often, it is cheaper only to count, and to score each cut from scratch.
fn scan_runs(scan: &mut ThresholdScan, known: &Known, skips_close_values: bool, n_log_n: &[f64], sides: &mut [Sides]) {
    let entries = known.entries;
    let classes = &known.sample.classes[..];
    let last_rank = RankedRow(entries[entries.len() - 1]).rank();
    let mut moved = 0;
    while RankedRow(entries[moved]).rank() < last_rank {
        let rank = RankedRow(entries[moved]).rank();
        let end = RankedRow::new(rank + 1, 0).0;
        while entries[moved] < end {
            sides[classes[entries[moved] as u32 as usize] as usize].low += 1;
            moved += 1;
        }
        // Here `high` stays the class's total.
        let terms: f64 =
            sides.iter().map(|class| n_log_n[class.low as usize] + n_log_n[(class.high - class.low) as usize]).sum();
        let ranks = (rank, RankedRow(entries[moved]).rank());
        let left = entries.len() - moved;
        scan.consider(
            known,
            skips_close_values,
            ranks,
            (moved as f64, left as f64),
            terms - (n_log_n[moved] + n_log_n[left]),
        );
    }
}

/// One class's rows on each side of the cut.
pub(super) struct Sides {
    low: u32,
    high: u32,
    terms: f64,
}

impl Sides {
    /// Moves a row below the cut, and returns the change in the class's terms.
    #[inline(always)]
    fn move_row(&mut self, n_log_n: &[f64]) -> f64 {
        self.low += 1;
        self.high -= 1;
        let before = self.terms;
        self.terms = n_log_n[self.low as usize] + n_log_n[self.high as usize];
        self.terms - before
    }
}
