"""This build against an earlier one, which take turns on the same tables and models."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from . import native, tables
from .common import TREEGEN, Setting, best_in_turns, call, print_table

ROWS = 100_000
LEARNERS = [
    "--algorithm c45",
    "--algorithm boost --trees 100 --max-leaves 31",
    "--algorithm forest --trees 100",
    "--algorithm compact --max-leaves 16",
]


def row(name: str, pair: list[Callable[[], object]], rounds: int, unit: float) -> list[str]:
    earlier, now = best_in_turns(pair, rounds)
    return [name, f"{earlier * unit:,.1f}", f"{now * unit:,.1f}", f"{earlier / now:.2f}×"]


def training(setting: Setting, commands: list[Path]) -> Iterator[list[str]]:
    saved = setting.folder / "model.json"
    for table in (setting.numeric(), setting.mixed(), setting.letter()):
        for flags in LEARNERS:
            arguments = ["train", table, *flags.split(), "--quiet", "-o", saved]
            rounds = 15 if flags == LEARNERS[0] else 3
            yield row(f"{table.stem}, `{flags}`", [partial(call, one, *arguments) for one in commands], rounds, 1e3)


def models(setting: Setting) -> Iterator[tuple[Path, Any]]:
    """Each model's file, with rows for it."""
    numeric, letter = (tables.matrix(tables.read(path)) for path in (setting.numeric(), setting.letter()))
    for name, model, (x, y) in [
        ("lightgbm", lightgbm.LGBMClassifier(verbose=-1), numeric),
        ("xgboost", xgboost.XGBClassifier(), numeric),
        ("forest", RandomForestClassifier(random_state=1), letter),
        ("tree", DecisionTreeClassifier(max_leaf_nodes=1226, random_state=1), letter),
    ]:
        file = setting.folder / f"{name}.joblib"
        joblib.dump(model.fit(x, y), file)
        yield file, x[np.random.default_rng(1).integers(len(x), size=ROWS)].astype(np.float32).astype(float)


def predicting(setting: Setting, commands: list[Path]) -> Iterator[list[str]]:
    per_row = 1e9 / ROWS
    for file, rows in models(setting):
        for lang in ("c", "rs"):
            earlier, now = (native.ours(file, rows, lang, is_native=False, command=one) for one in commands)
            if (earlier.one() != now.one()).any() or (earlier.batch() != now.batch()).any():
                raise RuntimeError(f"the two builds differ on {file.name}")
            yield row(f"{file.stem}, {lang}, one row", [earlier.one, now.one], 9, per_row)
            yield row(f"{file.stem}, {lang}, batch", [earlier.batch, now.batch], 9, per_row)
        table = file.with_suffix(".csv")
        pd.DataFrame(rows.astype(np.float32)).to_csv(table, index=False, header=False)
        arguments = ["predict", file, table, "--rows-no-header", "--quiet", "-o", setting.folder / "answers.csv"]
        yield row(f"{file.stem}, `predict`", [partial(call, one, *arguments) for one in commands], 9, per_row)


def run(setting: Setting) -> None:
    if not setting.earlier:
        print("Skipped: it needs --earlier.")
        return
    commands = [setting.earlier, TREEGEN]
    print_table(["Training, milliseconds", "Earlier", "Now", "Speed-up"], training(setting, commands))
    print_table(["Predicting, ns per row", "Earlier", "Now", "Speed-up"], predicting(setting, commands))
