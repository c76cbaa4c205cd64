"""Compiles a tree model into standalone source code, by running the `treegen` command that comes with this package."""

import os
import pickle
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

__all__ = ["TreegenError", "to_source"]

Option = str | int | float | bool | Sequence[str] | None


class TreegenError(Exception):
    """The command's own message, which says what is wrong and what to do."""


def to_source(model: Any, lang: str = "c", **options: Option) -> str:
    """The source code of a fitted model, or of the model or table at a path.

    The options are the command's long flags with underscores, such as `name="rule"` or `minimal=True`.
    A list repeats its flag, except that `labels` may be a list of the classes' names.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = model if isinstance(model, str | os.PathLike) else _saved(model, Path(folder, "model"))
        command = [_command(), f"--lang={lang}", *_flags(options), "--", os.path.abspath(path)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise TreegenError(done.stderr.strip())
    for note in done.stderr.splitlines():
        warnings.warn(note.removeprefix("note: "), stacklevel=2)
    return done.stdout


def _command() -> str:
    files = metadata.files("treegen-c45") or []
    return next(str(file.locate()) for file in files if file.name in ("treegen", "treegen.exe"))


def _saved(model: Any, path: Path) -> Path:
    if type(model).__module__.startswith("catboost"):
        model.save_model(str(path), format="json")
    else:
        path.write_bytes(model.SerializeToString() if hasattr(model, "SerializeToString") else pickle.dumps(model))
    return path


def _flags(options: dict[str, Option]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Sequence) and not isinstance(value, str):
            yield from (f"{flag}={item}" for item in ([",".join(value)] if name == "labels" else value))
        elif value is not None and value is not False:
            yield f"{flag}={value}"
