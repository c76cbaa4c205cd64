"""Forests and boosting: our whole command against each peer's training call alone, and how the time grows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import lightgbm
import ydf
from sklearn.ensemble import RandomForestClassifier

from . import tables
from .common import Setting, best_in_turns, print_table, seconds, treegen
from .tables import Shape

BOOST = "--algorithm boost --trees 100 --max-leaves 31"
FOREST = "--algorithm forest --trees 100"
COMPACT = "--algorithm compact --max-leaves 64"
SMALL = Shape(rows=10_000)
LARGER = {
    "10× the rows": (SMALL, replace(SMALL, rows=100_000)),
    "10× the columns": (SMALL, replace(SMALL, columns=200)),
    "10× the classes": (SMALL, replace(SMALL, classes=40)),
    "10× the classes again": (replace(SMALL, classes=40), replace(SMALL, classes=400)),
}


def command(path: Path, flags: str, folder: Path) -> Callable[[], object]:
    return partial(treegen, "train", path, *flags.split(), "-o", folder / "model.json")


def race(path: Path, folder: Path) -> list[str]:
    frame = tables.read(path)
    x, y = tables.matrix(frame)
    frame["label"] = frame["label"].astype(str)
    forest = ydf.RandomForestLearner(label="label", num_trees=100, num_threads=2)
    entrants: list[Callable[[], object]] = [
        command(path, BOOST, folder),
        lambda: lightgbm.LGBMClassifier(n_jobs=2, verbose=-1).fit(x, y),
        command(path, FOREST, folder),
        lambda: RandomForestClassifier(n_jobs=2).fit(x, y),
        lambda: forest.train(frame, verbose=0),
    ]
    boost, lgbm, ours, *peers = best_in_turns(entrants, rounds=2)
    boosting = [f"{boost:.2f}", f"{lgbm:.2f} ({lgbm / boost:.1f}×)"]
    return [path.stem, *boosting, f"{ours:.2f}", *(f"{peer:.2f} ({peer / ours:.1f}×)" for peer in peers)]


def growth(setting: Setting) -> Iterator[list[str]]:
    times: dict[str, list[float]] = {}
    for name, shapes in LARGER.items():
        for shape in (shape for shape in shapes if repr(shape) not in times):
            tables.write(path := setting.folder / "growth.arff", shape)
            times[repr(shape)] = [seconds(command(path, flags, setting.folder)) for flags in (BOOST, FOREST, COMPACT)]
        pairs = zip(*(times[repr(shape)] for shape in shapes), strict=True)
        yield [name, *(f"{small:.2f} to {large:.2f} ({large / small:.1f}×)" for small, large in pairs)]


def run(setting: Setting) -> None:
    rows = (race(path, setting.folder) for path in (setting.numeric(), setting.letter()))
    print_table(["Seconds", "`boost`", "LightGBM", "`forest`", "scikit-learn", "YDF"], rows)
    print_table(["Seconds", "`boost`", "`forest`", "`compact`"], growth(setting))
