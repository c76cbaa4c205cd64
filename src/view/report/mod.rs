//! One HTML file that tells what a model predicts, how well, and from what. Each part is bounded, so that the page
//! stays under a megabyte.

mod chart;
mod columns;
mod curves;
mod decision;
mod opening;
mod tree;

use askama::Template;

use super::importance::combination;
use super::{scores, words};
use crate::describe::Outline;
use crate::error::{Result, printable};
use crate::eval::{BudgetCurve, FeatureEffect, Growth, Performance, Scores, ShuffleImportance, SmallerTree};
use crate::model::Model;
use chart::Chart;
use columns::{Effect, Importance};
use decision::Decision;
use tree::TreeView;

/// The opening has a line per class up to this many.
const MOST_CLASSES_IN_OPENING: usize = 12;
/// The matrix, the scores and the curves show this many of the largest classes.
const MOST_CLASSES: usize = 30;
const MOST_NOTES: usize = 20;
const LONGEST_NAME: usize = 120;
const LONGEST_PARAGRAPH: usize = 1500;

/// Everything that a report shows.
pub(crate) struct Report<'a> {
    pub model: &'a Model,
    pub performance: Performance,
    pub importance: Option<ShuffleImportance>,
    /// Or else why the model has no SHAP values.
    pub effects: Result<Vec<FeatureEffect>>,
    /// What the reading of the table had to say.
    pub notes: &'a [String],
    /// A much smaller tree that scores as well, after the command that makes it.
    pub smaller: Option<(String, SmallerTree)>,
    pub growth: Option<Growth>,
    pub budgets: Option<Vec<BudgetCurve>>,
    pub arguments: Arguments,
    /// Each language whose source is short enough to show, with that source.
    pub code: Vec<(&'static str, String)>,
}

/// The input and the flags that give the model again, for the commands that the page shows.
pub(crate) struct Arguments {
    pub for_show: String,
    pub for_rust: String,
}

#[derive(Template)]
#[template(path = "view/report/page.html")]
struct Page<'a> {
    report: &'a Report<'a>,
    model: &'a Model,
    performance: &'a Performance,
    main_rules: Vec<(String, String)>,
    /// The only tree, or an ensemble's first.
    tree: TreeView,
    /// With whether they are all there.
    rules: Option<(String, bool)>,
    importance: Option<Importance>,
    effects: Vec<Effect>,
    decision: Option<Decision>,
    shown_classes: Vec<usize>,
}

impl Report<'_> {
    pub fn html(&self) -> String {
        let Self { model, performance, .. } = self;
        let scores = if let Performance::Labels(scores) = performance { Some(&**scores) } else { None };
        let ranking = scores.and_then(|scores| scores.ranking.as_ref());
        let outline = Outline::new(model, &model.trees()[0], false);
        let page = Page {
            report: self,
            model,
            performance,
            main_rules: model.only_tree().map_or(Vec::new(), |_| opening::main_rules(&outline)),
            tree: TreeView::new(&outline),
            rules: model.only_tree().map(|_| tree::rules(&outline)),
            importance: self.importance.as_ref().map(|importance| Importance::new(model, importance)),
            effects: self.effects.iter().flatten().map(|effect| Effect::new(model, effect)).collect(),
            decision: scores.zip(ranking).map(|(scores, ranking)| Decision::new(scores, ranking, model.threshold())),
            shown_classes: scores.map_or(Vec::new(), largest_classes),
        };
        page.to_string() + "\n"
    }
}

/// In their own order.
fn largest_classes(scores: &Scores) -> Vec<usize> {
    let mut classes: Vec<_> = (0..scores.labels.len()).collect();
    classes.sort_by(|&a, &b| scores.classes[b].rows.total_cmp(&scores.classes[a].rows));
    classes.truncate(MOST_CLASSES);
    classes.sort_unstable();
    classes
}

