"""Our CART of depth 4 against scikit-learn's, on every numeric table without missing values.

Two different tests are a tie only if they leave exactly the same Gini impurity, worked out in fractions.
"""

from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from . import tables
from .common import Setting, leaves, model, nodes_of, print_table

CART = ["--algorithm", "cart", "--max-depth", 4]


def purity(y: Any, goes_left: Any) -> Fraction:
    sides = (np.bincount(y[side]) for side in (goes_left, ~goes_left))
    return sum((Fraction(int((counts**2).sum()), int(counts.sum())) for counts in sides), Fraction())


def compare(nodes: list[Any], at: int, x: Any, y: Any, depth: int) -> Counter[str]:
    """scikit-learn chooses anew on the rows of each of our nodes, so a tie hides nothing below it."""
    theirs = DecisionTreeClassifier(max_depth=1, random_state=1).fit(x, y).tree_
    if "children" not in nodes[at]:
        return Counter(["faults"] if depth < 4 and theirs.node_count > 1 else [])
    split = nodes[at]
    left = x[:, split["feature"]] <= split["test"]["at_most"]
    their_left = x[:, theirs.feature[0]].astype(np.float32) <= theirs.threshold[0]
    is_same = split["feature"] == theirs.feature[0] and (left == their_left).all()
    verdict = "same" if is_same else "ties" if purity(y, left) == purity(y, their_left) else "faults"
    sides = zip(split["children"], (left, ~left), strict=True)
    return sum((compare(nodes, child, x[rows], y[rows], depth + 1) for child, rows in sides), Counter([verdict]))


def same_path(path: Path, x: Any, y: Any, nodes: list[Any]) -> str:
    """Whether both have as many leaves just below and just above each of scikit-learn's alphas."""

    def shape(counts: Any) -> list[int]:
        return sorted(round(count) for count in counts)

    covers = [node.get("cover", 0) for node in nodes]
    for at in reversed(range(len(nodes))):
        covers[at] += sum(covers[child] for child in nodes[at].get("children", []))
    ours = shape(covers)
    # The paths can be compared only where some seed breaks the ties as we do.
    for seed in range(200):
        tree = DecisionTreeClassifier(max_depth=4, random_state=seed)
        if shape(tree.fit(x, y).tree_.n_node_samples) == ours:
            steps = [alpha for alpha in tree.cost_complexity_pruning_path(x, y).ccp_alphas if alpha > 1e-12]
            alphas = [alpha * side for alpha in steps for side in (1 - 1e-6, 1 + 1e-6)]
            sizes = [tree.set_params(ccp_alpha=alpha).fit(x, y).get_n_leaves() for alpha in alphas]
            return (
                "agrees" if sizes == [leaves(model(path, *CART, "--alpha", alpha)) for alpha in alphas] else "differs"
            )
    return "no seed gives our ties"


def run(setting: Setting) -> None:
    rows = []
    for path in sorted(setting.table("iris").parent.glob("*.arff")):
        saved = model(path, *CART, "--prune", "none")
        is_weighted = saved["origin"]["rows"] != sum(count for _, count in saved["origin"]["classes"])
        if is_weighted or any(feature["type"] != "numeric" for feature in saved["schema"]["features"]):
            continue
        x, y = tables.matrix(tables.read(path))
        if not np.isnan(x).any():
            found = compare(nodes_of(saved), 0, x, y, 0)
            rows.append(
                [path.stem, found["same"], found["ties"], found["faults"], same_path(path, x, y, nodes_of(saved))]
            )
    print_table(["Table", "Same splits", "Ties", "Faults", "Pruning path"], rows)
