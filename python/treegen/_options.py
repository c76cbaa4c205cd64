"""Keyword arguments as the text of options."""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._native import TreegenError

Option = str | int | float | bool | os.PathLike[str] | Iterable[Any] | Mapping[Any, float] | None
Keywords = list[tuple[str, list[str]]]


def keywords_of(options: Mapping[str, Option]) -> Keywords:
    return [(name, _texts(name, value)) for name, value in options.items()]


def _texts(name: str, value: Option) -> list[str]:
    if value is None:
        return []
    if isinstance(value, bool | np.bool_):
        return ["true" if value else "false"]
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Mapping):
        return [f"{key}={number}" for key, number in value.items()]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [str(value)]
    texts = [str(item) for item in value]
    if name != "labels":
        return texts
    if any("," in text for text in texts):
        raise TreegenError("a name in `labels=` cannot hold a comma")
    return [",".join(texts)]


def thread_count(threads: int | None) -> int:
    """0 stands for one per core."""
    if threads is None or threads == -1:
        return 0
    if operator.index(threads) < 1:
        raise TreegenError("`threads=` takes a number from 1, or None for one per core")
    return operator.index(threads)
