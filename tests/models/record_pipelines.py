"""Records whole models that take raw columns: pipelines, calibrations, thresholds and CatBoost's categories.

Needs scikit-learn 1.9, imbalanced-learn, xgboost, lightgbm, catboost and pandas.
"""

import pickle

import catboost
import lightgbm
import numpy as np
import pandas as pd
import xgboost
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from recording import HERE, NAMES, ROWS, TWO, VALUE, VIEWS, X, record, save
from sklearn import calibration, compose, decomposition, ensemble, feature_selection, impute, model_selection, tree
from sklearn import preprocessing as pre
from sklearn.pipeline import make_pipeline

pd.options.future.infer_string = False
NUMBERS = ["door width", "gap"]
SMALL = {"max_depth": 3, "random_state": 0}
XGB = {"n_estimators": 3, "max_depth": 3}
LGB = {"n_estimators": 2, "num_leaves": 5, "verbose": -1, "min_data_per_group": 5}
CAT = {"iterations": 12, "depth": 3, "verbose": 0, "allow_writing_files": False, "thread_count": 1}


def as_text(table):
    """Every fifth row to predict has a wood that training never saw."""
    wood = table.wood.astype(object)
    return table.assign(wood=wood.mask(table.index % 5 == 0, "teak") if table is ROWS else wood)


def with_hinges(table):
    """CatBoost takes no missing category."""
    hinge = np.array(["brass", "iron", "steel"])[(table["door width"].fillna(0) * 2).astype(int) % 3]
    return table.assign(wood=as_text(table).wood.fillna("unsaid"), hinge=hinge)


def with_postcodes(table):
    return table.assign(wood=table.wood.map({"ash": 10001, "elm": 94105, "oak": 250000, "yew": 2139}).astype(float))


VIEWS["text"] = as_text
VIEWS["hinges"] = with_hinges
VIEWS["postcodes"] = with_postcodes
VIEWS["marked"] = lambda table: VIEWS["numbers"](table).fillna(-999)
VIEWS["ordered"] = lambda table: table.assign(
    wood=table.wood.cat.reorder_categories(["yew", "oak", "elm", "ash"], True)
)


def by_column(for_numbers, for_wood, **settings):
    return compose.make_column_transformer((for_numbers, NUMBERS), (for_wood, ["wood"]), **settings)


def usual_steps(**settings):
    numbers = make_pipeline(impute.SimpleImputer(strategy="median"), pre.StandardScaler())
    wood = make_pipeline(impute.SimpleImputer(strategy="most_frequent"), pre.OneHotEncoder(handle_unknown="ignore"))
    return by_column(numbers, wood, **settings)


def forest():
    return ensemble.RandomForestClassifier(3, **SMALL)


def boost(kind=ensemble.GradientBoostingClassifier):
    return kind(n_estimators=3, **SMALL)


def halved(values):
    return values / 2


def beside(**others):
    return lambda model, path: path.write_bytes(pickle.dumps({"model": model, **others}))


def whole(name, model, view, y, **fitting):
    record(f"{name}.joblib", model, view, y, 3, **fitting)


whole("pipeline-usual", make_pipeline(usual_steps(), forest()), "text", NAMES)
indicated = make_pipeline(impute.SimpleImputer(add_indicator=True), pre.RobustScaler())
ordinal = pre.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=9)
whole("pipeline-ordinal", make_pipeline(by_column(indicated, ordinal), boost()), "text", TWO)
curved = make_pipeline(pre.MinMaxScaler(clip=True), pre.FunctionTransformer(np.log1p), pre.PowerTransformer())
histogram = ensemble.HistGradientBoostingRegressor(max_iter=3, **SMALL)
whole("pipeline-curves", make_pipeline(by_column(curved, pre.TargetEncoder()), histogram), "text", VALUE)
binned = make_pipeline(impute.SimpleImputer(), pre.KBinsDiscretizer(3, strategy="uniform"))
infrequent = pre.OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=4, drop="first")
selected = make_pipeline(by_column(binned, infrequent), feature_selection.SelectKBest(k=6), forest())
whole("pipeline-bins", selected, "text", TWO)
sparse = by_column(impute.SimpleImputer(), pre.OneHotEncoder(handle_unknown="ignore"), sparse_threshold=1)
whole("pipeline-sparse", make_pipeline(sparse, xgboost.XGBClassifier(**XGB)), "text", TWO)
sampled = make_sampling_pipeline(usual_steps(), RandomOverSampler(random_state=0), lightgbm.LGBMClassifier(**LGB))
whole("pipeline-search", model_selection.GridSearchCV(sampled, {"lgbmclassifier__max_depth": [2, 3]}), "text", NAMES)


# These round otherwise than doubles do, and XGBoost's thresholds are the very values that they gave.
wide = {"n_estimators": 12, "max_depth": 4}
VIEWS["f32"] = lambda table: (VIEWS["whole"](table).round(1) * 10 + 70).round().astype("float32")
VIEWS["i8"] = lambda table: VIEWS["f32"](table).astype("int8")
jagged = VALUE + np.sin(VIEWS["f32"](X)["door width"].to_numpy(float) * 2)
for name, view, step in [
    ("standard", "f32", pre.StandardScaler()),
    ("min-max", "f32", pre.MinMaxScaler()),
    ("log", "i8", pre.FunctionTransformer(np.log1p)),
]:
    whole(f"pipeline-{view}-{name}", make_pipeline(step, xgboost.XGBRegressor(**wide)), view, jagged)
