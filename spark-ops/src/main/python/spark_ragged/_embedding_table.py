"""Wraps ``io.sparkragged.EmbeddingTable``."""

from __future__ import annotations

import gc
from collections.abc import Sequence

from pyspark.sql import DataFrame

from spark_ragged._arguments import REDUCTIONS
from spark_ragged._indexed_slices import IndexedSlices, unwrap
from spark_ragged._java import Java
from spark_ragged._requests import Term


class EmbeddingTable:
    """An embedding table that is a DataFrame, with one id and its vector in each row.

    Make one with :meth:`of`. An id that is asked for must be in the table exactly once. Instances are immutable.
    :meth:`sgd` and :meth:`adagrad` compute and checkpoint the next table, and the first :meth:`lookup` or :meth:`bag`
    reads a small table to broadcast it. All else is lazy.

    The methods that take ids skip the ``padding_id``: it gives zeros in a lookup, is not counted in a bag's mean, and
    gets no gradient. With ``missing="skip"``, every id that the table lacks is treated so.

    Examples
    --------
    >>> vectors = spark.createDataFrame([(0, [1.0, 0.0]), (1, [0.0, 1.0])], ["id", "vector"])
    >>> table = EmbeddingTable.of(vectors, "id", "vector", height=2, width=2)
    >>> batch = spark.createDataFrame([([0, 1],)], ["ids"])
    >>> table.bag(batch, "ids", combiner="mean", output="pooled").collect()
    [Row(ids=[0, 1], pooled=[0.5, 0.5])]
    """

    def __init__(self, java: Java, call: Term) -> None:
        self._java = java
        self._table = java.instance(call)

    @classmethod
    def of(cls, rows: DataFrame, id: str, vector: str, height: int, width: int) -> EmbeddingTable:
        """Wraps a table. Its other columns are carried through the updates.

        ``height`` is a bound above all ids, not each of which needs a row. ``width`` is the length of each vector.
        """
        java = Java.for_rows("EmbeddingTable", rows)
        columns = java.name("id", id), java.name("vector", vector)
        shape = java.integer("height", height), java.integer("width", width, bits=32)
        return cls(java, java.statics.of(java.rows(rows), *columns, *shape))

    def rows(self) -> DataFrame:
        """Returns the table."""
        return self._java.data_frame(self._table.rows())

    def lookup(
        self,
        rows: DataFrame,
        ids: str | Sequence[str],
        output: str | Sequence[str],
        *,
        padding_id: int | None = None,
        missing: str = "error",
    ) -> DataFrame:
        """Adds the column ``output`` with a vector in the place of each id, alone or in lists of any depth."""
        java = self._java
        table = self._skipping(padding_id, missing)
        looked_up = Term("object", java.rows(rows))
        for source, target in java.pairs("ids", ids, output):
            looked_up = table.lookup(looked_up, source, target)
        return java.data_frame(looked_up, like=rows)

    def lookup_gradient(
        self, rows: DataFrame, ids: str, gradient: str, *, padding_id: int | None = None, missing: str = "error"
    ) -> IndexedSlices:
        """Returns the table's gradient, coalesced, from the column that holds the gradient of each :meth:`lookup`."""
        java = self._java
        table = self._skipping(padding_id, missing)
        slices = table.lookupGradient(java.rows(rows), java.name("ids", ids), java.name("gradient", gradient))
        return IndexedSlices(java, slices)

    def bag(
        self,
        rows: DataFrame,
        ids: str | Sequence[str],
        combiner: str,
        output: str | Sequence[str],
        *,
        weights: str | Sequence[str] | None = None,
        padding_id: int | None = None,
        missing: str = "error",
    ) -> DataFrame:
        """Adds the column ``output`` with the weighted sum of the vectors of each row's ids.

        The ``combiner`` ``"sum"`` leaves it so, ``"mean"`` divides it by the sum of the weights, and ``"sqrt_n"`` by
        the root of the sum of their squares. An empty or NULL bag gives zeros. Of boolean weights, false skips its id.

        For several bags at once, give equally long lists of names.
        """
        java = self._java
        pooled = self._skipping(padding_id, missing).bag(
            java.rows(rows),
            java.names("ids", ids),
            None if weights is None else java.names("weights", weights),
            java.choice("combiner", combiner, REDUCTIONS),
            java.names("output", output),
        )
        return java.data_frame(pooled, like=rows)

    def bag_gradient(
        self,
        rows: DataFrame,
        ids: str,
        combiner: str,
        gradient: str,
        *,
        weights: str | None = None,
        padding_id: int | None = None,
        missing: str = "error",
    ) -> IndexedSlices:
        """Returns the table's gradient, coalesced, from the column that holds the gradient of each :meth:`bag`."""
        java = self._java
        slices = self._skipping(padding_id, missing).bagGradient(
            java.rows(rows),
            java.name("ids", ids),
            None if weights is None else java.name("weights", weights),
            java.choice("combiner", combiner, REDUCTIONS),
            java.name("gradient", gradient),
        )
        return IndexedSlices(java, slices)

    def sgd(self, gradient: IndexedSlices, learning_rate: float) -> EmbeddingTable:
        """Returns the table after ``vector -= learning_rate * gradient``."""
        return EmbeddingTable(self._java, self._table.sgd(*self._step(gradient, learning_rate)))

    def adagrad(
        self,
        gradient: IndexedSlices,
        learning_rate: float,
        accumulator: str = "accumulator",
        initial_accumulator: float = 0.0,
        epsilon: float = 1e-10,
    ) -> EmbeddingTable:
        """Returns the table after a step of Adagrad, with repeats in the gradient added up first::

            accumulator += gradient * gradient
            vector -= learning_rate * gradient / (sqrt(accumulator) + epsilon)

        The column ``accumulator`` is added if it is absent, and NULL in it stands for ``initial_accumulator``.
        """
        java = self._java
        table = self._table.adagrad(
            *self._step(gradient, learning_rate),
            java.name("accumulator", accumulator),
            java.double("initial_accumulator", initial_accumulator),
            java.double("epsilon", epsilon),
        )
        return EmbeddingTable(java, table)

    def __repr__(self) -> str:
        return f"EmbeddingTable({self.rows()})"

    def _skipping(self, padding_id: int | None, missing: str) -> Term:
        if missing not in ("error", "skip"):
            raise ValueError(f"EmbeddingTable: missing is {missing!r} but must be 'error' or 'skip'")
        table = self._table.skippingMissing() if missing == "skip" else self._table
        return table if padding_id is None else table.withPaddingId(self._java.integer("padding_id", padding_id))

    def _step(self, gradient: IndexedSlices, learning_rate: float) -> tuple[Term, float]:
        # Py4J's objects refer to themselves, so until they are collected they keep old tables' checkpoints alive.
        gc.collect()
        return unwrap(self._java, "gradient", gradient), self._java.double("learning_rate", learning_rate)
