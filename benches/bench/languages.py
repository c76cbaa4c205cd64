"""Nanoseconds per row for Python, JavaScript and Go against m2cgen, on the very same models."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import joblib
import lightgbm
import m2cgen
import numpy as np
from sklearn.tree import DecisionTreeClassifier

from . import tables
from .common import HARNESS, Setting, call, print_table, treegen

ROWS = 20_000


def cell(output: str) -> str:
    ours, theirs = map(float, output.split())
    return f"{ours:,.0f} against {theirs:,.0f} ({theirs / ours:.2f}×)"


def in_go(model: Any, saved: Path, function: str, folder: Path) -> str:
    shutil.copy(HARNESS / "time_code.go", folder)
    (folder / "rule.go").write_text(
        treegen(saved, "--lang", "go", "--name", "rule").replace("package rule", "package main")
    )
    (folder / "peer.go").write_text(f"package main\n{m2cgen.export_to_go(model)}\nvar decide = {function}\n")
    return cell(call("go", "run", "time_code.go", "rule.go", "peer.go", cwd=folder))


def row(name: str, model: Any, folder: Path) -> list[str]:
    saved = folder / "model.joblib"
    joblib.dump(model, saved)
    for extension in ("py", "mjs"):
        shutil.copy(HARNESS / f"time_code.{extension}", folder)
        treegen(saved, "-o", folder / f"rule.{extension}")
    (folder / "peer.py").write_text(m2cgen.export_to_python(model))
    (folder / "peer.mjs").write_text("export " + m2cgen.export_to_javascript(model))
    commands = [[sys.executable, "time_code.py"], ["node", "time_code.mjs"]]
    go = in_go(model, saved, "Classify" if hasattr(model, "classes_") else "Predict", folder)
    return [name, *(cell(call(*command, cwd=folder)) for command in commands), go]


def run(setting: Setting) -> None:
    x, y = tables.matrix(tables.read(setting.letter()))
    (setting.folder / "rows.json").write_text(
        json.dumps(x[np.random.default_rng(1).integers(len(x), size=ROWS)].tolist())
    )
    models = [
        ("scikit-learn tree, 500 leaves", DecisionTreeClassifier(max_leaf_nodes=500, random_state=1)),
        ("LightGBM, 100 trees of 31 leaves", lightgbm.LGBMRegressor(verbose=-1, n_jobs=1)),
    ]
    rows = (row(name, model.fit(x, y), setting.folder) for name, model in models)
    print_table(["ns per row, treegen against m2cgen", "Python", "JavaScript", "Go"], rows)
