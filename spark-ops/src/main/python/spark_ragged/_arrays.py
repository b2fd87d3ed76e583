"""Hands a column of lists to NumPy. NumPy, pyarrow and PySpark are imported late, since any may be missing."""

from __future__ import annotations

import contextlib
import operator
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray
    from pyspark.sql import DataFrame


class RaggedArrays(NamedTuple):
    """The lists of a column. Row ``i`` is ``values[offsets[i]:offsets[i + 1]]``.

    In a batch of lists of lists that differ in length, ``values`` is a ``RaggedArrays`` too.
    """

    values: Any
    offsets: NDArray[np.int64]

    def padded(
        self,
        fill: object = 0,
        side: str = "left",
        length: int | Sequence[int | None] | None = None,
        keep: str | None = None,
    ) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """Returns the lists as the rows of one array, and a mask that is true where an entry is no padding.

        Parameters
        ----------
        side
            Where the padding goes, ``"left"`` or ``"right"``.
        length
            By default that of the longest list. For lists of ragged lists it may be one for each level.
        keep
            What survives of a longer list, ``"first"`` or ``"last"``. By default it is cut where the padding goes.

        Examples
        --------
        >>> lists = to_numpy(spark.createDataFrame([([7, 8, 9],), ([6],)], "ids array<int>"), "ids")
        >>> [array.tolist() for array in lists.padded(0, side="left", length=2)]
        [[[8, 9], [0, 6]], [[True, True], [False, True]]]
        """
        import numpy as np

        if side not in ("left", "right"):
            raise ValueError(f"padded: side must be 'left' or 'right', not {side!r}")
        if keep not in (None, "first", "last"):
            raise ValueError(f"padded: keep must be 'first' or 'last', not {keep!r}")
        widths: Any = length if isinstance(length, (list, tuple)) else [length]
        width, *inner = widths
        values, inner_mask = self.values, None
        if isinstance(values, RaggedArrays):
            values, inner_mask = values.padded(fill, side, inner or None, keep)
        elif inner:
            raise ValueError("padded: length has more entries than the lists have ragged levels")

        lengths = self.offsets[1:] - self.offsets[:-1]
        longest = int(lengths.max(initial=0))
        width = longest if width is None else whole_number("padded: length", width, 0)
        kept: Any = slice(self.offsets[0], self.offsets[-1])
        if longest > width:
            lengths = np.minimum(lengths, width)
            from_end = keep == "last" if keep else side == "left"
            kept = positions(self.offsets[1:] - lengths if from_end else self.offsets[:-1], lengths)
        # Every row of the mask is a stretch of one array, and copying it is faster than comparing each place.
        edge = np.zeros(2 * width, np.bool_)
        edge[slice(width, None) if side == "left" else slice(width)] = True
        stretches = np.ndarray((width + 1, width), np.bool_, edge, 0, (1, 1))
        mask = stretches[lengths if side == "left" else width - lengths]
        dense = np.full(mask.shape + values.shape[1:], _fill_value(fill, values.dtype), values.dtype)
        dense[mask] = values[kept]
        if inner_mask is None:
            return dense, mask
        whole_mask = np.zeros(mask.shape + inner_mask.shape[1:], np.bool_)
        whole_mask[mask] = inner_mask[kept]
        return dense, whole_mask


def _fill_value(fill: Any, dtype: Any) -> Any:
    """NumPy would make 0 of 0.5, 255 of -1 and NaN of None."""
    import numpy as np

    try:
        with np.errstate(invalid="raise", over="raise"):
            value = np.asarray(fill).astype(dtype)
        if dtype.kind not in "biuf" or (
            np.asarray(fill).dtype.kind in "biuf" and (dtype.kind == "f" or value.tolist() == np.asarray(fill).tolist())
        ):
            return value
    except (ArithmeticError, TypeError, ValueError):
        pass
    raise ValueError(f"padded: the fill value {fill!r} is not one that {dtype} can hold")


