"""Wraps ``io.sparkragged.Vocabulary``."""

from __future__ import annotations

import json
import math
import numbers
import os
import uuid
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, Final, cast

from pyspark.errors import IllegalArgumentException
from pyspark.sql import Column, DataFrame, SparkSession

from spark_ragged._arguments import Arguments
from spark_ragged._java import Java
from spark_ragged._requests import Term

_UNBOUNDED = 2**31 - 1


class Vocabulary:
    """Dense ids for the strings or integers of a column, to index an embedding table with.

    Make one with :meth:`fit`, :meth:`from_values` or :meth:`load`. The ids from 2 on go to any reserved words, and then
    to the most frequent values. A column may hold its values alone or in arrays of any depth, and may be a field such
    as ``events.item``. A vocabulary can be pickled, and its copy answers :meth:`id_of` even where there is no Spark.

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

    def __init__(self, java: Java, call: Term) -> None:
        # A session that cannot reach any of these copies gets one from the content, as after unpickling.
        self._copies = [(java, java.instance(call))]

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
        words = _values(java, "reserved", [] if reserved is None else reserved)
        return cls(java, java.statics.fit(*_counting(java, rows, column, min_count, max_size), words))

    @classmethod
    def from_values(cls, spark: SparkSession, values: Iterable[str] | Iterable[int]) -> Vocabulary:
        """Gives distinct strings, or distinct integers, the ids from 2 on. Their counts are 0."""
        java = Java("Vocabulary", spark)
        return cls(java, java.statics.fromValues(_values(java, "values", values)))

    def extend(
        self, rows: DataFrame, column: str | Sequence[str], min_count: int = 1, max_size: int | None = None
    ) -> Vocabulary:
        """Returns a vocabulary in which every old id stands, new values follow, and the counts are added up.

        A new value must occur ``min_count`` times in ``rows``. ``max_size`` bounds the new :meth:`size`.
        """
        java = Java.for_rows("Vocabulary", rows)
        return Vocabulary(java, self._in(java).extend(*_counting(java, rows, column, min_count, max_size)))

    @classmethod
    def load(cls, spark: SparkSession, path: str | os.PathLike[str]) -> Vocabulary:
        """Reads what :meth:`save` wrote, from any Hadoop file system. A corrupt file raises ``OSError``."""
        java = Java("Vocabulary", spark)
        return cls(java, java.statics.load(spark, java.path(path)))

    def save(self, spark: SparkSession, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Writes one JSON file, to any Hadoop file system. An existing one is refused, unless ``overwrite`` is set."""
        java = Java("Vocabulary", spark)
        java.require("overwrite", overwrite, bool, "True or False")
        java.value(self._in(java).save(spark, java.path(path), overwrite))

    def size(self) -> int:
        """Returns the number of ids, the reserved ones included: the height of an embedding table."""
        if "_content" in vars(self):
            return int(self._content["size"])
        java, vocabulary = self._copies[0]
        return int(java.value(vocabulary.size()))

    def values(self) -> list[Any]:
        """Returns the strings or integers in the order of their ids, from 2 on."""
        return list(self._content["values"])

    def counts(self) -> list[int]:
        """Returns how often each of the :meth:`values` was counted, by the fit and all extensions."""
        return list(self._content["counts"])

    def id_of(self, value: str | int) -> int:
        """Returns the id of a value, or ``UNKNOWN_ID`` if it has none."""
        checked = _value(Arguments("Vocabulary"), "value", value)
        if isinstance(checked, str) != (self._content["type"] == "string"):
            raise IllegalArgumentException(
                f"Vocabulary: its values have the type {self._content['type']}, but {value!r} has not"
            )
        return self._ids.get(checked, self.UNKNOWN_ID)

    def encode(self, rows: DataFrame, column: str | Sequence[str], output: str | Sequence[str]) -> DataFrame:
        """Adds or replaces the column ``output`` with the ``bigint`` id of each value. NULL stays NULL."""
        return self._translate("encode", rows, column, output)

    def decode(self, rows: DataFrame, column: str | Sequence[str], output: str | Sequence[str]) -> DataFrame:
        """Adds or replaces the column ``output`` with the value of each id. The ids 0 and 1 give NULL."""
        return self._translate("decode", rows, column, output)

    def register(self, spark: SparkSession, name: str) -> None:
        """Makes ``name(values)`` a temporary SQL function of the session, which does as :meth:`encode` does."""
        java = Java("Vocabulary", spark)
        java.require("name", name, str, "a string")
        java.value(self._in(java).register(spark, name))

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
        java = Java.for_rows("Vocabulary", rows)
        # Spark Connect passes a column only as a part of a DataFrame.
        is_column = not isinstance(seed, str) and hasattr(type(seed), "alias")
        seed_name = f"seed {uuid.uuid4().hex}" if is_column else java.name("seed", cast(str, seed))
        call = self._in(java).sampleNegatives(
            rows.withColumn(seed_name, cast(Column, seed)) if is_column else rows,
            java.names("exclude", exclude),
            java.integer("count", count, bits=32),
            seed_name,
            java.name("output", output),
            java.double("power", power),
        )
        sampled = java.data_frame(call)
        return sampled.drop(seed_name) if is_column else sampled

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and all(
            self._content[field] == other._content[field] for field in ("type", "values")
        )

    def __hash__(self) -> int:
        return self.size()

    def __repr__(self) -> str:
        if "_content" in vars(self):
            return f"Vocabulary({self._content['type']}, size {self.size()})"
        java, vocabulary = self._copies[0]
        return str(java.value(vocabulary.toString()))

    def __getstate__(self) -> dict[str, Any]:
        """The content of the saved file, which has a version."""
        return self._content

    def __setstate__(self, content: dict[str, Any]) -> None:
        self._copies = []
        self._content = content

    @cached_property
    def _content(self) -> dict[str, Any]:
        java, vocabulary = self._copies[0]
        return dict(json.loads(java.value(vocabulary.toJson())))

    @cached_property
    def _ids(self) -> dict[str | int, int]:
        return {value: number for number, value in enumerate(self._content["values"], self.UNKNOWN_ID + 1)}

    def _in(self, java: Java) -> Term:
        for _, copy in self._copies:
            if java.knows(copy):
                return copy
        text = json.dumps(self._content, separators=(",", ":"))
        copy = java.instance(java.statics.fromJson(Term("object", text)))
        self._copies.append((java, copy))
        return copy

    def _translate(
        self, method: str, rows: DataFrame, column: str | Sequence[str], output: str | Sequence[str]
    ) -> DataFrame:
        java = Java.for_rows("Vocabulary", rows)
        translated = Term("object", rows)
        for source, target in java.pairs("column", column, output):
            translated = getattr(self._in(java), method)(translated, source, target)
        return java.data_frame(translated)


