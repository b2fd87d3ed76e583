"""Checks the arguments of the DataFrame operations in Python, where an error can name the parameter."""

from __future__ import annotations

import numbers
import os
from collections.abc import Sequence

from pyspark.sql import DataFrame

from spark_ragged._requests import is_frame

REDUCTIONS = ("sum", "mean", "sqrt_n", "min", "max", "prod")


class Arguments:
    def __init__(self, class_name: str) -> None:
        self._class_name = class_name

    def rows(self, rows: DataFrame) -> DataFrame:
        if not is_frame(rows):
            raise TypeError(f"{self._class_name}: rows must be a DataFrame, not a {type(rows).__name__}")
        return rows

    def name(self, parameter: str, value: str) -> str:
        self.require(parameter, value, str, "the name of a column")
        return str(value)

    def names(self, parameter: str, value: str | Sequence[str]) -> list[str]:
        self.require(parameter, value, Sequence, "the name of a column, or a list of names")
        return [self.name(parameter, name) for name in ([value] if isinstance(value, str) else value)]

    def pairs(self, parameter: str, sources: str | Sequence[str], output: str | Sequence[str]) -> list[tuple[str, str]]:
        columns, outputs = self.names(parameter, sources), self.names("output", output)
        if len(columns) != len(outputs):
            raise ValueError(f"{self._class_name}: give one output for each of the columns {columns}, not {outputs}")
        return list(zip(columns, outputs))

    def path(self, value: str | os.PathLike[str]) -> str:
        self.require("path", value, (str, os.PathLike), "a string or a path")
        return os.fspath(value)

    def double(self, parameter: str, value: float) -> float:
        self.require(parameter, value, numbers.Real, "a number")
        return float(value)

    def integer(self, parameter: str, value: int, bits: int = 64) -> int:
        self.require(parameter, value, numbers.Integral, "a whole number")
        bound = 2 ** (bits - 1)
        if not -bound <= int(value) < bound:
            raise ValueError(f"{self._class_name}: {parameter} is {value}, which is outside [{-bound}, {bound})")
        return int(value)

    def dense_shape(self, sizes: Sequence[int]) -> list[int]:
        if isinstance(sizes, str) or not hasattr(sizes, "__len__"):
            raise TypeError(f"{self._class_name}: dense_shape must be a list of whole numbers, not {sizes!r}")
        return [self.integer(f"dense_shape[{axis}]", size) for axis, size in enumerate(sizes)]

    def choice(self, parameter: str, name: str, choices: Sequence[str]) -> str:
        """Returns the name of Java's constant."""
        self.require(parameter, name, str, f"a string such as {choices[0]!r}")
        if name.lower() not in choices:
            raise ValueError(
                f"{self._class_name}: {parameter} is {name!r} but must be one of {', '.join(map(repr, choices))}"
            )
        return name.upper()

    def require(self, parameter: str, value: object, kind: type | tuple[type, ...], wanted: str) -> None:
        if not isinstance(value, kind):
            raise TypeError(f"{self._class_name}: {parameter} must be {wanted}, not a {type(value).__name__}")
