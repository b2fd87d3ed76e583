"""Wraps ``io.sparkragged.Vocabulary``."""

from __future__ import annotations

import json
import math
import numbers
import os
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, Final

from pyspark.sql import Column, DataFrame, SparkSession

from spark_ragged._java import Java

_UNBOUNDED = 2**31 - 1


class Vocabulary:
    """Dense ids for the strings or integers of a column, to index an embedding table with.

    Make one with :meth:`fit`, :meth:`from_values` or :meth:`load`. The ids from 2 on go to any reserved words, and then
    to the most frequent values. A column may hold its values alone or in arrays of any depth, and may be a field such
    as ``events.item``. It needs a classic SparkSession.

    Examples
    --------
    >>> baskets = spark.createDataFrame([(["tea", "jam", "tea"],)], ["items"])
    >>> vocabulary = Vocabulary.fit(baskets, "items", min_count=2)
    >>> vocabulary.encode(baskets, "items", output="ids").collect()
    [Row(items=['tea', 'jam', 'tea'], ids=[2, 1, 2])]
    """

    PADDING_ID: Final = 0
    """The id that no value gets, to pad lists of ids with."""

    UNKNOWN_ID: Final = 1
    """The id of every value that is not in the vocabulary."""

    def __init__(self, java: Java, vocabulary: Any) -> None:
        self._java = java
        self._vocabulary = vocabulary

    @classmethod
    def fit(
        cls,
        rows: DataFrame,
        column: str | Sequence[str],
        min_count: int = 1,
        max_size: int | None = None,
        *,
        reserved: Iterable[str] | Iterable[int] | None = None,
    ) -> Vocabulary:
        """Counts the values of one or more columns, but for NULL, and gives ids to the most frequent.

        A value must occur ``min_count`` times. ``max_size`` bounds :meth:`size`, which counts the reserved ids.
        ``reserved`` are values of the columns' type, such as ``"[MASK]"``, which get the ids from 2 on.
        """
        java = Java.for_rows("Vocabulary", rows)
        words = _to_java(java, "reserved", [] if reserved is None else reserved)
        with java.readable_errors():
            return cls(java, java.statics.fit(*_counting(java, rows, column, min_count, max_size), words))

    @classmethod
    def from_values(cls, spark: SparkSession, values: Iterable[str] | Iterable[int]) -> Vocabulary:
        """Gives distinct strings, or distinct integers, the ids from 2 on. Their counts are 0."""
        java = Java("Vocabulary", spark)
        return cls(java, java.statics.fromValues(_to_java(java, "values", values)))

    def extend(
        self, rows: DataFrame, column: str | Sequence[str], min_count: int = 1, max_size: int | None = None
    ) -> Vocabulary:
        """Returns a vocabulary in which every old id stands, new values follow, and the counts are added up.

        A new value must occur ``min_count`` times in ``rows``. ``max_size`` bounds the new :meth:`size`.
        """
        java = Java.for_rows("Vocabulary", rows)
        with java.readable_errors():
            return Vocabulary(java, self._vocabulary.extend(*_counting(java, rows, column, min_count, max_size)))

    @classmethod
    def load(cls, spark: SparkSession, path: str | os.PathLike[str]) -> Vocabulary:
        """Reads what :meth:`save` wrote, from any Hadoop file system. A corrupt file raises ``OSError``."""
        java = Java("Vocabulary", spark)
        with java.readable_errors():
            return cls(java, java.statics.load(spark._jsparkSession, java.path(path)))

    def save(self, spark: SparkSession, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Writes one JSON file, to any Hadoop file system. An existing one is refused, unless ``overwrite`` is set."""
        java = Java("Vocabulary", spark)
        java.require("overwrite", overwrite, bool, "True or False")
        with java.readable_errors():
            self._vocabulary.save(spark._jsparkSession, java.path(path), overwrite)

    def size(self) -> int:
        """Returns the number of ids, the reserved ones included: the height of an embedding table."""
        return int(self._vocabulary.size())

    def values(self) -> list[Any]:
        """Returns the strings or integers in the order of their ids, from 2 on."""
        return _from_java(self._java, self._vocabulary.values())

    def counts(self) -> list[int]:
        """Returns how often each of the :meth:`values` was counted, by the fit and all extensions."""
        return _from_java(self._java, self._vocabulary.counts())

    def id_of(self, value: str | int) -> int:
        """Returns the id of a value, or ``UNKNOWN_ID`` if it has none."""
        return int(self._vocabulary.idOf(_value(self._java, "value", value)))

    def encode(self, rows: DataFrame, column: str | Sequence[str], output: str | Sequence[str]) -> DataFrame:
        """Adds or replaces the column ``output`` with the ``bigint`` id of each value. NULL stays NULL."""
        return self._translate(self._vocabulary.encode, rows, column, output)

    def decode(self, rows: DataFrame, column: str | Sequence[str], output: str | Sequence[str]) -> DataFrame:
        """Adds or replaces the column ``output`` with the value of each id. The ids 0 and 1 give NULL."""
        return self._translate(self._vocabulary.decode, rows, column, output)

    def register(self, spark: SparkSession, name: str) -> None:
        """Makes ``name(values)`` a temporary SQL function of the session, which does as :meth:`encode` does."""
        Java("Vocabulary", spark).require("name", name, str, "a string")
        self._vocabulary.register(spark._jsparkSession, name)

    def sample_negatives(
        self,
        rows: DataFrame,
        exclude: str | Sequence[str],
        count: int,
        seed: str | Column,
        output: str,
        power: float = 0.75,
    ) -> DataFrame:
        """Adds or replaces the column ``output``, a struct of ``count`` distinct ``ids`` and their ``probabilities``.

        Ids are drawn in proportion to their :meth:`counts` to the ``power``, and never those in the columns ``exclude``
        or reserved ones. ``seed`` is a column of integers or its name, such as ``F.xxhash64("user", "epoch")``.
        """
        java = self._java
        sampled = self._vocabulary.sampleNegatives(
            java.rows(rows),
            java.names("exclude", exclude),
            java.integer("count", count, bits=32),
            seed._jc if isinstance(seed, Column) else java.name("seed", seed),
            java.name("output", output),
            java.double("power", power),
        )
        return java.data_frame(sampled, like=rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and bool(self._vocabulary.equals(other._vocabulary))

    def __hash__(self) -> int:
        return int(self._vocabulary.hashCode())

    def __repr__(self) -> str:
        return str(self._vocabulary.toString())

    def _translate(
        self, method: Any, rows: DataFrame, column: str | Sequence[str], output: str | Sequence[str]
    ) -> DataFrame:
        java = self._java
        translated = java.rows(rows)
        for source, target in java.pairs("column", column, output):
            translated = method(translated, source, target)
        return java.data_frame(translated, like=rows)


def _counting(
    java: Java, rows: DataFrame, column: str | Sequence[str], min_count: int, max_size: int | None
) -> tuple[Any, list[str], int, int]:
    size = java.integer("max_size", _UNBOUNDED if max_size is None else max_size, bits=32)
    return java.rows(rows), java.names("column", column), java.integer("min_count", min_count), size


def _value(java: Java, parameter: str, value: str | float | Decimal) -> str | int:
    if isinstance(value, (float, Decimal)):
        if not math.isfinite(value) or value != int(value):
            raise TypeError(f"Vocabulary: {parameter} must be a string or a whole number, not {value}")
        if isinstance(value, float) and abs(value) >= 2**53:
            raise ValueError(f"Vocabulary: {parameter} is {value}, but a float that large may have lost digits")
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, (str, numbers.Integral)):
        raise TypeError(f"Vocabulary: {parameter} must be a string or a whole number, not a {type(value).__name__}")
    return str(value) if isinstance(value, str) else java.integer(parameter, int(value))


# Py4J would pass a list's elements one call at a time, so lists travel as JSON.


def _to_java(java: Java, parameter: str, values: Iterable[str] | Iterable[int]) -> Any:
    if isinstance(values, (str, bytes, set, frozenset)) or not isinstance(values, Iterable):
        raise TypeError(f"Vocabulary: {parameter} must be a list, not a {type(values).__name__}")
    text = json.dumps([_value(java, f"each of {parameter}", value) for value in values])
    return _mapper(java).readValue(text.encode(), java.jvm.java.lang.Class.forName("java.util.List"))


def _from_java(java: Java, values: Any) -> list[Any]:
    return list(json.loads(_mapper(java).writeValueAsBytes(values)))


def _mapper(java: Java) -> Any:
    return java.jvm.com.fasterxml.jackson.databind.ObjectMapper()
