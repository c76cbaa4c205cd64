"""Records models whose columns, settings or files are out of the ordinary.

Needs scikit-learn 1.10, xgboost, lightgbm, catboost, pandas and dill.
"""

import catboost
import dill
import lightgbm
import numpy as np
import pandas as pd
import xgboost
from recording import HERE, THREE, TWO, VALUE, VIEWS, X, record, save
from scipy import sparse
from sklearn import calibration, ensemble, model_selection, tree


def respelt(*names):
    return lambda table: table.assign(wood=table.wood.cat.rename_categories(names))


def with_dill(model, path):
    path.write_bytes(dill.dumps(model))


VIEWS["padded"] = respelt(" ?", " a", "a", "01")
VIEWS["nan"] = respelt("a", "b", "c", "nan")
VIEWS["dummies"] = lambda table: pd.get_dummies(table, dtype=bool)
VIEWS["booleans"] = lambda table: table.assign(wood=pd.Categorical(table.wood.isin(["ash", "oak"])))
VIEWS["fractions"] = lambda table: table.assign(wood=table.wood.cat.codes + 1.5)
VIEWS["none"] = lambda table: table.assign(wood=table.wood.astype(object).where(table.wood.notna(), None))
VIEWS["flag"] = lambda table: table.assign(gap=(table.gap == 0) * 1, wood=VIEWS["booleans"](table).wood.map(str))
VIEWS["ordered"] = lambda table: table.assign(
    gap=pd.Categorical(table.gap + 2, ordered=True), wood=table.wood.cat.codes.clip(0)
)
NUMBERS = VIEWS["numbers"](X)

SMALL = {"max_depth": 3, "random_state": 0, "categorical_features": "from_dtype"}
record("sklearn-sets.joblib", ensemble.RandomForestRegressor(2, **SMALL), "all", VALUE, 3)
record("sklearn-hashes.joblib", ensemble.ExtraTreesClassifier(3, **SMALL), "all", THREE, 3)
record("sklearn-sets.pkl", tree.DecisionTreeClassifier(**SMALL), "booleans", TWO, 4)
record("sklearn-nan.joblib", ensemble.HistGradientBoostingRegressor(max_iter=2, **SMALL), "nan", VALUE, 3)
record("sklearn-dill", tree.DecisionTreeRegressor(max_depth=2), "numbers", VALUE, with_dill)
record("refused-none.joblib", tree.DecisionTreeRegressor(max_depth=2, categorical_features=[2]), "none", VALUE, 3)
search = model_selection.GridSearchCV(tree.DecisionTreeRegressor(), {"max_depth": [1]}, cv=2, refit=False)
record("refused-search.joblib", search, "numbers", VALUE, 3)
save(ensemble.RandomForestClassifier(), HERE / "imported" / "refused-unfitted.joblib", 3)

# This version calibrates a booster's probabilities, where earlier ones calibrate its decision function.
for method, target in [("isotonic", TWO), ("sigmoid", THREE)]:
    booster = ensemble.HistGradientBoostingClassifier(max_iter=2, max_depth=2)
    calibrated = calibration.CalibratedClassifierCV(booster, method=method, cv=2, ensemble=False)
    record(f"output-{method}-1.10.joblib", calibrated, "numbers", target, 3)

LGB = {"n_estimators": 2, "num_leaves": 5, "verbose": -1, "min_data_per_group": 5}
record("lightgbm-padded.joblib", lightgbm.LGBMRegressor(**LGB), "padded", VALUE, 3)
record("lightgbm-flag.joblib", lightgbm.LGBMRegressor(**LGB), "flag", VALUE, 3)
record("lightgbm-fractions.joblib", lightgbm.LGBMRegressor(**LGB), "fractions", VALUE, 3, categorical_feature=["wood"])
record("refused-ordered.joblib", lightgbm.LGBMRegressor(**LGB), "ordered", VALUE, 3, categorical_feature=["wood"])
hasty = lightgbm.LGBMClassifier(**LGB, pred_early_stop=True, pred_early_stop_freq=1, pred_early_stop_margin=0.1)
record("refused-early-stop.joblib", hasty, "numbers", TWO, 3)
record("lightgbm-as-advised.joblib", hasty.set_params(pred_early_stop=False), "numbers", None, 3)

XGB = {"n_estimators": 2, "max_depth": 2}
record("xgboost-dummies.json", xgboost.XGBClassifier(**XGB), "dummies", TWO)
record("xgboost-dill", xgboost.XGBRegressor(**XGB), "numbers", VALUE, with_dill)
one_hot = sparse.csr_matrix(pd.get_dummies(X.wood).to_numpy(np.float32))
save(xgboost.XGBRegressor(**XGB).fit(one_hot, VALUE), HERE / "imported" / "cautioned-sparse.json", None)

CAT = {"iterations": 2, "depth": 2, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
parts = [catboost.CatBoostRegressor(**CAT, random_seed=seed).fit(NUMBERS, VALUE) for seed in (1, 2)]
record("catboost-sum.json", catboost.sum_models(parts), "numbers", None, {"format": "json"})
narrow = catboost.CatBoostRegressor(**CAT, ignored_features=[0]).fit(NUMBERS, VALUE)
narrow.drop_unused_features()
record("catboost-dropped.json", narrow, "numbers", None, {"format": "json"})
