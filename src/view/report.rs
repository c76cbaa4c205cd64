//! One HTML file that tells what a tree says and how good it is.

use askama::Template;

use super::chart::{Axis, Chart};
use super::importance::{Importance, combination, importance};
use super::svg::{self, Share};
use super::{opening, scores, words};
use crate::describe::{Outline, rules};
use crate::error::{Result, counted, printable};
use crate::eval::{BudgetCurve, Growth, Performance, Scores, SmallerTree, ValueScores};
use crate::model::Model;

/// The picture is folded until it fits a wide and a narrow screen, in pixels.
const PICTURE_WIDTHS: [f64; 2] = [1100.0, 460.0];
/// The opening has a line per class up to this many.
const MOST_CLASSES_IN_OPENING: usize = 12;
/// The list opens whole levels while it stays within this many lines.
const MOST_LINES_OPEN: usize = 60;
/// The matrix and the curves show this many of the largest classes.
const MOST_CLASSES: usize = 60;
/// Of an ensemble, the first trees are shown while they have no more nodes than this together.
const MOST_NODES_OF_AN_ENSEMBLE: usize = 3000;
const MOST_TREES: usize = 20;

/// Everything that a report shows.
pub(crate) struct Report<'a> {
    pub model: &'a Model,
    pub performance: Performance,
    /// What the reading of the table had to say.
    pub notes: &'a [String],
    /// A much smaller tree that scores as well, after the command that makes it.
    pub smaller: Option<(String, SmallerTree)>,
    pub growth: Option<Growth>,
    pub budgets: Option<Vec<BudgetCurve>>,
    /// Each language with its source, or with the reason why there is none.
    pub code: Vec<(&'static str, Result<String>)>,
}

#[derive(Template)]
#[template(path = "view/report.html")]
struct Page<'a> {
    model: &'a Model,
    performance: &'a Performance,
    shown_tree_count: usize,
    has_counts: bool,
    notes: &'a [String],
    smaller: Option<(String, SmallerTree)>,
    main_rules: Vec<(String, String)>,
    pictures: [String; 2],
    outline: Vec<TreeLine>,
    /// The label and colour of each class.
    classes: Vec<(String, String)>,
    shown_classes: Vec<usize>,
    growth: Option<(String, Chart)>,
    budgets: Option<(Vec<BudgetCurve>, Chart)>,
    importance: Importance,
    rules: Option<String>,
    code: Vec<(&'static str, Result<String>)>,
}

struct TreeLine {
    depth: usize,
    is_split: bool,
    is_open: bool,
    is_shown: bool,
    branch: String,
    answer: Option<String>,
    rows: String,
    counts: String,
    shares: Vec<Share>,
}

impl Report<'_> {
    pub fn html(self) -> String {
        let Self { model, performance, notes, smaller, growth, budgets, code } = self;
        let mut shown_classes: Vec<_> = (0..model.schema.labels().len()).collect();
        shown_classes.sort_by(|&a, &b| model.origin.classes.of(b).total_cmp(&model.origin.classes.of(a)));
        shown_classes.truncate(MOST_CLASSES);
        shown_classes.sort_unstable();
        let mut nodes_before = 0;
        let shown_trees = model.trees().iter().take(MOST_TREES).take_while(|tree| {
            let before = nodes_before;
            nodes_before += tree.nodes().len();
            before == 0 || nodes_before <= MOST_NODES_OF_AN_ENSEMBLE
        });
        let outlines: Vec<_> = shown_trees.map(|tree| Outline::new(model, tree, false)).collect();
        let root = |number: usize| if !model.is_ensemble() { "All rows".to_owned() } else { format!("Tree {number}") };
        let page = Page {
            model,
            performance: &performance,
            shown_tree_count: outlines.len(),
            has_counts: model.class_counts().is_some(),
            notes,
            smaller,
            main_rules: model.only_tree().map_or(Vec::new(), |_| opening::main_rules(&outlines[0])),
            pictures: PICTURE_WIDTHS.map(|width| svg::picture(&outlines[0], Some(width))),
            outline: outlines
                .iter()
                .zip(1..)
                .flat_map(|(outline, number)| lines(outline, &root(number), number == 1))
                .collect(),
            classes: model
                .schema
                .labels()
                .iter()
                .enumerate()
                .map(|(class, label)| (printable(label), words::colour(class)))
                .collect(),
            shown_classes,
            growth: growth.map(|growth| (growth.protocol.clone(), growth_chart(&growth))),
            budgets: budgets.map(|curves| budget_chart(curves, model.origin.is_packed)),
            importance: importance(model),
            rules: model.only_tree().map(|_| rules::text(&outlines[0])),
            code,
        };
        page.to_string() + "\n"
    }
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
            .map(|&class| (class, roc_chart(scores, class)))
            .collect()
    }

    /// The classes' recall and precision: all of them, or else those that the model finds least often.
    fn classes_in_opening(&self, scores: &Scores) -> (Vec<Vec<String>>, bool) {
        let mut rows = scores::plainly_by_class(scores);
        let is_cut = rows.len() > MOST_CLASSES_IN_OPENING;
        if is_cut {
            let recall = |row: &Vec<String>| row[2].trim_end_matches('%').parse().unwrap_or(f64::MAX);
            rows.sort_by(|a, b| recall(a).total_cmp(&recall(b)));
            rows.truncate(MOST_CLASSES_IN_OPENING / 2);
        }
        (rows, is_cut)
    }

    fn protocol(&self) -> &str {
        match self.performance {
            Performance::Labels(scores) => &scores.protocol,
            Performance::Values(scores) => &scores.protocol,
        }
    }

    /// The anchor and title of each section that the page has.
    fn sections(&self) -> Vec<(&'static str, &'static str)> {
        let has_labels = matches!(self.performance, Performance::Labels(_));
        let sections = [
            ("tree", "Tree", true),
            ("importance", "Importance", true),
            ("confusion", "Confusion", has_labels),
            ("scores", "Finer scores", true),
            ("roc", "ROC curves", has_labels),
            ("size", "Size", self.growth.is_some()),
            ("rules", "Rules", self.rules.is_some()),
            ("code", "Code", true),
        ];
        sections.into_iter().filter(|section| section.2).map(|(id, title, _)| (id, title)).collect()
    }

    fn title(&self) -> String {
        let kind = if !self.model.is_ensemble() { "Decision tree" } else { "Tree ensemble" };
        format!("{kind} of {}", printable(&self.model.origin.table))
    }

    fn options(&self) -> String {
        printable(&self.model.origin.flags.join(" "))
    }
}

