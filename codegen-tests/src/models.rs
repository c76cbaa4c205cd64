//! Seeded random models from the builder, with every kind of test, leaf and rule for missing values.

use fastrand::Rng;
use treegen::{IfMissing, LabelRule, Link, Model, Node, Test, Tree};

const NUMERIC_FEATURES: usize = 4;
/// The second nominal feature has more categories than fit in a machine word.
const CATEGORY_COUNTS: [u32; 2] = [5, 70];

#[derive(Debug, Clone, Copy)]
pub struct RandomModel {
    pub trees: usize,
    pub depth: usize,
    /// 0 for regression.
    pub labels: usize,
    pub scores: usize,
    pub has_share_leaves: bool,
    pub is_mean: bool,
    pub links: &'static [Link],
    pub label_rule: LabelRule,
    pub is_f32: bool,
    pub blends: bool,
    pub has_categories: bool,
    pub has_zero_as_missing: bool,
    /// Whether some tests have a branch per category.
    pub has_wide_tests: bool,
    /// Whether each split has a leaf for a child, so that the tree is as deep as it is large.
    pub is_lopsided: bool,
    /// The different numbers above 0 that a threshold or a leaf may be.
    pub fineness: i32,
}

impl RandomModel {
    pub const REGRESSION: Self = Self {
        trees: 12,
        depth: 4,
        labels: 0,
        scores: 1,
        has_share_leaves: false,
        is_mean: false,
        links: &[],
        label_rule: LabelRule::Largest,
        is_f32: false,
        blends: false,
        has_categories: true,
        has_zero_as_missing: false,
        has_wide_tests: true,
        is_lopsided: false,
        fineness: 200,
    };
    pub const BINARY: Self = Self { labels: 2, links: &[Link::Sigmoid(1.0)], is_f32: true, ..Self::REGRESSION };
    pub const SOFTMAX: Self = Self { labels: 3, scores: 3, links: &[Link::Softmax], ..Self::REGRESSION };
    pub const FOREST: Self = Self { labels: 3, scores: 3, has_share_leaves: true, is_mean: true, ..Self::REGRESSION };

    pub fn model(self, seed: u64) -> Model {
        let random = &mut Rng::with_seed(seed);
        let mut builder = Model::builder("random").label_rule(self.label_rule);
        for &link in self.links {
            builder = builder.link(link);
        }
        builder = (0..NUMERIC_FEATURES).fold(builder, |builder, feature| builder.numeric(format!("n{feature}")));
        for count in CATEGORY_COUNTS.into_iter().filter(|_| self.has_categories) {
            builder = builder.nominal(format!("of {count}"), (0..count).map(|label| format!("v{label}")));
        }
        if self.labels > 0 {
            builder = builder.labels("class", (0..self.labels).map(|label| format!("c{label}")));
        }
        if self.is_f32 {
            builder = builder.compare_as_f32().sum_as_f32();
        }
        if self.has_zero_as_missing {
            builder = builder.zero_is_missing(1);
        }
        builder = if self.is_mean {
            builder.divided_by(self.trees as f64)
        } else {
            builder.base((0..self.scores).map(|_| self.number(random)))
        };
        let trees = (0..self.trees).map(|tree| {
            let mut nodes = Vec::new();
            self.grow(&mut nodes, self.depth, random);
            Tree::new(nodes).adding_to(tree % self.scores)
        });
        builder.trees(trees).build().unwrap()
    }

    fn number(self, random: &mut Rng) -> f64 {
        let number = f64::from(random.i32(-self.fineness..=self.fineness)) / f64::from(self.fineness / 2);
        if self.is_f32 { f64::from(number as f32) } else { number }
    }

    fn leaf(self, random: &mut Rng) -> Node {
        if !self.has_share_leaves {
            return Node::scalar(self.number(random));
        }
        let counts: Vec<_> = (0..self.scores).map(|score| f64::from(random.u8(u8::from(score == 0)..4))).collect();
        Node::shares(counts.iter().map(|count| count / counts.iter().sum::<f64>()))
    }

    /// A feature, its test and the number of branches.
    fn test(self, random: &mut Rng) -> (usize, Test, usize) {
        let feature = random.usize(..NUMERIC_FEATURES + if self.has_categories { CATEGORY_COUNTS.len() } else { 0 });
        let Some(nominal) = feature.checked_sub(NUMERIC_FEATURES) else {
            let threshold = self.number(random);
            let test = match random.u8(..9) {
                0 => Test::IsKnown,
                1..5 => Test::Below(threshold),
                _ => Test::AtMost(threshold),
            };
            return (feature, test, 2);
        };
        let count = CATEGORY_COUNTS[nominal];
        let is_set = random.bool() || !self.has_wide_tests;
        let first = random.u32(..count);
        let left_out = (first + 1) % count;
        let is_listed =
            |&label: &u32| label == first || label != left_out && random.u32(..if is_set { 2 } else { count }) == 0;
        let labels: Vec<_> = (0..count).filter(is_listed).collect();
        let branches = labels.len() + 1;
        if is_set { (feature, Test::OneOf(labels), 2) } else { (feature, Test::EachOf(labels), branches) }
    }

    fn grow(self, nodes: &mut Vec<Node>, depth: usize, random: &mut Rng) -> usize {
        let id = nodes.len();
        nodes.push(self.leaf(random));
        if depth > 0 && (id == 0 || random.u8(..6) > 0 || self.is_lopsided) {
            let (feature, test, branches) = self.test(random);
            let missing = if test == Test::IsKnown {
                IfMissing::Branch(1)
            } else if self.blends && random.bool() {
                IfMissing::Blend((0..branches).map(|_| f64::from(random.u8(1..9))).collect())
            } else {
                IfMissing::Branch(random.usize(..branches))
            };
            let depth_of = |branch: usize| if self.is_lopsided && branch == depth % 2 { 0 } else { depth - 1 };
            let children: Vec<_> = (0..branches).map(|branch| self.grow(nodes, depth_of(branch), random)).collect();
            nodes[id] = Node::test(feature, test, children, missing);
        }
        id
    }
}
