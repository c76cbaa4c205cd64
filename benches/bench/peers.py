"""One scikit-learn tree as each generator's input."""

from pathlib import Path
from typing import Any

import emlearn
import m2cgen
import tl2cgen
import treelite
from sklearn.ensemble import RandomForestClassifier


def emlearn_source(tree: Any, dtype: str = "float", method: str = "inline") -> str:
    return emlearn.convert(tree, method=method, dtype=dtype).save(name="em")


def m2cgen_source(tree: Any) -> str:
    return m2cgen.export_to_c(tree)


def write_tl2cgen(tree: Any, x: Any, y: Any, folder: Path) -> None:
    """Treelite imports only ensembles, so the tree goes in as a forest of one."""
    forest = RandomForestClassifier(1, max_depth=1).fit(x, y)
    forest.estimators_ = [tree]
    tl2cgen.generate_c_code(treelite.sklearn.import_model(forest), str(folder), params={})
