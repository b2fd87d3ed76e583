"""Wraps ``io.sparkragged.SequencePacker``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame, Row

from spark_ragged._calls import ColumnOrValue
from spark_ragged._java import Java
from spark_ragged._literals import literal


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
    rows add nothing. It needs a classic SparkSession.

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
    packer = java.statics.of(java.rows(rows), java.names("columns", columns), java.integer("length", length, bits=32))
    packer = packer.strategy(_choice(java, "strategy", strategy)).overflow(_choice(java, "overflow", overflow))
    if keep is not None:
        packer = packer.keep(java.names("keep", keep))
    # A Row or a named tuple is one struct.
    if isinstance(separator, (list, tuple)) and not isinstance(separator, Row) and not hasattr(separator, "_fields"):
        packer = packer.separators([literal(value)._jc for value in separator])
    elif separator is not None:
        packer = packer.separator(literal(separator)._jc)
    if seed is not None:
        packer = packer.seed(java.integer("seed", seed))
    return java.data_frame(packer.pack())


def _choice(java: Java, parameter: str, name: str) -> Any:
    java.require(parameter, name, str, "a string")
    choices = {choice.name().lower(): choice for choice in getattr(java.statics, parameter.title()).values()}
    if name.lower() not in choices:
        raise ValueError(f"pack_sequences: {parameter} is {name!r} but must be one of {', '.join(map(repr, choices))}")
    return choices[name.lower()]
