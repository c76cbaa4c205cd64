//! The best threshold of a numeric feature, in one pass over its sorted rows.

use super::{Candidate, Known, Shape, Splitter};
use crate::learn::impurity::{Impurity, add_n_log_n, n_log_n};
use crate::learn::sample::{Entry, MISSING};
use crate::learn::sorted::are_apart;
use crate::tolerance::{EPSILON, above, at_least};

/// The best cut so far. A cut's score is minus the impurity that it leaves.
struct Scan {
    /// The score that the next holder must exceed, and by how much each holder raises it.
    bar: f64,
    margin: f64,
    holder: Option<Cut>,
    /// The least weight on each side.
    least: f64,
    admissible: usize,
}

#[derive(Clone, Copy)]
struct Cut {
    score: f64,
    ranks: (u32, u32),
    low_weight: f64,
}

impl Scan {
    #[inline]
    fn hold(&mut self, cut: Cut) {
        (self.bar, self.holder) = (cut.score + self.margin, Some(cut));
    }

    /// Considers the cut between two ranks, with these weights on its sides.
    #[inline(always)]
    fn consider(&mut self, known: &Known, minds_gaps: bool, ranks: (u32, u32), (low, high): (f64, f64), score: f64) {
        let has_room = at_least(low, self.least) & at_least(high, self.least);
        let is_admissible = has_room && may_cut(known, minds_gaps, ranks.0, ranks.1);
        self.admissible += usize::from(is_admissible);
        if score > self.bar && is_admissible {
            self.hold(Cut { score, ranks, low_weight: low });
        }
    }
}

pub(super) fn candidate(splitter: &Splitter, known: &Known, scratch: &mut Scratch) -> Option<Candidate> {
    let settings = splitter.settings;
    let mut least = settings.min_leaf;
    if settings.is_c45() {
        let tenth = 0.1 * known.weight / splitter.class_count as f64;
        if !at_least(least, tenth) {
            least = if above(tenth, 25.0) { 25.0 } else { tenth };
        }
        if above(2.0 * least, known.row_count() as f64) {
            return None;
        }
    }
    let unsplit = settings.impurity.of(known.totals.iter().copied());
    let margin = splitter.margin * known.node_weight;
    let mut scan =
        Scan { bar: splitter.score_to_beat() - unsplit + margin, margin, holder: None, least, admissible: 0 };
    let minds_gaps = settings.is_c45() && known.levels.has_close_values;
    if settings.impurity == Impurity::Gini {
        scan_gini(&mut scan, known, minds_gaps);
    } else if known.sample.weights.is_none() && known.omitted_rows() == 0 {
        scan_whole_rows(&mut scan, known, minds_gaps, &splitter.n_log_n, &mut scratch.sides);
    } else {
        scratch.scan_weights(&mut scan, known, minds_gaps);
    }

    let cut = scan.holder?;
    let mut gain = splitter.gain(known, cut.score + unsplit);
    if settings.mdl {
        gain -= splitter.n_log_n[scan.admissible] / scan.admissible as f64 / known.node_weight;
    }
    (gain >= EPSILON || !settings.is_c45())
        .then(|| splitter.two_way(known, gain, cut.low_weight, Shape::Cut(cut.ranks.0, cut.ranks.1)))
}

#[inline]
fn may_cut(known: &Known, minds_gaps: bool, below: u32, above: u32) -> bool {
    below != above && (!minds_gaps || are_apart(known.levels.value(below), known.levels.value(above)))
}

/// Where every row weighs 1, counts are whole and every logarithm is a look-up.
fn scan_whole_rows(scan: &mut Scan, known: &Known, minds_gaps: bool, n_log_n: &[f64], sides: &mut Vec<Sides>) {
    let (entries, classes) = (known.entries, &known.sample.classes[..]);
    let (rows, least) = (entries.len(), ((scan.least - EPSILON).floor() as usize + 1).max(1));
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
    let levels = (Entry(entries[rows - 1]).rank() - Entry(entries[0]).rank()) as usize;
    if levels * (sides.len() + 8) < rows {
        return scan_runs(scan, known, minds_gaps, n_log_n, sides);
    }
    while moved < rows - least {
        let class = &mut sides[classes[entries[moved] as u32 as usize] as usize];
        (class.low, class.high) = (class.low + 1, class.high - 1);
        let class_terms = n_log_n[class.low as usize] + n_log_n[class.high as usize];
        terms += class_terms - class.terms;
        class.terms = class_terms;
        moved += 1;
        let score = terms - (n_log_n[moved] + n_log_n[rows - moved]);
        if score > scan.bar && moved >= least {
            let ranks = (Entry(entries[moved - 1]).rank(), Entry(entries[moved]).rank());
            if may_cut(known, minds_gaps, ranks.0, ranks.1) {
                scan.hold(Cut { score, ranks, low_weight: moved as f64 });
            }
        }
    }
    let pairs = entries[least - 1..]
        .iter()
        .zip(&entries[least..=rows - least])
        .map(|(&a, &b)| (Entry(a).rank(), Entry(b).rank()));
    scan.admissible = if minds_gaps {
        pairs.filter(|&(a, b)| may_cut(known, true, a, b)).count()
    } else {
        pairs.filter(|(a, b)| a != b).count()
    };
}

