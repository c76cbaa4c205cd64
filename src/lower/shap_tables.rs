//! The arrays and counts from which code works out SHAP values.

use super::array::Array;
use super::bin_tables::test_arrays;
use super::ir::{Constant, Scalar, TableName};
use super::plan::Shap;
use super::tables::Tables;
use crate::layout::shap::{ShapSplit, ShapTree};
use crate::math::gauss_legendre;
use crate::model::Model;

pub(super) fn constants(model: &Model, plan: &Shap) -> Vec<(Constant, usize)> {
    let shap = &plan.trees;
    let levels = shap.depth + 1;
    vec![
        (Constant::ShapCount, shap.base_values.len() * (model.inputs.len() + 1)),
        (Constant::ShapGroups, shap.groups.len()),
        (Constant::ShapLevels, levels),
        (Constant::ShapFlags, shap.flag_count()),
        (Constant::ShapPoints, plan.shared_points.unwrap_or(shap.most_points)),
        (Constant::ShapLevelPoints, levels * plan.shared_points.unwrap_or(shap.most_points)),
        (Constant::ShapBlock, plan.block.unwrap_or(1)),
    ]
}

pub(super) fn arrays(plan: &Shap, tables: &Tables) -> Vec<Array> {
    let shap = &plan.trees;
    let doubles = |table, doc, values: Vec<f64>| Array::exact(table, Scalar::F64, doc, values);
    let mut arrays =
        vec![doubles(TableName::ShapBase, "The mean of each score in training.", shap.base_values.clone())];
    let Some(bins) = &shap.bins else { return arrays };

    let of_trees =
        |table, doc, index: fn(&ShapTree) -> usize| Array::of_indices(table, doc, shap.trees.iter().map(index));
    let trees_before = |score: usize| shap.trees.partition_point(|tree| tree.score < score);
    arrays.extend([
        Array::of_indices(
            TableName::ShapFirstTree,
            "Where each score's trees start.",
            (0..=shap.base_values.len()).map(trees_before),
        ),
        of_trees(TableName::ShapFirstSplit, "Where each tree's splits start.", |tree| tree.first_split),
        of_trees(TableName::ShapFirstLeaf, "Where each tree's leaves start.", |tree| tree.leaves.start),
        of_trees(TableName::ShapLeafCount, "How many leaves each tree has.", |tree| tree.leaves.len()),
        of_trees(TableName::ShapFirstPoint, "Where each tree's points start.", |tree| tree.points.start),
        of_trees(TableName::ShapPointCount, "How many points each tree needs.", |tree| tree.points.len()),
    ]);

    let tests: Vec<_> = shap.splits.iter().map(|split| split.test).collect();
    let of_splits = |table, doc, index: fn(&ShapSplit) -> u32| {
        Array::of_indices(table, doc, shap.splits.iter().map(|split| index(split) as usize))
    };
    let shares = |share: fn(&ShapSplit) -> f64| shap.splits.iter().map(share).collect();
    arrays.extend(test_arrays(bins, [TableName::ShapQuantiser, TableName::ShapMask, TableName::ShapBound], &tests));
    arrays.extend([
        of_splits(TableName::ShapGroup, "The group of features that each split tests.", |split| split.group),
        of_splits(TableName::ShapSide, "1 for each split that is its parent's second child.", |split| {
            split.is_second.into()
        }),
        of_splits(TableName::ShapEarlierFlag, "The flag of the last test of that group above each split.", |split| {
            split.earlier_flag
        }),
        doubles(
            TableName::ShapFirstShare,
            "The share of each split's training rows that took its first branch.",
            shares(|split| split.first_share),
        ),
        doubles(
            TableName::ShapEarlierShare,
            "The share that the tests of the same group above it let through.",
            shares(|split| split.earlier_share),
        ),
    ]);

    let leaves = || shap.leaves.iter();
    arrays.extend([
        doubles(
            TableName::ShapLeafValue,
            "What each leaf adds to the score.",
            leaves().map(|leaf| leaf.value).collect(),
        ),
        Array::of_indices(
            TableName::ShapEntered,
            "How many splits come just before each leaf.",
            leaves().map(|leaf| leaf.entered as usize),
        ),
        Array::of_indices(
            TableName::ShapFinished,
            "How many splits have each leaf as their last.",
            leaves().map(|leaf| leaf.finished as usize),
        ),
    ]);

    let points = [shap.points.clone(), gauss_legendre(plan.shared_points.unwrap_or(0))].concat();
    let features = shap.groups.iter().flatten().copied();
    let blended_slot =
        |(features, &blends): (&Vec<usize>, &bool)| if blends { tables.slot_of[features[0]] + 1 } else { 0 };
    arrays.extend([
        doubles(
            TableName::ShapPlace,
            "The points of the integrals, between 0 and 1.",
            points.iter().map(|point| point.place).collect(),
        ),
        doubles(TableName::ShapWeight, "The weight of each point.", points.iter().map(|point| point.weight).collect()),
        Array::of_starts(
            TableName::ShapFirstFeature,
            "Where each group's features start.",
            shap.groups.iter().map(Vec::len),
        ),
        Array::of_indices(TableName::ShapFeature, "The features of each group.", features),
        Array::of_indices(
            TableName::ShapBlendedSlot,
            "For each group whose splits blend, 1 more than its place among the tested values.",
            shap.groups.iter().zip(&shap.blends).map(blended_slot),
        ),
    ]);
    arrays
}
