"""Records models from old versions. Needs Python 3.8 with pandas, and one run for each of these sets:

scikit-learn==0.22.2.post1 xgboost==0.90 lightgbm==2.0.12
scikit-learn==0.23.2 xgboost==1.0.2
scikit-learn==1.0.2 xgboost==1.5.2
scikit-learn==1.3.2 xgboost==1.7.6
"""

import sklearn
import xgboost
from recording import HERE, NAMES, TWO, VALUE, VIEWS, X, record
from sklearn import ensemble
from sklearn.experimental import enable_hist_gradient_boosting  # noqa: F401

SMALL = {"max_depth": 2, "random_state": 0}
XGB = {"n_estimators": 2, "max_depth": 2}

if sklearn.__version__.startswith("0.22"):
    import lightgbm

    record("sklearn-0.22-forest.joblib", ensemble.RandomForestClassifier(2, **SMALL), "whole", NAMES, 3)
    record("sklearn-0.22-boost.joblib", ensemble.GradientBoostingRegressor(n_estimators=2, **SMALL), "whole", VALUE, 3)
    histogram = ensemble.HistGradientBoostingClassifier(max_iter=2, **SMALL)
    record("sklearn-0.22-histogram.joblib", histogram, "numbers", NAMES, 3)
    record("lightgbm-2.0.txt", lightgbm.LGBMRegressor(n_estimators=2, num_leaves=4), "numbers", VALUE)
    record("refused-xgboost-0.90.joblib", xgboost.XGBRegressor(**XGB), "numbers", VALUE, 3)
    record("refused-xgboost-0.90.bin", xgboost.XGBRegressor(**XGB), "numbers", VALUE)
elif xgboost.__version__.startswith("1.0"):
    record("xgboost-1.0.json", xgboost.XGBClassifier(**XGB), "numbers", NAMES)
    # As the refusal of the old file advises.
    booster = xgboost.Booster(model_file=str(HERE / "imported" / "refused-xgboost-0.90.bin"))
    booster.save_model(str(HERE / "imported" / "converted-xgboost-0.90.json"))
elif xgboost.__version__.startswith("1.7"):
    VIEWS["filled"] = lambda table: table.assign(wood=table.wood.astype(object).fillna("unsaid").astype("category"))
    categorical = xgboost.XGBRegressor(**XGB, enable_categorical=True, tree_method="hist")
    record("xgboost-1.7.json", categorical, "filled", VALUE, data="doors.csv")
else:
    stopped = xgboost.XGBClassifier(n_estimators=9, max_depth=1, num_parallel_tree=2)
    watched = {"eval_set": [(VIEWS["numbers"](X), 2 - TWO)], "early_stopping_rounds": 1, "verbose": False}
    record("xgboost-1.5.json", stopped, "numbers", TWO + 1, **watched)
