"""Wraps ``io.sparkragged.IndexedSlices``."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark.sql import DataFrame

from spark_ragged._java import Java
from spark_ragged._requests import Term


class IndexedSlices:
    """A tensor that is zero but for some slices along its first axis, held as a DataFrame.

    Make one with :meth:`of` or :meth:`from_sparse`. Indices may repeat, and repeats add up. Instances are immutable,
    and all methods but :meth:`norm` are lazy.

    Examples
    --------
    >>> sent = spark.createDataFrame([(2, [1.0, 2.0]), (2, [2.0, 2.0])], ["id", "gradient"])
    >>> slices = IndexedSlices.of(sent, "id", "gradient", dense_shape=[1_000_000, 2])
    >>> slices.coalesce().rows().collect()
    [Row(index=2, value=[3.0, 4.0])]
    >>> slices.norm()
    5.0
    """

    def __init__(self, java: Java, call: Term) -> None:
        self._java = java
        self._slices = java.instance(call)

    @classmethod
    def of(cls, rows: DataFrame, indices: str, values: str, dense_shape: Sequence[int]) -> IndexedSlices:
        """Takes an index and a slice from each row or, if the indices are arrays, a list of each.

        ``dense_shape`` is the height, then the shape of a slice.
        """
        return cls._from_parts("of", rows, indices, values, dense_shape)

    @classmethod
    def from_sparse(cls, rows: DataFrame, indices: str, values: str, dense_shape: Sequence[int]) -> IndexedSlices:
        """Takes a cell's coordinates and its number from each row, or a list of each. The result is coalesced."""
        return cls._from_parts("fromSparse", rows, indices, values, dense_shape)

    def rows(self) -> DataFrame:
        """Returns the columns ``index``, a bigint, and ``value``, in no particular order."""
        return self._java.data_frame(self._slices.rows())

    def dense_shape(self) -> tuple[int, ...]:
        """Returns the height, then the shape of a slice."""
        return tuple(self._java.value(self._slices.denseShape()))

    def coalesce(self) -> IndexedSlices:
        """Adds up repeats, which leaves one row for each index."""
        return self._wrap(self._slices.coalesce())

    def add(self, other: IndexedSlices) -> IndexedSlices:
        """Returns the sum, coalesced. The dense shapes must be equal."""
        return self._wrap(self._slices.add(unwrap(self._java, "other", other)))

    def scale(self, factor: float) -> IndexedSlices:
        """Multiplies each number by a factor."""
        return self._wrap(self._slices.scale(self._java.double("factor", factor)))

    def average(self, workers: int) -> IndexedSlices:
        """Returns the mean of several workers' gradients, given the slices of them all. It is coalesced."""
        return self._wrap(self._slices.average(self._java.integer("workers", workers)))

    def norm(self) -> float:
        """Computes the L2 norm of the whole tensor, after repeats are added up."""
        return float(self._java.value(self._slices.norm()))

    def clip_by_norm(self, max_norm: float) -> IndexedSlices:
        """Returns the tensor coalesced and, if its :meth:`norm` is above ``max_norm``, scaled down."""
        return self._wrap(self._slices.clipByNorm(self._java.double("max_norm", max_norm)))

    def to_dense(self) -> DataFrame:
        """Returns ``index`` and ``value`` for every index below the height, zeros included."""
        return self._java.data_frame(self._slices.toDense())

    def to_sparse(self) -> DataFrame:
        """Returns a row for each cell that is not zero: its ``indices`` and its ``value``."""
        return self._java.data_frame(self._slices.toSparse())

    def __repr__(self) -> str:
        return f"IndexedSlices({self.rows()}, dense_shape={self.dense_shape()})"

    @classmethod
    def _from_parts(
        cls, factory: str, rows: DataFrame, indices: str, values: str, dense_shape: Sequence[int]
    ) -> IndexedSlices:
        java = Java.for_rows("IndexedSlices", rows)
        parts = java.name("indices", indices), java.name("values", values), java.dense_shape(dense_shape)
        return cls(java, getattr(java.statics, factory)(java.rows(rows), *parts))

    def _wrap(self, slices: Term) -> IndexedSlices:
        return IndexedSlices(self._java, slices)


def unwrap(java: Java, parameter: str, slices: IndexedSlices) -> Term:
    java.require(parameter, slices, IndexedSlices, "IndexedSlices")
    return slices._slices
