# Generated from FunctionCatalog; GeneratedFilesTest says how to write it anew.
"""The ragged functions for DataFrames, in the manner of ``pyspark.sql.functions``.

A string is the name of a column, but as a fill value or an option it is text. Any other value is a literal.
The examples assume ``from spark_ragged import functions as R`` and ``from pyspark.sql import functions as F``.
"""

from __future__ import annotations

from pyspark.sql import Column

from spark_ragged._calls import (
    ColumnOrNameOrValue,
    ColumnOrValue,
    aliases,
    call,
    if_given,
    name_or_value,
    names_or_value,
    sort_key,
)

__all__ = [
    "chunk_sequence",
    "collect_sequence",
    "fill_empty_rows",
    "fill_empty_rows_grad",
    "from_row_lengths",
    "from_row_splits",
    "from_value_rowids",
    "hash_bucket",
    "indexed_slices",
    "lengths_range",
    "lengths_reduce",
    "lengths_reduce_grad",
    "lengths_tile",
    "lengths_tile_grad",
    "next_item_examples",
    "pad_sequence",
    "ragged_fill_empty_rows",
    "ragged_fill_empty_rows_grad",
    "ragged_gather",
    "ragged_gather_grad",
    "ragged_reduce",
    "ragged_reduce_grad",
    "random_mask",
    "reverse_sequence",
    "row_lengths",
    "row_splits",
    "sample_negatives",
    "scatter_add",
    "segment_agg",
    "segment_max",
    "segment_mean",
    "segment_min",
    "segment_prod",
    "segment_reduce",
    "segment_reduce_grad",
    "segment_sqrt_n",
    "segment_sum",
    "sequence_mask",
    "slice_sequence",
    "slices_add",
    "slices_agg",
    "slices_clip_by_norm",
    "slices_coalesce",
    "slices_from_dense",
    "slices_from_sparse",
    "slices_norm",
    "slices_scale",
    "slices_to_dense",
    "slices_to_sparse",
    "sliding_windows",
    "sparse_fill_empty_rows",
    "split_by_gap",
    "strip_padding",
    "truncate_sequence",
    "try_chunk_sequence",
    "try_fill_empty_rows",
    "try_fill_empty_rows_grad",
    "try_from_row_lengths",
    "try_from_row_splits",
    "try_from_value_rowids",
    "try_hash_bucket",
    "try_indexed_slices",
    "try_lengths_range",
    "try_lengths_reduce",
    "try_lengths_reduce_grad",
    "try_lengths_tile",
    "try_lengths_tile_grad",
    "try_next_item_examples",
    "try_pad_sequence",
    "try_ragged_fill_empty_rows",
    "try_ragged_fill_empty_rows_grad",
    "try_ragged_gather",
    "try_ragged_gather_grad",
    "try_ragged_reduce",
    "try_ragged_reduce_grad",
    "try_random_mask",
    "try_reverse_sequence",
    "try_row_lengths",
    "try_row_splits",
    "try_sample_negatives",
    "try_scatter_add",
    "try_segment_max",
    "try_segment_mean",
    "try_segment_min",
    "try_segment_prod",
    "try_segment_reduce",
    "try_segment_reduce_grad",
    "try_segment_sqrt_n",
    "try_segment_sum",
    "try_sequence_mask",
    "try_slice_sequence",
    "try_slices_add",
    "try_slices_clip_by_norm",
    "try_slices_coalesce",
    "try_slices_from_dense",
    "try_slices_from_sparse",
    "try_slices_norm",
    "try_slices_scale",
    "try_slices_to_dense",
    "try_slices_to_sparse",
    "try_sliding_windows",
    "try_sparse_fill_empty_rows",
    "try_split_by_gap",
    "try_strip_padding",
    "try_truncate_sequence",
    "try_value_rowids",
    "value_rowids",
]


@aliases(tensor="values", lengths="length")
def reverse_sequence(
    values: ColumnOrNameOrValue,
    length: ColumnOrNameOrValue,
    seq_axis: int = 1,
    batch_axis: int = 0,
) -> Column:
    """Reverses the first ``length`` entries of a sequence and leaves the rest in place.

    If ``length`` is a number, rows count as axis 0, so ``seq_axis`` 1 reverses the row's own
    entries and 2 those of each list in it. It must lie between 0 and the sequence's size.

    If it is an array, the row holds a whole tensor and this is ``tf.reverse_sequence`` on it,
    with one length for each position on ``batch_axis``. The tensor may be ragged where
    ``batch_axis`` comes first, and must else be rectangular between the two axes.

    The function is its own gradient.

    Examples
    --------
    >>> result = R.reverse_sequence([1, 2, 3, 4], 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[3, 2, 1, 4]|
    +------------+
    >>> result = R.reverse_sequence([[1, 2, 3], [4, 5]], [3, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------------+
    |result             |
    +-------------------+
    |[[3, 2, 1], [5, 4]]|
    +-------------------+
    """
    return call(
        "reverse_sequence",
        values=name_or_value(values),
        length=name_or_value(length),
        seq_axis=seq_axis,
        batch_axis=batch_axis,
    )


@aliases(tensor="values", lengths="length")
def try_reverse_sequence(
    values: ColumnOrNameOrValue,
    length: ColumnOrNameOrValue,
    seq_axis: int = 1,
    batch_axis: int = 0,
) -> Column:
    """Like ``reverse_sequence``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_reverse_sequence([1, 2, 3, 4], 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[3, 2, 1, 4]|
    +------------+
    """
    return call(
        "try_reverse_sequence",
        values=name_or_value(values),
        length=name_or_value(length),
        seq_axis=seq_axis,
        batch_axis=batch_axis,
    )


@aliases(default_value="default")
def fill_empty_rows(values: ColumnOrNameOrValue, default: ColumnOrValue) -> Column:
    """Gives ``[default]`` for an empty or NULL row, and else the row.

    ``default`` may be a column, and may be NULL, which then is the element. Where it has the
    type of a deeper level, that level's empty and NULL lists are filled instead, and a NULL
    row stays NULL. An untyped ``NULL`` or ``array()`` means the outer level.

    Examples
    --------
    >>> result = R.fill_empty_rows(F.expr("cast(array() AS array<int>)"), 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[0]   |
    +------+
    >>> result = R.fill_empty_rows([[1, 2], []], 7)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |[[1, 2], [7]]|
    +-------------+
    """
    return call("fill_empty_rows", values=name_or_value(values), default=default)


@aliases(default_value="default")
def try_fill_empty_rows(values: ColumnOrNameOrValue, default: ColumnOrValue) -> Column:
    """Like ``fill_empty_rows``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_fill_empty_rows(F.expr("cast(array() AS array<int>)"), 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[0]   |
    +------+
    """
    return call("try_fill_empty_rows", values=name_or_value(values), default=default)


def fill_empty_rows_grad(grad: ColumnOrNameOrValue, values: ColumnOrNameOrValue) -> Column:
    """The gradient of ``fill_empty_rows`` on the outer level, as ``struct<d_values, d_default>``.

    It is ``([], grad[0])`` where ``values`` is empty or NULL, and else ``(grad, zero)``. The
    gradient of a default that all rows share is the sum of ``d_default`` over the rows.

    Examples
    --------
    >>> result = R.fill_empty_rows_grad([10], [])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +--------+
    |result  |
    +--------+
    |{[], 10}|
    +--------+
    >>> result = R.fill_empty_rows_grad([20, 30], ["a", "b"])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |{[20, 30], 0}|
    +-------------+
    """
    return call("fill_empty_rows_grad", grad=name_or_value(grad), values=name_or_value(values))


def try_fill_empty_rows_grad(grad: ColumnOrNameOrValue, values: ColumnOrNameOrValue) -> Column:
    """Like ``fill_empty_rows_grad``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_fill_empty_rows_grad([10], [])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +--------+
    |result  |
    +--------+
    |{[], 10}|
    +--------+
    """
    return call("try_fill_empty_rows_grad", grad=name_or_value(grad), values=name_or_value(values))