/// Where values repeat often, it is cheaper only to count, and to score each cut from scratch.
fn scan_runs(scan: &mut Scan, known: &Known, minds_gaps: bool, n_log_n: &[f64], sides: &mut [Sides]) {
    let (entries, classes) = (known.entries, &known.sample.classes[..]);
    let (last_rank, mut moved) = (Entry(entries[entries.len() - 1]).rank(), 0);
    while Entry(entries[moved]).rank() < last_rank {
        let rank = Entry(entries[moved]).rank();
        let end = Entry::new(rank + 1, 0).0;
        while entries[moved] < end {
            sides[classes[entries[moved] as u32 as usize] as usize].low += 1;
            moved += 1;
        }
        // Here `high` stays the class's total.
        let terms: f64 =
            sides.iter().map(|class| n_log_n[class.low as usize] + n_log_n[(class.high - class.low) as usize]).sum();
        let (ranks, left) = ((rank, Entry(entries[moved]).rank()), entries.len() - moved);
        scan.consider(known, minds_gaps, ranks, (moved as f64, left as f64), terms - (n_log_n[moved] + n_log_n[left]));
    }
}

/// One class's rows on each side of the cut.
struct Sides {
    low: u32,
    high: u32,
    terms: f64,
}

fn scan_gini(scan: &mut Scan, known: &Known, minds_gaps: bool) {
    let mut class_low = vec![0.0; known.totals.len()];
    let (mut low, mut low_terms, mut last_rank) = (0.0, 0.0, MISSING);
    let mut high_terms: f64 = known.totals.iter().map(|total| total * total).sum();
    known.for_each(|rank, class, weight| {
        let high = known.weight - low;
        scan.consider(
            known,
            minds_gaps,
            (last_rank, rank),
            (low, high),
            low_terms / low + high_terms / high - known.weight,
        );
        low_terms += weight * (2.0 * class_low[class] + weight);
        high_terms -= weight * (2.0 * (known.totals[class] - class_low[class]) - weight);
        class_low[class] += weight;
        (low, last_rank) = (low + weight, rank);
    });
}

/// Weighted rows are taken this many at a time, so that their logarithms can be taken in vectors.
const BLOCK: usize = 128;
const LANES: usize = 8;

#[derive(Default)]
pub(super) struct Scratch {
    sides: Vec<Sides>,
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

impl Scratch {
    fn scan_weights(&mut self, scan: &mut Scan, known: &Known, minds_gaps: bool) {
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
        let (class_low, class_terms) = (&mut self.class_low[..], &mut self.class_terms[..]);
        let mut carried = (class_terms.iter().sum(), MISSING);
        let (mut length, mut low) = (0, 0.0);
        known.for_each(|rank, class, weight| {
            let at = length % BLOCK;
            class_low[class] += weight;
            (block.rank[at], block.class[at]) = (rank, class as u32);
            (block.class_low[at], block.class_high[at]) = (class_low[class], totals[class] - class_low[class]);
            (block.low[at], block.high[at]) = (low, known.weight - low);
            low += weight;
            length += 1;
            if length % BLOCK == 0 {
                carried = block.score(BLOCK, carried, class_terms, scan, known, minds_gaps);
            }
        });
        block.score(length % BLOCK, carried, class_terms, scan, known, minds_gaps);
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
        scan: &mut Scan,
        known: &Known,
        minds_gaps: bool,
    ) -> (f64, u32) {
        let padded = length.next_multiple_of(LANES);
        self.side_terms[..padded].copy_from_slice(&self.low[..padded]);
        add_n_log_n(&mut self.side_terms[..padded], &self.high[..padded]);
        add_n_log_n(&mut self.class_low[..padded], &self.class_high[..padded]);
        let (mut terms, mut last_rank) = carried;
        for at in 0..length.min(BLOCK) {
            scan.consider(
                known,
                minds_gaps,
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
