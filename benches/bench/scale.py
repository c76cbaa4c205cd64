"""Time and memory of the whole command as a table grows in one direction at a time."""

from collections.abc import Iterator
from pathlib import Path

from . import tables
from .common import TREEGEN, Setting, call, print_table, seconds, treegen
from .tables import Shape

SHAPES = {
    "100,000 rows, 20 numbers, 4 classes": Shape(),
    "10× the rows": Shape(rows=1_000_000),
    "10× the columns": Shape(columns=200),
    "10× the classes": Shape(classes=40),
    "30% of cells missing": Shape(missing=0.3),
    "6 columns of 6 labels": Shape(nominal=6),
    "10× the labels": Shape(nominal=6, labels=60),
}
# A small parent, since a child's peak memory starts from its parent's.
PEAK = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:]); print(r.getrusage(r.RUSAGE_CHILDREN)[2])"


def paths(setting: Setting) -> Iterator[tuple[str, Path]]:
    path = setting.folder / "scale.arff"
    for name, shape in SHAPES.items():
        tables.write(path, shape)
        yield name, path
    for rows, columns in [(20_000, 1_000), (20_000, 10_000), (100_000, 10_000)]:
        tables.write_text_like(path, rows, columns)
        yield f"sparse text: {rows:,} rows, {columns:,} columns", path


def measure(name: str, path: Path) -> list[str]:
    output = path.with_suffix(".rs")
    time = seconds(lambda: treegen(path, "-o", output), runs=3)
    kilobytes = int(call("python3", "-c", PEAK, TREEGEN, "--quiet", path, "-o", output))
    tree = output.read_text().splitlines()[2].removeprefix("// Tree: ").split(", ")
    return [
        name,
        f"{path.stat().st_size / 1e6:.0f}",
        f"{time:.2f}",
        f"{kilobytes * 1.024e-3:.0f}",
        f"{tree[0]}, {tree[2]}",
    ]


def run(setting: Setting) -> None:
    print_table(["Table", "File, MB", "Seconds", "Peak MB", "Tree"], (measure(*case) for case in paths(setting)))
