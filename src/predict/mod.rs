//! The fast predictor. It gives the very answers of the model's reference predictor, for many rows at a time.

mod binned;
mod explainer;
mod leaves;
mod levels;
mod lookups;
mod quantise;
mod rows;
mod shap_block;
mod shap_row;
mod sweep;
mod walk;

pub use explainer::Explainer;
pub use rows::Rows;

use std::ops::Range;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::model::{Answer, Model, Node};
use crate::passes::with_raw_thresholds;
use binned::BinnedScorer;
use levels::LevelWalk;

/// A model laid out to answer many rows quickly. Make it once, and share it among threads.
///
/// Its methods have the names of the functions in generated code. Each takes a [`Table`](crate::Table) or
/// [`Rows`] of your own numbers, and copies neither.
///
/// ```
/// use treegen::{Model, Options, Predictor, Rows, Table};
///
/// let table = Table::read("examples/iris.arff", &Options::new())?;
/// let predictor = Predictor::new(&Model::fit(&table, &Options::new())?);
/// assert_eq!(predictor.classify(&table)?[..2], [0, 0]);
///
/// let flowers = [5.1, 3.5, 1.4, 0.2, 6.7, 3.0, 5.2, 2.3];
/// assert_eq!(predictor.classify(Rows::row_major(&flowers, 4))?, [0, 2]);
/// assert_eq!(predictor.probabilities(Rows::row_major(&flowers, 4))?[..3], [1.0, 0.0, 0.0]);
/// # Ok::<(), treegen::Error>(())
/// ```
pub struct Predictor {
    /// Its thresholds take raw values.
    model: Model,
    tested: Vec<usize>,
    kernel: Kernel,
}

// So many rows go to a kernel as one block.
const _: () = assert!(Predictor::MOST_ROWS_UNSHARED <= sweep::BLOCK && Predictor::MOST_ROWS_UNSHARED <= levels::BLOCK);

/// What takes a block of rows through the trees.
enum Kernel {
    Bins(Box<BinnedScorer>),
    /// One per tree.
    Levels(Vec<LevelWalk>),
}

impl Predictor {
    /// Up to this many rows are answered on the calling thread, with no use of `rayon`.
    pub const MOST_ROWS_UNSHARED: usize = 512;

    /// Lays the model out. The predictor owns all that it needs.
    pub fn new(model: &Model) -> Self {
        let model = with_raw_thresholds(model);
        let kernel = match BinnedScorer::of(&model) {
            Some(scorer) => Kernel::Bins(Box::new(scorer)),
            None => Kernel::Levels(model.trees().par_iter().map(|tree| LevelWalk::new(&model, tree)).collect()),
        };
        Self { tested: model.tested_features(), model, kernel }
    }