def _counting(
    java: Java, rows: DataFrame, column: str | Sequence[str], min_count: int, max_size: int | None
) -> tuple[DataFrame, list[str], int, int]:
    size = java.integer("max_size", _UNBOUNDED if max_size is None else max_size, bits=32)
    return java.rows(rows), java.names("column", column), java.integer("min_count", min_count), size


def _value(arguments: Arguments, parameter: str, value: str | float | Decimal) -> str | int:
    if isinstance(value, (float, Decimal)):
        if not math.isfinite(value) or value != int(value):
            raise TypeError(f"Vocabulary: {parameter} must be a string or a whole number, not {value}")
        if isinstance(value, float) and abs(value) >= 2**53:
            raise ValueError(f"Vocabulary: {parameter} is {value}, but a float that large may have lost digits")
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, (str, numbers.Integral)):
        raise TypeError(f"Vocabulary: {parameter} must be a string or a whole number, not a {type(value).__name__}")
    return str(value) if isinstance(value, str) else arguments.integer(parameter, int(value))


def _values(java: Java, parameter: str, values: Iterable[str] | Iterable[int]) -> list[str | int]:
    if isinstance(values, (str, bytes, set, frozenset)) or not isinstance(values, Iterable):
        raise TypeError(f"Vocabulary: {parameter} must be a list, not a {type(values).__name__}")
    return [_value(java, f"each of {parameter}", value) for value in values]
