"""SHAP values from generated code, the library and the Python package, beside the fastest peers."""

import ctypes
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import lightgbm
import numpy as np
import pandas as pd
import shap
import shapiq
import treegen as package
import woodelf
import xgboost
from sklearn.ensemble import RandomForestRegressor

from . import tables
from .common import HARNESS, TREEGEN, best_in_turns, call, print_table, treegen

ROUNDS = 3
TOLERANCE = 1e-4
NATIVE_RUST = ["-Copt-level=3", "-Ctarget-cpu=native"]

# Gives the values of so many of the rows, one column per feature.
Explain = Callable[[int], Any]


@dataclass
class Case:
    name: str
    file: Path
    model: Any
    batch_rows: int
    # For one row per call, and for the peers whose cost per row does not fall in a batch.
    few_rows: int


def load(library_file: Path, rows: Any) -> tuple[Explain, Explain]:
    """A harness's calls for a batch and for one row at a time."""
    library = ctypes.CDLL(str(library_file))
    library.load(rows.ctypes, ctypes.c_size_t(len(rows)))

    def explain(function: str, count: int) -> Any:
        values = np.empty((count, rows.shape[1] + 1))
        getattr(library, function)(ctypes.c_size_t(count), values.ctypes)
        return values[:, :-1]

    return partial(explain, "batch"), partial(explain, "one")


def generated(case: Case, rows: Any, lang: str, flags: list[str]) -> tuple[Explain, Explain]:
    folder = Path(tempfile.mkdtemp(dir=case.file.parent))
    treegen(case.file, "--shap", "--batch", "-o", folder / f"rule.{lang}")
    if lang == "c":
        call("cc", *flags, "-shared", "-fPIC", "-I.", HARNESS / "shap.c", "rule.c", "-o", "shap.so", cwd=folder)
    else:
        rustc = ["env", f"RULE={folder}/rule.rs", "rustc", "--edition=2024", "--crate-type=cdylib"]
        call(*rustc, *flags, HARNESS / "shap.rs", "-o", "shap.so", cwd=folder)
    return load(folder / "shap.so", rows)


def build_explainer(folder: Path) -> Path:
    release = TREEGEN.parent
    crate = [f"--extern=treegen={release}/libtreegen.rlib", f"-Ldependency={release}/deps"]
    rustc = ["rustc", "--edition=2024", "--crate-type=cdylib", "-Copt-level=3"]
    call(*rustc, *crate, HARNESS / "shap_explainer.rs", "-o", folder / "explainer.so")
    return folder / "explainer.so"


def ours(case: Case, rows: Any, explainer: Path) -> dict[str, tuple[Explain, Explain]]:
    os.environ["MODEL"] = str(case.file)
    shutil.copy(explainer, own_copy := case.file.with_suffix(".so"))
    compiled = package.compile(case.model, threads=1)
    return {
        "Python": (
            lambda count: compiled.shap_values(rows[:count]),
            lambda count: np.concatenate([compiled.shap_values(rows[row : row + 1]) for row in range(count)]),
        ),
        "The library": load(own_copy, rows),
        "C, `-O3 -march=native`": generated(case, rows, "c", ["-O3", "-march=native"]),
        "C, `-O2`": generated(case, rows, "c", ["-O2"]),
        "Rust, `target-cpu=native`": generated(case, rows, "rs", NATIVE_RUST),
        "Rust, release": generated(case, rows, "rs", ["-Copt-level=3"]),
    }


def peers_per_row(case: Case, rows: Any) -> dict[str, Explain]:
    """The shap package calls a booster's own code. It gets its rows as one batch, which spares it a cost per call."""
    of_shap = shap.TreeExplainer(case.model)
    of_shapiq = shapiq.TreeExplainer(case.model, max_order=1, index="SV", class_index=1)
    return {
        "shap": lambda count: of_shap.shap_values(rows[:count], check_additivity=False),
        "shapiq": lambda count: [of_shapiq.explain(row) for row in rows[:count]],
    }


def measure(case: Case, rows: Any, explainer: Path) -> None:
    entrants = ours(case, rows, explainer)
    peers = peers_per_row(case, rows)
    expected = peers["shap"](case.few_rows)
    for name, calls in entrants.items():
        if any(np.abs(explain(case.few_rows) - expected).max() > TOLERANCE for explain in calls):
            raise RuntimeError(f"{name} gave wrong values for {case.name}")

    runs = {(name, "peer"): (explain, case.few_rows) for name, explain in peers.items()}
    frame = pd.DataFrame(rows).add_prefix("x")
    of_woodelf = woodelf.WoodelfExplainer(case.model, feature_perturbation="tree_path_dependent")
    runs["Woodelf", "peer"] = (lambda count: of_woodelf.shap_values(frame[:count], verbose=False), case.batch_rows)
    for name, (batch, one) in entrants.items():
        runs[name, "batch"] = (batch, case.batch_rows)
        runs[name, "one"] = (one, case.few_rows)
    best = best_in_turns([partial(explain, count) for explain, count in runs.values()], ROUNDS)
    micros = {key: 1e6 * time / runs[key][1] for key, time in zip(runs, best, strict=True)}

    to_beat = {"one": min(micros[name, "peer"] for name in peers)}
    to_beat["batch"] = min(to_beat["one"], micros["Woodelf", "peer"])
    lines = [
        [name, *(f"{micros[name, way]:,.1f} ({to_beat[way] / micros[name, way]:.1f}×)" for way in ("batch", "one"))]
        for name in entrants
    ]
    lines.append(["Woodelf", f"{micros['Woodelf', 'peer']:,.1f}", ""])
    lines += [[name, "", f"{micros[name, 'peer']:,.1f}"] for name in peers]
    print_table([f"{case.name}, µs per row", f"Batch of {case.batch_rows:,}", "One row"], lines)


def run(folder: Path) -> None:
    tables.write(table := folder / "numeric.arff", tables.Shape(classes=2))
    rows, classes = tables.matrix(tables.read(table))
    rows = np.ascontiguousarray(rows)
    frame = pd.DataFrame(rows).add_prefix("x")
    explainer = build_explainer(folder)
    cases = [
        ("LightGBM", lightgbm.LGBMClassifier(verbose=-1, n_jobs=1).fit(frame, classes), 20_000, 1000),
        ("XGBoost", xgboost.XGBClassifier(n_jobs=1).fit(frame, classes), 20_000, 1000),
        ("Deep forest", RandomForestRegressor(20, random_state=1).fit(frame[:5000], classes[:5000]), 2000, 100),
    ]
    for name, model, batch_rows, few_rows in cases:
        joblib.dump(model, file := folder / f"{name}.joblib")
        measure(Case(name, file, model, batch_rows, few_rows), rows[:batch_rows], explainer)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        run(Path(temporary))
