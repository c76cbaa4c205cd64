"""What the suites share: paths, running programs, timing and printing."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import tables

ROOT = Path(__file__).resolve().parents[2]
HARNESS = ROOT / "benches" / "harness"
TREEGEN = Path(os.environ.get("TREEGEN", ROOT / "target" / "release" / "treegen"))
WEKA = ROOT / "target" / "bench" / "weka.jar"
RSCRIPT = ROOT / "target" / "bench" / "r" / "bin" / "Rscript"


@dataclass
class Setting:
    folder: Path
    corpus: Path | None
    given_numeric: Path | None
    given_mixed: Path | None
    earlier: Path | None

    def synthetic(self, name: str, shape: tables.Shape) -> Path:
        path = self.folder / f"{name}.arff"
        if not path.exists():
            tables.write(path, shape)
        return path

    def numeric(self) -> Path:
        return self.given_numeric or self.synthetic("numeric", tables.Shape())

    def mixed(self) -> Path:
        return self.given_mixed or self.synthetic("mixed", tables.Shape(nominal=6, missing=0.03))

    def table(self, name: str, stand_in: tables.Shape | None = None) -> Path:
        """A table of the corpus or, without one, a synthetic table of about its shape."""
        if self.corpus:
            return self.corpus / f"{name}.arff"
        return self.synthetic(f"synthetic-{name}", stand_in or tables.Shape())

    def letter(self) -> Path:
        return self.table("letter", tables.Shape(rows=20_000, columns=16, classes=26, decimals=0))


def call(*command: object, cwd: Path | None = None) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, cwd=cwd)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stderr[-2000:]}")
    return done.stdout


def treegen(*arguments: object) -> str:
    return call(TREEGEN, *arguments, "--quiet")


def model(*arguments: object) -> dict[str, Any]:
    return json.loads(treegen("train", *arguments))


def nodes_of(saved: dict[str, Any]) -> list[Any]:
    return saved["trees"][0]["nodes"]


def shared_leaves(saved: dict[str, Any]) -> int:
    """J48 counts a leaf per category, where the file gives categories that no row had one leaf together."""
    features = saved["schema"]["features"]
    splits = [node for node in nodes_of(saved) if isinstance(node.get("test"), dict) and "each_of" in node["test"]]
    return sum(len(features[split["feature"]]["categories"]) - len(split["children"]) for split in splits)


def node_count(saved: dict[str, Any]) -> int:
    return len(nodes_of(saved)) + shared_leaves(saved)


def leaves(saved: dict[str, Any]) -> int:
    return sum("children" not in node for tree in saved["trees"] for node in tree["nodes"]) + shared_leaves(saved)


def accuracy(*arguments: object) -> float:
    return json.loads(treegen("eval", "--format", "json", *arguments))["accuracy"]


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    """The best time of some runs, which is the least disturbed by other work."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def best_in_turns(entrants: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """Each one's best time. They take turns, so that a slow spell of the machine hits all of them."""
    return list(map(min, zip(*([seconds(work) for work in entrants] for _ in range(rounds)), strict=True)))


def weka_seconds(table: Path, runs: int) -> float:
    """The best of some trainings in one runtime, so that all but the first are warm."""
    return float(call("java", f"-Druns={runs}", "-cp", WEKA, HARNESS / "TimeWeka.java", table))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
