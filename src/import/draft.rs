//! A model on its way in: what every importer needs beyond the builder.

use rustc_hash::FxHashMap;

use super::faults::damaged;
use super::work_limit::WorkLimit;
use crate::data::{Attribute, Kind, LeftOut, Notation, Schema, Unlisted, limits};
use crate::error::{Error, Result, printable};
use crate::model::{
    Ensemble, FeatureInput, IfMissing, LabelRule, Link, Lookups, Model, ModelBuilder, Node, Origin, Output, Split,
    Test, Tree,
};
use crate::options::Number;

pub(super) struct Draft<'a> {
    pub work_limit: &'a WorkLimit,
    features: Vec<Attribute>,
    left_out: Vec<LeftOut>,
    pub notation: Notation,
    /// `None` for regression.
    pub labels: Option<Vec<String>>,
    /// The type that the library compares numbers in.
    pub number: Number,
    /// One per feature. They get their number type when the model is built.
    pub inputs: Vec<FeatureInput>,
    pub lookups: Lookups,
    pub ensemble: Ensemble,
    pub output: Output,
    pub remarks: Vec<String>,
    pub cautions: Vec<String>,
    pub missing_rule: MissingRule,
    /// A number that the estimator takes for missing, which is still to be worked into the splits.
    pub missing_value: Option<f64>,
    /// Whether a zero that a sparse matrix leaves out is missing to the estimator.
    pub absent_is_missing: bool,
    /// Whether the estimator has a `decision_function`, which gives the scores.
    pub has_decision_function: bool,
    has_codes: bool,
    /// The codes of each feature whose categories are only a few of many.
    sparse_codes: FxHashMap<usize, Vec<usize>>,
    node_count: usize,
}

/// What the header must say about missing values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MissingRule {
    AsInTheLibrary,
    /// The library raises an error.
    Rejected,
    /// The library may take another number for missing too, and its file does not say.
    Unrecorded,
}

impl MissingRule {
    fn remark(self) -> Option<&'static str> {
        match self {
            Self::AsInTheLibrary => None,
            Self::Rejected => Some(
                "scikit-learn rejects a missing value for this model. Here it takes one fixed branch of each test.",
            ),
            Self::Unrecorded => Some(
                "Only NaN is missing here. If the model was trained with another `missing` value, which its file does \
                 not record, give that with `--missing-value`.",
            ),
        }
    }
}

