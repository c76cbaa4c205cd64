//! The table of gains as text.

use std::fmt;

use super::words;
use crate::error::printable;
use crate::eval::Gains;
use crate::model::Test;
use crate::options::Number;

impl fmt::Display for Gains {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Class {}: {} ({})",
            self.schema.class,
            words::amount(None, self.rows, self.is_weighted),
            words::class_counts(&self.schema.class, &self.counts)
        )?;
        writeln!(f, "Entropy {:.3}, Gini {:.3}\n", self.entropy, self.gini)?;
        let mut rows =
            vec![["Feature", "Best test", "Remaining", "Gain", "Gain ratio", "Gini"].map(str::to_owned).to_vec()];
        for (attribute, gain) in self.schema.features.iter().zip(&self.features) {
            let number =
                |value| attribute.date_format().map_or_else(|| Number::F64.text(value), |format| format.text(value));
            let test = match &gain.test {
                None => "none".to_owned(),
                Some(Test::EachOf(_)) => "each category".to_owned(),
                Some(test) => words::outcome(attribute, test, 0, number),
            };
            let figures = [(self.entropy - gain.gain).max(0.0), gain.gain, gain.gain_ratio, gain.gini]
                .map(|figure| words::fixed(figure, 3));
            rows.push([printable(&attribute.name), test].into_iter().chain(figures).collect());
        }
        f.write_str(&words::columns(&rows, |column| column < 2))
    }
}
