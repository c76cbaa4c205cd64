//! A tidy layout after Reingold and Tilford: subtrees as close as their contours allow, parents centred.

use super::folding::Shown;

/// The left and right edge of a subtree at each level, deepest first, as distances from `origin`.
#[derive(Default)]
struct Contour {
    edges: Vec<(f64, f64)>,
    origin: f64,
}

impl Contour {
    fn top_down(&self) -> impl Iterator<Item = (f64, f64)> {
        self.edges.iter().rev().map(|(left, right)| (left + self.origin, right + self.origin))
    }

    /// Only the levels that both have are touched, which keeps the whole layout linear.
    fn merged(self, other: Self) -> Self {
        let (mut deep, shallow) = if self.edges.len() >= other.edges.len() { (self, other) } else { (other, self) };
        for (edges, (left, right)) in deep.edges.iter_mut().rev().zip(shallow.top_down()) {
            *edges = (edges.0.min(left - deep.origin), edges.1.max(right - deep.origin));
        }
        deep
    }
}

/// The centre of each node, with the leftmost edge at 0.
pub(super) fn centres(nodes: &[Shown], widths: &[f64], gap: f64) -> Vec<f64> {
    let mut contours: Vec<Contour> = (0..nodes.len()).map(|_| Contour::default()).collect();
    let mut centres = vec![0.0; nodes.len()];
    for id in (0..nodes.len()).rev() {
        let children = &nodes[id].children;
        let mut contour = Contour::default();
        for &child in children {
            let mut next = std::mem::take(&mut contours[child]);
            centres[child] = contour
                .top_down()
                .zip(next.top_down())
                .map(|((_, right), (left, _))| right + gap - left)
                .fold(0.0, f64::max);
            next.origin += centres[child];
            contour = contour.merged(next);
        }
        let middle = children.last().map_or(0.0, |&last| centres[last] / 2.0);
        for &child in children.iter() {
            centres[child] -= middle;
        }
        contour.origin -= middle;
        contour.edges.push((-widths[id] / 2.0 - contour.origin, widths[id] / 2.0 - contour.origin));
        contours[id] = contour;
    }
    centres[0] = contours[0].top_down().map(|(left, _)| -left).fold(0.0, f64::max);
    for (id, node) in nodes.iter().enumerate() {
        for &child in node.children.iter() {
            centres[child] += centres[id];
        }
    }
    centres
}