/// Codes up to this each get a category, whether the model knows them or not, so that a category's index is its code.
const MOST_DENSE_CODES: usize = 256;
/// So do larger ones, while the model knows at least one in this many.
const MOST_CODES_PER_KNOWN: usize = 4;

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

    pub fn on(self, test: Test) -> SourceNode {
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

/// The name of the category that stands for all but these.
pub(super) fn name_for_others(names: &[String]) -> String {
    let mut name = "other".to_owned();
    while names.iter().any(|known| known.trim().eq_ignore_ascii_case(&name)) {
        name.insert_str(0, "any ");
    }
    name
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
            left_out: Vec::new(),
            lookups: Lookups::default(),
            ensemble: Ensemble::new(1, Vec::new()),
            output: Output::new(Link::Identity, LabelRule::Largest),
            remarks: vec![format!("Imported from: {}", printable(library))],
            cautions: Vec::new(),
            missing_rule: MissingRule::AsInTheLibrary,
            missing_value: None,
            absent_is_missing: false,
            has_decision_function: false,
            has_codes: false,
            sparse_codes: FxHashMap::default(),
            node_count: 0,
        })
    }

    pub fn width(&self) -> usize {
        self.features.len()
    }

    /// The features' names, or none if they are made up.
    pub fn given_names(&self) -> Vec<String> {
        let named = self.features.iter().filter(|_| !self.notation.features_are_unnamed);
        named.map(|feature| feature.name.clone()).collect()
    }

    /// A draft with this one's output and way of adding, but with other features of doubles, and no trees yet.
    pub fn with_features(&self, width: usize, names: Vec<String>) -> Result<Self> {
        let mut draft = Self::new("", width, names, self.work_limit)?;
        draft.notation.spaces_are_underscores = self.notation.spaces_are_underscores;
        draft.labels = self.labels.clone();
        draft.ensemble.divisor = self.ensemble.divisor;
        draft.ensemble.precision = self.ensemble.precision;
        draft.output = self.output.clone();
        draft.remarks = self.remarks.clone();
        Ok(draft)
    }

    /// Leaves out the other features. There must be no trees yet.
    pub fn keep_features(&mut self, is_kept: &[bool]) {
        let all = std::mem::take(&mut self.features).into_iter().zip(std::mem::take(&mut self.inputs));
        for ((feature, input), &is_kept) in all.zip(is_kept) {
            if is_kept {
                self.features.push(feature);
                self.inputs.push(input);
            } else {
                self.left_out.push(LeftOut { name: feature.name, position: feature.position });
            }
        }
    }

    pub fn rename(&mut self, feature: usize, name: &str) {
        name.clone_into(&mut self.features[feature].name);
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

    /// For categories that have no names. `known` are the codes that the model tells apart, in rising order.
    pub fn set_codes(&mut self, feature: usize, mut known: Vec<usize>) -> Result<()> {
        self.feature(feature)?;
        if !std::mem::replace(&mut self.has_codes, true) {
            self.remarks
                .push("The file has no names for categories, so each is named by the library's code.".to_owned());
        }
        let count = known.last().map_or(0, |last| last + 1);
        if count <= MOST_DENSE_CODES.max(MOST_CODES_PER_KNOWN * known.len()) {
            limits::CATEGORIES.check(count)?;
            known = (0..count).collect();
            self.inputs[feature].unlisted = Unlisted::OtherCode;
        } else {
            self.sparse_codes.insert(feature, known.clone());
            self.inputs[feature].unlisted = Unlisted::OtherName;
        }
        self.work_limit.spend(known.len())?;
        self.set_categories(feature, known.iter().map(usize::to_string).chain([name_for_others(&[])]).collect())
    }

    /// Whether a feature's categories are the library's codes.
    pub fn is_of_codes(&self, feature: usize) -> bool {
        self.inputs[feature].unlisted == Unlisted::OtherCode || self.sparse_codes.contains_key(&feature)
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

    /// Passes the categories with these codes. Any that the feature lacks are passed over.
    pub fn one_of(&self, listed: impl IntoIterator<Item = usize>, split: BinarySplit) -> Result<SourceNode> {
        let count = self.feature(split.feature)?.category_count();
        let mut categories = Vec::new();
        let sparse_codes = self.sparse_codes.get(&split.feature);
        for code in listed {
            self.work_limit.spend(1)?;
            let category = sparse_codes.map_or(code, |codes| codes.binary_search(&code).unwrap_or(count));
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
        let Self { features, left_out, notation, labels, number, inputs, lookups, ensemble, output, .. } = self;
        let Self { mut remarks, cautions, missing_rule, .. } = self;
        remarks.extend(missing_rule.remark().map(str::to_owned));
        let names = || features.iter().map(|feature| &feature.name).chain(left_out.iter().map(|column| &column.name));
        let is_taken = |name: &str| names().any(|taken| taken.eq_ignore_ascii_case(name));
        let usual = if labels.is_some() { ["label", "prediction"] } else { ["value", "prediction"] };
        let name = usual.into_iter().find(|name| !is_taken(name)).unwrap_or("the prediction").to_owned();
        let class = Attribute {
            name,
            position: features.len() + left_out.len(),
            kind: labels.map_or(Kind::Numeric, |labels| Kind::Nominal { categories: labels }),
        };
        let mut builder = ModelBuilder::of_schema(Schema { features, class, left_out }.into());
        builder.notation = notation;
        builder.inputs = inputs.into_iter().map(|input| FeatureInput { number, ..input }).collect();
        builder.lookups = lookups;
        builder.ensemble = ensemble;
        builder.output = output;
        builder.origin = Origin { table: source.to_owned(), remarks, cautions, ..Origin::default() };
        let mut model = builder.build()?;
        model.origin.needs_f64 =
            model.number() == Number::F64 && model.tests().any(|(_, test)| test.threshold().is_some());
        Ok(model)
    }
}

/// The places of the bits that are set in 32-bit words, lowest first.
pub(super) fn set_bits(words: &[f64]) -> impl Iterator<Item = usize> {
    (0..32 * words.len()).filter(|bit| words[bit / 32] as u32 >> (bit % 32) & 1 == 1)
}
