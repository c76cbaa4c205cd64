"""`treegen.compile` against the libraries' own answers."""

import multiprocessing
import pickle
import threading
import time
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import treegen
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

EXAMPLES = Path(__file__).parents[2] / "examples"
CLASSIFIERS = {
    "tree": DecisionTreeClassifier(random_state=0),
    "forest": RandomForestClassifier(10, random_state=0),
    "lightgbm": lightgbm.LGBMClassifier(n_estimators=11, verbose=-1),
    "xgboost": xgboost.XGBClassifier(n_estimators=11),
    "catboost": catboost.CatBoostClassifier(11, verbose=0, allow_writing_files=False),
}


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_arrays_of_each_type_order_and_size(name, numbers):
    x, y = numbers
    fitted = CLASSIFIERS[name].fit(x, y)
    model = treegen.compile(fitted)
    for dtype in (np.float64, np.float32):
        rows = x.astype(dtype)
        for view in (rows, np.asfortranarray(rows), rows[::2], rows[:1], rows[:15], rows[:100], rows[:50].tolist()):
            assert_allclose(model.predict_proba(view), fitted.predict_proba(np.array(view)), atol=1e-6)
            assert_array_equal(model.predict(view), fitted.predict(np.array(view)).ravel())
    assert model.predict_proba(x[:0]).shape == (0, 3)


