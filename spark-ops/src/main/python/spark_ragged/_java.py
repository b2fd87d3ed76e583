"""Calls the Java classes of the DataFrame operations."""

from __future__ import annotations

import contextlib
import numbers
import os
from collections.abc import Iterator, Sequence
from typing import Any, cast

from pyspark.sql import DataFrame, SparkSession

from spark_ragged._session import is_connect, register

# The most specific first.
_ERRORS = {
    "java.io.FileNotFoundException": FileNotFoundError,
    "org.apache.hadoop.fs.FileAlreadyExistsException": FileExistsError,
    "java.nio.file.FileAlreadyExistsException": FileExistsError,
    "java.io.IOException": OSError,
}


class Java:
    """One Java class in one session. It checks arguments first, as Py4J only says that no such method exists."""

    def __init__(self, class_name: str, spark: SparkSession, python_name: str | None = None) -> None:
        self._class_name = python_name or class_name
        self._refuse_connect(spark)
        self.require("spark", spark, SparkSession, "a SparkSession")
        register(spark)
        self.spark = spark
        self.jvm = cast(Any, spark._jvm)
        self.statics: Any = getattr(self.jvm.io.sparkragged, class_name)

    @classmethod
    def for_rows(cls, class_name: str, rows: DataFrame, python_name: str | None = None) -> Java:
        if not isinstance(getattr(type(rows), "sparkSession", None), property):
            raise TypeError(f"{python_name or class_name}: rows must be a DataFrame, not a {type(rows).__name__}")
        return cls(class_name, rows.sparkSession, python_name)

    def rows(self, rows: DataFrame) -> Any:
        self.for_rows(self._class_name, rows)
        return rows._jdf

    def data_frame(self, rows: Any, like: DataFrame | None = None) -> DataFrame:
        return DataFrame(rows, self.spark if like is None else like.sparkSession)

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

    def dense_shape(self, sizes: Sequence[int]) -> Any:
        if isinstance(sizes, str) or not hasattr(sizes, "__len__"):
            raise TypeError(f"{self._class_name}: dense_shape must be a list of whole numbers, not {sizes!r}")
        array = self._gateway().new_array(self.jvm.long, len(sizes))
        for axis, size in enumerate(sizes):
            array[axis] = self.integer(f"dense_shape[{axis}]", size)
        return array

    def reduction(self, parameter: str, name: str) -> Any:
        self.require(parameter, name, str, "a string such as 'mean'")
        for reduction in self.jvm.io.sparkragged.kernels.Reduction.values():
            if reduction.sqlName() == name.lower():
                return reduction
        raise ValueError(f"{self._class_name}: {parameter} is {name!r}, which is no reduction such as 'sum' or 'mean'")

    def require(self, parameter: str, value: object, kind: type | tuple[type, ...], wanted: str) -> None:
        if not isinstance(value, kind):
            raise TypeError(f"{self._class_name}: {parameter} must be {wanted}, not a {type(value).__name__}")

    @contextlib.contextmanager
    def readable_errors(self) -> Iterator[None]:
        """For the errors that PySpark passes on as a Java stack trace: those of files, and of failed jobs."""
        from py4j.java_gateway import is_instance_of
        from py4j.protocol import Py4JJavaError

        try:
            yield
        except Py4JJavaError as error:
            cause = error.java_exception
            for java_class, python_class in _ERRORS.items():
                if is_instance_of(self._gateway(), cause, java_class):
                    raise python_class(cause.getMessage()) from None
            while cause.getCause() is not None:
                cause = cause.getCause()
            raise RuntimeError(cause.getMessage() or cause.toString()) from error

    def _gateway(self) -> Any:
        return self.spark.sparkContext._gateway

    def _refuse_connect(self, spark: object) -> None:
        if is_connect(spark):
            raise NotImplementedError(
                f"{self._class_name} runs in the driver's JVM, which a Spark Connect client cannot reach. Use a"
                " classic SparkSession, or spark_ragged.functions, which all work over Spark Connect."
            )
