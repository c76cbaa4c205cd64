"""Accuracy and size of each learner, with a small neural network as a yardstick."""

import warnings
from pathlib import Path
from typing import Any

from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from . import tables
from .common import ROOT, Setting, accuracy, leaves, model, print_table, seconds, treegen

LEARNERS = [
    "--algorithm c45",
    "--algorithm id3",
    "--algorithm cart",
    "--algorithm random",
    "--algorithm compact",
    "--algorithm forest",
    "--algorithm boost",
]
TABLES = ["car", "tic-tac-toe", "diabetes", "spambase", "letter"]
LENSES = [ROOT / "examples" / "lenses.txt", "--nominal", "all"]


def network(path: Path) -> str:
    x, y = tables.matrix(tables.read(path), one_hot=True)
    steps = make_pipeline(SimpleImputer(), StandardScaler(), MLPClassifier((32,), max_iter=500, random_state=1))
    with warnings.catch_warnings(action="ignore"):
        return f"{cross_val_score(steps, x, y, cv=StratifiedKFold(5, shuffle=True, random_state=1)).mean():.1%}"


def figures(table: list[Any], flags: str) -> dict[str, str]:
    arguments = [*table, *flags.split()]
    return {
        "Accuracy": f"{accuracy(*arguments, '--cv', 5):.1%}",
        "Leaves": f"{leaves(model(*arguments)):,}",
        "Seconds": f"{seconds(lambda: treegen('train', *arguments)):.2f}",
    }


def evolved(path: Path, learner: str, search: str) -> list[str]:
    arguments = [path, "--prune", "none", "--algorithm", learner, "--search", search]
    depth = treegen("show", *arguments).split()[-1]
    time = seconds(lambda: treegen("train", *arguments), runs=9)
    return [path.stem, learner, search, f"{accuracy(*arguments, '--cv', 5):.3f}", depth, f"{time:.3f}"]


def run(setting: Setting) -> None:
    data: dict[str, list[Any]] = {"lenses": LENSES, **{name: [setting.table(name)] for name in TABLES}}
    measured = {flags: [figures(table, flags) for table in data.values()] for flags in LEARNERS}
    for measure in ("Accuracy", "Leaves", "Seconds"):
        rows = [[f"`{flags}`", *(cell[measure] for cell in cells)] for flags, cells in measured.items()]
        if measure == "Accuracy":
            networks = (network(setting.table(name)) for name in ["contact-lenses", *TABLES])
            rows.append(["MLP, 32 hidden units", *networks])
        print_table([measure, *data], rows)

    prunings = ["none", "error", "reduced-error", "cost-complexity"]
    alternate = ["--algorithm", "id3", "--split", "alternate", "--prune"]
    rows = [
        [name, *(f"{1 - accuracy(*data[name], *alternate, how):.1%}" for how in prunings)] for name in list(data)[:3]
    ]
    print_table(["ID3's error on the even rows", *prunings], rows)

    rows = [
        evolved(setting.table(name), learner, search)
        for name in ("satellite", "vehicle", "segment")
        for learner in ("id3", "cart")
        for search in ("exact", "evolve")
    ]
    print_table(["Table", "Learner", "Search", "Accuracy", "Depth", "Seconds"], rows)
