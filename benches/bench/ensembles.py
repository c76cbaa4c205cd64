"""Nanoseconds per row for ensembles on one thread: generated code and `treegen predict` against every peer."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import daal4py
import joblib
import lightgbm
import lleaves
import m2cgen
import numpy as np
import pandas as pd
import treelite
import xgboost
import ydf
from m2cgen.interpreters import JavaInterpreter
from sklearn.ensemble import RandomForestClassifier

from . import code, languages, native, tables
from .common import HARNESS, TREEGEN, Setting, best_in_turns, call, print_table, treegen

ROWS = 100_000
ROUNDS = 5
JAVA_AND_GO_ROWS = 20_000
# Each call answers all the rows.
Calls = dict[str, Callable[[], Any]]


@dataclass
class Case:
    name: str
    file: Path
    rows: Any
    labels: Any
    # The library that trained the model comes first.
    peers: Calls
    for_tl2cgen: Any = None
    times: dict[str, float] = field(default_factory=dict)


def drawn(x: Any) -> Any:
    """Rounded to 32 bits, so that every contender sees the same numbers."""
    return x[np.random.default_rng(1).integers(len(x), size=ROWS)].astype(np.float32).astype(float)


def with_onedal(model: Any, rows: Any) -> Calls:
    # Its conversion takes thresholds past both ends of a 32-bit float's range.
    with np.errstate(all="ignore"):
        converted, floats = daal4py.mb.convert_model(model), rows.astype(np.float32)
    return {"oneDAL": lambda: converted.predict(floats)}


def of_lightgbm(name: str, file: Path, x: Any, y: Any, rounds: int = 100, categories: Any = "auto") -> Case:
    model = lightgbm.LGBMClassifier(n_estimators=rounds, verbose=-1).fit(x, y, categorical_feature=categories)
    model.booster_.save_model(file)
    rows, compiled = drawn(x), lleaves.Model(file)
    compiled.compile(raw_score=True)
    peers: Calls = {
        "library": lambda: model.booster_.predict(rows, raw_score=True, num_threads=1),
        "lleaves": lambda: compiled.predict(rows, n_jobs=1),
    }
    # oneDAL takes no categories.
    peers |= with_onedal(model.booster_, rows) if categories == "auto" else {}
    return Case(name, file, rows, model.predict(rows), peers, treelite.frontend.load_lightgbm_model(file))


def of_xgboost(file: Path, x: Any, y: Any) -> Case:
    model, rows = xgboost.XGBClassifier().fit(x, y), drawn(x)
    booster, floats, labels = model.get_booster(), rows.astype(np.float32), model.predict(rows)
    booster.save_model(file)
    booster.set_param("nthread", 1)
    peers = {"library": lambda: booster.inplace_predict(floats, predict_type="margin"), **with_onedal(booster, rows)}
    return Case("XGBoost", file, rows, labels, peers, treelite.frontend.from_xgboost(booster))


def of_forest(file: Path, x: Any, y: Any) -> Case:
    model, rows = RandomForestClassifier(random_state=1).fit(x, y), drawn(x)
    joblib.dump(model, file)
    floats, in_ydf = rows.astype(np.float32), ydf.from_sklearn(model)
    peers: Calls = {
        "library": lambda: model.predict(floats),
        "YDF": lambda: in_ydf.predict({"features": floats}, num_threads=1),
    }
    return Case("forest", file, rows, model.predict(rows), peers)


def quick_scorer(x: Any, y: Any) -> float:
    """YDF's own model of the same shape, by its own clock, which leaves out the copying of rows."""
    frame = pd.DataFrame(x.astype(np.float32)).add_prefix("x").assign(label=y)
    shape = {"num_trees": 400, "growing_strategy": "BEST_FIRST_GLOBAL", "max_num_nodes": 31, "max_depth": -1}
    learner = ydf.GradientBoostedTreesLearner(
        label="label", validation_ratio=0.0, early_stopping="NONE", discretize_numerical_columns=True, **shape
    )
    model = learner.train(frame, verbose=0)
    assert "QuickScorer" in model.list_compatible_engines()[0] and model.num_nodes() == 400 * 61
    runs = (model.benchmark(frame, benchmark_duration=0.5, batch_size=1000, num_threads=1) for _ in range(ROUNDS))
    return 1e9 * min(run.duration_per_example for run in runs)


def predict_command(case: Case) -> Callable[[], object]:
    """The whole command, which also reads the model and the rows."""
    saved = json.loads(treegen("train", case.file))
    table = case.file.with_suffix(".csv")
    frame = pd.DataFrame(
        case.rows.astype(np.float32), columns=[column["name"] for column in saved["schema"]["features"]]
    )
    frame.to_csv(table, index=False)
    answers = table.with_name("answers.csv")
    return lambda: call("env", "RAYON_NUM_THREADS=1", TREEGEN, "predict", case.file, table, "-o", answers)