def test_regression(numbers):
    x, y = numbers
    fitted = HistGradientBoostingRegressor(max_iter=20).fit(x, y)
    model = treegen.compile(fitted)
    assert_array_equal(model.predict(x), fitted.predict(x))
    assert not hasattr(model, "classes_")
    with pytest.raises(treegen.TreegenError, match="call `predict`"):
        model.predict_proba(x)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_array_is_not_copied(order, dtype, numbers):
    model = treegen.compile(CLASSIFIERS["lightgbm"].fit(*numbers))
    rows = np.array(np.tile(numbers[0], (50, 1)), dtype=dtype, order=order)
    tracemalloc.start()
    model.predict_proba(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 20


@pytest.mark.parametrize("labels", [["b", "a"], [True, False], [10, -3], ["10", "9"], [2.0, 1.0]])
def test_labels_keep_their_type(labels):
    fitted = DecisionTreeClassifier().fit([[0], [1]], labels)
    model = treegen.compile(fitted)
    assert model.predict([[0], [1]]).tolist() == labels
    assert model.classes_.dtype == fitted.classes_.dtype


def test_paths_and_options(tmp_path):
    names = ["setosa", "versicolor", "virginica"]
    flower = [[6.7, 3.0, 5.2, 2.3]]
    assert treegen.compile(EXAMPLES / "iris-xgboost.json").predict(flower).tolist() == [2]
    model = treegen.compile(str(EXAMPLES / "iris-xgboost.json"), labels=names)
    model.save(tmp_path / "model.json")
    assert treegen.compile(tmp_path / "model.json").predict(flower).tolist() == ["virginica"]
    assert treegen.compile(EXAMPLES / "iris.arff").predict(flower).tolist() == ["Iris-virginica"]


def test_a_threshold(pipeline, loans):
    frame, _ = loans
    model = treegen.compile(pipeline, threshold={"late": 0.21})
    assert_array_equal(model.predict(frame) == "late", pipeline.predict_proba(frame)[:, 0] >= 0.21)


def test_pickling_keeps_the_classes_and_the_options(pipeline, loans):
    rows = loans[0].assign(city=loans[0]["city"].str.upper())
    model = pickle.loads(pickle.dumps(treegen.compile(pipeline, merge_case=True, threads=1)))
    assert_array_equal(model.predict(rows), pipeline.predict(loans[0]))
    assert_array_equal(treegen.compile(model).predict(rows), pipeline.predict(loans[0]))
    assert model.threads == 1


def test_catboost_with_and_without_its_categories(loans):
    frame, y = loans
    frame = frame.fillna({"city": "none"})
    fitted = catboost.CatBoostClassifier(30, verbose=0, allow_writing_files=False, one_hot_max_size=1)
    fitted.fit(frame, y, cat_features=["city", "children"])
    rows = frame.replace({"city": {"Pune": "Kyiv"}})
    with pytest.warns(UserWarning, match="`data=`"):
        bare = treegen.compile(fitted)
    for model in (treegen.compile(fitted, data=frame), bare, pickle.loads(pickle.dumps(bare))):
        for some in (rows, rows[:1]):
            assert_allclose(model.predict_proba(some), fitted.predict_proba(some), atol=1e-12)
    assert_allclose(bare.predict_proba(rows.to_numpy().tolist()), fitted.predict_proba(rows), atol=1e-12)
    with pytest.raises(treegen.TreegenError, match="data="):
        bare.to_source()
    assert "LIMA" in treegen.to_source(fitted, data=frame)


def test_pandas_categories(loans):
    frame, y = loans
    frame = frame.astype({"city": "category", "children": pd.CategoricalDtype([3, 2, 1, 0])})
    y = y == "late"
    for fitted in (lightgbm.LGBMClassifier(verbose=-1), xgboost.XGBClassifier(enable_categorical=True)):
        fitted.fit(frame, y)
        assert_allclose(treegen.compile(fitted).predict_proba(frame), fitted.predict_proba(frame), atol=1e-6)
        with pytest.raises(treegen.TreegenError, match="`children` could be its categories or their codes"):
            treegen.compile(fitted).predict(frame.to_numpy())

    # This model knows the categories only by their codes.
    codes = frame.assign(city=frame["city"].cat.codes.replace(-1, np.nan), children=frame["children"].cat.codes)
    fitted = lightgbm.LGBMClassifier(verbose=-1).fit(codes, y, categorical_feature=["city", "children"])
    model = treegen.compile(fitted)
    by_text = frame.assign(children=codes["children"])
    assert_allclose(model.predict_proba(by_text), fitted.predict_proba(codes), atol=1e-12)
    with pytest.raises(treegen.TreegenError, match="numbers in column `children` or their codes"):
        model.predict(frame)


@pytest.mark.parametrize("classes", [2, 3])
def test_shap_values_have_the_shapes_of_the_shap_package(classes, numbers):
    x, y = numbers
    fitted = lightgbm.LGBMClassifier(n_estimators=11, verbose=-1).fit(x, y % classes)
    expected = fitted.predict(x, pred_contrib=True).reshape(len(x), -1, 6).transpose(0, 2, 1).squeeze()
    model = treegen.compile(fitted)
    for count in (1, len(x)):
        assert_allclose(model.shap_values(x[:count]), expected[:count, :5], atol=1e-10, strict=True)
    assert_allclose(model.expected_value, expected[0, 5])


def test_shap_values_follow_the_columns_of_the_frame(pipeline, loans):
    frame, _ = loans
    model = treegen.compile(pipeline)
    values = model.shap_values(frame)
    assert_allclose(values.sum(axis=1) + model.expected_value, pipeline.predict_proba(frame), atol=1e-12)
    reordered = model.shap_values(frame.assign(id=1).iloc[:, ::-1])
    assert_array_equal(reordered[:, :0:-1], values)
    assert not reordered[:, 0].any()


def test_refusals_say_why():
    with pytest.raises(treegen.TreegenError, match="LinearRegression"):
        treegen.compile(LinearRegression().fit([[1], [2]], [1, 2]))
    own = make_pipeline(FunctionTransformer(lambda x: x), DecisionTreeClassifier()).fit([[1], [2]], [1, 2])
    with pytest.raises(treegen.TreegenError, match="code of your own"):
        treegen.compile(own)
    with pytest.raises(treegen.TreegenError, match="cannot read nowhere.json"):
        treegen.compile("nowhere.json")
    with pytest.raises(treegen.TreegenError, match="`min_leaf=` cannot change a trained model"):
        treegen.compile(EXAMPLES / "iris-xgboost.json", min_leaf=2)
    with pytest.raises(treegen.TreegenError, match="threads"):
        treegen.compile(EXAMPLES / "iris-xgboost.json", threads=0)


def test_threads_share_a_model(pipeline, loans):
    model = treegen.compile(pipeline)
    with ThreadPoolExecutor(4) as pool:
        for answers in pool.map(model.predict, [loans[0]] * 8):
            assert_array_equal(answers, pipeline.predict(loans[0]))


def test_another_thread_runs_during_a_call(numbers):
    model = treegen.compile(CLASSIFIERS["forest"].fit(*numbers), threads=1)
    rows = np.tile(numbers[0], (30, 1))
    worker = threading.Thread(target=model.shap_values, args=[rows])
    turns = 0
    worker.start()
    while worker.is_alive():
        time.sleep(0)
        turns += 1
    assert turns > 20


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system does not fork")
def test_a_forked_process_has_threads_of_its_own(pipeline, loans):
    model = treegen.compile(pipeline)
    expected = model.predict(loans[0])
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(model.predict(loans[0]), expected), daemon=True
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        child.start()
    child.join(60)
    assert child.exitcode == 0