coded = make_pipeline(impute.SimpleImputer(), lightgbm.LGBMRegressor(**LGB))
whole("pipeline-codes", coded, "codes", VALUE, lgbmregressor__categorical_feature=[2])
VIEWS["typed"] = lambda table: table.assign(wood=table.wood.isin(["ash", "oak"]))[["gap", "wood"]]
whole("pipeline-typed", make_pipeline(pre.OneHotEncoder(handle_unknown="ignore"), forest()), "typed", TWO)

sigmoid = calibration.CalibratedClassifierCV(make_pipeline(usual_steps(), boost()), cv=2)
whole("output-sigmoid", sigmoid, "text", TWO)
isotonic = calibration.CalibratedClassifierCV(forest(), method="isotonic", cv=2)
whole("output-isotonic", make_pipeline(usual_steps(), isotonic), "text", NAMES)
fixed = model_selection.FixedThresholdClassifier(make_pipeline(usual_steps(), forest()), threshold=0.8)
whole("output-threshold", fixed, "text", TWO)
tuned = model_selection.TunedThresholdClassifierCV(sigmoid, scoring="precision", cv=2)
whole("output-tuned", tuned, "text", TWO)
regressor = make_pipeline(usual_steps(), boost(ensemble.GradientBoostingRegressor))
whole(
    "output-log", compose.TransformedTargetRegressor(regressor, func=np.log1p, inverse_func=np.expm1), "text", VALUE + 3
)
whole("output-power", compose.TransformedTargetRegressor(regressor, transformer=pre.PowerTransformer()), "text", VALUE)

with_hinges(X).assign(fit=NAMES).to_csv(HERE / "doors.csv", index=False)
categories = {"cat_features": ["wood", "hinge"]}
hinged = VALUE + 3 * ((with_hinges(X).hinge == "iron") == X.wood.isin(["ash", "yew"]))
record("catboost-categories.cbm", catboost.CatBoostRegressor(**CAT), "hinges", hinged, **categories, data="doors.csv")
whole(
    "catboost-pickled",
    catboost.CatBoostClassifier(**CAT, one_hot_max_size=3),
    "hinges",
    NAMES,
    **categories,
    data="doors.csv",
)
VIEWS["padded"] = lambda table: with_hinges(table).assign(wood=" " + with_hinges(table).wood)
record(
    "catboost-padded.cbm", catboost.CatBoostRegressor(**CAT), "padded", hinged, **categories, data="doors-padded.csv"
)
VIEWS["padded"](X).to_csv(HERE / "doors-padded.csv", index=False)
scaled = catboost.CatBoostRegressor(**{**CAT, "iterations": 2}).fit(VIEWS["numbers"](X), VALUE)
scaled.set_scale_and_bias(0.3, [2.0])
record("catboost-scaled.cbm", scaled, "numbers", None)

isolation = ensemble.IsolationForest(n_estimators=3, max_samples=16, contamination=0.2, random_state=0)
whole("sklearn-isolation", isolation, "whole", TWO)
record("sklearn-dict.pkl", tree.DecisionTreeRegressor(**SMALL), "numbers", VALUE, beside(rows=np.arange(3)))
whole("xgboost-marker", xgboost.XGBClassifier(**XGB, missing=-999), "marked", TWO)
record("xgboost-marker.json", xgboost.XGBClassifier(**XGB, missing=-999), "marked", TWO, missing_value=-999)
whole("lightgbm-ordered", lightgbm.LGBMRegressor(**LGB), "ordered", VALUE)
record("lightgbm-postcodes.txt", lightgbm.LGBMRegressor(**LGB), "postcodes", VALUE, categorical_feature=["wood"])

stump = tree.DecisionTreeRegressor(max_depth=1)
record("refused-scaler.pkl", stump, "numbers", VALUE, beside(scaler=pre.StandardScaler()))
record("refused-two-models.pkl", stump, "numbers", VALUE, beside(spare=tree.DecisionTreeRegressor()))
whole("refused-function", make_pipeline(pre.FunctionTransformer(halved), stump), "numbers", VALUE)
record("refused-beside-function.pkl", stump, "numbers", VALUE, beside(transform=np.log1p))
folding = [make_pipeline(pre.StandardScaler(with_std=False), pre.FunctionTransformer(np.abs)) for _ in range(31)]
tent = make_pipeline(*folding, stump).fit(VIEWS["whole"](X), VALUE)
for step, depth in zip(folding, range(1, 32), strict=True):
    step[0].mean_[:] = 0.5**depth
whole("refused-tent", tent, "whole", None)
reduced = make_pipeline(decomposition.PCA(1), stump)
whole("refused-pca", reduced, "whole", VALUE)
# As that refusal advises.
save(reduced[-1], HERE / "imported" / "pipeline-as-advised.joblib", 3)