impl Page<'_> {
    /// A cell of the confusion matrix, and its share of its row.
    fn confusion(&self, scores: &Scores, actual: &usize, predicted: &usize) -> (f64, f64) {
        let row = &scores.confusion[*actual];
        (
            words::hundredths(row[*predicted]),
            words::hundredths(row[*predicted] / row.iter().sum::<f64>().max(f64::MIN_POSITIVE)),
        )
    }

    fn roc_charts(&self, scores: &Scores) -> Vec<(usize, Chart)> {
        self.shown_classes
            .iter()
            .filter(|&&class| !scores.roc[class].is_empty())
            .map(|&class| (class, curves::roc_chart(scores, class)))
            .collect()
    }

    /// The classes' recall and precision: all of them, or else those that the model finds least often.
    fn classes_in_opening(&self, scores: &Scores) -> (Vec<Vec<String>>, bool) {
        let mut rows = scores::plainly_by_class(scores);
        let is_cut = rows.len() > MOST_CLASSES_IN_OPENING;
        if is_cut {
            rows.sort_by(|a, b| a.0.unwrap_or(f64::MAX).total_cmp(&b.0.unwrap_or(f64::MAX)));
            rows.truncate(MOST_CLASSES_IN_OPENING / 2);
        }
        (rows.into_iter().map(|(_, cells)| cells).collect(), is_cut)
    }

    fn protocol(&self) -> &str {
        match self.performance {
            Performance::Labels(scores) => &scores.protocol,
            Performance::Values(scores) => &scores.protocol,
        }
    }

    fn label(&self, class: &usize) -> String {
        name(&self.model.schema.labels()[*class])
    }

    /// The rows of `scores::by_class` for the classes that are shown, and the last, for their mean.
    fn finer_scores(&self, scores: &Scores) -> Vec<Vec<String>> {
        let rows = scores::by_class(scores);
        self.shown_classes.iter().chain([&scores.labels.len()]).map(|&class| rows[class].clone()).collect()
    }

    /// The anchor and title of each section that the page has.
    fn sections(&self) -> Vec<(&'static str, &'static str)> {
        let has_labels = matches!(self.performance, Performance::Labels(_));
        let is_ensemble = self.model.is_ensemble();
        let sections = [
            ("tree", "Tree", !is_ensemble),
            ("rules", "Rules", !is_ensemble),
            ("importance", "Importance", self.importance.is_some()),
            ("effects", "Effects", !self.effects.is_empty()),
            ("threshold", "Threshold", self.decision.is_some()),
            ("calibration", "Calibration", self.decision.is_some()),
            ("errors", "Errors", !has_labels),
            ("confusion", "Confusion", has_labels && self.decision.is_none()),
            ("scores", "Finer scores", true),
            ("size", "Size", self.report.growth.is_some()),
            ("tree", "Trees", is_ensemble),
            ("code", "Code", true),
        ];
        sections.into_iter().filter(|section| section.2).map(|(id, title, _)| (id, title)).collect()
    }

    fn title(&self) -> String {
        let file = name(&self.model.origin.table);
        if self.model.notation.class_is_unnamed {
            return format!("The model in {file}");
        }
        format!("Predicting {} ({file})", name(&self.model.schema.class.name))
    }
}

/// A column's, a label's or a file's name, cut short if it is very long.
fn name(text: impl AsRef<str>) -> String {
    words::shortened(&printable(text.as_ref()), LONGEST_NAME)
}

/// Text as HTML, with what stands between backticks as code.
fn marked(text: impl AsRef<str>) -> String {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { format!("<code>{}</code>", escaped(part)) } else { escaped(part) }
    };
    words::shortened(text.as_ref(), LONGEST_PARAGRAPH).split('`').enumerate().map(part).collect()
}

fn escaped(text: &str) -> String {
    askama::filters::escape(text, askama::filters::Html).map(|text| text.to_string()).unwrap_or_default()
}

/// The bytes that text takes on the page.
pub(crate) fn escaped_length(text: &str) -> usize {
    escaped(text).len()
}
