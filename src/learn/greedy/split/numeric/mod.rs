//! The best threshold of a numeric feature, in one pass over its sorted rows.

mod sparse;
mod weighted;
mod whole_rows;

use super::{Candidate, Known, Shape, Splitter};
use crate::learn::sorted::are_apart;
use crate::math::Impurity;
use crate::math::{EPSILON, above, at_least};

/// C4.5 wants on each side of a cut this share of the weight that an average class has, as J48 does.
const LEAST_SIDE_SHARE: f64 = 0.1;
/// It never wants more rows than this for that reason.
const MOST_LEAST_SIDE: f64 = 25.0;

/// Memory that one scan leaves for the next.
#[derive(Default)]
pub(super) struct ScanBuffers {
    sides: Vec<whole_rows::Sides>,
    runs: sparse::Runs,
    blocks: weighted::Blocks,
}

/// The best cut so far. A cut's score is minus the impurity that it leaves.
struct ThresholdScan {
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

impl ThresholdScan {
    #[inline]
    fn hold(&mut self, cut: Cut) {
        self.bar = cut.score + self.margin;
        self.holder = Some(cut);
    }

    /// Considers the cut between two ranks, with these weights on its sides.
    #[inline(always)]
    fn consider(
        &mut self,
        known: &Known,
        skips_close_values: bool,
        ranks: (u32, u32),
        (low, high): (f64, f64),
        score: f64,
    ) {
        let has_room = at_least(low, self.least) & at_least(high, self.least);
        let is_admissible = has_room && may_cut(known, skips_close_values, ranks.0, ranks.1);
        self.admissible += usize::from(is_admissible);
        if score > self.bar && is_admissible {
            self.hold(Cut { score, ranks, low_weight: low });
        }
    }
}

pub(super) fn candidate(splitter: &Splitter, known: &Known, buffers: &mut ScanBuffers) -> Option<Candidate> {
    let settings = splitter.settings;
    let mut least = settings.min_leaf;
    if settings.is_c45() {
        let tenth = LEAST_SIDE_SHARE * known.weight / splitter.schema.labels().len() as f64;
        if !at_least(least, tenth) {
            least = if above(tenth, MOST_LEAST_SIDE) { MOST_LEAST_SIDE } else { tenth };
        }
        if above(2.0 * least, known.row_count() as f64) {
            return None;
        }
    }
    let unsplit = match settings.impurity {
        Impurity::Entropy => {
            splitter.term(known.weight) - known.totals.iter().map(|&total| splitter.term(total)).sum::<f64>()
        }
        Impurity::Gini => Impurity::Gini.of(known.totals.iter().copied()),
    };
    let margin = splitter.margin * known.node_weight;
    let mut scan =
        ThresholdScan { bar: splitter.score_to_beat() - unsplit + margin, margin, holder: None, least, admissible: 0 };
    let skips_close_values = settings.is_c45() && known.levels.has_close_values;
    let has_whole_rows =
        known.sample.weights.is_none() && known.missing_rows.iter().all(|missing_rows| missing_rows.is_empty());
    let zero = known.omitted_rank();
    if settings.impurity == Impurity::Gini {
        weighted::scan_gini(&mut scan, known, skips_close_values);
    } else if let Some(zero) = zero
        && has_whole_rows
        && sparse::pays(known)
    {
        buffers.runs.scan(&mut scan, known, zero, skips_close_values, &splitter.n_log_n);
    } else if has_whole_rows && zero.is_none() {
        whole_rows::scan(&mut scan, known, skips_close_values, &splitter.n_log_n, &mut buffers.sides);
    } else {
        buffers.blocks.scan_entropy(&mut scan, known, skips_close_values);
    }

    let cut = scan.holder?;
    let mut gain = splitter.gain(known, cut.score + unsplit);
    if settings.mdl {
        gain -= splitter.n_log_n[scan.admissible] / scan.admissible as f64 / known.node_weight;
    }
    let gains_enough = gain >= EPSILON || !settings.is_c45();
    if !gains_enough {
        return None;
    }
    Some(splitter.two_way(known, gain, cut.low_weight, Shape::Cut(cut.ranks.0, cut.ranks.1)))
}

#[inline]
fn may_cut(known: &Known, skips_close_values: bool, below: u32, above: u32) -> bool {
    below != above && (!skips_close_values || are_apart(known.levels.value(below), known.levels.value(above)))
}