def offsets_of(lengths: NDArray[Any]) -> NDArray[np.int64]:
    import numpy as np

    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def positions(starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[Any]:
    """The ranges with these starts and lengths, joined."""
    import numpy as np

    joined = np.repeat(starts - offsets_of(lengths)[:-1], lengths)
    joined += np.arange(len(joined))
    return joined


def whole_number(what: str, value: Any, least: int | None) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{what} must be a whole number, not {value!r}")
    if least is not None and value < least:
        raise ValueError(f"{what} must be at least {least}, but it is {value}")
    return operator.index(value)


def to_numpy(rows: DataFrame | pa.Table | pa.RecordBatch, column: str) -> RaggedArrays:
    """Collects a column of lists through Arrow, as its joined values and one more offset than there are rows.

    That is what ``tf.RaggedTensor.from_row_splits(values, offsets)`` takes, and ``torch.nn.EmbeddingBag`` with
    ``include_last_offset=True``. Lists inside the lists must have one shape, and become further axes of ``values``.
    Numbers keep their type, and strings are Python objects. Decimals without decimal places, such as the ``uint64`` of
    a Parquet file, become ``int64``, or ``uint64`` if they need it. Others become doubles.

    Each call on a DataFrame runs its query, and Spark may order the rows differently each time. To keep several
    columns aligned, collect them once with ``DataFrame.toArrow()`` and pass that table.

    Raises
    ------
    ValueError
        For a NULL at any depth, which neither array could express, for inner lists of unequal length, and for decimals
        whose whole part would be rounded.

    Examples
    --------
    >>> values, offsets = to_numpy(spark.createDataFrame([([7, 8],), ([],), ([9],)], "ids array<bigint>"), "ids")
    >>> values.tolist(), offsets.tolist()
    ([7, 8, 9], [0, 2, 2, 3])
    """
    import numpy as np
    import pyarrow as pa

    lists = _collect(rows, column)
    if not _is_list(lists.type):
        raise TypeError(f"to_numpy: the column '{column}' must hold arrays, but its type is {lists.type}")
    if lists.null_count:
        raise ValueError(
            f"to_numpy: the column '{column}' is NULL in {lists.null_count} of {len(lists)} rows; filter them out,"
            " fill them with fill_empty_rows, or make them empty with coalesce(column, array())"
        )
    lengths, values = _unnest(lists, column)
    offsets = offsets_of(lengths)
    shape = [len(values)]
    while _is_list(values.type):
        lengths, values = _unnest(values, column)
        if len(lengths) and lengths.min() != lengths.max():
            raise ValueError(
                f"to_numpy: the column '{column}' has inner lists of {lengths.min()} and of {lengths.max()} entries,"
                " but they must be equally long; pad them, or take flatten(column) and row_lengths(column)"
            )
        shape.append(int(lengths[0]) if len(lengths) else 0)
    if pa.types.is_nested(values.type):
        raise TypeError(f"to_numpy: the column '{column}' holds {values.type}, for which NumPy has no plain array")
    if pa.types.is_decimal(values.type):
        values = from_decimals(values, f"to_numpy: the column '{column}'")
    # PyTorch wants memory that it may write to.
    return RaggedArrays(np.require(values.to_numpy(), requirements="W").reshape(shape), offsets)


def from_decimals(values: Any, what: str, kind: Any = None) -> Any:
    """Without a ``kind`` to convert to, the values decide."""
    import pyarrow as pa
    import pyarrow.compute as pc

    bounds = pc.min_max(values)  # type: ignore[attr-defined]  # pyarrow makes its functions at import.
    least, most = (bound or 0 for bound in bounds.as_py().values())
    if values.type.scale > 0 and -(2**53) <= least and most <= 2**53:
        # Arrow's direct cast can miss the nearest double.
        return values.cast(pa.string()).cast(pa.float64())
    if kind is None or pa.types.is_integer(kind):
        with contextlib.suppress(pa.ArrowInvalid):
            return values.cast(kind or (pa.int64() if most < 2**63 else pa.uint64()))
    raise ValueError(
        f"{what} holds numbers from {least} to {most}, which "
        + (f"{kind} does not keep apart;" if kind else "no type of NumPy keeps apart;")
        + " cast them to strings, or to doubles if they may be rounded"
    )


def _collect(rows: Any, column: str) -> Any:
    import pyarrow as pa

    if isinstance(rows, (pa.Table, pa.RecordBatch)):
        if column not in rows.schema.names:
            raise ValueError(f"to_numpy: there is no column '{column}'; the columns are {', '.join(rows.schema.names)}")
        lists = rows.column(column)
        return lists if isinstance(lists, pa.ChunkedArray) else pa.chunked_array([lists])
    if not any(kind.__module__.startswith("pyspark.") and kind.__name__ == "DataFrame" for kind in type(rows).__mro__):
        raise TypeError(f"to_numpy: rows must be a DataFrame or a pyarrow Table, not a {type(rows).__name__}")
    plain_name = "`" + column.replace("`", "``") + "`"
    return _to_arrow(rows.select(plain_name if column in rows.columns else column)).column(0)


def _to_arrow(rows: Any) -> Any:
    import pyarrow as pa
    from pyspark.sql.pandas.types import to_arrow_schema

    from spark_ragged._session import is_connect

    if hasattr(type(rows), "toArrow"):
        return rows.toArrow()
    # PySpark 3.5 has the two halves of toArrow, but not the method.
    if is_connect(rows):
        client = rows.sparkSession.client
        return client.to_table(rows._plan.to_proto(client))[0]
    batches = rows._collect_as_arrow()
    return pa.Table.from_batches(batches, batches[0].schema if batches else to_arrow_schema(rows.schema))


def _is_list(kind: Any) -> bool:
    import pyarrow as pa

    return isinstance(kind, (pa.ListType, pa.LargeListType, pa.FixedSizeListType)) and not pa.types.is_map(kind)


def _unnest(lists: Any, column: str) -> tuple[Any, Any]:
    """Returns the length of each list, and their entries."""
    import pyarrow as pa

    entries = pa.chunked_array([chunk.flatten() for chunk in lists.chunks], lists.type.value_type)
    if entries.null_count:
        raise ValueError(
            f"to_numpy: {entries.null_count} of the {len(entries)} entries in the column '{column}' are NULL;"
            " drop them with array_compact, or replace them with transform and coalesce"
        )
    lengths = pa.chunked_array([chunk.value_lengths().cast(pa.int64()) for chunk in lists.chunks], pa.int64())
    return lengths.to_numpy(), entries
