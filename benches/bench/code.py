"""Nanoseconds a row for generated code, on the very same trees and 200,000 shuffled rows."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from sklearn.tree import DecisionTreeClassifier

from . import native, peers, tables
from .common import HARNESS, WEKA, Setting, best_in_turns, call, model, node_count, print_table, seconds, treegen

ROWS = 200_000
# The code that HotSpot makes differs by some 5% from one start to the next.
RUNTIMES = 3


def shuffled(x: Any) -> Any:
    """Rounded to 32 bits, which is what scikit-learn and emlearn compare."""
    return x[np.random.default_rng(1).integers(len(x), size=ROWS)].astype(np.float32).astype(float)


def timings(output: str) -> dict[str, tuple[float, int]]:
    """Each line of a harness has a name, its time and how many answers were wrong."""
    return {name: (float(time), int(wrong)) for name, time, wrong in map(str.split, output.splitlines())}


def in_java_runtimes(main: str, names: list[str], folder: Path) -> dict[str, tuple[float, int]]:
    """Each contender gets runtimes of its own, so that no other's profile shapes its code, and the best counts."""
    turns = [timings("".join(call("java", main, name, cwd=folder) for name in names)) for _ in range(RUNTIMES)]
    return {name: (min(turn[name][0] for turn in turns), max(turn[name][1] for turn in turns)) for name in names}


def cells(times: dict[str, tuple[float, int]], ours: list[str]) -> Iterator[str]:
    fastest = min(time for name, (time, _) in times.items() if name not in ours)
    for name, (time, wrong) in times.items():
        if name in ours and wrong:
            raise RuntimeError(f"{name} gave {wrong} wrong answers")
        ratio = f" ({fastest / time:.2f}×)" if name in ours else ""
        yield f"{time:.1f}{ratio}" + (f", {wrong} wrong" if wrong else "")


def fitted(path: Path, leaves: int, folder: Path) -> tuple[Any, Any, Any]:
    """A tree, which is saved as `model.joblib`, with its rows and their classes."""
    x, y = tables.matrix(tables.read(path))
    tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=leaves, random_state=1).fit(x, y)
    joblib.dump(tree, folder / "model.joblib")
    return tree, x, y


def in_c(path: Path, leaves: int, folder: Path) -> list[str]:
    tree, x, y = fitted(path, leaves, folder)
    rows = shuffled(x)
    np.column_stack([rows, tree.predict(rows)]).tofile(folder / "rows.bin")
    treegen(folder / "model.joblib", "--batch", "-o", folder / "rule.c")
    (folder / "em.c").write_text("#include <stdint.h>\n" + peers.emlearn_source(tree))
    (folder / "m2.c").write_text(peers.m2cgen_source(tree))
    peers.write_tl2cgen(tree, x, y, folder / "tl")
    sources = [HARNESS / "time_code.c", "rule.c", "em.c", "m2.c", "tl/main.c"]
    includes = ["-I.", "-I", peers.emlearn.includedir]
    call(os.environ.get("CC", "cc"), "-O2", *includes, *sources, "-lm", "-o", "time_code", cwd=folder)
    times = timings(call("./time_code", cwd=folder))
    return [f"{path.stem}, {tree.tree_.node_count:,} nodes", *cells(times, ["one", "batch"])]


def in_rust(path: Path, leaves: int, folder: Path) -> list[str]:
    tree, x, _ = fitted(path, leaves, folder)
    rows = shuffled(x)
    c, rust = (native.ours(folder / "model.joblib", rows, lang, is_native=False) for lang in ("c", "rs"))
    calls = [rust.one, rust.batch, c.one, c.batch]
    if any((answers() != tree.predict(rows)).any() for answers in calls):
        raise RuntimeError("the code gave wrong answers")
    return [
        f"{path.stem}, {tree.tree_.node_count:,} nodes",
        *(f"{1e9 * time / ROWS:.1f}" for time in best_in_turns(calls, 15)),
    ]


def in_java(path: Path, min_leaf: int, folder: Path) -> list[str]:
    shuffled(tables.matrix(tables.read(path))[0]).astype(">f8").tofile(folder / "rows.bin")
    treegen(path, "-M", min_leaf, "--batch", "-o", folder / "Rule.java")
    (folder / "WekaRule.java").write_text(call("java", "-cp", WEKA, HARNESS / "TimeWeka.java", path, min_leaf))
    call(
        "javac", "-d", ".", "Rule.java", "WekaRule.java", HARNESS / "TimeCode.java", HARNESS / "Rounds.java", cwd=folder
    )
    times = in_java_runtimes("TimeCode", ["one", "batch", "objects", "weka"], folder)
    nodes = node_count(model(path, "-M", min_leaf))
    return [f"{path.stem}, {nodes:,} nodes", *cells(times, ["one", "batch", "objects"])]


def predict_command(path: Path, folder: Path) -> list[str]:
    treegen("train", path, "-o", folder / "model.json")
    time = seconds(lambda: treegen("predict", folder / "model.json", path, "-o", folder / "labels.csv"), runs=5)
    rows = len((folder / "labels.csv").read_text().splitlines()) - 1
    return [path.stem, f"{rows:,}", f"{time:.3f}"]


def run(setting: Setting) -> None:
    letter, numeric, folder = setting.letter(), setting.numeric(), setting.folder
    trees = [(letter, 50), (letter, 1226), (numeric, 6500)]
    rows = [in_c(path, leaves, folder) for path, leaves in trees]
    print_table(["C, ns per row", "classify", "classify_batch", "emlearn", "m2cgen", "tl2cgen"], rows)
    rows = [in_rust(path, leaves, folder) for path, leaves in trees]
    print_table(["Rust, ns per row", "classify", "classify_batch", "C's classify", "C's batch"], rows)
    rows = [in_java(path, min_leaf, folder) for path, min_leaf in [(letter, 200), (letter, 2), (numeric, 2)]]
    print_table(["Java, ns per row", "classify", "classifyBatch", "classify(Object[])", "Weka's toSource"], rows)
    print_table(["treegen predict, file to file", "Rows", "Seconds"], [predict_command(numeric, folder)])
