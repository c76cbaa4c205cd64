"""Synthetic tables, and dense ARFF files as data frames for the peers."""

import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


@dataclass
class Shape:
    rows: int = 100_000
    columns: int = 20
    classes: int = 4
    nominal: int = 0
    labels: int = 6
    missing: float = 0.0
    decimals: int = 4


def write(path: Path, shape: Shape) -> None:
    """Normal columns, of which six decide the class; 5% of the classes are drawn at random."""
    random = np.random.default_rng(1)
    x = random.normal(size=(shape.rows, shape.columns))
    score = x[:, 0] + x[:, 1] * x[:, 2] + np.cos(2 * x[:, 3]) + 0.5 * np.abs(x[:, 4]) - 0.3 * x[:, 5]
    classes = score.argsort().argsort() * shape.classes // shape.rows
    classes = np.where(random.random(shape.rows) < 0.05, random.integers(shape.classes, size=shape.rows), classes)
    frame, header = pd.DataFrame((3 * x).round(shape.decimals)), "@relation synthetic\n"
    for column in range(shape.columns):
        kind = "numeric"
        if column % 3 == 0 and column // 3 < shape.nominal:
            kind = "{" + ",".join(f"v{label}" for label in range(shape.labels)) + "}"
            frame[column] = [f"v{label}" for label in x[:, column].argsort().argsort() * shape.labels // shape.rows]
        header += f"@attribute x{column} {kind}\n"
    frame = frame.mask(random.random(frame.shape) < shape.missing)
    frame["class"] = [f"c{label}" for label in classes]
    header += "@attribute class {" + ",".join(f"c{label}" for label in range(shape.classes)) + "}\n@data\n"
    path.write_text(header + frame.to_csv(header=False, index=False, na_rep="?"))


def write_text_like(path: Path, rows: int, columns: int) -> None:
    """Sparse word counts: 60 words a row by Zipf's law, a tenth of them from the class's own topic."""
    random = np.random.default_rng(1)
    weights = 1 / np.arange(10, columns + 10)
    words = random.choice(columns, size=(rows, 60), p=weights / weights.sum())
    classes = random.integers(4, size=rows)
    words[:, :6] = words[:, :6] // 4 * 4 + classes[:, None]
    lines = ["@relation text", *(f"@attribute w{word} numeric" for word in range(columns))]
    lines += ["@attribute class {c0,c1,c2,c3}", "@data"]
    for row, label in zip(words, classes, strict=True):
        cells = "".join(f"{word} {count}," for word, count in zip(*np.unique(row, return_counts=True), strict=True))
        lines.append(f"{{{cells}{columns} c{label}}}")
    path.write_text("\n".join(lines))


def read(path: Path) -> pd.DataFrame:
    """Columns `x0`, `x1`, … and `label`; nominal ones are categories in their declared order."""
    header, rows = re.split(r"(?im)^\s*@data.*\n", path.read_text(errors="replace"), maxsplit=1)
    kinds = re.findall(r"(?im)^\s*@attribute\s+(?:'[^']*'|\"[^\"]*\"|\S+)\s*(.*)$", header)
    names = [*(f"x{column}" for column in range(len(kinds) - 1)), "label"]
    frame = pd.read_csv(
        io.StringIO(rows), names=names, dtype=str, comment="%", quotechar="'", skipinitialspace=True, na_filter=False
    )
    for name, kind in zip(names, kinds, strict=True):
        cells = frame[name].str.strip().replace("?", None)
        if kind.startswith("{"):
            labels = [label.strip().strip("'") for label in kind[1 : kind.rindex("}")].split(",")]
            frame[name] = pd.Categorical(cells, labels)
        else:
            frame[name] = cells.astype(float)
    return frame


def matrix(frame: pd.DataFrame, one_hot: bool = False) -> tuple[Any, Any]:
    """The features as numbers, with labels as their index or one column each, and the classes."""
    features = frame.drop(columns="label")
    if one_hot:
        features = pd.get_dummies(features)
    for name in features.select_dtypes("category"):
        features[name] = features[name].cat.codes.replace(-1, np.nan)
    return features.to_numpy(float), frame["label"].cat.codes.to_numpy()
