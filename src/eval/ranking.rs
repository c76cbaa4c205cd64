//! The test rows of a model of two labels, in the order of their probability of the rarer label.

/// Rows with one probability, or some such runs together.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RankedRows {
    /// Their mean probability of the label.
    pub probability: f64,
    /// The weight of those that have it, and of those that have the other.
    pub with_label: f64,
    pub without_label: f64,
}

impl RankedRows {
    pub fn weight(&self) -> f64 {
        self.with_label + self.without_label
    }

    /// The share of them that have the label.
    pub fn share(&self) -> f64 {
        self.with_label / self.weight()
    }

    fn add(&mut self, other: &Self) {
        let weight = self.weight() + other.weight();
        if weight > 0.0 {
            self.probability += (other.probability - self.probability) * other.weight() / weight;
        }
        self.with_label += other.with_label;
        self.without_label += other.without_label;
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Ranking {
    pub label: usize,
    /// The most probable first.
    pub runs: Vec<RankedRows>,
}

impl Ranking {
    pub fn all(&self) -> RankedRows {
        self.reaching(0.0)
    }

    /// The rows that would get the label with this threshold.
    pub fn reaching(&self, threshold: f64) -> RankedRows {
        let mut rows = RankedRows::default();
        for run in self.runs.iter().take_while(|run| run.probability >= threshold) {
            rows.add(run);
        }
        rows
    }

    /// The share of the label's rows that lie among this share of all rows, the most probable ones.
    /// Of rows that tie, it takes a fair sample.
    pub fn recall_in_top(&self, share: f64) -> f64 {
        let all = self.all();
        let mut room = share * all.weight();
        let mut found = 0.0;
        for run in self.runs.iter().filter(|run| run.weight() > 0.0) {
            let taken = run.weight().min(room);
            found += taken * run.share();
            room -= taken;
        }
        found / all.with_label
    }

    /// At most `count` groups of like probability and about equal weight.
    pub fn groups(&self, count: usize) -> Vec<RankedRows> {
        let least_weight = self.all().weight() / count as f64;
        let mut groups = Vec::new();
        let mut group = RankedRows::default();
        for run in &self.runs {
            group.add(run);
            if group.weight() >= least_weight {
                groups.push(std::mem::take(&mut group));
            }
        }
        match groups.last_mut() {
            Some(last) if group.weight() < least_weight / 2.0 => last.add(&group),
            _ => groups.push(group),
        }
        groups
    }
}
