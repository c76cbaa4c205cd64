//! For two labels: the choice of a threshold, how true the probabilities are, and the lift.

use super::chart::{Axis, Chart};
use super::name;
use crate::describe::words::start_of_threshold_flag;
use crate::error::{percent, quoted};
use crate::eval::{RankedRows, Ranking, Scores};
use crate::view::words::{self, colour};

const CALIBRATION_GROUPS: usize = 10;
/// A threshold has up to six decimals.
const MILLION: f64 = 1e6;
const LIFT_STEPS: usize = 50;
/// The sentence on lift speaks of this share of the rows.
const TOP_SHARE: f64 = 0.1;

pub(super) struct Decision {
    pub label: String,
    pub other_label: String,
    /// The flag, up to its number.
    pub flag: String,
    /// As JSON: each threshold, the weight of the rows that it rightly and wrongly gives the label, and its place on the chart.
    pub steps: String,
    pub step_count: usize,
    pub first_step: usize,
    pub all: RankedRows,
    pub precision_and_recall: Chart,
    pub calibration: Chart,
    pub lift: Chart,
    pub lift_sentence: String,
}

impl Decision {
    /// The slider starts at `chosen`, a label and its threshold, or else at a half.
    pub fn new(scores: &Scores, ranking: &Ranking, chosen: Option<(usize, f64)>) -> Self {
        let label = &scores.labels[ranking.label];
        let all = ranking.all();
        let start = match chosen {
            Some((label, threshold)) if label == ranking.label => threshold,
            Some((_, threshold)) => (MILLION - threshold * MILLION).round() / MILLION,
            None => 0.5,
        };
        let thresholds = thresholds(ranking, start);
        let distance = |&step: &usize| (thresholds[step] - start).abs();
        let reached: Vec<_> = thresholds.iter().map(|&threshold| (threshold, ranking.reaching(threshold))).collect();
        let precisions = reached.iter().filter(|(_, rows)| rows.weight() > 0.0).map(|(at, rows)| [*at, rows.share()]);
        let recalls = reached.iter().map(|(at, rows)| [*at, rows.with_label / all.with_label]);
        let chart = Chart::new(420.0, 270.0, Axis::linear("Threshold", 0.0, 1.0), Axis::percent("Share", 0.0, 1.0))
            .line(precisions, Some(colour(0)))
            .line(recalls, Some(colour(1)))
            .with_cursor();
        let step = |(at, rows): &(f64, RankedRows)| [*at, rows.with_label, rows.without_label, chart.across(at)];
        let recall = ranking.recall_in_top(TOP_SHARE);
        Self {
            label: name(label),
            other_label: name(&scores.labels[1 - ranking.label]),
            flag: start_of_threshold_flag(label),
            steps: serde_json::to_string(&reached.iter().map(step).collect::<Vec<_>>())
                .expect("numbers are plain data"),
            step_count: thresholds.len(),
            first_step: (0..thresholds.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0),
            all,
            precision_and_recall: chart,
            calibration: calibration_chart(ranking),
            lift: lift_chart(ranking),
            lift_sentence: format!(
                "The {:.0}% of the rows with the highest probability hold {} of all {} rows. That is {} times what chance would give.",
                100.0 * TOP_SHARE,
                percent(recall),
                quoted(label),
                words::fixed(recall / TOP_SHARE, 1)
            ),
        }
    }
}

/// `start`, every hundredth and, for a rare label, every thousandth below a tenth.
fn thresholds(ranking: &Ranking, start: f64) -> Vec<f64> {
    const RARE: f64 = 0.1;
    let is_rare = ranking.all().share() < RARE;
    let steps = (1..1000).filter(|thousandths| thousandths % 10 == 0 || is_rare && *thousandths < 100);
    let mut thresholds: Vec<_> = steps.map(|thousandths| f64::from(thousandths) / 1000.0).chain([start]).collect();
    thresholds.sort_by(f64::total_cmp);
    thresholds.dedup();
    thresholds
}

fn calibration_chart(ranking: &Ranking) -> Chart {
    let points: Vec<_> =
        ranking.groups(CALIBRATION_GROUPS).iter().map(|rows| [rows.probability, rows.share()]).collect();
    let most = points.iter().flatten().fold(0.0, |most: f64, &share| most.max(share));
    Chart::new(
        420.0,
        300.0,
        Axis::percent("Predicted probability", 0.0, most),
        Axis::percent("Actual share", 0.0, most),
    )
    .line([[0.0; 2], [most; 2]], None)
    .line(points.clone(), Some(colour(0)))
    .dots(points)
}

fn lift_chart(ranking: &Ranking) -> Chart {
    let shares = (1..=LIFT_STEPS).map(|step| step as f64 / LIFT_STEPS as f64);
    let points: Vec<_> = shares.map(|share| [share, ranking.recall_in_top(share) / share]).collect();
    let most = points.iter().fold(1.0, |most: f64, point| most.max(point[1]));
    Chart::new(
        420.0,
        300.0,
        Axis::percent("Rows taken, the most probable first", 0.0, 1.0),
        Axis::linear("Lift", 0.0, most),
    )
    .line([[0.0, 1.0], [1.0, 1.0]], None)
    .line(points, Some(colour(0)))
}