@aliases(default_value="default")
def ragged_fill_empty_rows(
    value_rowids: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    nrows: ColumnOrNameOrValue,
    default: ColumnOrValue,
) -> Column:
    """Fills the empty rows of a ragged tensor given by its row ids, as
    ``tf.raw_ops.RaggedFillEmptyRows`` does.

    The result is ``struct<output_value_rowids, output_values, empty_row_indicator,
    reverse_index_map>``. Row ids may come in any order; the values of a row keep theirs.

    Examples
    --------
    >>> result = R.ragged_fill_empty_rows([2, 0], ["a", "b"], 3, "-")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------------------------+
    |result                                              |
    +----------------------------------------------------+
    |{[0, 1, 2], [b, -, a], [false, true, false], [2, 0]}|
    +----------------------------------------------------+
    """
    return call(
        "ragged_fill_empty_rows",
        value_rowids=name_or_value(value_rowids),
        values=name_or_value(values),
        nrows=name_or_value(nrows),
        default=default,
    )


@aliases(default_value="default")
def try_ragged_fill_empty_rows(
    value_rowids: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    nrows: ColumnOrNameOrValue,
    default: ColumnOrValue,
) -> Column:
    """Like ``ragged_fill_empty_rows``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_ragged_fill_empty_rows([2, 0], ["a", "b"], 3, "-")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------------------------+
    |result                                              |
    +----------------------------------------------------+
    |{[0, 1, 2], [b, -, a], [false, true, false], [2, 0]}|
    +----------------------------------------------------+
    """
    return call(
        "try_ragged_fill_empty_rows",
        value_rowids=name_or_value(value_rowids),
        values=name_or_value(values),
        nrows=name_or_value(nrows),
        default=default,
    )


@aliases(default_value="default")
def sparse_fill_empty_rows(
    indices: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
    default: ColumnOrValue,
) -> Column:
    """Fills the empty rows of a SparseTensor, as ``tf.raw_ops.SparseFillEmptyRows`` does.

    The result is ``struct<output_indices, output_values, empty_row_indicator,
    reverse_index_map>``. An index outside ``dense_shape`` is an error on every axis.

    Examples
    --------
    >>> result = R.sparse_fill_empty_rows([[1, 2]], [5], [2, 3], 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------------------+
    |result                                        |
    +----------------------------------------------+
    |{[[0, 0], [1, 2]], [0, 5], [true, false], [1]}|
    +----------------------------------------------+
    """
    return call(
        "sparse_fill_empty_rows",
        indices=name_or_value(indices),
        values=name_or_value(values),
        dense_shape=name_or_value(dense_shape),
        default=default,
    )


@aliases(default_value="default")
def try_sparse_fill_empty_rows(
    indices: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
    default: ColumnOrValue,
) -> Column:
    """Like ``sparse_fill_empty_rows``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_sparse_fill_empty_rows([[1, 2]], [5], [2, 3], 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------------------+
    |result                                        |
    +----------------------------------------------+
    |{[[0, 0], [1, 2]], [0, 5], [true, false], [1]}|
    +----------------------------------------------+
    """
    return call(
        "try_sparse_fill_empty_rows",
        indices=name_or_value(indices),
        values=name_or_value(values),
        dense_shape=name_or_value(dense_shape),
        default=default,
    )


def ragged_fill_empty_rows_grad(reverse_index_map: ColumnOrNameOrValue, grad_values: ColumnOrNameOrValue) -> Column:
    """The gradient of ``ragged_fill_empty_rows`` and ``sparse_fill_empty_rows``, as
    ``struct<d_values, d_default_value>``.

    Examples
    --------
    >>> result = R.ragged_fill_empty_rows_grad([2, 0], [1, 2, 4])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------+
    |result     |
    +-----------+
    |{[4, 1], 2}|
    +-----------+
    """
    return call(
        "ragged_fill_empty_rows_grad",
        reverse_index_map=name_or_value(reverse_index_map),
        grad_values=name_or_value(grad_values),
    )


def try_ragged_fill_empty_rows_grad(reverse_index_map: ColumnOrNameOrValue, grad_values: ColumnOrNameOrValue) -> Column:
    """Like ``ragged_fill_empty_rows_grad``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_ragged_fill_empty_rows_grad([2, 0], [1, 2, 4])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------+
    |result     |
    +-----------+
    |{[4, 1], 2}|
    +-----------+
    """
    return call(
        "try_ragged_fill_empty_rows_grad",
        reverse_index_map=name_or_value(reverse_index_map),
        grad_values=name_or_value(grad_values),
    )


def lengths_tile(data: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue) -> Column:
    """Repeats each entry of ``data`` as often as the matching length says, as Caffe2's
    ``LengthsTile`` does.

    If ``lengths`` is a number, the result is a list of that many copies of ``data``, which may
    then have any type.

    Examples
    --------
    >>> result = R.lengths_tile(["a", "b", "c"], [0, 1, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[b, c, c, c]|
    +------------+
    >>> result = R.lengths_tile([1, 2], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[[1, 2], [1, 2]]|
    +----------------+
    """
    return call("lengths_tile", data=name_or_value(data), lengths=name_or_value(lengths))


def try_lengths_tile(data: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue) -> Column:
    """Like ``lengths_tile``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_lengths_tile(["a", "b", "c"], [0, 1, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[b, c, c, c]|
    +------------+
    """
    return call("try_lengths_tile", data=name_or_value(data), lengths=name_or_value(lengths))


def lengths_tile_grad(grad: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue) -> Column:
    """The gradient of ``lengths_tile``: the sum of each run of ``grad``.

    If ``lengths`` is a number, the result is the sum of the row, which must be that long.

    Examples
    --------
    >>> result = R.lengths_tile_grad([1, 2, 3, 4], [0, 1, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[0, 1, 9]|
    +---------+
    >>> result = R.lengths_tile_grad([[1, 2], [10, 20]], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +--------+
    |result  |
    +--------+
    |[11, 22]|
    +--------+
    """
    return call("lengths_tile_grad", grad=name_or_value(grad), lengths=name_or_value(lengths))


def try_lengths_tile_grad(grad: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue) -> Column:
    """Like ``lengths_tile_grad``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_lengths_tile_grad([1, 2, 3, 4], [0, 1, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[0, 1, 9]|
    +---------+
    """
    return call("try_lengths_tile_grad", grad=name_or_value(grad), lengths=name_or_value(lengths))


def pad_sequence(
    values: ColumnOrNameOrValue,
    length: ColumnOrNameOrValue,
    pad: ColumnOrValue,
    side: str = "right",
    keep: str = "first",
) -> Column:
    """Cuts or pads a list to exactly ``length`` entries.

    ``side`` is where the padding goes, ``'right'`` or ``'left'``. ``keep`` is what survives a cut,
    ``'first'`` or ``'last'``. A NULL row counts as empty. ``pad`` is a
    fill value; it may be NULL, which then is the element.

    A list of lengths cuts and pads that many axes, the outermost first, and ``pad`` stands among
    the entries of the last. A NULL list on any of them counts as empty. If the list is a
    column, the axes are those by which ``values`` is nested deeper than ``pad``.

    Examples
    --------
    >>> result = R.pad_sequence([1, 2], 4, 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[1, 2, 0, 0]|
    +------------+
    >>> result = R.pad_sequence([1, 2], 4, 0, side="left")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[0, 0, 1, 2]|
    +------------+
    >>> result = R.pad_sequence([1, 2, 3], 2, 0, keep="last")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[2, 3]|
    +------+
    >>> result = R.pad_sequence([[1, 2, 3]], [2, 2], 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[[1, 2], [0, 0]]|
    +----------------+
    """
    return call(
        "pad_sequence",
        values=name_or_value(values),
        length=name_or_value(length),
        pad=pad,
        side=side,
        keep=keep,
    )


def try_pad_sequence(
    values: ColumnOrNameOrValue,
    length: ColumnOrNameOrValue,
    pad: ColumnOrValue,
    side: str = "right",
    keep: str = "first",
) -> Column:
    """Like ``pad_sequence``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_pad_sequence([1, 2], 4, 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[1, 2, 0, 0]|
    +------------+
    """
    return call(
        "try_pad_sequence",
        values=name_or_value(values),
        length=name_or_value(length),
        pad=pad,
        side=side,
        keep=keep,
    )


def truncate_sequence(values: ColumnOrNameOrValue, length: ColumnOrNameOrValue, keep: str = "first") -> Column:
    """Cuts a list to its ``'first'`` or ``'last'`` ``length`` entries, and leaves a shorter one whole.

    Examples
    --------
    >>> result = R.truncate_sequence([1, 2, 3], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[1, 2]|
    +------+
    >>> result = R.truncate_sequence([1, 2, 3], 50, keep="last")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[1, 2, 3]|
    +---------+
    """
    return call("truncate_sequence", values=name_or_value(values), length=name_or_value(length), keep=keep)


