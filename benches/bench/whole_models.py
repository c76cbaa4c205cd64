"""Models that take raw columns, as generated code and in their own libraries: pipelines, and CatBoost's categories."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import catboost
import joblib
import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from . import native, tables
from .common import Setting, best_in_turns, model, print_table, seconds, treegen

TRAINING_ROWS = 20_000
TIMED_ROWS = 100_000
ROUNDS = 5


def usual_steps(frame: pd.DataFrame) -> Any:
    numbers = list(frame.select_dtypes("number"))
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), list(frame.drop(columns=numbers))),
    )


def as_numbers(frame: pd.DataFrame, saved: Path) -> Any:
    """The rows as `from_row` takes them. A category that the model does not list is its last, `other`."""
    columns = []
    for feature in model(saved)["schema"]["features"]:
        column = frame[feature["name"]]
        if categories := feature.get("categories"):
            column = column.map({name: index for index, name in enumerate(categories)}).fillna(len(categories) - 1)
        columns.append(column.to_numpy(float))
    return np.column_stack(columns)


def measure(name: str, file: Path, data: Path, frame: pd.DataFrame, library: Callable[[], Any]) -> list[str]:
    saved = file.with_suffix(".json")
    treegen("train", file, "--data", data, "-o", saved)
    source = file.with_suffix(".c")
    generating = seconds(lambda: treegen(file, "--data", data, "--batch", "-o", source))
    rows = as_numbers(frame, saved)
    plain, tuned = (native.ours(saved, rows, "c", is_native) for is_native in (False, True))
    ours = [plain.one, plain.batch, tuned.batch]
    with threadpool_limits(1):
        labels = library()
        if wrong := sum(np.count_nonzero(answers() != labels) for answers in ours):
            raise RuntimeError(f"the code gave {wrong} wrong answers for {name}")
        theirs, *times = (1e9 * time / len(frame) for time in best_in_turns([library, *ours], ROUNDS))
    cells = [f"{time:,.0f} ({theirs / time:.1f}×)" for time in times]
    costs = [f"{generating:.1f}", f"{source.stat().st_size / 1e6:.1f}", f"{plain.compile_seconds:.1f}"]
    return [name, *cells, f"{theirs:,.0f}", *costs]


def with_two_classes(path: Path) -> tuple[pd.DataFrame, Any]:
    """The features with their categories as text, and whether each class is in the upper half of the classes."""
    table = tables.read(path)
    classes, labels = pd.factorize(table.iloc[:, -1], sort=True)
    frame = table.iloc[:, :-1]
    texts = {name: frame[name].astype(object).fillna("unsaid") for name in frame.select_dtypes("category")}
    return frame.assign(**texts), 2 * classes // len(labels)


def measure_catboost(name: str, table: Path, folder: Path) -> list[str]:
    frame, classes = with_two_classes(table)
    x, y = frame[:TRAINING_ROWS], classes[:TRAINING_ROWS]
    x.to_csv(data := folder / "training.csv", index=False)
    texts = list(frame.select_dtypes(exclude="number"))
    booster = catboost.CatBoostClassifier(verbose=0, allow_writing_files=False).fit(x, y, cat_features=texts)
    booster.save_model(str(file := folder / "catboost.cbm"))
    frame = frame.sample(TIMED_ROWS, replace=True, random_state=1)
    pool = catboost.Pool(frame, cat_features=texts)
    return measure(name, file, data, frame, lambda: booster.predict(pool, thread_count=1))


def measured(setting: Setting) -> Iterator[list[str]]:
    yield measure_catboost("CatBoost", setting.mixed(), setting.folder)
    if setting.corpus:
        yield measure_catboost("CatBoost, credit-g", setting.table("credit-g"), setting.folder)

    frame, classes = with_two_classes(setting.mixed())
    x, y = frame[:TRAINING_ROWS], classes[:TRAINING_ROWS]
    x.to_csv(data := setting.folder / "training.csv", index=False)
    for name, last in {
        "Pipeline, forest": RandomForestClassifier(random_state=1),
        "Pipeline, calibrated boosting": CalibratedClassifierCV(HistGradientBoostingClassifier(random_state=1)),
    }.items():
        pipeline = make_pipeline(usual_steps(x), last).fit(x, y)
        joblib.dump(pipeline, file := setting.folder / "pipeline.joblib")
        yield measure(name, file, data, frame, partial(pipeline.predict, frame))


def run(setting: Setting) -> None:
    times = ["C, one row", "C, batch", "C, native batch", "library"]
    print_table(["ns per row", *times, "Seconds to generate", "MB of C", "Seconds to compile"], measured(setting))
