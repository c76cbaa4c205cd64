"""Boosting with its defaults against LightGBM with its own: the time to train, and the accuracy that it buys."""

from pathlib import Path

import lightgbm

from . import tables
from .common import Setting, accuracy, best_in_turns, print_table, treegen


def split(path: Path, folder: Path) -> tuple[Path, Path]:
    """Every fourth row is for the test."""
    lines = path.read_text().splitlines()
    start = next(at for at, line in enumerate(lines) if line.lower().startswith("@data")) + 1
    rows = [line for line in lines[start:] if line.strip() and not line.startswith("%")]
    train, test = folder / "train.arff", folder / "test.arff"
    train.write_text("\n".join([*lines[:start], *(row for at, row in enumerate(rows) if at % 4 != 3), ""]))
    test.write_text("\n".join([*lines[:start], *rows[3::4], ""]))
    return train, test


def race(path: Path, folder: Path) -> list[str]:
    train, test = split(path, folder)
    x, y = tables.matrix(tables.read(train))
    saved = folder / "model.json"
    peer = lightgbm.LGBMClassifier(n_jobs=2, verbose=-1)
    ours, theirs = best_in_turns(
        [lambda: treegen("train", train, "--algorithm", "boost", "-o", saved), lambda: peer.fit(x, y)], rounds=2
    )
    scores = accuracy(saved, "--test", test), peer.score(*tables.matrix(tables.read(test)))
    return [path.stem, f"{len(y):,}", f"{ours:.1f}", f"{theirs:.1f}", *(f"{score:.1%}" for score in scores)]


def run(setting: Setting) -> None:
    headings = ["Table", "Rows", "`boost`, seconds", "LightGBM, seconds", "`boost`, accuracy", "LightGBM, accuracy"]
    print_table(headings, (race(path, setting.folder) for path in (setting.numeric(), setting.letter())))