def try_truncate_sequence(values: ColumnOrNameOrValue, length: ColumnOrNameOrValue, keep: str = "first") -> Column:
    """Like ``truncate_sequence``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_truncate_sequence([1, 2, 3], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[1, 2]|
    +------+
    """
    return call("try_truncate_sequence", values=name_or_value(values), length=name_or_value(length), keep=keep)


def sequence_mask(n: ColumnOrNameOrValue, length: ColumnOrNameOrValue, side: str = "right") -> Column:
    """Gives ``length`` booleans that are true where a padded list has its ``n`` real entries.

    ``side`` is where the padding is. ``n`` is held to ``[0, length]``, and NULL counts as 0.

    Examples
    --------
    >>> result = R.sequence_mask(2, 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------------+
    |result             |
    +-------------------+
    |[true, true, false]|
    +-------------------+
    >>> result = R.sequence_mask(1, 3, side="left")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +--------------------+
    |result              |
    +--------------------+
    |[false, false, true]|
    +--------------------+
    """
    return call("sequence_mask", n=name_or_value(n), length=name_or_value(length), side=side)


def try_sequence_mask(n: ColumnOrNameOrValue, length: ColumnOrNameOrValue, side: str = "right") -> Column:
    """Like ``sequence_mask``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_sequence_mask(2, 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------------+
    |result             |
    +-------------------+
    |[true, true, false]|
    +-------------------+
    """
    return call("try_sequence_mask", n=name_or_value(n), length=name_or_value(length), side=side)


def strip_padding(values: ColumnOrNameOrValue, pad: ColumnOrValue, side: str = "right") -> Column:
    """Removes the run of ``pad`` at one end of a list.

    ``pad`` is a fill value, and is compared as by ``<=>``: NULL equals NULL,
    NaN equals NaN, and -0.0 equals 0.0. Types that ``<=>`` refuses, such as maps, are refused,
    and so are strings with a collation other than ``UTF8_BINARY``.

    Examples
    --------
    >>> result = R.strip_padding([0, 1, 0, 0], 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[0, 1]|
    +------+
    >>> result = R.strip_padding([None, "a"], None, side="left")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[a]   |
    +------+
    """
    return call("strip_padding", values=name_or_value(values), pad=pad, side=side)


def try_strip_padding(values: ColumnOrNameOrValue, pad: ColumnOrValue, side: str = "right") -> Column:
    """Like ``strip_padding``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_strip_padding([0, 1, 0, 0], 0)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[0, 1]|
    +------+
    """
    return call("try_strip_padding", values=name_or_value(values), pad=pad, side=side)


def sliding_windows(values: ColumnOrNameOrValue, size: ColumnOrNameOrValue, step: ColumnOrNameOrValue = 1) -> Column:
    """Gives every full window of ``size`` entries that starts at a multiple of ``step``.

    Both must be at least 1. A list shorter than ``size`` has no window.

    Examples
    --------
    >>> result = R.sliding_windows([1, 2, 3], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[[1, 2], [2, 3]]|
    +----------------+
    >>> result = R.sliding_windows([1, 2, 3, 4, 5], 2, step=2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[[1, 2], [3, 4]]|
    +----------------+
    """
    return call("sliding_windows", values=name_or_value(values), size=name_or_value(size), step=name_or_value(step))


def try_sliding_windows(
    values: ColumnOrNameOrValue,
    size: ColumnOrNameOrValue,
    step: ColumnOrNameOrValue = 1,
) -> Column:
    """Like ``sliding_windows``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_sliding_windows([1, 2, 3], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[[1, 2], [2, 3]]|
    +----------------+
    """
    return call("try_sliding_windows", values=name_or_value(values), size=name_or_value(size), step=name_or_value(step))


def hash_bucket(
    values: ColumnOrNameOrValue,
    num_buckets: ColumnOrNameOrValue,
    offset: ColumnOrNameOrValue = None,
) -> Column:
    """Gives each value's bucket in ``[0, num_buckets)``, as ``tf.strings.to_hash_bucket_fast`` does.

    ``values`` is a string, a binary value or an integer, alone or in arrays of any depth. A string
    is hashed as its bytes, whatever its collation, and an integer as its decimal text. Buckets
    are ``bigint``, and NULL elements stay NULL.

    With ``offset``, the buckets start there. ``offset => 1`` keeps 0 free for padding.

    Examples
    --------
    >>> result = R.hash_bucket(["Hello", "TensorFlow", "2.x"], 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[0, 2, 2]|
    +---------+
    >>> result = R.hash_bucket(["Hello", "TensorFlow"], 3, offset=1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[1, 3]|
    +------+
    """
    return call(
        "hash_bucket",
        values=name_or_value(values),
        num_buckets=name_or_value(num_buckets),
        **if_given(offset=name_or_value(offset)),
    )


