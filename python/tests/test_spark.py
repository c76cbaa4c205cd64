"""Both ways to run a model on Spark. They need `pip install pyspark`, and Java."""

import os
import sys

import lightgbm
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import treegen
from numpy.testing import assert_allclose, assert_array_equal

pyspark = pytest.importorskip("pyspark")


@pytest.fixture(scope="module")
def spark():
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    builder = pyspark.sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    session = builder.config("spark.sql.session.timeZone", "Asia/Tokyo").getOrCreate()
    yield session
    session.stop()


def queried(spark, model, frame, **options):
    table = pa.Table.from_pandas(frame.assign(id=range(len(frame))), preserve_index=False)
    spark.createDataFrame(table).createOrReplaceTempView("t")
    query = model.to_source("sql", dialect="spark", from_="t", **options)
    return spark.sql(query).toArrow().sort_by("id").to_pandas()


def test_the_query_of_each_kind_of_model(spark, pipeline, loans):
    frame, y = loans
    booster = lightgbm.LGBMClassifier(verbose=-1).fit(frame.astype({"city": "category"}), y)
    models = [treegen.Classifier().fit(frame, y).model_, treegen.compile(pipeline), treegen.compile(booster, frame)]
    for model in models:
        scored = queried(spark, model, frame, probabilities=True)
        assert_array_equal(scored["prediction"], model.predict(frame))
        assert_allclose(scored[["probability_late", "probability_paid"]], model.predict_proba(frame), atol=1e-9)


def test_text_stays_text(spark):
    texts = ["it's", "a\\b", "${env:HOME}", "line\nbreak", "`", "{x}", "é€😀"]
    frame = pd.DataFrame({"a`b.c": texts * 3})
    model = treegen.Classifier().fit(frame, texts * 3).model_
    assert queried(spark, model, frame, explain=True)["prediction"].tolist() == texts * 3
    with pytest.raises(treegen.TreegenError, match="for a variable"):
        treegen.Classifier().fit(frame.set_axis(["${x}"], axis=1), texts * 3).model_.to_source("sql", dialect="spark")


def test_columns_of_any_type(spark):
    hours = pd.date_range("2024-01-01", periods=48, freq="h")
    model = treegen.Regressor(prune="none").fit(pd.DataFrame({"x": hours}), np.arange(48)).model_
    for values in (hours.tz_localize("UTC"), hours.astype(str)):
        assert_array_equal(queried(spark, model, pd.DataFrame({"x": values}))["prediction"], np.arange(48))

    model = treegen.Regressor(prune="none").fit(pd.DataFrame({"x": [0.0, 1.0, 2.0]}), [0, 1, 2]).model_
    scored = queried(spark, model, pd.DataFrame({"x": [" 1 ", "2e0", "true", "-Infinity", "1d", "many"]}))
    assert_array_equal(scored["prediction"], [1, 2, 1, 0, np.nan, np.nan])


def test_the_pickled_model_in_map_in_arrow(spark, pipeline, loans):
    frame = loans[0].assign(id=range(len(loans[0])))
    rows = spark.createDataFrame(pa.Table.from_pandas(frame)).repartition(3)
    model = treegen.compile(pipeline, threads=1)

    def score(batches):
        for batch in batches:
            yield pa.record_batch({"id": batch["id"], "risk": model.predict_proba(batch)[:, 0]})

    scored = rows.mapInArrow(score, "id long, risk double").toArrow().sort_by("id")
    assert_allclose(scored["risk"], pipeline.predict_proba(loans[0])[:, 0], atol=1e-12)
