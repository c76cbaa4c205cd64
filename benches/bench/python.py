"""Probabilities from the Python package on one thread, with all conversion counted, against the fastest peers."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import catboost
import daal4py
import lightgbm
import lleaves
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import treegen
import xgboost
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from . import tables
from .common import Setting, best_in_turns, print_table, seconds
from .whole_models import TRAINING_ROWS, usual_steps, with_two_classes

SIZES = (100_000, 1000, 30, 1)
ROUNDS = 5
# A round of small calls has this many rows, and no more than this many calls.
ROWS_PER_ROUND = 20_000
MOST_CALLS = {"array": 2000, "frame": 40}
TOLERANCE = 1e-5

Probabilities = Callable[[Any], Any]


def call_each(answer: Probabilities, batches: list[Any]) -> None:
    for batch in batches:
        answer(batch)


def measure(
    name: str, fitted: Any, rows: Any, peers: dict[str, Probabilities], data: Any = None
) -> Iterator[list[str]]:
    """Each call gets other rows than the last, so that no branch is learned."""
    model = treegen.compile(fitted, data=data, threads=1)
    if np.abs(model.predict_proba(rows[:5000]) - fitted.predict_proba(rows[:5000])).max() > TOLERANCE:
        raise RuntimeError(f"treegen gave wrong probabilities for {name}")
    for size in SIZES:
        count = min(max(ROWS_PER_ROUND // size, 1), MOST_CALLS["array" if len(peers) > 1 else "frame"])
        batches = [rows[first * size :][:size].copy() for first in range(count)]
        entrants = [partial(call_each, answer, batches) for answer in (model.predict_proba, *peers.values())]
        ours, *theirs = (1e9 * time / count / size for time in best_in_turns(entrants, ROUNDS))
        fastest, peer = min(zip(theirs, peers, strict=True))
        yield [name, f"{size:,}", f"{ours:,.0f}", peer, f"{fastest:,.0f}", f"{fastest / ours:.1f}×"]


def onedal(booster: Any) -> Probabilities:
    # Its conversion takes thresholds past both ends of a 32-bit float's range.
    with np.errstate(all="ignore"):
        return daal4py.mb.convert_model(booster).predict_proba


def of_boosters(x: Any, y: Any, folder: Path) -> Iterator[list[str]]:
    rows = x.astype(np.float32)
    with threadpool_limits(2):
        by_lightgbm = lightgbm.LGBMClassifier(verbose=-1).fit(x, y)
        by_xgboost = xgboost.XGBClassifier().fit(x, y).set_params(n_jobs=1)
    by_lightgbm.booster_.save_model(folder / "lightgbm.txt")
    compiled = lleaves.Model(folder / "lightgbm.txt")
    compiled.compile()
    peers: dict[str, Probabilities] = {
        "lleaves": partial(compiled.predict, n_jobs=1),
        "oneDAL": onedal(by_lightgbm.booster_),
    }
    yield from measure("LightGBM", by_lightgbm, rows.astype(np.float64), peers)
    booster = by_xgboost.get_booster()
    yield from measure("XGBoost", by_xgboost, rows, {"XGBoost": booster.inplace_predict, "oneDAL": onedal(booster)})


def of_other_libraries(setting: Setting) -> Iterator[list[str]]:
    x, y = tables.matrix(tables.read(setting.letter()))
    forest = RandomForestClassifier(random_state=1).fit(x, y)
    rows = x[np.random.default_rng(1).integers(len(x), size=SIZES[0])].astype(np.float32)
    yield from measure("Deep forest", forest, rows, {"scikit-learn": forest.predict_proba})

    frame, classes = with_two_classes(setting.mixed())
    x, y = frame[:TRAINING_ROWS], classes[:TRAINING_ROWS]
    texts = list(frame.select_dtypes(exclude="number"))
    booster = catboost.CatBoostClassifier(verbose=0, allow_writing_files=False).fit(x, y, cat_features=texts)
    yield from measure("CatBoost", booster, frame, {"CatBoost": partial(booster.predict_proba, thread_count=1)}, x)
    for name, last in {
        "Pipeline with boosting": HistGradientBoostingClassifier(random_state=1),
        "Pipeline with a forest": RandomForestClassifier(random_state=1),
    }.items():
        pipeline = make_pipeline(usual_steps(x), last).fit(x, y)
        yield from measure(name, pipeline, frame, {"scikit-learn": pipeline.predict_proba})


def by_kind_of_table(setting: Setting) -> Iterator[list[str]]:
    frame, classes = with_two_classes(setting.mixed())
    pipeline = make_pipeline(usual_steps(frame), HistGradientBoostingClassifier(random_state=1))
    model = treegen.compile(pipeline.fit(frame[:TRAINING_ROWS], classes[:TRAINING_ROWS]), threads=1)
    texts = list(frame.select_dtypes(exclude="number"))
    kinds: dict[str, Callable[[pd.DataFrame], Any]] = {
        "pandas, `object`": lambda rows: rows.astype(dict.fromkeys(texts, object)),
        "pandas, `str`": lambda rows: rows.astype(dict.fromkeys(texts, "str")),
        "pandas, `category`": lambda rows: rows.astype(dict.fromkeys(texts, "category")),
        "Polars": pl.from_pandas,
        "Arrow": pa.Table.from_pandas,
        "A dict of lists": lambda rows: rows.to_dict("list"),
    }
    for kind, convert in kinds.items():
        times = [seconds(partial(model.predict_proba, convert(frame[:size])), 15) / size for size in SIZES]
        yield [kind, *(f"{1e9 * time:,.0f}" for time in times)]


def run(setting: Setting) -> None:
    daal4py.daalinit(1)
    headings = ["ns per row", "Rows per call", "treegen", "Fastest peer", "Its time", "Speed-up"]
    with threadpool_limits(1):
        print_table(headings, of_boosters(*tables.matrix(tables.read(setting.numeric())), setting.folder))
        print_table(headings, of_other_libraries(setting))
        print_table(["ns per row", *(f"{size:,} per call" for size in SIZES)], by_kind_of_table(setting))
