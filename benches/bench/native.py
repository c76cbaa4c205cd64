"""Generated code as shared libraries, so that one clock times it beside the libraries that trained the models."""

import ctypes
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tl2cgen

from .common import HARNESS, TREEGEN, call, seconds

CC = os.environ.get("CC", "cc")


@dataclass
class Library:
    """Each call answers all the rows that the library was loaded with."""

    one: Callable[[], Any]
    batch: Callable[[], Any]
    compile_seconds: float


def build(rows: Any, folder: Path, *command: object) -> Library:
    time = seconds(lambda: call(*command, "-o", "library.so", cwd=folder))
    library = ctypes.CDLL(str(folder / "library.so"))
    library.load(rows.ctypes, ctypes.c_size_t(len(rows)))

    def answers(function: str) -> Any:
        labels = np.empty(len(rows), np.int32)
        getattr(library, function)(labels.ctypes)
        return labels

    return Library(lambda: answers("one"), lambda: answers("batch"), time)


def ours(model: Path, rows: Any, lang: str, is_native: bool, command: Path = TREEGEN) -> Library:
    """`is_native` builds with `-O3` for this processor, and otherwise with `-O2` for any."""
    folder = Path(tempfile.mkdtemp(dir=model.parent))
    call(command, model, "--quiet", "--batch", "--name", "rule", "-o", folder / f"rule.{lang}")
    if lang == "c":
        flags = ["-O3", "-march=native"] if is_native else ["-O2"]
        return build(rows, folder, CC, *flags, "-shared", "-fPIC", "-I.", HARNESS / "library.c", "rule.c")
    flags = ["-Copt-level=3", "-Ctarget-cpu=native"] if is_native else ["-Copt-level=2"]
    rustc = ["env", f"RULE={folder}/rule.rs", "rustc", "--edition=2024", "--crate-type=cdylib"]
    return build(rows, folder, *rustc, *flags, HARNESS / "library.rs")


def of_tl2cgen(model: Any, rows: Any, scores: int, is_quantised: bool, parent: Path) -> Library:
    """With its branches annotated from the rows, and `-O2`."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    sample = tl2cgen.DMatrix(rows[:10_000].astype(model.input_type))
    tl2cgen.annotate_branch(model, sample, folder / "counts.json")
    settings = {"annotate_in": str(folder / "counts.json"), "quantize": int(is_quantised)}
    tl2cgen.generate_c_code(model, folder, params=settings)
    sizes = [f"-DWIDTH={rows.shape[1]}", f"-DSCORES={scores}"]
    sources = [HARNESS / "library_tl2cgen.c", *folder.glob("*.c")]
    return build(rows, folder, CC, "-O2", "-shared", "-fPIC", "-I.", *sizes, *sources, "-lm")
