"""The compact learner against scikit-learn's CART at a budget, and against optimal trees of depth 3."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from pycontree import ConTree
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from . import tables
from .common import Setting, leaves, print_table, seconds, treegen, weka_seconds

# None of these had a part in choosing the learner's defaults.
UNSEEN = """balance-scale breast-cancer breast-w cmc colic credit-a credit-g dermatology diabetes ecoli glass haberman
heart-statlog hepatitis ionosphere iris sonar soybean splice vehicle vote vowel""".split()
NUMERIC = ["diabetes", "vehicle", "segment", "page-blocks", "pendigits"]
COMPACT = ["--algorithm", "compact"]


def folds(path: Path, folder: Path) -> Iterator[tuple[Any, Any]]:
    """Writes each of five folds as `train.arff` and `test.arff`, and yields the same rows as frames."""
    frame = tables.read(path).dropna(subset="label")
    kinds = {name: "numeric" for name in frame}
    codes = frame.copy()
    for name in frame.select_dtypes("category"):
        kinds[name] = "{" + ",".join(f"v{code}" for code in range(len(frame[name].cat.categories))) + "}"
        codes[name] = frame[name].cat.rename_categories(kinds[name].strip("{}").split(","))
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    for parts in StratifiedKFold(5, shuffle=True, random_state=1).split(frame, frame["label"]):
        for name, rows in zip(("train", "test"), parts, strict=True):
            text = codes.iloc[rows].to_csv(header=False, index=False, na_rep="?")
            (folder / f"{name}.arff").write_text(f"@relation fold\n{header}@data\n{text}")
        yield frame.iloc[parts[0]], frame.iloc[parts[1]]


def ours(folder: Path, *flags: object) -> list[float]:
    """Training accuracy, test accuracy, seconds and leaves on the fold at hand."""
    saved = folder / "model.json"
    time = seconds(lambda: treegen("train", folder / "train.arff", *COMPACT, *flags, "-o", saved))
    scores = (
        treegen("eval", saved, "--test", folder / f"{name}.arff", "--format", "json") for name in ("train", "test")
    )
    return [*(json.loads(text)["accuracy"] for text in scores), time, leaves(json.loads(saved.read_text()))]


def at_budgets(path: Path, folder: Path) -> list[float]:
    def cart(train: Any, test: Any, budget: int) -> float:
        tree = DecisionTreeClassifier(max_leaf_nodes=budget, random_state=1).fit(*tables.matrix(train, one_hot=True))
        return tree.score(*tables.matrix(test, one_hot=True))

    def figures(train: Any, test: Any, budget: int) -> list[float]:
        _, accuracy, _, size = ours(folder, "--max-leaves", budget)
        return [100 * cart(train, test, budget), 100 * accuracy, size]

    return list(np.mean([figures(*fold, 16) + figures(*fold, 64) for fold in folds(path, folder)], axis=0))


def at_depth_3(path: Path, folder: Path) -> list[str]:
    def optimal(train: Any, test: Any) -> list[float]:
        tree, (x, y) = ConTree(max_depth=3, time_limit=60), tables.matrix(train)
        time = seconds(lambda: tree.fit(x, y.astype(int)))
        return [*((tree.predict(x) == y).mean() for x, y in map(tables.matrix, (train, test))), time]

    means = np.mean([[ours(folder, "--max-depth", 3)[:3], optimal(*fold)] for fold in folds(path, folder)], axis=0)
    return [
        path.stem,
        *(cell for train, test, time in means for cell in (f"{train:.1%}", f"{test:.1%}", f"{time:.2f}")),
    ]


def run(setting: Setting) -> None:
    def time(path: Path) -> float:
        return seconds(lambda: treegen("train", path, *COMPACT, "--max-leaves", 64))

    letter, larger = setting.letter(), setting.folder / "larger.arff"
    text = letter.read_text()
    larger.write_text(text + ("\n" + text[text.lower().index("@data") + 5 :]) * 9)
    small, weka = time(letter), weka_seconds(letter, runs=1)
    print(f"letter at 64 leaves: {small:.2f} s, {small / weka:.1f} times Weka's training.")
    print(f"With each row ten times: {time(larger) / small:.1f} times as long.\n")

    figures = {name: at_budgets(setting.table(name), setting.folder) for name in UNSEEN}
    figures["Mean"] = [mean(column) for column in zip(*figures.values(), strict=True)]
    headings = ["Test accuracy, %", "CART, 16", "compact, 16", "leaves used", "CART, 64", "compact, 64", "leaves used"]
    print_table(headings, ([name, *(f"{figure:.1f}" for figure in row)] for name, row in figures.items()))
    rows = (at_depth_3(setting.table(name), setting.folder) for name in NUMERIC)
    headings = [
        f"{tool}, {measure}" for tool in ("compact", "pycontree") for measure in ("training", "test", "seconds")
    ]
    print_table(["Table", *headings], rows)
