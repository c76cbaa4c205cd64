"""Any kind of table as columns."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._native import Column, Columns, TreegenError, read_arrow


class Reader(Protocol):
    """The model that a table is for."""

    @property
    def features(self) -> list[str]: ...

    def used_columns(self, names: list[str]) -> list[bool]: ...


@dataclass
class Table:
    # Without names, each is empty.
    columns: list[tuple[str, Column]]
    row_count: int
    is_named: bool

    def native(self) -> Columns:
        return Columns(self.columns, self.row_count, self.is_named)


def is_data_frame(table: Any) -> bool:
    is_one_column = hasattr(table, "dtype")
    return not is_one_column and (hasattr(table, "iloc") or hasattr(table, "__arrow_c_stream__"))


def table_of(table: Any, reader: Reader | None = None) -> Table:
    """With a `reader`, only the columns that it uses are converted."""
    if is_data_frame(table):
        return _of_pandas(table, reader) if hasattr(table, "iloc") else _of_arrow(table, reader)
    if isinstance(table, Mapping):
        return _of_mapping(table, reader)
    if isinstance(table, np.ndarray) and table.dtype.names:
        return _of_mapping({name: table[name] for name in table.dtype.names}, reader)
    if isinstance(table, list | tuple) and table and all(_has_names(row) for row in table):
        rows = [row._asdict() if isinstance(row, tuple) else row for row in table]  # type: ignore[attr-defined]
        labels = dict.fromkeys(label for row in rows for label in row.keys())
        return _of_mapping({label: [row.get(label) for row in rows] for label in labels}, reader)
    matrix = matrix_of(table)
    columns = [("", _columns.of_array(f"column_{place + 1}", column)) for place, column in enumerate(matrix.T)]
    return Table(columns, len(matrix), is_named=False)


def _has_names(row: Any) -> bool:
    """Whether it is a dict, a pandas series or a named tuple."""
    return hasattr(row, "keys") or hasattr(row, "_asdict")


def array_of(rows: Any) -> NDArray[Any]:
    if hasattr(rows, "toarray"):
        raise TypeError("treegen takes no sparse matrix; give it the dense one, from `.toarray()`")
    if hasattr(rows, "collect"):
        raise TypeError("treegen takes a table that is in memory; call `.collect()` first")
    if isinstance(rows, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(rows), np.array(None), rows.data)
    array = np.asarray(rows)
    # NumPy would turn the numbers beside a string into strings.
    return np.array(rows, dtype=object) if array.dtype.kind == "U" else array


def matrix_of(rows: Any) -> NDArray[Any]:
    matrix = array_of(rows)
    if matrix.ndim != 2:
        advice = "; for one row, pass `[row]`" if matrix.ndim == 1 else ""
        kind = type(rows).__name__
        raise TreegenError(f"expected a table of rows, but this {kind} has the shape {matrix.shape}{advice}")
    return matrix


def _naming(labels: list[Any], reader: Reader | None) -> tuple[list[str], list[bool], bool]:
    """Each column's name, whether it is used, and whether the columns have names at all."""
    names = [str(label) for label in labels]
    # pandas numbers the columns that have no names, and a model may have been trained with such numbers as names.
    is_named = labels != list(range(len(labels))) or (reader is not None and set(reader.features) <= set(names))
    is_used = reader.used_columns(names) if reader and is_named else [True] * len(names)
    return names, is_used, is_named


def _of_pandas(frame: Any, reader: Reader | None) -> Table:
    names, is_used, is_named = _naming(frame.columns.tolist(), reader)
    columns = [
        (name if is_named else "", _columns.of_pandas(name, series) if used else Column())
        for name, used, (_, series) in zip(names, is_used, frame.items(), strict=True)
    ]
    return Table(columns, len(frame), is_named)


def _of_arrow(table: Any, reader: Reader | None) -> Table:
    polars = sys.modules.get("polars")
    if polars is None or not isinstance(table, polars.DataFrame):
        return Table(*read_arrow(table), is_named=True)
    # Polars has types of its own, and exports a column of nothing but nulls in a form that Arrow's crate rejects.
    names, is_used, _ = _naming(table.columns, reader)
    used = table
    if not all(is_used):
        used = polars.DataFrame([table[name] for name, is_read in zip(names, is_used, strict=True) if is_read])
    if polars.Null in used.dtypes:
        used = used.cast({polars.Null: polars.Float64})
    columns = dict(read_arrow(used)[0])
    return Table([(name, columns.get(name, Column())) for name in names], table.height, is_named=True)


def _of_mapping(mapping: Mapping[Any, Any], reader: Reader | None) -> Table:
    """Each value is a column or, if none that is used is, they are one row."""
    names, is_used, is_named = _naming(list(mapping), reader)
    used = {name: values for name, values, is_read in zip(names, mapping.values(), is_used, strict=True) if is_read}
    lengths = [len(values) for values in (used or mapping).values() if _is_column(values)]
    if not lengths:
        used = {name: [value.item() if isinstance(value, np.ndarray) else value] for name, value in used.items()}
    indexes = [values.index for values in used.values() if hasattr(values, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise TreegenError("these series have different indexes; line them up with `pandas.DataFrame(...)`")
    columns = [(name if is_named else "", _of_values(name, used[name]) if name in used else Column()) for name in names]
    return Table(columns, lengths[0] if lengths else 1, is_named)


def _is_column(values: Any) -> bool:
    return (
        hasattr(values, "__len__") and not isinstance(values, str | bytes | Mapping) and getattr(values, "ndim", 1) > 0
    )


def _of_values(name: str, values: Any) -> Column:
    if isinstance(values, list | tuple):
        return _columns.of_list(name, values)
    return _columns.of_pandas(name, values) if hasattr(values, "iloc") else _columns.of_array(name, array_of(values))