def try_hash_bucket(
    values: ColumnOrNameOrValue,
    num_buckets: ColumnOrNameOrValue,
    offset: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``hash_bucket``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_hash_bucket(["Hello", "TensorFlow", "2.x"], 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[0, 2, 2]|
    +---------+
    """
    return call(
        "try_hash_bucket",
        values=name_or_value(values),
        num_buckets=name_or_value(num_buckets),
        **if_given(offset=name_or_value(offset)),
    )


def slice_sequence(values: ColumnOrNameOrValue, start: ColumnOrNameOrValue, stop: ColumnOrNameOrValue = None) -> Column:
    """Gives the entries from ``start`` up to ``stop``, as Python's ``values[start:stop]`` does.

    A negative position counts from the end, and a position past an end is held to it. Without
    ``stop``, the slice runs to the end.

    Examples
    --------
    >>> result = R.slice_sequence([1, 2, 3, 4, 5], 0, stop=-2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[1, 2, 3]|
    +---------+
    >>> result = R.slice_sequence([1, 2, 3, 4, 5], -2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[4, 5]|
    +------+
    """
    return call(
        "slice_sequence",
        values=name_or_value(values),
        start=name_or_value(start),
        **if_given(stop=name_or_value(stop)),
    )


def try_slice_sequence(
    values: ColumnOrNameOrValue,
    start: ColumnOrNameOrValue,
    stop: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``slice_sequence``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slice_sequence([1, 2, 3, 4, 5], 0, stop=-2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[1, 2, 3]|
    +---------+
    """
    return call(
        "try_slice_sequence",
        values=name_or_value(values),
        start=name_or_value(start),
        **if_given(stop=name_or_value(stop)),
    )


def chunk_sequence(
    values: ColumnOrNameOrValue,
    size: ColumnOrNameOrValue,
    overlap: ColumnOrNameOrValue = 0,
    anchor: str = "start",
) -> Column:
    """Cuts a list into chunks of at most ``size`` entries, and loses none.

    Chunks start every ``size - overlap`` entries, up to the first that reaches the end, which may
    be shorter. ``anchor => 'end'`` mirrors that: the last chunk is full, and the first may be
    shorter. ``overlap`` must be at least 0 and below ``size``. An empty list has no chunk.

    Examples
    --------
    >>> result = R.chunk_sequence([1, 2, 3, 4, 5], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------+
    |result               |
    +---------------------+
    |[[1, 2], [3, 4], [5]]|
    +---------------------+
    >>> result = R.chunk_sequence([1, 2, 3, 4], 3, overlap=1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------------+
    |result             |
    +-------------------+
    |[[1, 2, 3], [3, 4]]|
    +-------------------+
    >>> result = R.chunk_sequence([1, 2, 3], 2, anchor="end")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |[[1], [2, 3]]|
    +-------------+
    """
    return call(
        "chunk_sequence",
        values=name_or_value(values),
        size=name_or_value(size),
        overlap=name_or_value(overlap),
        anchor=anchor,
    )


def try_chunk_sequence(
    values: ColumnOrNameOrValue,
    size: ColumnOrNameOrValue,
    overlap: ColumnOrNameOrValue = 0,
    anchor: str = "start",
) -> Column:
    """Like ``chunk_sequence``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_chunk_sequence([1, 2, 3, 4, 5], 2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------+
    |result               |
    +---------------------+
    |[[1, 2], [3, 4], [5]]|
    +---------------------+
    """
    return call(
        "try_chunk_sequence",
        values=name_or_value(values),
        size=name_or_value(size),
        overlap=name_or_value(overlap),
        anchor=anchor,
    )


def next_item_examples(
    values: ColumnOrNameOrValue,
    max_length: ColumnOrNameOrValue,
    min_length: ColumnOrNameOrValue = 1,
    times: ColumnOrNameOrValue = None,
    last: ColumnOrNameOrValue = None,
) -> Column:
    """Pairs each entry of a list with the entries before it.

    The result is an ``array<struct<position bigint, history, target>>``. It has an example for
    each entry with at least ``min_length`` earlier ones, and its ``history`` is the last
    ``max_length`` of those. With ``times``, an entry is earlier only if its time
    is, so no target sees the rest of its own basket. ``last`` keeps only that many examples, from
    the end. None of the three numbers may be negative.

    Examples
    --------
    >>> result = R.next_item_examples([7, 8, 9], 50)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------------------+
    |result                       |
    +-----------------------------+
    |[{1, [7], 8}, {2, [7, 8], 9}]|
    +-----------------------------+
    >>> result = R.next_item_examples([7, 8, 9], 50, times=[1, 2, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +--------------------------+
    |result                    |
    +--------------------------+
    |[{1, [7], 8}, {2, [7], 9}]|
    +--------------------------+
    >>> result = R.next_item_examples([7, 8, 9], 1, last=1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |[{2, [8], 9}]|
    +-------------+
    """
    return call(
        "next_item_examples",
        values=name_or_value(values),
        max_length=name_or_value(max_length),
        min_length=name_or_value(min_length),
        **if_given(times=name_or_value(times)),
        **if_given(last=name_or_value(last)),
    )


def try_next_item_examples(
    values: ColumnOrNameOrValue,
    max_length: ColumnOrNameOrValue,
    min_length: ColumnOrNameOrValue = 1,
    times: ColumnOrNameOrValue = None,
    last: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``next_item_examples``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_next_item_examples([7, 8, 9], 50)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------------------+
    |result                       |
    +-----------------------------+
    |[{1, [7], 8}, {2, [7, 8], 9}]|
    +-----------------------------+
    """
    return call(
        "try_next_item_examples",
        values=name_or_value(values),
        max_length=name_or_value(max_length),
        min_length=name_or_value(min_length),
        **if_given(times=name_or_value(times)),
        **if_given(last=name_or_value(last)),
    )


def split_by_gap(values: ColumnOrNameOrValue, times: ColumnOrNameOrValue, gap: ColumnOrNameOrValue) -> Column:
    """Splits a list into sessions, wherever a time is more than ``gap`` after the one before.

    That is where Spark's ``session_window`` starts one. ``gap`` must be positive. It is a number if
    the ``times`` are numbers, and else a day-time interval, such as
    ``INTERVAL 30 MINUTES``. An empty list has no session.

    Examples
    --------
    >>> result = R.split_by_gap([7, 8, 9], [0, 5, 11], 5)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |[[7, 8], [9]]|
    +-------------+
    """
    return call("split_by_gap", values=name_or_value(values), times=name_or_value(times), gap=name_or_value(gap))


def try_split_by_gap(values: ColumnOrNameOrValue, times: ColumnOrNameOrValue, gap: ColumnOrNameOrValue) -> Column:
    """Like ``split_by_gap``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_split_by_gap([7, 8, 9], [0, 5, 11], 5)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |[[7, 8], [9]]|
    +-------------+
    """
    return call("try_split_by_gap", values=name_or_value(values), times=name_or_value(times), gap=name_or_value(gap))


def lengths_range(lengths: ColumnOrNameOrValue) -> Column:
    """Counts from 0 up to each length in turn, as Caffe2's ``LengthsRangeFill`` does.

    The result is an ``array<int>``. For the lengths of a pack's pieces, it is the position ids.

    Examples
    --------
    >>> result = R.lengths_range([2, 0, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[0, 1, 0, 1, 2]|
    +---------------+
    """
    return call("lengths_range", lengths=name_or_value(lengths))


def try_lengths_range(lengths: ColumnOrNameOrValue) -> Column:
    """Like ``lengths_range``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_lengths_range([2, 0, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[0, 1, 0, 1, 2]|
    +---------------+
    """
    return call("try_lengths_range", lengths=name_or_value(lengths))


def sample_negatives(
    exclude: ColumnOrNameOrValue,
    count: ColumnOrNameOrValue,
    low: ColumnOrNameOrValue,
    high: ColumnOrNameOrValue,
    seed: ColumnOrNameOrValue,
    distribution: str = "uniform",
) -> Column:
    """Draws ``count`` distinct ids from ``low, high)`` that are not in ``exclude``.

    The ids are ``bigint``, in the order of their drawing from the [``seed``. Each
    is drawn from those that are left: by ``'uniform'`` all alike, and by ``'log_uniform'`` ``low + k``
    in proportion to log((k + 2) / (k + 1)), which suits ids that are numbered by frequency.

    NULLs and ids out of range in ``exclude`` are ignored, and so are its order and its repeats.
    Too few ids left is an error. The cost follows ``count`` and ``exclude``, not the range.

    Examples
    --------
    >>> result = R.sample_negatives([3, 5], 3, 2, 7, 1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[6, 4, 2]|
    +---------+
    >>> result = R.sample_negatives([3, 5], 4, 2, 100000, 1, distribution="log_uniform")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------------------+
    |result                   |
    +-------------------------+
    |[7147, 92021, 176, 16878]|
    +-------------------------+
    """
    return call(
        "sample_negatives",
        exclude=name_or_value(exclude),
        count=name_or_value(count),
        low=name_or_value(low),
        high=name_or_value(high),
        seed=name_or_value(seed),
        distribution=distribution,
    )


def try_sample_negatives(
    exclude: ColumnOrNameOrValue,
    count: ColumnOrNameOrValue,
    low: ColumnOrNameOrValue,
    high: ColumnOrNameOrValue,
    seed: ColumnOrNameOrValue,
    distribution: str = "uniform",
) -> Column:
    """Like ``sample_negatives``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_sample_negatives([3, 5], 3, 2, 7, 1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[6, 4, 2]|
    +---------+
    """
    return call(
        "try_sample_negatives",
        exclude=name_or_value(exclude),
        count=name_or_value(count),
        low=name_or_value(low),
        high=name_or_value(high),
        seed=name_or_value(seed),
        distribution=distribution,
    )


def random_mask(
    values: ColumnOrNameOrValue,
    rate: ColumnOrNameOrValue,
    mask: ColumnOrValue,
    seed: ColumnOrNameOrValue,
    skip: ColumnOrNameOrValue = None,
    ignore: ColumnOrValue = None,
    keep_rate: ColumnOrNameOrValue = None,
    random_rate: ColumnOrNameOrValue = None,
    low: ColumnOrNameOrValue = None,
    high: ColumnOrNameOrValue = None,
) -> Column:
    """Hides a share of a list's entries behind ``mask``, for a model to guess.

    Of the n entries that are not NULL and not in the array ``skip``, max(1, round(n * ``rate``)) are
    drawn from the ``seed``, or none if n or ``rate`` is 0. The product is a
    double, and a half rounds up. The
    result is a ``struct<values, positions array<bigint>, labels>``: the list with ``mask`` in their
    places, those places in ascending order, and what stood there. With ``ignore``, ``labels`` is as
    long as ``values``, and holds that value everywhere else.

    ``mask``, ``ignore`` and the entries of ``skip`` are fill values. ``skip`` is
    compared as in ``strip_padding``.

    A drawn entry stays as it is with the chance ``keep_rate``. In a list of integers, it becomes
    an id from ``[low, high)`` with the chance ``random_rate``. Either way it has a position and a
    label. BERT sets both to 0.1. Rates lie from 0 to 1, and so does the sum of these two.

    Examples
    --------
    >>> result = R.random_mask([5, 6, 7, 8], 0.5, 0, 1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------------------------+
    |result                        |
    +------------------------------+
    |{[0, 6, 0, 8], [0, 2], [5, 7]}|
    +------------------------------+
    >>> result = R.random_mask([1, 6, 7, 2], 0.15, 0, 1, skip=[1, 2], ignore=-100)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------------------------------------+
    |result                                    |
    +------------------------------------------+
    |{[1, 6, 0, 2], [2], [-100, -100, 7, -100]}|
    +------------------------------------------+
    """
    return call(
        "random_mask",
        values=name_or_value(values),
        rate=name_or_value(rate),
        mask=mask,
        seed=name_or_value(seed),
        **if_given(skip=name_or_value(skip)),
        **if_given(ignore=ignore),
        **if_given(keep_rate=name_or_value(keep_rate)),
        **if_given(random_rate=name_or_value(random_rate)),
        **if_given(low=name_or_value(low)),
        **if_given(high=name_or_value(high)),
    )


def try_random_mask(
    values: ColumnOrNameOrValue,
    rate: ColumnOrNameOrValue,
    mask: ColumnOrValue,
    seed: ColumnOrNameOrValue,
    skip: ColumnOrNameOrValue = None,
    ignore: ColumnOrValue = None,
    keep_rate: ColumnOrNameOrValue = None,
    random_rate: ColumnOrNameOrValue = None,
    low: ColumnOrNameOrValue = None,
    high: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``random_mask``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_random_mask([5, 6, 7, 8], 0.5, 0, 1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------------------------+
    |result                        |
    +------------------------------+
    |{[0, 6, 0, 8], [0, 2], [5, 7]}|
    +------------------------------+
    """
    return call(
        "try_random_mask",
        values=name_or_value(values),
        rate=name_or_value(rate),
        mask=mask,
        seed=name_or_value(seed),
        **if_given(skip=name_or_value(skip)),
        **if_given(ignore=ignore),
        **if_given(keep_rate=name_or_value(keep_rate)),
        **if_given(random_rate=name_or_value(random_rate)),
        **if_given(low=name_or_value(low)),
        **if_given(high=name_or_value(high)),
    )


def row_lengths(nested: ColumnOrNameOrValue) -> Column:
    """Gives the length of each inner list.

    The result is an ``array<bigint>``. A NULL inner list counts as empty.

    Examples
    --------
    >>> result = R.row_lengths([["a", "b"], [], ["c"]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[2, 0, 1]|
    +---------+
    """
    return call("row_lengths", nested=name_or_value(nested))


def try_row_lengths(nested: ColumnOrNameOrValue) -> Column:
    """Like ``row_lengths``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_row_lengths([["a", "b"], [], ["c"]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[2, 0, 1]|
    +---------+
    """
    return call("try_row_lengths", nested=name_or_value(nested))


def row_splits(nested: ColumnOrNameOrValue) -> Column:
    """Gives 0, and then where each inner list ends among the flattened values.

    The result is an ``array<bigint>``. A NULL inner list counts as empty.

    Examples
    --------
    >>> result = R.row_splits([["a", "b"], [], ["c"]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[0, 2, 2, 3]|
    +------------+
    """
    return call("row_splits", nested=name_or_value(nested))


def try_row_splits(nested: ColumnOrNameOrValue) -> Column:
    """Like ``row_splits``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_row_splits([["a", "b"], [], ["c"]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------------+
    |result      |
    +------------+
    |[0, 2, 2, 3]|
    +------------+
    """
    return call("try_row_splits", nested=name_or_value(nested))


def value_rowids(nested: ColumnOrNameOrValue) -> Column:
    """Gives, for each of the flattened values, the position of its inner list.

    The result is an ``array<bigint>``. A NULL inner list counts as empty.

    Examples
    --------
    >>> result = R.value_rowids([["a", "b"], [], ["c"]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[0, 0, 2]|
    +---------+
    """
    return call("value_rowids", nested=name_or_value(nested))


def try_value_rowids(nested: ColumnOrNameOrValue) -> Column:
    """Like ``value_rowids``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_value_rowids([["a", "b"], [], ["c"]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[0, 0, 2]|
    +---------+
    """
    return call("try_value_rowids", nested=name_or_value(nested))


def from_row_lengths(values: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue) -> Column:
    """Splits ``values`` into lists of the given lengths, which must add up to its size.

    Examples
    --------
    >>> result = R.from_row_lengths(["a", "b", "c"], [2, 0, 1])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------+
    |result           |
    +-----------------+
    |[[a, b], [], [c]]|
    +-----------------+
    """
    return call("from_row_lengths", values=name_or_value(values), lengths=name_or_value(lengths))


def try_from_row_lengths(values: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue) -> Column:
    """Like ``from_row_lengths``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_from_row_lengths(["a", "b", "c"], [2, 0, 1])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------+
    |result           |
    +-----------------+
    |[[a, b], [], [c]]|
    +-----------------+
    """
    return call("try_from_row_lengths", values=name_or_value(values), lengths=name_or_value(lengths))


def from_row_splits(values: ColumnOrNameOrValue, splits: ColumnOrNameOrValue) -> Column:
    """Splits ``values`` at positions that start with 0, never descend, and end with its size.

    Examples
    --------
    >>> result = R.from_row_splits(["a", "b", "c"], [0, 2, 2, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------+
    |result           |
    +-----------------+
    |[[a, b], [], [c]]|
    +-----------------+
    """
    return call("from_row_splits", values=name_or_value(values), splits=name_or_value(splits))


def try_from_row_splits(values: ColumnOrNameOrValue, splits: ColumnOrNameOrValue) -> Column:
    """Like ``from_row_splits``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_from_row_splits(["a", "b", "c"], [0, 2, 2, 3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------+
    |result           |
    +-----------------+
    |[[a, b], [], [c]]|
    +-----------------+
    """
    return call("try_from_row_splits", values=name_or_value(values), splits=name_or_value(splits))


@aliases(value_rowids="rowids")
def from_value_rowids(values: ColumnOrNameOrValue, rowids: ColumnOrNameOrValue, nrows: ColumnOrNameOrValue) -> Column:
    """Splits ``values`` into ``nrows`` lists by each value's row id.

    The ids must lie in ``[0, nrows)`` and never descend.

    Examples
    --------
    >>> result = R.from_value_rowids(["a", "b", "c"], [0, 0, 2], 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------+
    |result           |
    +-----------------+
    |[[a, b], [], [c]]|
    +-----------------+
    """
    return call(
        "from_value_rowids",
        values=name_or_value(values),
        rowids=name_or_value(rowids),
        nrows=name_or_value(nrows),
    )


@aliases(value_rowids="rowids")
def try_from_value_rowids(
    values: ColumnOrNameOrValue,
    rowids: ColumnOrNameOrValue,
    nrows: ColumnOrNameOrValue,
) -> Column:
    """Like ``from_value_rowids``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_from_value_rowids(["a", "b", "c"], [0, 0, 2], 3)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------+
    |result           |
    +-----------------+
    |[[a, b], [], [c]]|
    +-----------------+
    """
    return call(
        "try_from_value_rowids",
        values=name_or_value(values),
        rowids=name_or_value(rowids),
        nrows=name_or_value(nrows),
    )


def segment_reduce(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    op: str,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Reduces the entries of ``data`` that share a segment id, to one entry for each segment.

    ``op`` is a constant in any letter case: ``sum``, ``mean``, ``sqrt_n`` (the sum divided by the
    square root of the count), ``min``, ``max`` or ``prod``. Ids may come in any order, and a
    negative id drops its entry. ``num_segments`` defaults to the largest id + 1.

    An empty segment gives 0, and 1 for ``prod``. Where a row has no slice to take the shape
    from, each of its segments is NULL.

    Examples
    --------
    >>> result = R.segment_reduce([1, 2, 4, 8], [2, 0, 2, -1], op="sum")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[2, 0, 5]|
    +---------+
    >>> result = R.segment_reduce([[1, 6], [3, 2]], [0, 0], op="max", num_segments=2)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[[3, 6], [0, 0]]|
    +----------------+
    """
    return call(
        "segment_reduce",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        op=op,
        **if_given(num_segments=name_or_value(num_segments)),
    )


def try_segment_reduce(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    op: str,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``segment_reduce``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_reduce([1, 2, 4, 8], [2, 0, 2, -1], op="sum")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[2, 0, 5]|
    +---------+
    """
    return call(
        "try_segment_reduce",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        op=op,
        **if_given(num_segments=name_or_value(num_segments)),
    )


def segment_sum(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Short for ``segment_reduce`` with ``'sum'``; the ids need not be sorted.

    Examples
    --------
    >>> result = R.segment_sum([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[8, 0, 3]|
    +---------+
    """
    return call(
        "segment_sum",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def try_segment_sum(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``segment_sum``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_sum([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[8, 0, 3]|
    +---------+
    """
    return call(
        "try_segment_sum",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def segment_mean(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Short for ``segment_reduce`` with ``'mean'``; the ids need not be sorted.

    Examples
    --------
    >>> result = R.segment_mean([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[2.0, 0.0, 3.0]|
    +---------------+
    """
    return call(
        "segment_mean",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def try_segment_mean(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``segment_mean``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_mean([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[2.0, 0.0, 3.0]|
    +---------------+
    """
    return call(
        "try_segment_mean",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def segment_sqrt_n(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Short for ``segment_reduce`` with ``'sqrt_n'``; the ids need not be sorted.

    Examples
    --------
    >>> result = R.segment_sqrt_n([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[4.0, 0.0, 3.0]|
    +---------------+
    """
    return call(
        "segment_sqrt_n",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def try_segment_sqrt_n(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``segment_sqrt_n``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_sqrt_n([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[4.0, 0.0, 3.0]|
    +---------------+
    """
    return call(
        "try_segment_sqrt_n",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def segment_min(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Short for ``segment_reduce`` with ``'min'``; the ids need not be sorted.

    Examples
    --------
    >>> result = R.segment_min([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[1, 0, 3]|
    +---------+
    """
    return call(
        "segment_min",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def try_segment_min(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``segment_min``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_min([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[1, 0, 3]|
    +---------+
    """
    return call(
        "try_segment_min",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def segment_max(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Short for ``segment_reduce`` with ``'max'``; the ids need not be sorted.

    Examples
    --------
    >>> result = R.segment_max([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[4, 0, 3]|
    +---------+
    """
    return call(
        "segment_max",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def try_segment_max(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``segment_max``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_max([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[4, 0, 3]|
    +---------+
    """
    return call(
        "try_segment_max",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def segment_prod(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Short for ``segment_reduce`` with ``'prod'``; the ids need not be sorted.

    Examples
    --------
    >>> result = R.segment_prod([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[8, 1, 3]|
    +---------+
    """
    return call(
        "segment_prod",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def try_segment_prod(
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    num_segments: ColumnOrNameOrValue = None,
) -> Column:
    """Like ``segment_prod``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_prod([1, 1, 3, 2, 4], [0, 0, 2, 0, 0])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[8, 1, 3]|
    +---------+
    """
    return call(
        "try_segment_prod",
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        **if_given(num_segments=name_or_value(num_segments)),
    )


def lengths_reduce(data: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue, op: str) -> Column:
    """Like ``segment_reduce``, where the segments are consecutive runs that must cover ``data``.

    Examples
    --------
    >>> result = R.lengths_reduce([1, 2, 4], [2, 0, 1], op="sum")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[3, 0, 4]|
    +---------+
    """
    return call("lengths_reduce", data=name_or_value(data), lengths=name_or_value(lengths), op=op)


def try_lengths_reduce(data: ColumnOrNameOrValue, lengths: ColumnOrNameOrValue, op: str) -> Column:
    """Like ``lengths_reduce``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_lengths_reduce([1, 2, 4], [2, 0, 1], op="sum")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[3, 0, 4]|
    +---------+
    """
    return call("try_lengths_reduce", data=name_or_value(data), lengths=name_or_value(lengths), op=op)


def ragged_reduce(values: ColumnOrNameOrValue, op: str) -> Column:
    """Pools a whole row to one entry, with any ``op`` of ``segment_reduce``.

    An empty row of numbers gives 0, and 1 for ``prod``. An empty row of slices gives NULL.

    Examples
    --------
    >>> result = R.ragged_reduce([[1, 2], [3, 6]], op="mean")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------+
    |result    |
    +----------+
    |[2.0, 4.0]|
    +----------+
    """
    return call("ragged_reduce", values=name_or_value(values), op=op)


def try_ragged_reduce(values: ColumnOrNameOrValue, op: str) -> Column:
    """Like ``ragged_reduce``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_ragged_reduce([[1, 2], [3, 6]], op="mean")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------+
    |result    |
    +----------+
    |[2.0, 4.0]|
    +----------+
    """
    return call("try_ragged_reduce", values=name_or_value(values), op=op)


def segment_reduce_grad(
    grad: ColumnOrNameOrValue,
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    op: str,
) -> Column:
    """The gradient of ``segment_reduce``, shaped like ``data``.

    ``grad`` has one entry for each segment. Ties of ``min`` and ``max`` share equally, and where
    the extreme is NaN, so is the gradient of all the segment's entries. A dropped entry gets
    0. An entry gets NULL if it is NULL or its segment's gradient is. An integer ``grad`` gives
    ``bigint`` for ``sum``, and ``double`` for every other ``op``.

    Examples
    --------
    >>> result = R.segment_reduce_grad([6], [5, 3, 5, 9], [0, 0, 0, -1], op="max")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +--------------------+
    |result              |
    +--------------------+
    |[3.0, 0.0, 3.0, 0.0]|
    +--------------------+
    """
    return call(
        "segment_reduce_grad",
        grad=name_or_value(grad),
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        op=op,
    )


def try_segment_reduce_grad(
    grad: ColumnOrNameOrValue,
    data: ColumnOrNameOrValue,
    segment_ids: ColumnOrNameOrValue,
    op: str,
) -> Column:
    """Like ``segment_reduce_grad``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_segment_reduce_grad([6], [5, 3, 5, 9], [0, 0, 0, -1], op="max")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +--------------------+
    |result              |
    +--------------------+
    |[3.0, 0.0, 3.0, 0.0]|
    +--------------------+
    """
    return call(
        "try_segment_reduce_grad",
        grad=name_or_value(grad),
        data=name_or_value(data),
        segment_ids=name_or_value(segment_ids),
        op=op,
    )


def lengths_reduce_grad(
    grad: ColumnOrNameOrValue,
    data: ColumnOrNameOrValue,
    lengths: ColumnOrNameOrValue,
    op: str,
) -> Column:
    """The gradient of ``lengths_reduce``, by the rules of ``segment_reduce_grad``.

    Examples
    --------
    >>> result = R.lengths_reduce_grad([6, 1], [5, 3, 9], [2, 1], op="mean")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[3.0, 3.0, 1.0]|
    +---------------+
    """
    return call(
        "lengths_reduce_grad",
        grad=name_or_value(grad),
        data=name_or_value(data),
        lengths=name_or_value(lengths),
        op=op,
    )


def try_lengths_reduce_grad(
    grad: ColumnOrNameOrValue,
    data: ColumnOrNameOrValue,
    lengths: ColumnOrNameOrValue,
    op: str,
) -> Column:
    """Like ``lengths_reduce_grad``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_lengths_reduce_grad([6, 1], [5, 3, 9], [2, 1], op="mean")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------+
    |result         |
    +---------------+
    |[3.0, 3.0, 1.0]|
    +---------------+
    """
    return call(
        "try_lengths_reduce_grad",
        grad=name_or_value(grad),
        data=name_or_value(data),
        lengths=name_or_value(lengths),
        op=op,
    )


def ragged_reduce_grad(grad: ColumnOrNameOrValue, values: ColumnOrNameOrValue, op: str) -> Column:
    """The gradient of ``ragged_reduce``, by the rules of ``segment_reduce_grad``.

    Examples
    --------
    >>> result = R.ragged_reduce_grad(1, [2, 0, 5], op="prod")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[0.0, 10.0, 0.0]|
    +----------------+
    """
    return call("ragged_reduce_grad", grad=name_or_value(grad), values=name_or_value(values), op=op)


def try_ragged_reduce_grad(grad: ColumnOrNameOrValue, values: ColumnOrNameOrValue, op: str) -> Column:
    """Like ``ragged_reduce_grad``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_ragged_reduce_grad(1, [2, 0, 5], op="prod")
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------+
    |result          |
    +----------------+
    |[0.0, 10.0, 0.0]|
    +----------------+
    """
    return call("try_ragged_reduce_grad", grad=name_or_value(grad), values=name_or_value(values), op=op)


def indexed_slices(
    indices: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
) -> Column:
    """Makes ``struct<indices, values, dense_shape>``, which stands for a tensor that is zero but
    for some slices along its first axis.

    Indices may repeat, and repeats add up. An index outside ``[0, dense_shape[0])`` is an
    error, and so is a slice whose shape is not the rest of ``dense_shape``. Only a function
    that takes or gives a dense tensor costs in proportion to ``dense_shape[0]``.

    The functions that take such a struct check it again, so it may come from anywhere: its
    fields may have any order and letter case, and integers of any width. They skip a NULL
    among ``values`` together with its index, and treat a struct with a NULL field as NULL.

    Examples
    --------
    >>> result = R.indexed_slices([4, 0], [[1, 2], [3, 4]], [9, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------+
    |result                            |
    +----------------------------------+
    |{[4, 0], [[1, 2], [3, 4]], [9, 2]}|
    +----------------------------------+
    """
    return call(
        "indexed_slices",
        indices=name_or_value(indices),
        values=name_or_value(values),
        dense_shape=name_or_value(dense_shape),
    )


def try_indexed_slices(
    indices: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
) -> Column:
    """Like ``indexed_slices``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_indexed_slices([4, 0], [[1, 2], [3, 4]], [9, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------+
    |result                            |
    +----------------------------------+
    |{[4, 0], [[1, 2], [3, 4]], [9, 2]}|
    +----------------------------------+
    """
    return call(
        "try_indexed_slices",
        indices=name_or_value(indices),
        values=name_or_value(values),
        dense_shape=name_or_value(dense_shape),
    )


def slices_coalesce(s: ColumnOrNameOrValue) -> Column:
    """Adds up repeats, so that the indices are ascending and unique.

    Examples
    --------
    >>> result = R.slices_coalesce(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------+
    |result               |
    +---------------------+
    |{[0, 4], [4, 3], [9]}|
    +---------------------+
    """
    return call("slices_coalesce", s=name_or_value(s))


def try_slices_coalesce(s: ColumnOrNameOrValue) -> Column:
    """Like ``slices_coalesce``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_coalesce(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------+
    |result               |
    +---------------------+
    |{[0, 4], [4, 3], [9]}|
    +---------------------+
    """
    return call("try_slices_coalesce", s=name_or_value(s))


def slices_add(a: ColumnOrNameOrValue, b: ColumnOrNameOrValue) -> Column:
    """The sum of two IndexedSlices of one dense shape, coalesced.

    Examples
    --------
    >>> result = R.slices_add(R.slices_from_dense([0, 0, 1]), R.slices_from_dense([5, 0, 2]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------+
    |result               |
    +---------------------+
    |{[0, 2], [5, 3], [3]}|
    +---------------------+
    """
    return call("slices_add", a=name_or_value(a), b=name_or_value(b))


def try_slices_add(a: ColumnOrNameOrValue, b: ColumnOrNameOrValue) -> Column:
    """Like ``slices_add``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_add(R.slices_from_dense([0, 0, 1]), R.slices_from_dense([5, 0, 2]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------+
    |result               |
    +---------------------+
    |{[0, 2], [5, 3], [3]}|
    +---------------------+
    """
    return call("try_slices_add", a=name_or_value(a), b=name_or_value(b))


def slices_scale(s: ColumnOrNameOrValue, factor: ColumnOrNameOrValue) -> Column:
    """Multiplies the values by ``factor``, and leaves the indices as they are.

    Floats stay floats, whatever the type of ``factor``.

    Examples
    --------
    >>> result = R.slices_scale(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]), 0.5)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------------------+
    |result                           |
    +---------------------------------+
    |{[4, 0, 4], [0.5, 2.0, 1.0], [9]}|
    +---------------------------------+
    """
    return call("slices_scale", s=name_or_value(s), factor=name_or_value(factor))


def try_slices_scale(s: ColumnOrNameOrValue, factor: ColumnOrNameOrValue) -> Column:
    """Like ``slices_scale``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_scale(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]), 0.5)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------------------+
    |result                           |
    +---------------------------------+
    |{[4, 0, 4], [0.5, 2.0, 1.0], [9]}|
    +---------------------------------+
    """
    return call("try_slices_scale", s=name_or_value(s), factor=name_or_value(factor))


def slices_norm(s: ColumnOrNameOrValue) -> Column:
    """The L2 norm as a double, after repeats are added up.

    Examples
    --------
    >>> result = R.slices_norm(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |5.0   |
    +------+
    """
    return call("slices_norm", s=name_or_value(s))


def try_slices_norm(s: ColumnOrNameOrValue) -> Column:
    """Like ``slices_norm``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_norm(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |5.0   |
    +------+
    """
    return call("try_slices_norm", s=name_or_value(s))


def slices_clip_by_norm(s: ColumnOrNameOrValue, max_norm: ColumnOrNameOrValue) -> Column:
    """Coalesces, and scales down to an L2 norm of ``max_norm`` if the norm is greater.

    A ``max_norm`` that is negative or NaN is an error. A NaN among the values makes them all
    NaN. Floats stay floats, whatever the type of ``max_norm``.

    Examples
    --------
    >>> result = R.slices_clip_by_norm(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]), 1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------------------+
    |result                   |
    +-------------------------+
    |{[0, 4], [0.8, 0.6], [9]}|
    +-------------------------+
    """
    return call("slices_clip_by_norm", s=name_or_value(s), max_norm=name_or_value(max_norm))


def try_slices_clip_by_norm(s: ColumnOrNameOrValue, max_norm: ColumnOrNameOrValue) -> Column:
    """Like ``slices_clip_by_norm``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_clip_by_norm(R.indexed_slices([4, 0, 4], [1, 4, 2], [9]), 1)
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------------------+
    |result                   |
    +-------------------------+
    |{[0, 4], [0.8, 0.6], [9]}|
    +-------------------------+
    """
    return call("try_slices_clip_by_norm", s=name_or_value(s), max_norm=name_or_value(max_norm))


def scatter_add(params: ColumnOrNameOrValue, s: ColumnOrNameOrValue) -> Column:
    """Adds IndexedSlices to the dense tensor ``params``, which must have their dense shape.

    A NULL entry of ``params`` counts as zeros.

    Examples
    --------
    >>> result = R.scatter_add([1, 1, 1], R.indexed_slices([2, 2], [3, 4], [3]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[1, 1, 8]|
    +---------+
    """
    return call("scatter_add", params=name_or_value(params), s=name_or_value(s))


def try_scatter_add(params: ColumnOrNameOrValue, s: ColumnOrNameOrValue) -> Column:
    """Like ``scatter_add``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_scatter_add([1, 1, 1], R.indexed_slices([2, 2], [3, 4], [3]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[1, 1, 8]|
    +---------+
    """
    return call("try_scatter_add", params=name_or_value(params), s=name_or_value(s))


def ragged_gather(params: ColumnOrNameOrValue, indices: ColumnOrNameOrValue) -> Column:
    """Picks the entries of ``params`` at a list of positions, as ``tf.gather`` does on axis 0.

    The entries may have any type. An index outside ``params`` is an error, a negative one too.

    Examples
    --------
    >>> result = R.ragged_gather(["a", "b", "c"], [2, 0, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[c, a, c]|
    +---------+
    """
    return call("ragged_gather", params=name_or_value(params), indices=name_or_value(indices))


def try_ragged_gather(params: ColumnOrNameOrValue, indices: ColumnOrNameOrValue) -> Column:
    """Like ``ragged_gather``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_ragged_gather(["a", "b", "c"], [2, 0, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------+
    |result   |
    +---------+
    |[c, a, c]|
    +---------+
    """
    return call("try_ragged_gather", params=name_or_value(params), indices=name_or_value(indices))


def ragged_gather_grad(
    grad: ColumnOrNameOrValue,
    indices: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
) -> Column:
    """The gradient of ``ragged_gather``, as IndexedSlices in the order of ``indices``.

    ``dense_shape`` is the shape of ``params``.

    Examples
    --------
    >>> result = R.ragged_gather_grad([1, 2, 4], [2, 0, 2], [3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------------+
    |result                     |
    +---------------------------+
    |{[2, 0, 2], [1, 2, 4], [3]}|
    +---------------------------+
    """
    return call(
        "ragged_gather_grad",
        grad=name_or_value(grad),
        indices=name_or_value(indices),
        dense_shape=name_or_value(dense_shape),
    )


def try_ragged_gather_grad(
    grad: ColumnOrNameOrValue,
    indices: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
) -> Column:
    """Like ``ragged_gather_grad``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_ragged_gather_grad([1, 2, 4], [2, 0, 2], [3])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +---------------------------+
    |result                     |
    +---------------------------+
    |{[2, 0, 2], [1, 2, 4], [3]}|
    +---------------------------+
    """
    return call(
        "try_ragged_gather_grad",
        grad=name_or_value(grad),
        indices=name_or_value(indices),
        dense_shape=name_or_value(dense_shape),
    )


def slices_to_dense(s: ColumnOrNameOrValue) -> Column:
    """The dense tensor that IndexedSlices stand for.

    Examples
    --------
    >>> result = R.slices_to_dense(R.indexed_slices([2, 0, 2], [1, 2, 10], [4]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |[2, 0, 11, 0]|
    +-------------+
    """
    return call("slices_to_dense", s=name_or_value(s))


def try_slices_to_dense(s: ColumnOrNameOrValue) -> Column:
    """Like ``slices_to_dense``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_to_dense(R.indexed_slices([2, 0, 2], [1, 2, 10], [4]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-------------+
    |result       |
    +-------------+
    |[2, 0, 11, 0]|
    +-------------+
    """
    return call("try_slices_to_dense", s=name_or_value(s))


def slices_from_dense(tensor: ColumnOrNameOrValue) -> Column:
    """The slices of a dense tensor that are not all zero, as IndexedSlices.

    NULL slices are left out. A tensor that has only those gives NULL, as its shape is
    unknown. The axes inside an empty one have size 0.

    Examples
    --------
    >>> result = R.slices_from_dense([[0, 0], [0, 2], [0, 0]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------------+
    |result                 |
    +-----------------------+
    |{[1], [[0, 2]], [3, 2]}|
    +-----------------------+
    """
    return call("slices_from_dense", tensor=name_or_value(tensor))


def try_slices_from_dense(tensor: ColumnOrNameOrValue) -> Column:
    """Like ``slices_from_dense``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_from_dense([[0, 0], [0, 2], [0, 0]])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +-----------------------+
    |result                 |
    +-----------------------+
    |{[1], [[0, 2]], [3, 2]}|
    +-----------------------+
    """
    return call("try_slices_from_dense", tensor=name_or_value(tensor))


def slices_to_sparse(s: ColumnOrNameOrValue) -> Column:
    """The three parts of a SparseTensor, as ``struct<indices, values, dense_shape>``.

    Repeats are added up, zeros are left out, and the order is row-major.

    Examples
    --------
    >>> result = R.slices_to_sparse(R.indexed_slices([7], [[3, 0, 1]], [9, 3]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------+
    |result                            |
    +----------------------------------+
    |{[[7, 0], [7, 2]], [3, 1], [9, 3]}|
    +----------------------------------+
    """
    return call("slices_to_sparse", s=name_or_value(s))


def try_slices_to_sparse(s: ColumnOrNameOrValue) -> Column:
    """Like ``slices_to_sparse``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_to_sparse(R.indexed_slices([7], [[3, 0, 1]], [9, 3]))
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------+
    |result                            |
    +----------------------------------+
    |{[[7, 0], [7, 2]], [3, 1], [9, 3]}|
    +----------------------------------+
    """
    return call("try_slices_to_sparse", s=name_or_value(s))


def slices_from_sparse(
    indices: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
    rank: int | None = None,
) -> Column:
    """Coalesced IndexedSlices from the three parts of a SparseTensor.

    Points may come in any order, and repeats add up.

    The result's type depends on the tensor's rank, so Spark must know it before it reads a
    row. Where ``dense_shape`` is a constant or is written as ``array(...)``, the rank is its
    size. Otherwise it is the constant ``rank``, by default 2, and a row of another rank is an
    error.

    Examples
    --------
    >>> result = R.slices_from_sparse([[7, 1], [2, 0]], [1, 2], [9, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------+
    |result                            |
    +----------------------------------+
    |{[2, 7], [[2, 0], [0, 1]], [9, 2]}|
    +----------------------------------+
    """
    return call(
        "slices_from_sparse",
        indices=name_or_value(indices),
        values=name_or_value(values),
        dense_shape=name_or_value(dense_shape),
        **if_given(rank=rank),
    )


def try_slices_from_sparse(
    indices: ColumnOrNameOrValue,
    values: ColumnOrNameOrValue,
    dense_shape: ColumnOrNameOrValue,
    rank: int | None = None,
) -> Column:
    """Like ``slices_from_sparse``, but NULL for a row on which that fails because of its data.

    Examples
    --------
    >>> result = R.try_slices_from_sparse([[7, 1], [2, 0]], [1, 2], [9, 2])
    >>> spark.range(1).select(result.alias("result")).show(truncate=False)
    +----------------------------------+
    |result                            |
    +----------------------------------+
    |{[2, 7], [[2, 0], [0, 1]], [9, 2]}|
    +----------------------------------+
    """
    return call(
        "try_slices_from_sparse",
        indices=name_or_value(indices),
        values=name_or_value(values),
        dense_shape=name_or_value(dense_shape),
        **if_given(rank=rank),
    )


def segment_agg(slice: ColumnOrNameOrValue, op: str) -> Column:
    """Reduces the numbers or equally shaped slices of a group, element by element.

    ``op`` is ``sum``, ``mean``, ``sqrt_n``, ``min``, ``max`` or ``prod``. NULL rows are skipped, and a group
    that has only those gives NULL.

    Examples
    --------
    >>> result = R.segment_agg("g", op="sum")
    >>> spark.sql("VALUES (array(1, 2)), (array(10, 20)) AS t(g)").select(result.alias("result")).show(truncate=False)
    +--------+
    |result  |
    +--------+
    |[11, 22]|
    +--------+
    """
    return call("segment_agg", slice=name_or_value(slice), op=op)


def slices_agg(s: ColumnOrNameOrValue, op: str) -> Column:
    """Adds up the IndexedSlices of a group, into one coalesced struct.

    ``op`` is ``sum``, or ``mean``, which divides by the number of rows that are not NULL: the average
    of workers' gradients. All rows of a group must have the same ``dense_shape``.

    Examples
    --------
    >>> result = R.slices_agg(R.indexed_slices([F.col("i")], [F.col("v")], [9]), op="mean")
    >>> spark.sql("VALUES (4, 2), (0, 6) AS t(i, v)").select(result.alias("result")).show(truncate=False)
    +-------------------------+
    |result                   |
    +-------------------------+
    |{[0, 4], [3.0, 1.0], [9]}|
    +-------------------------+
    """
    return call("slices_agg", s=name_or_value(s), op=op)


def collect_sequence(
    value: ColumnOrNameOrValue,
    order_key: ColumnOrNameOrValue,
    max_length: int | None = None,
    ignore_nulls: bool | None = None,
) -> Column:
    """A group's values in the order of their keys, and only the last ``max_length`` of them.

    NULL values are kept, and NULL keys come first. Pass a struct to order by several columns.
    A type that Spark cannot order is refused, as is a key with a collation.

    Equal keys go by value, so reruns agree. Calls of one aggregation or window that have the
    same ``order_key`` and ``FILTER`` give lists that line up: ties go by the first call's value,
    then by the second's, and so on, even if a later step drops some of the lists. ``DISTINCT`` calls
    each have rows of their own. In a window or a stream, one call on a struct is much faster
    than many calls, and gives the same order.

    ``max_length`` is a constant. Memory grows with it, and not with the number of a
    group's rows.

    ``ignore_nulls => true`` leaves out the rows whose value is NULL, before ``max_length`` counts.
    The others keep their order, but the list no longer lines up with those that have such rows.

    Examples
    --------
    >>> result = R.collect_sequence("item", "time", max_length=2)
    >>> spark.sql("VALUES ('c', 30), ('a', 10), ('b', 20) AS t(item, time)").select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[b, c]|
    +------+
    >>> result = R.collect_sequence("item", "time", ignore_nulls=True)
    >>> spark.sql("VALUES (NULL, 2), ('a', 1) AS t(item, time)").select(result.alias("result")).show(truncate=False)
    +------+
    |result|
    +------+
    |[a]   |
    +------+
    """
    return call(
        "collect_sequence",
        value=names_or_value(value),
        order_key=sort_key(order_key),
        **if_given(max_length=max_length),
        **if_given(ignore_nulls=ignore_nulls),
    )
