"""Turns Python's values into literal columns, alike in every PySpark.

``pyspark.sql.functions.lit`` takes no tuples, structs, maps, unsigned numbers or NumPy arrays of two dimensions, and
what else it takes depends on its version and on Spark Connect.
"""

from __future__ import annotations

import datetime
import decimal
import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pyspark.sql import Column, Row
from pyspark.sql import functions as F

from spark_ragged._session import is_connect

_SCALARS = (bool, int, float, str, bytes, bytearray, decimal.Decimal, datetime.date, datetime.time, datetime.timedelta)
_BIGINT = range(-(2**63), 2**63)

# By NumPy's kind and size. An unsigned type becomes the next wider one.
_SQL_TYPES = {
    "b1": "boolean",
    "i1": "tinyint",
    "i2": "smallint",
    "i4": "int",
    "i8": "bigint",
    "u1": "smallint",
    "u2": "int",
    "u4": "bigint",
    "u8": "bigint",
    "f2": "float",
    "f4": "float",
    "f8": "double",
}


def literal(value: Any) -> Column:
    """Returns a constant column, in which strings are text. Columns pass through, at any depth."""
    numpy = sys.modules.get("numpy")
    # In PySpark 3.5 the columns of Connect are no instances of Column.
    if isinstance(value, Column) or (is_connect(value) and type(value).__name__ == "Column"):
        column: Column = value
        return column
    if numpy is not None and isinstance(value, (numpy.generic, numpy.ndarray)):
        return _from_numpy(value)
    if isinstance(value, int) and int(value) not in _BIGINT:
        return F.lit(decimal.Decimal(value))
    if isinstance(value, (datetime.datetime, datetime.timedelta)) and _nanoseconds(value):
        raise ValueError(f"{value} does not fit whole microseconds")
    if value is None or isinstance(value, _SCALARS):
        return F.lit(value)
    if isinstance(value, Row) and hasattr(value, "__fields__"):
        return _struct(value.__fields__, value)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return _struct(value._fields, value)
    if isinstance(value, (list, tuple, range)):
        _refuse_rounding(value)
        numbers = _numbers_as_sql(value)
        return F.expr(numbers) if numbers else F.array(*map(literal, value))
    if isinstance(value, Mapping):
        _refuse_rounding(value.keys())
        _refuse_rounding(value.values())
        return F.create_map(*(literal(part) for entry in value.items() for part in entry))
    raise TypeError(f"a {type(value).__name__} is neither a Column nor a value that Spark has a literal for")


def _nanoseconds(time: Any) -> int:
    """The times of pandas pass for Python's, but are finer."""
    return getattr(time, "nanosecond", 0) or getattr(time, "nanoseconds", 0)


def _refuse_rounding(entries: Iterable[Any]) -> None:
    """One float makes doubles of all the numbers beside it."""
    leaves = list(_leaves(entries))
    if any(isinstance(leaf, float) for leaf in leaves):
        for leaf in leaves:
            if isinstance(leaf, int) and float(leaf) != leaf:
                raise ValueError(f"{leaf} would be rounded to a double, since it stands among floats")


def _leaves(entries: Iterable[Any]) -> Iterator[Any]:
    for entry in entries:
        plain = entry.tolist() if hasattr(type(entry), "tolist") else entry
        if type(plain) in (list, tuple, range):
            yield from _leaves(plain)
        else:
            yield plain


def _struct(names: Iterable[str], values: Iterable[Any]) -> Column:
    return F.struct(*(literal(value).alias(name) for name, value in zip(names, values)))


def _numbers_as_sql(value: Any) -> str | None:
    """Spells nested lists of numbers, which saves several calls to the JVM for each. Gives None for all else."""
    if type(value) is int and value in _BIGINT:
        return str(value)
    if type(value) is float:
        return f"{value!r}D" if math.isfinite(value) else f"double('{value}')"
    if type(value) in (list, tuple, range):
        entries = [entry for entry in map(_numbers_as_sql, value) if entry]
        return f"array({', '.join(entries)})" if len(entries) == len(value) else None
    return None


def _from_numpy(value: Any) -> Column:
    dtype = value.dtype
    if dtype.kind in "Mm":
        return literal(_in_python_units(value).tolist())
    if dtype.kind in "USO":
        return literal(value.tolist())
    sql_type = _SQL_TYPES.get(f"{dtype.kind}{dtype.itemsize}")
    if sql_type is None:
        raise TypeError(f"Spark has no type for NumPy's {dtype}")
    if dtype.kind == "u" and value.size and int(value.max()) not in _BIGINT:
        raise ValueError(f"{value.max()} is above {_BIGINT[-1]}, the largest bigint")
    return literal(value.tolist()).cast("array<" * value.ndim + sql_type + ">" * value.ndim)


def _in_python_units(times: Any) -> Any:
    """``tolist`` gives plain integers for nanoseconds, and for years outside those of ``datetime``."""
    is_date = times.dtype.name in ("datetime64[Y]", "datetime64[M]", "datetime64[W]", "datetime64[D]")
    converted = times.astype(f"{times.dtype.kind}8[{'D' if is_date else 'us'}]")
    # As text, so that NaT equals itself.
    changed = converted.astype(times.dtype).astype(str).tolist() != times.astype(str).tolist()
    if changed or any(isinstance(time, int) for time in converted.ravel().tolist()):
        raise ValueError(f"{times} does not fit whole microseconds in the years 1 to 9999")
    return converted