    /// Each row's label, as an index into [`Schema::labels`](crate::Schema::labels).
    pub fn classify<'a>(&self, rows: impl Into<Rows<'a>>) -> Result<Vec<usize>> {
        self.require_labels()?;
        Ok(self
            .answers(rows.into().checked(&self.model, &self.tested)?)
            .into_iter()
            .map(|label| label.number() as usize)
            .collect())
    }

    /// The probability of each label, row after row.
    pub fn probabilities<'a>(&self, rows: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        self.require_labels()?;
        let rows = rows.into().checked(&self.model, &self.tested)?;
        let label_count = self.model.schema.labels().len();
        let mut probabilities = vec![0.0; rows.len() * label_count];
        self.fill_by_blocks(0..rows.len(), label_count, &mut probabilities, |block, output| {
            let scores = self.scores(rows, block.clone());
            let scores = scores.chunks_exact(self.model.ensemble.score_count());
            for ((row, scores), output) in block.zip(scores).zip(output.chunks_exact_mut(label_count)) {
                self.model.write_probabilities(scores, &rows.row(row), output);
            }
        });
        Ok(probabilities)
    }

    /// Each row's value, for a regression model.
    pub fn predict<'a>(&self, rows: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        if !self.model.predicts_value() {
            return Err(Error::usage("the model predicts a label, not a value").help("call `classify`"));
        }
        Ok(self.answers(rows.into().checked(&self.model, &self.tested)?).into_iter().map(Answer::number).collect())
    }

    fn require_labels(&self) -> Result<()> {
        if self.model.predicts_value() {
            return Err(Error::usage("the model predicts a value, not a label").help("call `predict`"));
        }
        Ok(())
    }

    /// The rows must suit the model.
    pub(crate) fn answers<'a>(&self, rows: impl Into<Rows<'a>>) -> Vec<Answer> {
        let rows = rows.into();
        match &self.kernel {
            // For a few rows, it does not pay to work out the answer of every leaf.
            Kernel::Levels(walks) if walks.len() == 1 && rows.len() > Self::MOST_ROWS_UNSHARED => {
                self.leaf_answers(&walks[0], rows)
            }
            _ => {
                let answers_of = |_, scores: &[f64]| -> Vec<_> {
                    let of_rows = scores.chunks_exact(self.model.ensemble.score_count());
                    of_rows.map(|scores| self.model.answer_of(scores)).collect()
                };
                self.map_blocks(rows, 0..rows.len(), answers_of).concat()
            }
        }
    }

    /// One tree needs no scores, except for the rows that it blends.
    fn leaf_answers(&self, walk: &LevelWalk, rows: Rows) -> Vec<Answer> {
        let model = &self.model;
        let tree = &model.trees()[0];
        let answer_at = |node: &Node| match node {
            Node::Leaf(leaf) => Some(model.leaf_answer(leaf)),
            Node::Split(_) => None,
        };
        let leaf_answers: Vec<_> = tree.nodes().iter().map(answer_at).collect();
        let answer = |(index, node)| {
            let row = rows.row(index);
            leaf_answers[model.descend(tree, node, &row)].unwrap_or_else(|| model.answer(&row))
        };
        let answer_block = |block: Range<usize>| block.clone().zip(walk.advance(rows, block)).map(answer);
        blocks(0..rows.len(), levels::BLOCK).flat_map_iter(answer_block).collect()
    }

    /// What `finish` makes of each block of a run of rows, and of its scores, which lie row after row.
    pub(crate) fn map_blocks<T: Send>(
        &self,
        rows: Rows,
        run: Range<usize>,
        finish: impl Fn(Range<usize>, &[f64]) -> T + Sync,
    ) -> Vec<T> {
        let finish_block = |block: Range<usize>| finish(block.clone(), &self.scores(rows, block));
        match run.len() {
            0 => Vec::new(),
            1..=Self::MOST_ROWS_UNSHARED => vec![finish_block(run)],
            count => blocks(run, self.block_size(count)).map(finish_block).collect(),
        }
    }

    /// Has `fill` write each block's part of `out`, which has `width` numbers per row.
    fn fill_by_blocks(
        &self,
        run: Range<usize>,
        width: usize,
        out: &mut [f64],
        fill: impl Fn(Range<usize>, &mut [f64]) + Sync,
    ) {
        match run.len() {
            0 => {}
            1..=Self::MOST_ROWS_UNSHARED => fill(run, out),
            count => {
                let size = self.block_size(count);
                blocks(run, size).zip(out.par_chunks_mut(size * width)).for_each(|(block, out)| fill(block, out));
            }
        }
    }

    /// The kernel's own size, or less so that every thread has a block.
    fn block_size(&self, row_count: usize) -> usize {
        let most = match &self.kernel {
            Kernel::Bins(scorer) => scorer.rows_per_block(),
            Kernel::Levels(_) => levels::BLOCK,
        };
        row_count.div_ceil(rayon::current_num_threads()).clamp(Self::MOST_ROWS_UNSHARED, most)
    }

    /// The scores of a block, row after row.
    fn scores(&self, rows: Rows, block: Range<usize>) -> Vec<f64> {
        let model = &self.model;
        let mut sums = model.ensemble.base.repeat(block.len());
        match &self.kernel {
            Kernel::Bins(scorer) => scorer.add_trees(model, rows, block, &mut sums),
            Kernel::Levels(walks) => {
                for (tree, walk) in model.trees().iter().zip(walks) {
                    let reached = block.clone().zip(walk.advance(rows, block.clone()));
                    for ((row, node), sums) in reached.zip(sums.chunks_exact_mut(model.ensemble.score_count())) {
                        model.add_tree(tree, node, &rows.row(row), model.deciding_prior(), sums);
                    }
                }
            }
        }
        model.ensemble.divide(&mut sums);
        sums
    }
}

impl std::fmt::Debug for Predictor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Predictor").field(&self.model.summary()).finish()
    }
}

fn blocks(rows: Range<usize>, size: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let end = rows.end;
    rows.into_par_iter().step_by(size).map(move |first| first..end.min(first + size))
}
