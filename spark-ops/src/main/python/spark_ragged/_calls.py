"""What the generated functions are made of."""

from __future__ import annotations

import datetime
import decimal
import functools
from collections.abc import Mapping, Sequence
from typing import Any, Callable, Protocol, TypeVar, Union, cast

from pyspark.sql import Column
from pyspark.sql import functions as F

from spark_ragged._literals import literal
from spark_ragged._session import register_active


class NumPyValue(Protocol):
    @property
    def dtype(self) -> Any: ...


ColumnOrValue = Union[
    Column,
    str,
    float,
    bytes,
    bytearray,
    decimal.Decimal,
    datetime.date,
    datetime.time,
    datetime.timedelta,
    Sequence[Any],
    Mapping[Any, Any],
    NumPyValue,
    None,
]
"""A column or a constant. A string is the constant itself."""

ColumnOrNameOrValue = ColumnOrValue
"""A column or a constant. A string is the name of a column."""

_LEFT_OUT = object()
_LEFT_OUT_TYPE = "struct<ragged_left_out:boolean>"
"""The server takes a NULL of this type for the place of an argument that is left out."""

_Function = TypeVar("_Function", bound=Callable[..., Column])


def name_or_value(argument: ColumnOrNameOrValue) -> ColumnOrValue:
    return F.col(str(argument)) if isinstance(argument, str) else argument


def sort_key(argument: ColumnOrNameOrValue) -> ColumnOrValue:
    """Several keys make a struct, which keeps the type of each, where an array would cast them to one."""
    keys = _entries(argument)
    return F.struct(*(literal(sort_key(key)) for key in keys)) if keys else name_or_value(argument)


def names_or_value(argument: ColumnOrNameOrValue) -> ColumnOrValue:
    """Several names make a struct of their columns."""
    names = _entries(argument)
    return F.struct(*names) if names and all(isinstance(name, str) for name in names) else name_or_value(argument)


def _entries(argument: Any) -> list[Any]:
    is_array = hasattr(type(argument), "ndim") and argument.ndim == 1
    return list(argument.tolist() if is_array else argument) if is_array or isinstance(argument, (list, tuple)) else []


def if_given(**arguments: ColumnOrValue) -> dict[str, Any]:
    return {parameter: _LEFT_OUT if argument is None else argument for parameter, argument in arguments.items()}


def call(function: str, /, **arguments: ColumnOrValue) -> Column:
    """Passes the arguments by position, since PySpark 3.5 cannot name them."""
    register_active()
    given = list(arguments.items())
    while given[-1][1] is _LEFT_OUT:
        given.pop()
    columns = []
    for parameter, argument in given:
        try:
            columns.append(F.lit(None).cast(_LEFT_OUT_TYPE) if argument is _LEFT_OUT else literal(argument))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{function}: {parameter}: {error}") from None
    return F.call_function(function, *columns)


def aliases(**parameters: str) -> Callable[[_Function], _Function]:
    """Lets a function take the other names that SQL has for its parameters."""

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        def renaming(*positional: Any, **named: Any) -> Column:
            for alias, name in parameters.items():
                if alias in named:
                    if name in named:
                        raise TypeError(f"{function.__name__}: {alias} is another name for {name}; give only one")
                    named[name] = named.pop(alias)
            return function(*positional, **named)

        return cast(_Function, renaming)

    return decorate
