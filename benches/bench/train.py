"""Our whole command, from file to source, against each peer's training call alone."""

from pathlib import Path

import ydf
from sklearn.tree import DecisionTreeClassifier

from . import tables
from .common import HARNESS, RSCRIPT, Setting, call, print_table, seconds, treegen, weka_seconds

RUNS = 3


def measure(path: Path, folder: Path) -> list[str]:
    frame = tables.read(path)
    x, y = tables.matrix(frame)
    frame.to_csv(folder / "table.csv", index=False)
    as_text = frame.astype({name: object for name in frame.select_dtypes("category")})
    as_text = as_text.fillna({name: "" for name in frame.select_dtypes("category")})
    learner = ydf.CartLearner(label="label", max_depth=-1, min_examples=2, validation_ratio=0.0, num_threads=2)
    ours = seconds(lambda: treegen(path, "-o", folder / "rule.rs"), RUNS)
    peers = [
        weka_seconds(path, RUNS),
        float(call(RSCRIPT, HARNESS / "time_c50.R", folder / "table.csv", RUNS)) if RSCRIPT.exists() else None,
        seconds(lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2).fit(x, y), RUNS),
        seconds(lambda: learner.train(as_text, verbose=0), RUNS),
    ]
    figures = (f"{peer:.3g} ({peer / ours:.1f}×)" if peer else "not installed" for peer in peers)
    return [path.stem, f"{ours:.3f}", *figures]


def run(setting: Setting) -> None:
    rows = (measure(path, setting.folder) for path in (setting.numeric(), setting.mixed(), setting.letter()))
    print_table(["Seconds", "treegen", "Weka 3.9.6", "C5.0", "scikit-learn", "YDF CART"], rows)
