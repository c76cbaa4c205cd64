//! One HTML file that tells what a tree says and how good it is.

use askama::Template;

use super::chart::{Axis, Chart};
use super::svg::{self, Share};
use super::{rules, scores, words};
use crate::error::{Result, counted, printable};
use crate::eval::{BudgetCurve, Growth, Protocol, Scores};
use crate::learn::Impurity;
use crate::options::Lang;
use crate::train::Trainer;
use crate::tree::Model;

/// A larger tree is only listed, since its picture would be too wide to follow.
const MOST_NODES_DRAWN: usize = 45;
/// The outline opens whole levels while it stays within this many lines.
const MOST_LINES_OPEN: usize = 60;
/// The matrix and the curves show this many of the largest classes.
const MOST_CLASSES: usize = 60;

#[derive(Template)]
#[template(path = "view/report.html")]
struct Page<'a> {
    model: &'a Model,
    scores: &'a Scores,
    picture: Option<String>,
    outline: Vec<OutlineRow>,
    /// The label and colour of each class.
    classes: Vec<(String, String)>,
    shown_classes: Vec<usize>,
    roc: Vec<(usize, Chart)>,
    growth: Option<(String, Chart)>,
    budgets: Option<(Vec<BudgetCurve>, Chart)>,
    importance: Vec<(String, f64)>,
    rules: String,
    /// Each language with its source, or with the reason why there is none.
    code: Vec<(&'static str, Result<String>)>,
}

struct OutlineRow {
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

impl Trainer<'_> {
    /// A report that works offline: the tree, its scores and curves, its rules and its code.
    /// `compare_budgets` adds the accuracy of three learners at several sizes, which takes longer.
    ///
    /// ```
    /// # use treegen::{Options, Protocol, Table, Trainer};
    /// # let options = Options::new();
    /// # let table = Table::read("examples/iris.arff", &options)?;
    /// let html = Trainer::new(&table, &options)?.report(&Protocol::Split(66.0), false)?;
    /// assert!(html.contains("96.0784%"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn report(&self, protocol: &Protocol, compare_budgets: bool) -> Result<String> {
        let progress = self.progress.part(1 + usize::from(compare_budgets));
        let scores = self.evaluate_with(&self.learner, protocol, progress.part(2))?;
        let model = self.fit_on(self.table, &self.learner, progress.part(4))?;
        // A table can be large enough to score and still leave one side of a single split empty.
        let growth = self.growth(protocol, progress.part(4)).ok();
        let budgets = compare_budgets.then(|| self.budget_curves(protocol, progress)).transpose()?;

        let mut shown_classes: Vec<_> = (0..scores.labels.len()).collect();
        shown_classes.sort_by(|&a, &b| model.origin.classes.of(b).total_cmp(&model.origin.classes.of(a)));
        shown_classes.truncate(MOST_CLASSES);
        shown_classes.sort_unstable();
        let source = |lang: Lang| {
            let mut options = self.options.clone().lang(lang);
            options.emit.package.take_if(|_| lang != Lang::Java);
            model.emit(&options)
        };
        let page = Page {
            picture: (model.node_count() <= MOST_NODES_DRAWN).then(|| svg::picture(&model)),
            outline: outline(&model),
            classes: scores
                .labels
                .iter()
                .enumerate()
                .map(|(class, label)| (printable(label), words::colour(class)))
                .collect(),
            roc: shown_classes
                .iter()
                .filter(|&&class| !scores.roc[class].is_empty())
                .map(|&class| (class, roc_chart(&scores, class)))
                .collect(),
            shown_classes,
            growth: growth.map(|growth| (growth.protocol.clone(), growth_chart(&growth))),
            budgets: budgets.map(budget_chart),
            importance: importance(&model),
            rules: rules::text(&model),
            code: [("Rust", Lang::Rust), ("C", Lang::C), ("Java", Lang::Java)]
                .map(|(name, lang)| (name, source(lang)))
                .into(),
            model: &model,
            scores: &scores,
        };
        Ok(page.render().expect("the template only formats text") + "\n")
    }
}

impl Page<'_> {
    /// A cell of the confusion matrix, and its share of its row.
    fn confusion(&self, actual: &usize, predicted: &usize) -> (f64, f64) {
        let row = &self.scores.confusion[*actual];
        (
            words::hundredths(row[*predicted]),
            words::hundredths(row[*predicted] / row.iter().sum::<f64>().max(f64::MIN_POSITIVE)),
        )
    }

    fn title(&self) -> String {
        printable(&self.model.origin.table)
    }

    fn options(&self) -> String {
        printable(&self.model.origin.flags.join(" "))
    }
}

fn outline(model: &Model) -> Vec<OutlineRow> {
    let (tree, class) = (&model.tree, &model.schema.class);
    let (parents, depths, answering) = (tree.parents(), tree.depths(), tree.answering_counts());
    let mut by_depth = depths.clone();
    by_depth.sort_unstable();
    let first_hidden = by_depth.get(MOST_LINES_OPEN).map_or(usize::MAX, |&depth| depth.clamp(2, 12));
    let row = |id: usize| {
        let (node, (parent, branch)) = (&tree[id], parents[id]);
        let (above, label) =
            (tree[parent].split.as_ref().filter(|_| id > 0), node.split.is_none().then(|| answering[id].label()));
        OutlineRow {
            depth: depths[id],
            is_split: node.split.is_some(),
            is_open: depths[id] + 1 < first_hidden,
            is_shown: depths[id] < first_hidden,
            branch: above.map_or("All rows".to_owned(), |split| {
                format!("{} {}", words::feature(model, split), words::outcome(model, split, branch))
            }),
            answer: label.map(|label| words::label(class, label)),
            rows: words::rows(model, &node.counts, label),
            counts: words::class_counts(class, &node.counts),
            shares: svg::shares(&node.counts, 100.0),
        }
    };
    (0..tree.len()).map(row).collect()
}

/// Each tested feature's percentage of the entropy that the tree removes, largest first.
fn importance(model: &Model) -> Vec<(String, f64)> {
    let entropy = |id: &usize| Impurity::Entropy.of_counts(&model.tree[*id].counts);
    let mut saved = vec![0.0; model.schema.features.len()];
    for (id, split) in model.tree.splits() {
        saved[split.feature] += (entropy(&id) - split.children.iter().map(entropy).sum::<f64>()).max(0.0);
    }
    let total = saved.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut features = model.tree.tested_features();
    features.sort_by(|&a, &b| saved[b].total_cmp(&saved[a]));
    features
        .into_iter()
        .map(|feature| (printable(&model.schema.features[feature].name), 100.0 * saved[feature] / total))
        .collect()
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

fn budget_chart(curves: Vec<BudgetCurve>) -> (Vec<BudgetCurve>, Chart) {
    let points = || curves.iter().flat_map(|curve| curve.points.iter().copied());
    let across = Axis::doubling(
        "Most leaves",
        points().map(|point| point.0).min().unwrap_or(1),
        points().map(|point| point.0).max().unwrap_or(1),
    );
    let up = Axis::percent(
        "Test accuracy",
        points().map(|point| point.1).fold(0.99, f64::min),
        points().map(|point| point.1).fold(0.0, f64::max),
    );
    let chart = curves.iter().enumerate().fold(Chart::new(420.0, 270.0, across, up), |chart, (index, curve)| {
        chart.line(curve.points.iter().map(|&(leaves, accuracy)| [leaves as f64, accuracy]), Some(words::colour(index)))
    });
    (curves, chart)
}
