"""One scikit-learn tree as each generator's input."""

import json
from pathlib import Path
from typing import Any

import emlearn
import m2cgen
import tl2cgen
import treelite
from sklearn.ensemble import RandomForestClassifier


def write_model(tree: Any, path: Path) -> None:
    """The tree as a treegen model file."""
    inner, nodes = tree.tree_, []
    for at in range(inner.node_count):
        counts = (inner.value[at, 0] * inner.weighted_n_node_samples[at]).round()
        node: dict[str, object] = {"counts": [[label, count] for label, count in enumerate(counts) if count]}
        if inner.children_left[at] >= 0:
            children = [int(inner.children_left[at]), int(inner.children_right[at])]
            test = {"at_most": inner.threshold[at]}
            node["split"] = {"feature": int(inner.feature[at]), "test": test, "children": children}
        nodes.append(node)
    width, labels = tree.n_features_in_, [f"c{label}" for label in tree.classes_]
    saved = {
        "format": "treegen-model",
        "version": 1,
        "origin": {"table": "scikit-learn", "rows": int(inner.n_node_samples[0]), "classes": [], "flags": []},
        "schema": {
            "features": [{"name": f"x{at}", "position": at, "type": "numeric"} for at in range(width)],
            "class": {"name": "label", "position": width, "type": "nominal", "labels": labels},
        },
        "numbers": {"type": "f64"},
        "laplace": False,
        "missing": "blend",
        "nodes": nodes,
    }
    path.write_text(json.dumps(saved))


def emlearn_source(tree: Any, dtype: str = "float", method: str = "inline") -> str:
    return emlearn.convert(tree, method=method, dtype=dtype).save(name="em")


def m2cgen_source(tree: Any) -> str:
    return m2cgen.export_to_c(tree)


def write_tl2cgen(tree: Any, x: Any, y: Any, folder: Path) -> None:
    """Treelite imports only ensembles, so the tree goes in as a forest of one."""
    forest = RandomForestClassifier(1, max_depth=1).fit(x, y)
    forest.estimators_ = [tree]
    tl2cgen.generate_c_code(treelite.sklearn.import_model(forest), str(folder), params={})