/// Text as HTML, with what stands between backticks as code.
fn marked(text: impl AsRef<str>) -> String {
    let part = |(index, part): (usize, &str)| {
        let escaped =
            askama::filters::escape(part, askama::filters::Html).map(|text| text.to_string()).unwrap_or_default();
        if index % 2 == 1 { format!("<code>{escaped}</code>") } else { escaped }
    };
    text.as_ref().split('`').enumerate().map(part).collect()
}

fn lines(outline: &Outline, root: &str, starts_open: bool) -> Vec<TreeLine> {
    let mut by_depth: Vec<_> = outline.entries.iter().map(|entry| entry.depth).collect();
    by_depth.sort_unstable();
    let first_hidden =
        if starts_open { by_depth.get(MOST_LINES_OPEN).map_or(usize::MAX, |&depth| depth.clamp(2, 12)) } else { 1 };
    let lines = outline.entries.iter().map(|entry| TreeLine {
        depth: entry.depth,
        is_split: !entry.children.is_empty(),
        is_open: entry.depth + 1 < first_hidden,
        is_shown: entry.depth < first_hidden,
        branch: outline.condition(entry, true).unwrap_or(root.to_owned()),
        answer: entry.children.is_empty().then(|| outline.title(entry)),
        rows: outline.rows(entry),
        counts: outline.class_counts(entry),
        shares: outline.counts(entry).map(|counts| svg::shares(counts, 100.0)).unwrap_or_default(),
    });
    lines.collect()
}

/// Each row's predicted value against its actual one.
fn values_chart(scores: &ValueScores) -> Chart {
    const MOST_DOTS: usize = 1500;
    let ends = scores.pairs.iter().flatten().filter(|value| value.is_finite());
    let (least, most) = ends.fold((f64::MAX, f64::MIN), |(least, most), &value| (least.min(value), most.max(value)));
    let dots = scores
        .pairs
        .iter()
        .step_by(scores.pairs.len().div_ceil(MOST_DOTS))
        .filter(|pair| pair.iter().all(|value| value.is_finite()));
    Chart::new(420.0, 360.0, Axis::linear("Actual", least, most), Axis::linear("Predicted", least, most))
        .line([[least; 2], [most; 2]], None)
        .dots(dots.copied())
}

fn roc_chart(scores: &Scores, class: usize) -> Chart {
    let chart =
        Chart::new(240.0, 230.0, Axis::percent("False positives", 0.0, 1.0), Axis::percent("True positives", 0.0, 1.0));
    chart.line([[0.0; 2], [1.0; 2]], None).line(scores.roc[class].iter().copied(), Some(words::colour(class)))
}

fn growth_chart(growth: &Growth) -> Chart {
    let leaves = growth.points.iter().map(|point| point.leaves).fold(growth.pruned_leaves, usize::max);
    let worst = growth.points.iter().flat_map(|point| point.errors).fold(growth.pruned_error, f64::max);
    let line = |side: usize| growth.points.iter().map(move |point| [point.leaves as f64, point.errors[side]]);
    Chart::new(420.0, 270.0, Axis::doubling("Leaves", 1, leaves), Axis::percent("Error", 0.0, worst))
        .line(line(0), Some(words::colour(0)))
        .line(line(1), Some(words::colour(1)))
        .mark(
            [growth.pruned_leaves as f64, growth.pruned_error],
            format!("pruned: {}", counted(growth.pruned_leaves, "leaf")),
        )
}

fn budget_chart(curves: Vec<BudgetCurve>, is_of_bytes: bool) -> (Vec<BudgetCurve>, Chart) {
    let points = || curves.iter().flat_map(|curve| curve.points.iter().copied());
    let across = Axis::doubling(
        if is_of_bytes { "Most bytes" } else { "Most leaves" },
        points().map(|point| point.0).min().unwrap_or(1),
        points().map(|point| point.0).max().unwrap_or(1),
    );
    let up = Axis::percent(
        "Test score",
        points().map(|point| point.1).fold(0.99, f64::min),
        points().map(|point| point.1).fold(0.0, f64::max),
    );
    let chart = curves.iter().enumerate().fold(Chart::new(420.0, 270.0, across, up), |chart, (index, curve)| {
        chart.line(curve.points.iter().map(|&(leaves, accuracy)| [leaves as f64, accuracy]), Some(words::colour(index)))
    });
    (curves, chart)
}
