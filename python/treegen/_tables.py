"""Any kind of table as named columns."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._native import Column, Frame, TreegenError, read_arrow

# Tells from the names of all columns which of them will be read.
Selection = Callable[[list[str]], list[bool]]


@dataclass
class Table:
    # Without names, each is empty.
    columns: list[tuple[str, Column]]
    row_count: int
    is_named: bool

    def frame(self) -> Frame:
        return Frame(self.columns, self.row_count, self.is_named)


def is_data_frame(table: Any) -> bool:
    return _is_pandas(table) or (hasattr(table, "__arrow_c_stream__") and len(getattr(table, "shape", "rc")) == 2)


def _is_pandas(table: Any) -> bool:
    return hasattr(table, "iloc") and table.ndim == 2


def _all(names: list[str]) -> list[bool]:
    return [True] * len(names)


def table_of(table: Any, selection: Selection = _all) -> Table:
    if _is_pandas(table):
        return _of_pandas(table, selection)
    if is_data_frame(table):
        return _of_arrow(table)
    if isinstance(table, Mapping):
        return _of_mapping(table, selection)
    if isinstance(table, list | tuple) and table and all(isinstance(row, Mapping) for row in table):
        names = dict.fromkeys(name for row in table for name in row)
        return _of_mapping({name: [row.get(name) for row in table] for name in names}, selection)
    matrix = matrix_of(table)
    columns = [("", _columns.of_array(f"column_{place + 1}", column)) for place, column in enumerate(matrix.T)]
    return Table(columns, len(matrix), is_named=False)


def array_of(rows: Any) -> NDArray[Any]:
    if hasattr(rows, "toarray"):
        raise TypeError("treegen takes no sparse matrix; give it the dense one, from `.toarray()`")
    if isinstance(rows, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(rows), np.array(None), rows.data)
    array = np.asarray(rows)
    # NumPy would turn the numbers beside a string into strings.
    return np.array(rows, dtype=object) if array.dtype.kind == "U" else array


def matrix_of(rows: Any) -> NDArray[Any]:
    matrix = array_of(rows)
    if matrix.ndim != 2:
        advice = "; for one row, pass `[row]`" if matrix.ndim == 1 else ""
        raise TreegenError(
            f"expected a table of rows, but this {type(rows).__name__} has the shape {matrix.shape}{advice}"
        )
    return matrix


def _of_pandas(frame: Any, selection: Selection) -> Table:
    labels = frame.columns.tolist()
    names = [str(label) for label in labels]
    # pandas numbers the columns that have no names.
    is_named = labels != list(range(len(labels)))
    is_used = selection(names) if is_named else _all(names)
    columns = [
        (name if is_named else "", _columns.of_pandas(name, series) if used else Column())
        for name, used, (_, series) in zip(names, is_used, frame.items(), strict=True)
    ]
    return Table(columns, len(frame), is_named)


def _of_arrow(table: Any) -> Table:
    polars = sys.modules.get("polars")
    # Polars exports a column of nothing but nulls in a form that Arrow's crate rejects.
    if polars and isinstance(table, polars.DataFrame) and polars.Null in table.dtypes:
        table = table.cast({polars.Null: polars.Float64})
    return Table(*read_arrow(table), is_named=True)


def _of_mapping(mapping: Mapping[Any, Any], selection: Selection) -> Table:
    """Each value is a column or, if none is, they are one row."""
    names = [str(name) for name in mapping]
    used = {name: values for name, values, used in zip(names, mapping.values(), selection(names), strict=True) if used}
    if not any(_is_column(values) for values in (used or mapping).values()):
        used = {name: [value] for name, value in used.items()}
        row_count = 1
    else:
        row_count = next(len(values) for values in (used or mapping).values() if _is_column(values))
    return Table(
        [(name, _of_values(name, used[name]) if name in used else Column()) for name in names], row_count, True
    )


def _is_column(values: Any) -> bool:
    return hasattr(values, "__len__") and not isinstance(values, str | bytes | Mapping)


def _of_values(name: str, values: Any) -> Column:
    if isinstance(values, list | tuple):
        return _columns.of_list(name, values)
    return _columns.of_pandas(name, values) if hasattr(values, "iloc") else _columns.of_array(name, array_of(values))
