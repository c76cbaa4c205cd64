//! Choosing one of two labels by whether its probability reaches a threshold.

use super::{Calibration, Curve, Cutoff, FeatureInput, LabelRule, Link, Model, Output, Segment};
use crate::error::{Error, Result, counted, quoted, suggest};
use crate::math::last_double_where;
use crate::options::{EmitOptions, Number};

/// No score reaches this, and a 32-bit float can hold it.
const FARTHEST_CUTOFF: f64 = 1e29;
const REMARK: &str = "The answer is ";

impl Model {
    /// The same model of two labels, which now answers `label` where its probability is at least `threshold`.
    /// The probabilities stay as they are.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// let model = Model::fit(&Table::read("examples/ball.arff", &Options::new())?, &Options::new())?;
    /// let of_rubber = [f64::NAN, f64::NAN, f64::NAN, 0.0];
    /// assert_eq!(model.predict(&of_rubber).probabilities[1], 0.4);
    /// assert_eq!(model.with_threshold("No", 0.3)?.predict(&of_rubber).label, 1);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn with_threshold(mut self, label: &str, threshold: f64) -> Result<Self> {
        let labels = self.schema.labels();
        if labels.len() != 2 {
            let target = if self.predicts_value() {
                "predicts a number".to_owned()
            } else {
                format!("has {}", counted(labels.len(), "label"))
            };
            return Err(Error::usage(format!("`--threshold` chooses between two labels, and this model {target}")));
        }
        let Some(index) = labels.iter().position(|known| known == label) else {
            let error = Error::usage(format!("`--threshold` names {}, which is no label of the model", quoted(label)));
            let mut help = suggest(label, labels.iter().map(String::as_str));
            if self.origin.rows == 0 && labels == ["0", "1"] {
                help += "; `--labels` gives an imported model's classes their names";
            }
            return Err(error.help(help));
        };
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::usage("`--threshold` takes a probability from 0 to 1").help("write 20% as 0.2"));
        }
        self.output.set_threshold(index, threshold, self.ensemble.precision);
        self.origin.remarks.retain(|remark| !remark.starts_with(REMARK));
        self.origin.remarks.push(threshold_remark(label, "probability", threshold));
        Ok(self)
    }

    /// The model with the rules for missing values and for labels that these options ask for.
    pub(crate) fn with_rules(self, options: &EmitOptions) -> Result<Self> {
        let missing = options.missing.unwrap_or(self.missing);
        let model = self.with_missing(missing);
        match options.threshold()? {
            Some((label, threshold)) => model.with_threshold(label, threshold),
            None => Ok(model),
        }
    }

    /// The label and the probability at which the model gives it, unless it just gives the likelier of two.
    pub(crate) fn threshold(&self) -> Option<(usize, f64)> {
        /// A cutoff in 32 bits gives back this many decimals of the probability.
        const SCALE: f64 = 1e6;
        let Cutoff { label, cutoff, .. } = self.output.label_rule.cutoff()?;
        let probability = if self.output.calibration.is_some() { cutoff } else { self.output.value(&[cutoff]) };
        let probability = (probability.clamp(0.0, 1.0) * SCALE).round() / SCALE;
        (probability != 0.5 && self.output.reporting_links.is_empty()).then_some((label, probability))
    }
}

/// The sentence for the header of generated code.
pub(crate) fn threshold_remark(label: &str, measure: &str, threshold: f64) -> String {
    format!("{REMARK}{} where its {measure} is at least {threshold}.", quoted(label))
}

impl Output {
    /// Makes the rule answer `label`, one of two, where its probability is at least `threshold`.
    pub fn set_threshold(&mut self, label: usize, threshold: f64, precision: Number) {
        if self.calibration.is_none() && self.links.contains(&Link::Softmax) {
            // Its probability hangs on both scores. After a calibration, the rule looks at the probabilities.
            self.calibration = Some(Calibration::identity(2));
        }
        let held = FeatureInput::of_type(precision);
        let last_score_where = |holds: &dyn Fn(f64) -> bool| {
            let last = last_double_where(|score| score < -FARTHEST_CUTOFF || holds(self.value(&[score])));
            held.round_down(last.clamp(-FARTHEST_CUTOFF, FARTHEST_CUTOFF))
        };
        self.label_rule = if self.calibration.is_some() {
            LabelRule::Cutoff { label, at_least: threshold }
        } else if !self.label_rule.takes_one_score() {
            // Adding 0 turns −0 into 0.
            let at_least = held.next_up(last_score_where(&|probability| probability < threshold)) + 0.0;
            LabelRule::Cutoff { label, at_least: at_least.min(held.round_down(FARTHEST_CUTOFF)) }
        } else if label == 1 {
            LabelRule::Above(last_score_where(&|second| second < threshold))
        } else {
            LabelRule::Above(last_score_where(&|second| 1.0 - second >= threshold))
        };
    }
}

impl Calibration {
    fn identity(scores: usize) -> Self {
        let line = Curve(vec![Segment { start: 0.0, height: 0.0, slope: 1.0 }]);
        Self { members: 1, curves: vec![line; scores], has_sigmoid: false }
    }

    pub fn is_identity(&self) -> bool {
        *self == Self::identity(self.curves.len())
    }
}
