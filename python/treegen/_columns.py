"""One column of NumPy, pandas or plain Python, as the extension takes it."""

import datetime
import decimal
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Column, TreegenError, read_arrow

_ARROW_TYPES = {"f": "Float", "i": "Int", "u": "UInt"}
_TIME_UNITS = ("s", "ms", "us", "ns")
# pandas' own kinds of missing value, which are known by name so that pandas is not needed.
_MISSING_TYPES = ("NoneType", "NAType", "NaTType")
_PRINTED = (str, numbers.Real, decimal.Decimal, np.bool_, datetime.date, datetime.time)


def of_array(name: str, values: NDArray[Any], is_missing: NDArray[np.bool_] | None = None) -> Column:
    kind = values.dtype.kind
    if values.ndim != 1:
        raise TreegenError(f"column `{name}` has {values.ndim} dimensions, and must have one")
    if kind in "OUT":
        return _of_objects(name, np.require(values, object, ["C", "A"]))
    if kind in "Mm":
        unit = np.datetime_data(values.dtype)[0]
        if unit not in _TIME_UNITS:
            unit = "us"
            values = values.astype(f"{kind}8[us]")
        is_missing = np.isnat(values)
        data_type = f"Timestamp({unit})" if kind == "M" else f"Duration({unit})"
    elif kind == "b":
        data_type = "Boolean"
    elif kind in _ARROW_TYPES and values.itemsize <= 8:
        data_type = f"{_ARROW_TYPES[kind]}{8 * values.itemsize}"
    else:
        raise TreegenError(
            f"column `{name}` has the type {values.dtype}, which is not numbers, text, booleans or dates"
        )
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    return Column.of_memory(values.view(np.uint8), data_type, is_missing)


def of_list(name: str, values: Sequence[Any]) -> Column:
    return _of_objects(name, np.fromiter(values, dtype=object, count=len(values)))


def _of_objects(name: str, objects: NDArray[np.object_]) -> Column:
    texts = Column.of_texts(objects)
    if texts is not None:
        return texts
    values = objects.tolist()
    if set(map(type, values)) == {int}:
        integers = np.array(values)
        if integers.dtype.kind in "iu":
            return of_array(name, integers)
    if set(map(type, values)) <= {float, type(None)}:
        return of_array(name, np.array(values, dtype=np.float64))
    is_missing = np.array([is_missing_value(value) for value in values])
    present = [value for value, missing in zip(values, is_missing, strict=True) if not missing]
    typed = _typed(present)
    if typed is not None:
        places = np.where(is_missing, -1, np.cumsum(~is_missing) - 1).astype(np.int32)
        return of_array(name, typed).at(places, False)
    for value in present:
        if not isinstance(value, _PRINTED) and type(value).__name__ != "Interval":
            kind = type(value).__name__
            raise TypeError(f"column `{name}` holds a {kind}, but each argument must be a string or a number")
    return of_list(name, [None if missing else str(value) for value, missing in zip(values, is_missing, strict=True)])


def is_missing_value(value: Any) -> bool:
    return type(value).__name__ in _MISSING_TYPES or (isinstance(value, float | np.floating) and value != value)


def _typed(values: list[Any]) -> NDArray[Any] | None:
    """The values as an array, if they are all booleans, all numbers or all dates."""
    types = set(map(type, values))
    if all(issubclass(kind, (numbers.Real, np.bool_)) for kind in types):
        array = np.array(values)
        return None if array.dtype == object else array
    if all(issubclass(kind, decimal.Decimal) for kind in types):
        return np.array(values, dtype=np.float64)
    if all(issubclass(kind, (datetime.date, np.datetime64)) for kind in types):
        return np.array([_in_utc(value) for value in values], dtype="M8[us]")
    return None


def _in_utc(moment: Any) -> Any:
    if getattr(moment, "tzinfo", None) is None:
        return moment
    return moment.astimezone(datetime.timezone.utc).replace(tzinfo=None)


def of_pandas(name: str, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return of_array(name, series.to_numpy())
    values = series.array
    if dtype.name == "category":
        return _of_categories(name, dtype.categories).at(values.codes.astype(np.int32), True)
    if getattr(dtype, "storage", None) == "pyarrow":
        import pyarrow

        return read_arrow(pyarrow.table([values.__arrow_array__()], names=[name]))[0][0][1]
    if dtype.kind == "M":
        return of_array(name, values.tz_convert(None).to_numpy())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filled = values.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return of_array(name, filled, np.asarray(values.isna()))
    return of_array(name, np.asarray(values))


def _of_categories(name: str, categories: Any) -> Column:
    if isinstance(categories.dtype, np.dtype):
        return of_array(name, categories.to_numpy())
    return of_list(name, categories.tolist())