def measure(case: Case) -> None:
    checked: Calls = {}
    for lang in ("c", "rs"):
        plain, tuned = (native.ours(case.file, case.rows, lang, is_native) for is_native in (False, True))
        checked |= {f"{lang} one": plain.one, f"{lang} plain batch": plain.batch, f"{lang} batch": tuned.batch}
        case.times[f"{lang} compile"] = plain.compile_seconds
    if case.for_tl2cgen:
        classes = len(set(case.labels))
        scores = 1 if classes == 2 else classes
        builds = [
            native.of_tl2cgen(case.for_tl2cgen, case.rows, scores, kind, case.file.parent) for kind in (False, True)
        ]
        checked |= {"tl2cgen": builds[0].one, "tl2cgen quantised": builds[1].one}
        case.times["tl2cgen compile"] = min(build.compile_seconds for build in builds)
    for name, answers in checked.items():
        if wrong := np.count_nonzero(answers() != case.labels):
            raise RuntimeError(f"{name} gave {wrong} wrong answers for {case.name}")
    calls = checked | case.peers | {"predict": predict_command(case)}
    case.times |= {
        name: 1e9 * time / ROWS for name, time in zip(calls, best_in_turns(list(calls.values()), ROUNDS), strict=True)
    }
    if case.for_tl2cgen:
        case.times["tl2cgen"] = min(case.times["tl2cgen"], case.times.pop("tl2cgen quantised"))


def print_times(title: str, cases: list[Case], ours: dict[str, str], peers: list[str], digits: int = 0) -> None:
    """`ours` has a heading for each of our times. Those get their ratio to the fastest of `peers`."""

    def cells(case: Case) -> list[str]:
        times = case.times
        fastest = min((times[peer] for peer in peers if peer in times), default=None)
        ratios = {name: f" ({fastest / times[name]:.1f}×)" if fastest else "" for name in ours.values()}
        own = (f"{times[name]:,.{digits}f}{ratio}" for name, ratio in ratios.items())
        return [case.name, *own, *(f"{times[peer]:,.{digits}f}" if peer in times else "" for peer in peers)]

    print_table([title, *ours, *peers], map(cells, cases))


def in_java_and_go(case: Case, x: Any, y: Any, folder: Path) -> None:
    model, rows = lightgbm.LGBMClassifier(verbose=-1).fit(x, y), case.rows[:JAVA_AND_GO_ROWS]
    model.booster_.save_model(saved := folder / "model.txt")
    rows.astype(">f8").tofile(folder / "rows.bin")
    treegen(saved, "--batch", "-o", folder / "Rule.java")
    # By default its methods are too large for javac. This size is also small enough for HotSpot to compile.
    JavaInterpreter.ast_size_check_frequency, JavaInterpreter.ast_size_per_subroutine_threshold = 3, 300
    (folder / "Model.java").write_text(m2cgen.export_to_java(model))
    call(
        "javac",
        "-d",
        ".",
        "Rule.java",
        "Model.java",
        HARNESS / "TimeEnsemble.java",
        HARNESS / "Rounds.java",
        cwd=folder,
    )
    cells = code.cells(code.in_java_runtimes("TimeEnsemble", ["one", "batch", "m2cgen"], folder), ["one", "batch"])
    print_table(["Java, ns per row", "probabilities", "classifyBatch", "m2cgen"], [[case.name, *cells]])
    (folder / "rows.json").write_text(json.dumps(rows.tolist()))
    cell = languages.in_go(model, saved, "Probabilities", folder)
    print_table(["Go, ns per row", "treegen against m2cgen"], [[case.name, cell]])


def run(setting: Setting) -> None:
    daal4py.daalinit(1)
    folder, (x, y) = setting.folder, tables.matrix(tables.read(setting.numeric()))
    mixed = tables.read(setting.mixed())
    categories = [at for at, name in enumerate(mixed.columns[:-1]) if mixed[name].dtype == "category"]
    with_missing = np.where(np.random.default_rng(1).random(x.shape) < 0.05, np.nan, x)
    cases = [
        of_lightgbm("LightGBM", folder / "plain.txt", x, y),
        of_lightgbm("LightGBM, 5% missing", folder / "missing.txt", with_missing, y),
        of_lightgbm("LightGBM, categories", folder / "mixed.txt", *tables.matrix(mixed), categories=categories),
        two_classes := of_lightgbm("LightGBM, two classes", folder / "two.txt", x, y // 2, rounds=400),
        of_xgboost(folder / "xgboost.json", x, y),
        of_forest(folder / "forest.joblib", *tables.matrix(tables.read(setting.letter()))),
    ]
    for case in cases:
        measure(case)
    two_classes.times["YDF"] = quick_scorer(x, y // 2)

    batches = {"C": "c batch", "Rust": "rs batch", "C, `-O2`": "c plain batch", "Rust, `-O2`": "rs plain batch"}
    print_times("Batches", cases, batches, ["library", "oneDAL", "lleaves", "YDF"])
    print_times("One row", cases, {"C": "c one", "Rust": "rs one"}, ["tl2cgen"])
    print_times("File to file", cases, {"`treegen predict`": "predict"}, ["library"])
    print_times("Seconds to compile", cases, {"C": "c compile", "Rust": "rs compile"}, ["tl2cgen compile"], digits=1)
    in_java_and_go(cases[0], x, y, folder)
