"""Records one small model of each kind.

Needs scikit-learn, xgboost, lightgbm, catboost, pandas, lz4, onnxruntime, onnxmltools and skl2onnx.
"""

import catboost
import lightgbm
import numpy as np
import onnx
import onnxmltools
import skl2onnx
import xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from recording import NAMES, THREE, TWO, VALUE, VIEWS, X, record
from sklearn import ensemble, tree


def from_sklearn(model, path):
    onnx.save(skl2onnx.to_onnx(model, np.zeros((1, 3), np.float32)), path)


def from_lightgbm(model, path):
    onnx.save(onnxmltools.convert_lightgbm(model, initial_types=[("X", FloatTensorType([None, 3]))]), path)


def version_5(_, path):
    """No converter writes this operator yet."""

    def tensor(values, kind=np.float32):
        return onnx.numpy_helper.from_array(np.array(values, kind))

    node = onnx.helper.make_node(
        "TreeEnsemble", ["X"], ["Y"], domain="ai.onnx.ml", n_targets=1, aggregate_function=0, tree_roots=[0, 2],
        nodes_modes=tensor([2, 6, 1], np.uint8), nodes_featureids=[0, 2, 1], nodes_splits=tensor([0.5, 0, 1]),
        membership_values=tensor([0, 2, np.nan]), nodes_missing_value_tracks_true=[1, 0, 0],
        nodes_truenodeids=[1, 1, 3], nodes_trueleafs=[0, 1, 1], nodes_falsenodeids=[0, 2, 4], nodes_falseleafs=[1] * 3,
        leaf_targetids=[0] * 5, leaf_weights=tensor([1, 2, 4, 8, 16]),
    )  # fmt: skip
    x, y = (onnx.helper.make_tensor_value_info(name, 1, [None, width]) for name, width in [("X", 3), ("Y", 1)])
    graph, opsets = onnx.helper.make_graph([node], "doors", [x], [y]), [onnx.helper.make_opsetid("ai.onnx.ml", 5)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=10), path)


XGB = {"n_estimators": 2, "max_depth": 2, "enable_categorical": True, "max_cat_to_onehot": 1}
record("xgboost-categories.json", xgboost.XGBClassifier(**XGB), "all", TWO)
record("xgboost-codes.json", xgboost.XGBRegressor(**XGB, feature_types=["q", "q", "c"]), "codes", VALUE)
record(
    "xgboost-dart.ubj",
    xgboost.XGBRegressor(**XGB, booster="dart", rate_drop=1, objective="count:poisson"),
    "all",
    VALUE + 3,
)
record("xgboost-vector.pkl", xgboost.XGBClassifier(**XGB, multi_strategy="multi_output_tree"), "numbers", THREE)
stopped = xgboost.XGBClassifier(n_estimators=9, max_depth=1, early_stopping_rounds=1)
record("xgboost-stopped.json", stopped, "numbers", TWO, eval_set=[(VIEWS["numbers"](X), 1 - TWO)], verbose=False)

LGB = {"n_estimators": 2, "num_leaves": 5, "verbose": -1, "min_data_per_group": 5}
record("lightgbm-categories.txt", lightgbm.LGBMClassifier(**LGB), "all", TWO)
record("lightgbm-zeros.txt", lightgbm.LGBMRegressor(**LGB, zero_as_missing=True), "numbers", VALUE)
forest = lightgbm.LGBMClassifier(**LGB, boosting_type="rf", subsample=0.6, subsample_freq=1)
record("lightgbm-forest.joblib", forest, "all", NAMES, ("lz4", 3))
record("refused-linear.txt", lightgbm.LGBMRegressor(**LGB, linear_tree=True), "numbers", VALUE)

SMALL = {"max_depth": 3, "random_state": 0}
record("sklearn-tree.pkl", tree.DecisionTreeClassifier(**SMALL), "numbers", NAMES, 2)
record("sklearn-forest.joblib", ensemble.RandomForestClassifier(3, **SMALL), "numbers", NAMES)
record("sklearn-zlib.joblib", tree.DecisionTreeRegressor(**SMALL), "numbers", VALUE, 3)
record("sklearn-extra.joblib", ensemble.ExtraTreesRegressor(2, **SMALL), "numbers", VALUE, ("bz2", 3))
record("sklearn-boost.joblib", ensemble.GradientBoostingClassifier(n_estimators=2, **SMALL), "whole", NAMES, ("xz", 3))
record("sklearn-histogram.pkl", ensemble.HistGradientBoostingClassifier(max_iter=2, **SMALL), "all", TWO, 5)

CAT = {"iterations": 2, "depth": 2, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
record(
    "catboost-classes.json", catboost.CatBoostClassifier(**CAT, nan_mode="Max"), "numbers", NAMES, {"format": "json"}
)
record(
    "catboost-nested.json",
    catboost.CatBoostRegressor(**CAT, grow_policy="Depthwise"),
    "numbers",
    VALUE,
    {"format": "json"},
)

record("forest.onnx", ensemble.RandomForestClassifier(3, **SMALL), "codes", TWO, from_sklearn)
record("histogram.onnx", ensemble.HistGradientBoostingClassifier(max_iter=2, **SMALL), "codes", NAMES, from_sklearn)
record("categories.onnx", lightgbm.LGBMRegressor(**LGB), "codes", VALUE, from_lightgbm, categorical_feature=[2])
record("version-5.onnx", tree.DecisionTreeRegressor(), "codes", VALUE, version_5)
