"""`Classifier` and `Regressor`, as scikit-learn's users call them."""

import pickle
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import polars as pl
import pytest
import treegen
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks


def failed_checks(estimator):
    """docs/python.md lists these."""
    if isinstance(estimator, treegen.Classifier):
        return {}
    return {"check_sample_weight_equivalence_on_dense_data": "pruning puts a repeated row in several folds"}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([treegen.Classifier(), treegen.Regressor()], expected_failed_checks=failed_checks)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_tree_is_the_commands(loans, tmp_path):
    frame, y = loans
    frame.assign(outcome=y).to_csv(tmp_path / "loans.csv", index=False)
    command = [sys.executable, "-m", "treegen", "show", tmp_path / "loans.csv", "--max-leaves", "8"]
    expected = subprocess.check_output(command, encoding="utf-8")
    for table in (frame, pl.from_pandas(frame)):
        assert treegen.Classifier(max_leaves=8).fit(table, y).model_.show() == expected


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("algorithm", ["c45", "id3", "cart", "random", "compact", "forest", "boost"])
def test_every_learner(algorithm, loans):
    assert cross_val_score(treegen.Classifier(algorithm=algorithm), *loans, cv=2).mean() > 0.75


@pytest.mark.parametrize("algorithm", [None, "forest", "boost"])
def test_regression(algorithm, loans):
    frame = loans[0].dropna(subset="income")
    y = frame["income"] + 20 * (frame["city"] == "Oslo")
    assert cross_val_score(treegen.Regressor(algorithm=algorithm), frame, y, cv=2).mean() > 0.85


def test_a_search_in_other_processes(loans):
    grid = {"max_leaves": np.array([2, 12]), "binary": [True, False]}
    search = GridSearchCV(treegen.Classifier(), grid, scoring="roc_auc", cv=2, n_jobs=2).fit(*loans)
    assert search.best_params_["max_leaves"] == 12
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(loans[0]), search.predict(loans[0]))
    assert_array_equal(treegen.compile(search).predict(loans[0]), search.predict(loans[0]))


def test_a_number_is_a_columns_position_from_0(loans, numbers):
    assert treegen.Classifier(ignore=[0, "city"]).fit(*loans).model_.features == ["owns home", "children"]
    assert "column_2" not in treegen.Classifier(ignore=1).fit(*numbers).model_.features
    with pytest.raises(treegen.TreegenError, match="`ignore=` has 5"):
        treegen.Classifier(ignore=[5]).fit(*numbers)


def test_sample_weights(loans):
    frame, y = loans
    weights = np.where(y == "late", 5.0, 1.0)
    by_row = treegen.Classifier().fit(frame, y, sample_weight=weights).predict(frame)
    assert (by_row == "late").sum() > (treegen.Classifier().fit(frame, y).predict(frame) == "late").sum()
    with pytest.warns(UserWarning, match="check `y`, add columns"):
        mean = treegen.Regressor().fit([[0], [0]], [0, 10], sample_weight=[1, 3]).predict([[0]])
    assert_allclose(mean, [7.5])
    with pytest.raises(treegen.TreegenError, match="not negative"):
        treegen.Classifier().fit(frame, y, sample_weight=weights - 2)


def test_class_weights(loans):
    def lates(**options):
        return (treegen.Classifier(max_leaves=4, **options).fit(*loans).predict(loans[0]) == "late").sum()

    assert lates(class_weight={"late": 5}) > lates()
    assert lates(class_weight="balanced") == lates(balance=True)


def test_labels_that_numpy_sorts_as_text():
    x = np.arange(9.0).reshape(-1, 1)
    y = np.repeat(["9", "10", "100"], 3)
    tree = treegen.Classifier().fit(x, y)
    assert_array_equal(tree.predict(x), y)
    assert_array_equal(tree.classes_[tree.predict_proba(x).argmax(axis=1)], y)


def test_an_unseen_category_is_missing_and_is_told(loans):
    tree = treegen.Classifier().fit(*loans)
    with pytest.warns(UserWarning, match="3 rows in column `city`"):
        unseen = tree.predict_proba(loans[0][:3].assign(city="Kyiv"))
    assert_array_equal(unseen, tree.predict_proba(loans[0][:3].assign(city=None)))


def test_messages_spell_options_as_keywords(loans):
    with pytest.raises(treegen.TreegenError, match="`trees=`") as caught:
        treegen.Classifier(algorithm="c45", trees=5).fit(*loans)
    assert "--" not in str(caught.value)
    with pytest.raises(treegen.TreegenError, match="`prune=` cannot be `false`"):
        treegen.Classifier(prune=False).fit(*loans)
    with pytest.raises(TypeError, match="n_estimators"):
        treegen.Classifier(n_estimators=5)
    with pytest.raises(treegen.TreegenError, match="missing label"):
        treegen.Classifier().fit(loans[0], pd.Series([None, *loans[1][1:]]))


def test_a_notebook_gets_the_tree(loans):
    tree = treegen.Classifier(max_leaves=4)
    assert "image/svg+xml" not in tree._repr_mimebundle_()
    picture = tree.fit(*loans)._repr_mimebundle_()["text/html"]
    assert "<svg" in picture and "owns home" in picture
    assert repr(tree) == "Classifier(max_leaves=4)"


LONG_FIT = """
import time, numpy as np, treegen
x = np.random.default_rng(1).normal(size=(20_000, 20))
forest = treegen.Classifier(algorithm="forest", trees=2000, max_leaves=500)
try:
    print(flush=True)
    forest.fit(x, x[:, 0] * x[:, 1] > 0)
except KeyboardInterrupt:
    # The threads are free again.
    print(treegen.Classifier().fit(x[:50], x[:50, 0] > 0).score(x[:50], x[:50, 0] > 0))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a Unix signal")
def test_ctrl_c_stops_a_fit():
    child = subprocess.Popen(
        [sys.executable, "-c", LONG_FIT], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    try:
        child.stdout.readline()
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60) == ("1.0\n", "")
    finally:
        child.kill()
