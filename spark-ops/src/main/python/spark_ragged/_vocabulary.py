"""Wraps ``io.sparkragged.Vocabulary``."""

from __future__ import annotations

import json
import os
from typing import Any, Final

from pyspark.sql import DataFrame, SparkSession

from spark_ragged._java import Java

_UNBOUNDED = 2**31 - 1


class Vocabulary:
    """Dense ids for the strings or integers of a column, to index an embedding table with.

    Make one with :meth:`fit` or :meth:`load`. The most frequent value has the id 2. A column may hold its values alone
    or in arrays of any depth. It needs a classic SparkSession.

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
    def fit(cls, rows: DataFrame, column: str, min_count: int = 1, max_size: int | None = None) -> Vocabulary:
        """Counts the values of a column, but for NULL, and gives ids to the most frequent.

        A value must occur ``min_count`` times. ``max_size`` bounds :meth:`size`, which counts the two reserved ids.
        """
        java = Java.for_rows("Vocabulary", rows)
        with java.readable_errors():
            vocabulary = java.statics.fit(
                java.rows(rows),
                java.name("column", column),
                java.integer("min_count", min_count),
                java.integer("max_size", _UNBOUNDED if max_size is None else max_size, bits=32),
            )
        return cls(java, vocabulary)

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
        # Py4J would fetch the list's elements one call at a time.
        mapper = self._java.jvm.com.fasterxml.jackson.databind.ObjectMapper()
        return list(json.loads(mapper.writeValueAsBytes(self._vocabulary.values())))

    def encode(self, rows: DataFrame, column: str, output: str) -> DataFrame:
        """Adds or replaces the column ``output`` with the ``bigint`` id of each value. NULL stays NULL."""
        return self._translate(self._vocabulary.encode, rows, column, output)

    def decode(self, rows: DataFrame, column: str, output: str) -> DataFrame:
        """Adds or replaces the column ``output`` with the value of each id. The reserved ids give NULL."""
        return self._translate(self._vocabulary.decode, rows, column, output)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and bool(self._vocabulary.equals(other._vocabulary))

    def __hash__(self) -> int:
        return int(self._vocabulary.hashCode())

    def __repr__(self) -> str:
        return str(self._vocabulary.toString())

    def _translate(self, method: Any, rows: DataFrame, column: str, output: str) -> DataFrame:
        java = self._java
        translated = method(java.rows(rows), java.name("column", column), java.name("output", output))
        return java.data_frame(translated, like=rows)
