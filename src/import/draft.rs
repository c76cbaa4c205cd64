//! A model on its way in: what every importer needs beyond the builder.

use super::faults::damaged;
use super::work_limit::WorkLimit;
use crate::data::{Attribute, Kind, Notation, Schema, limits};
use crate::error::{Error, Result, printable};
use crate::model::{
    Ensemble, FeatureInput, IfMissing, LabelRule, Link, Model, ModelBuilder, Node, Origin, Output, Split, Test, Tree,
};
use crate::options::Number;

pub(super) struct Draft<'a> {
    pub work_limit: &'a WorkLimit,
    features: Vec<Attribute>,
    pub notation: Notation,
    /// `None` for regression.
    pub labels: Option<Vec<String>>,
    /// The type that the library compares numbers in.
    pub number: Number,
    /// One per feature. They get their number type when the model is built.
    pub inputs: Vec<FeatureInput>,
    pub ensemble: Ensemble,
    pub output: Output,
    pub remarks: Vec<String>,
    pub cautions: Vec<String>,
    has_codes: bool,
    node_count: usize,
}

/// What an importer finds at one of its own node numbers.
pub(super) enum SourceNode {
    /// A node, whose children are the importer's numbers.
    Node(Node),
    /// A test that every row passes alike, and the number of the node that they all go to.
    Shortcut(usize),
}

/// The two children of a test, and whether a missing value goes with those that pass.
#[derive(Clone, Copy)]
pub(super) struct BinarySplit {
    pub feature: usize,
    pub passing: usize,
    pub failing: usize,
    pub missing_passes: bool,
}

impl BinarySplit {
    pub fn reversed(self) -> Self {
        Self { passing: self.failing, failing: self.passing, missing_passes: !self.missing_passes, ..self }
    }

    fn on(self, test: Test) -> SourceNode {
        if test == Test::IsKnown && self.missing_passes {
            return SourceNode::Shortcut(self.passing);
        }
        let missing = IfMissing::Branch(usize::from(!self.missing_passes));
        SourceNode::Node(Node::test(self.feature, test, [self.passing, self.failing], missing))
    }
}

pub(super) fn numbered(count: usize) -> Result<Vec<String>> {
    limits::CLASSES.check(count)?;
    Ok((0..count).map(|number| number.to_string()).collect())
}

/// Whether a list of words separated by spaces has this one.
pub(super) fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// A part of a sound model that treegen cannot give the same answers for.
pub(super) fn refusal(part: impl std::fmt::Display, help: &str) -> Error {
    Error::data(format!("treegen cannot reproduce {}", printable(&part.to_string()))).help(help)
}

impl<'a> Draft<'a> {
    /// `names` is empty where the features have none.
    pub fn new(library: &str, width: usize, names: Vec<String>, work_limit: &'a WorkLimit) -> Result<Self> {
        limits::COLUMNS.check(width)?;
        let is_named = !names.is_empty();
        if is_named && names.len() != width {
            return Err(damaged("it has not one name per feature"));
        }
        let names = if is_named { names } else { (1..=width).map(|number| format!("column_{number}")).collect() };
        let numeric = |(position, name)| Attribute { name, position, kind: Kind::Numeric };
        Ok(Self {
            work_limit,
            features: names.into_iter().enumerate().map(numeric).collect(),
            notation: Notation { features_are_unnamed: !is_named, class_is_unnamed: true, ..Notation::default() },
            labels: None,
            number: Number::F64,
            inputs: vec![FeatureInput::default(); width],
            ensemble: Ensemble::new(1, Vec::new()),
            output: Output::new(Link::Identity, LabelRule::Largest),
            remarks: vec![format!("Imported from: {}", printable(library))],
            cautions: Vec::new(),
            has_codes: false,
            node_count: 0,
        })
    }

