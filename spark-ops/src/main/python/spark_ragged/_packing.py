"""Wraps ``io.sparkragged.SequencePacker``."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark.sql import DataFrame, Row

from spark_ragged._calls import ColumnOrValue
from spark_ragged._java import Java
from spark_ragged._literals import literal
from spark_ragged._requests import Term


def pack_sequences(
    rows: DataFrame,
    columns: str | Sequence[str],
    length: int,
    strategy: str = "best_fit",
    overflow: str = "error",
    keep: str | Sequence[str] | None = None,
    separator: ColumnOrValue = None,
    seed: int | None = None,
) -> DataFrame:
    """Joins the lists of each partition's rows into packs of at most ``length`` entries, unpadded.

    The result has the packed columns, ``lengths`` with the sizes of the pieces, and the kept columns. Empty and NULL
    rows add nothing.

    Parameters
    ----------
    columns
        Columns of lists, with equal sizes in each row.
    strategy
        ``"best_fit"`` keeps each piece whole. ``"concat"`` fills every pack but a partition's last, and cuts a row
        where a pack ends.
    overflow
        What ``"best_fit"`` does with a row that is longer than a pack: ``"error"``, ``"split"`` or ``"truncate"``.
    keep
        Columns that become a list with one value for each piece.
    separator
        A value to append to every row that has entries, or a list with one for each packed column.
    seed
        Shuffles the rows before they are packed. Without it, packs roughly follow the order of the rows.

    Examples
    --------
    >>> rows = spark.createDataFrame([([1, 2],), ([3, 4, 5],), ([6],)], ["ids"]).coalesce(1)
    >>> pack_sequences(rows, "ids", 4).collect()
    [Row(ids=[1, 2], lengths=[2]), Row(ids=[3, 4, 5, 6], lengths=[3, 1])]
    """
    java = Java.for_rows("SequencePacker", rows, "pack_sequences")
    packed = java.names("columns", columns)
    packer = java.statics.of(rows, packed, java.integer("length", length, bits=32))
    packer = packer.strategy(java.choice("strategy", strategy, ("best_fit", "concat")))
    packer = packer.overflow(java.choice("overflow", overflow, ("error", "split", "truncate")))
    if keep is not None:
        packer = packer.keep(java.names("keep", keep))
    if separator is not None:
        # A Row or a named tuple is one struct.
        is_struct = isinstance(separator, Row) or hasattr(separator, "_fields")
        values = separator if isinstance(separator, (list, tuple)) and not is_struct else [separator] * len(packed)
        constants = rows.sparkSession.range(1).select(
            *(literal(value).alias(f"_{i}") for i, value in enumerate(values))
        )
        packer = packer.separators(Term("constants", constants))
    if seed is not None:
        packer = packer.seed(java.integer("seed", seed))
    return java.data_frame(packer.pack())
