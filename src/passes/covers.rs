//! Giving a model the covers that its file lacks.

use super::map_trees;
use crate::data::Table;
use crate::model::Model;

/// Each leaf's cover becomes the number of these rows that reach it. The model must not blend.
pub(crate) fn with_counted_covers(model: &Model, rows: &Table) -> Model {
    map_trees(model, |tree| {
        let mut covers = vec![0.0; tree.len()];
        for row in 0..rows.row_count() {
            covers[model.descend(&tree, 0, &|feature| rows.columns[feature].get(row))] += 1.0;
        }
        tree.with_leaf_covers(covers).in_preorder()
    })
}
