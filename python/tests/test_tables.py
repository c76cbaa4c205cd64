"""Each kind of table and column gives the same answers, or an error that names the column."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import treegen
from numpy.testing import assert_allclose, assert_array_equal

KINDS = {
    "pandas": lambda frame: frame,
    "other columns and order": lambda frame: frame.assign(notes=[{}] * len(frame)).iloc[:, ::-1],
    "objects": lambda frame: frame.astype(object),
    "nullable": lambda frame: frame.convert_dtypes().astype({"city": "string[python]"}),
    "pyarrow types": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda frame: frame.astype("category"),
    "narrow types": lambda frame: frame.astype({"children": np.uint8, "owns home": np.int16}),
    "polars": pl.from_pandas,
    "polars categories": lambda frame: pl.from_pandas(frame).cast({"city": pl.Categorical}),
    "polars enum": lambda frame: pl.from_pandas(frame).cast({"city": pl.Enum(["Pune", "Oslo", "Lima", "San Jose"])}),
    "polars decimals": lambda frame: pl.from_pandas(frame).cast({"income": pl.Decimal(6, 1)}),
    "arrow": pa.Table.from_pandas,
    "arrow batch": pa.RecordBatch.from_pandas,
    "arrow chunks": lambda frame: pa.Table.from_batches(pa.Table.from_pandas(frame).to_batches(max_chunksize=33)),
    "arrow dictionaries": lambda frame: pa.Table.from_pandas(frame.astype("category")),
    "dict of lists": lambda frame: frame.to_dict("list"),
    "dict of series": lambda frame: frame.to_dict("series"),
    "records": lambda frame: frame.to_dict("records"),
    "series": lambda frame: [row[::-1] for _, row in frame.iterrows()],
    "named tuples": lambda frame: list(frame.iloc[:, ::-1].rename(columns={"owns home": "owns_home"}).itertuples()),
    "structured array": lambda frame: frame.to_records(),
    "polars with odd columns": lambda frame: pl.from_pandas(frame).with_columns(odd=pl.lit(1, pl.Int128)),
    "array of objects": lambda frame: frame.to_numpy(),
    "lists": lambda frame: frame.to_numpy().tolist(),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_the_answers_are_the_pipelines(kind, pipeline, loans):
    model = treegen.compile(pipeline)
    # The first row has missing values.
    for frame in (loans[0], loans[0][5:9], loans[0][:1]):
        assert_allclose(model.predict_proba(KINDS[kind](frame)), pipeline.predict_proba(frame), atol=1e-12)


def test_one_row_of_nulls(pipeline, loans):
    row = {"income": None, "city": None, "owns home": True, "children": 2}
    expected = pipeline.predict_proba(loans[0][:1].assign(**{"owns home": True, "children": 2}))
    for table in (row, pl.DataFrame([row]), pa.Table.from_pylist([row]), pd.DataFrame([row])):
        assert_allclose(treegen.compile(pipeline).predict_proba(table), expected)


def test_columns_that_are_named_by_numbers(numbers):
    frame = pd.DataFrame(numbers[0], columns=[3, 1, 0, 4, 2])
    tree = treegen.Classifier().fit(frame, numbers[1]).model_
    assert_array_equal(tree.predict_proba(frame[[0, 1, 2, 3, 4]]), tree.predict_proba(frame))


def test_no_rows(pipeline, loans):
    for empty in (loans[0][:0], pl.from_pandas(loans[0][:0]), pa.Table.from_pandas(loans[0][:0])):
        assert treegen.compile(pipeline).predict_proba(empty).shape == (0, 2)


def test_a_masked_value_is_missing(numbers):
    x, y = numbers
    model = treegen.Classifier().fit(x, y).model_
    masked = np.ma.array(np.nan_to_num(x, nan=99), mask=np.isnan(x))
    assert_array_equal(model.predict_proba(masked), model.predict_proba(x))


def test_dates_in_any_form():
    days = pd.date_range("2024-01-01", periods=40, freq="h")
    late = np.arange(40) >= 20
    tree = treegen.Classifier().fit(pd.DataFrame({"when": days}), late).model_
    in_tokyo = days.tz_localize("UTC").tz_convert("Asia/Tokyo")
    for when in (days.as_unit("s"), days.as_unit("ns"), in_tokyo, in_tokyo.astype(object), days.astype(str)):
        assert_array_equal(tree.predict(pd.DataFrame({"when": when})), late)
    assert_array_equal(tree.predict(pl.DataFrame({"when": days.to_numpy()})), late)
    assert_array_equal(tree.predict({"when": [datetime.date(2024, 1, 1), datetime.date(2024, 1, 2)]}), [False, True])


def test_long_whole_numbers_keep_their_digits():
    frame = pd.DataFrame({"code": [2**60, 2**60 + 1] * 5})
    tree = treegen.Classifier(nominal="code").fit(frame, [0, 1] * 5)
    assert tree.predict(frame[:2]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop(columns="city"), "needs column `city`, which this table lacks"),
        (lambda frame: frame.assign(income="high"), r"number in column `income`, but found `high` \(row 1,"),
        (lambda frame: frame.assign(city=1), "`city` holds numbers, and the model takes categories"),
        (lambda frame: frame.assign(income=pd.Timestamp(2020, 1, 1)), "`income` holds dates"),
        (lambda frame: frame.assign(income=1j), "`income` has the type complex128"),
        (lambda frame: frame.assign(city="LIMA"), "`merge_case=True`"),
        (lambda frame: pd.concat([frame, frame["city"]], axis=1), "two columns are called `city`"),
        (lambda frame: pl.from_pandas(frame).with_columns(city=[1]), "`city` has the type"),
        (lambda frame: frame.to_numpy()[:, :3], "3 columns with no names, and the model has 4 features"),
        (lambda frame: {**frame, "city": frame["city"][::-1]}, "different indexes"),
        (lambda frame: frame.to_numpy()[0], r"pass `\[row\]`"),
        (lambda frame: {**frame.to_dict("list"), "city": ["Lima"]}, "`city` has 1 row"),
    ],
)
def test_a_wrong_table_is_refused(change, message, pipeline, loans):
    with pytest.raises(treegen.TreegenError, match=message):
        treegen.compile(pipeline).predict(change(loans[0]))


def test_mixed_objects():
    tree = treegen.Classifier(min_leaf=1).fit(pd.DataFrame({"size": [1.0, 2.0, 3.0, 4.0]}), [0, 0, 1, 1]).model_
    assert tree.predict({"size": [decimal.Decimal("1.5"), "4", np.float32(3.5), 1]}).tolist() == [0, 1, 1, 0]
    with pytest.raises(TypeError, match="`size` holds a dict"):
        tree.predict({"size": [1, {}]})
