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


def cell(table: list[Any], flags: str, *protocol: object) -> str:
    arguments = [*table, *flags.split()]
    time = seconds(lambda: treegen("train", *arguments))
    return f"{accuracy(*arguments, *protocol):.1%}; {leaves(model(*arguments)):,}; {time:.2f}"


def evolved(path: Path, flags: str) -> str:
    arguments = [path, "--prune", "none", *flags.split()]
    depth, time = treegen("show", *arguments).split()[-1], seconds(lambda: treegen("train", *arguments), runs=9)
    return f"{accuracy(*arguments, '--cv', 5):.3f}; {depth}; {time:.3f}"


def run(setting: Setting) -> None:
    data: dict[str, list[Any]] = {"lenses": LENSES, **{name: [setting.table(name)] for name in TABLES}}
    rows = [[f"`{flags}`", *(cell(table, flags, "--cv", 5) for table in data.values())] for flags in LEARNERS]
    rows.append(["MLP, 32 hidden units", *(network(setting.table(name)) for name in ["contact-lenses", *TABLES])])
    print_table(["Accuracy; leaves; seconds", *data], rows)

    prunings = ["none", "error", "reduced-error", "cost-complexity"]
    alternate = ["--algorithm", "id3", "--split", "alternate", "--prune"]
    rows = [
        [name, *(f"{1 - accuracy(*data[name], *alternate, how):.1%}" for how in prunings)] for name in list(data)[:3]
    ]
    print_table(["ID3's error on the even rows", *prunings], rows)

    searches = [f"--algorithm {name} --search {how}" for how in ("exact", "evolve") for name in ("id3", "cart")]
    rows = [
        [name, *(evolved(setting.table(name), flags) for flags in searches)]
        for name in ("satellite", "vehicle", "segment")
    ]
    print_table(["Accuracy; depth; seconds", "ID3", "CART", "ID3, evolved", "CART, evolved"], rows)