    pub fn width(&self) -> usize {
        self.features.len()
    }

    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.ensemble.trees.iter().flat_map(|tree| tree.splits().map(|(_, split)| split))
    }

    pub fn feature(&self, feature: usize) -> Result<&Attribute> {
        self.features.get(feature).ok_or_else(|| damaged("a feature is out of range"))
    }

    pub fn set_categories(&mut self, feature: usize, categories: Vec<String>) -> Result<()> {
        self.feature(feature)?;
        limits::CATEGORIES.check(categories.len())?;
        self.features[feature].kind = Kind::Nominal { categories };
        Ok(())
    }

    /// For categories that have no names. Codes from `count` on are all alike.
    pub fn set_codes(&mut self, feature: usize, count: usize) -> Result<()> {
        limits::CATEGORIES.check(count)?;
        self.work_limit.spend(count)?;
        if !self.has_codes {
            self.remarks
                .push("The file has no names for categories, so each is named by the library's code.".to_owned());
        }
        self.feature(feature)?;
        self.has_codes = true;
        self.inputs[feature].has_other_category = true;
        self.set_categories(feature, (0..count).map(|code| code.to_string()).chain(["other".to_owned()]).collect())
    }

    /// The model has these labels, and one score per label.
    pub fn classify(&mut self, labels: Vec<String>, link: Link) -> Result<()> {
        limits::CLASSES.check(labels.len())?;
        self.ensemble.base = vec![0.0; labels.len()];
        self.output = Output::new(link, LabelRule::Largest);
        self.labels = Some(labels);
        Ok(())
    }

    /// The model has two labels and one score.
    pub fn classify_by_one_score(&mut self, labels: Vec<String>, link: Link, rule: LabelRule) {
        self.output = Output::new(link, rule);
        self.labels = Some(labels);
    }

    fn largest_number(&self) -> f64 {
        if self.number == Number::F32 { f64::from(f32::MAX) } else { f64::MAX }
    }

    /// Passes values up to `threshold`, which may be infinite, or finer than the number type.
    pub fn at_most(&self, threshold: f64, split: BinarySplit) -> SourceNode {
        split.on(match FeatureInput::of_type(self.number).round_down(threshold) {
            f64::INFINITY => Test::IsKnown,
            f64::NEG_INFINITY => Test::Below(-self.largest_number()),
            threshold => Test::AtMost(threshold),
        })
    }

    pub fn below(&self, threshold: f64, split: BinarySplit) -> SourceNode {
        match -FeatureInput::of_type(self.number).round_down(-threshold) {
            f64::INFINITY => split.on(Test::AtMost(self.largest_number())),
            f64::NEG_INFINITY => split.reversed().on(Test::IsKnown),
            threshold => split.on(Test::Below(threshold + 0.0)),
        }
    }

    /// Passes the categories with these indices. Any that the feature lacks are passed over.
    pub fn one_of(&self, listed: impl IntoIterator<Item = usize>, split: BinarySplit) -> Result<SourceNode> {
        let count = self.feature(split.feature)?.category_count();
        let mut categories = Vec::new();
        for category in listed {
            self.work_limit.spend(1)?;
            if category < count {
                categories.push(category as u32);
            }
        }
        categories.sort_unstable();
        categories.dedup();
        Ok(match (categories.is_empty(), split.missing_passes) {
            (true, false) => SourceNode::Shortcut(split.failing),
            (true, true) => {
                self.work_limit.spend(count)?;
                split.reversed().on(Test::OneOf((0..count as u32).collect()))
            }
            (false, _) => split.on(Test::OneOf(categories)),
        })
    }

    /// Adds the tree that is reached from `root`. `size` is how many nodes the importer numbers, which bounds a path.
    /// `cover` gives the training weight of a leaf, where the file has it.
    pub fn add_tree(
        &mut self,
        score: usize,
        (root, size): (usize, usize),
        cover: impl Fn(usize) -> Option<f64>,
        mut find: impl FnMut(&Self, usize) -> Result<SourceNode>,
    ) -> Result<()> {
        let mut nodes = vec![Node::scalar(0.0)];
        let mut pending = vec![(0, root, 0)];
        let mut covers = Vec::new();
        while let Some((id, source, depth)) = pending.pop() {
            if depth > size {
                return Err(damaged("a tree has a cycle"));
            }
            self.work_limit.spend(WorkLimit::NODE)?;
            limits::NODES.check(self.node_count + nodes.len())?;
            match find(self, source)? {
                SourceNode::Shortcut(next) => pending.push((id, next, depth + 1)),
                SourceNode::Node(mut node) => {
                    if let Node::Split(split) = &mut node {
                        for child in &mut split.children {
                            pending.push((nodes.len(), std::mem::replace(child, nodes.len()), depth + 1));
                            nodes.push(Node::scalar(0.0));
                        }
                    }
                    covers.resize(nodes.len(), 0.0);
                    if node.split().is_none() {
                        covers[id] = cover(source).filter(|rows| (0.0..=1e30).contains(rows)).unwrap_or(0.0);
                    }
                    nodes[id] = node;
                }
            }
        }
        self.node_count += nodes.len();
        self.ensemble.trees.push(Tree::new(nodes).adding_to(score).with_leaf_covers(covers));
        Ok(())
    }

    /// For a library that adds its constants after the trees, since a sum of floats depends on its order.
    pub fn add_constants_last(&mut self, constants: &[f64], as_shares: bool) {
        if constants.iter().all(|&constant| constant == 0.0) {
            return;
        }
        self.remarks.push("The model's constant term is added last, as a tree of one leaf.".to_owned());
        if as_shares {
            return self.ensemble.trees.push(Tree::new([Node::shares(constants.iter().copied())]));
        }
        self.ensemble.trees.extend(
            (0..).zip(constants).map(|(score, &constant)| Tree::new([Node::scalar(constant)]).adding_to(score)),
        );
    }

    /// The file does not say what the predicted column is called, so its name is made up.
    pub fn into_model(self, source: &str) -> Result<Model> {
        let Self { features, notation, labels, number, inputs, ensemble, output, remarks, cautions, .. } = self;
        let is_taken = |name: &str| features.iter().any(|feature| feature.name.eq_ignore_ascii_case(name));
        let usual = if labels.is_some() { ["label", "prediction"] } else { ["value", "prediction"] };
        let name = usual.into_iter().find(|name| !is_taken(name)).unwrap_or("the prediction").to_owned();
        let class = Attribute {
            name,
            position: features.len(),
            kind: labels.map_or(Kind::Numeric, |labels| Kind::Nominal { categories: labels }),
        };
        let mut builder = ModelBuilder::of_schema(Schema { features, class, left_out: Vec::new() }.into());
        builder.notation = notation;
        builder.inputs = inputs.into_iter().map(|input| FeatureInput { number, ..input }).collect();
        builder.ensemble = ensemble;
        builder.output = output;
        builder.origin = Origin { table: source.to_owned(), remarks, cautions, ..Origin::default() };
        let mut model = builder.build()?;
        model.origin.needs_f64 =
            model.number() == Number::F64 && model.splits().any(|split| split.test.threshold().is_some());
        Ok(model)
    }
}

/// The places of the bits that are set in 32-bit words, lowest first.
pub(super) fn set_bits(words: &[f64]) -> impl Iterator<Item = usize> {
    (0..32 * words.len()).filter(|bit| words[bit / 32] as u32 >> (bit % 32) & 1 == 1)
}
