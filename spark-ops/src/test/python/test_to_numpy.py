from __future__ import annotations

import numpy as np
import pyarrow as pa
import pytest
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from spark_ragged import functions as R
from spark_ragged import to_numpy


def test_rows_of_many_batches_keep_their_order(spark: SparkSession) -> None:
    rows = spark.range(25_000, numPartitions=2).select(R.lengths_tile("id", F.col("id") % 3).alias("a.`b"))
    values, offsets = to_numpy(rows, "a.`b")
    ids = np.arange(25_000)
    np.testing.assert_array_equal(values, np.repeat(ids, ids % 3))
    np.testing.assert_array_equal(offsets, [0, *np.cumsum(ids % 3)])
    assert values.dtype == offsets.dtype == np.int64


@pytest.mark.parametrize(
    ("sql", "dtype", "expected"),
    [
        ("array(1Y, 2Y)", np.int8, [1, 2]),
        ("array(true, false)", np.bool_, [True, False]),
        ("array('a', '')", object, ["a", ""]),
        ("array(0.1, 2.3)", np.float64, [0.1, 2.3]),
        ("array(9007199254740993BD, -1BD)", np.int64, [2**53 + 1, -1]),
        ("array(18446744073709551615, 18446744073709551614)", np.uint64, [2**64 - 1, 2**64 - 2]),
        ("array(9007199254740993.00, 1.00)", np.int64, [2**53 + 1, 1]),
        ("array(array(1F, 2F, 3F), array(4F, 5F, 6F))", np.float32, [[1, 2, 3], [4, 5, 6]]),
    ],
)
def test_values_keep_type_and_shape(spark: SparkSession, sql: str, dtype: type, expected: list[object]) -> None:
    values, offsets = to_numpy(spark.sql(f"SELECT {sql} AS lists"), "lists")
    assert (values.dtype, values.tolist(), offsets.tolist()) == (dtype, expected, [0, 2])
    assert values.flags.writeable


def test_no_rows_give_one_offset(spark: SparkSession) -> None:
    values, offsets = to_numpy(spark.sql("SELECT array(1F) AS lists WHERE false"), "lists")
    assert (values.dtype, values.shape, offsets.tolist()) == (np.float32, (0,), [0])


@pytest.mark.parametrize(
    ("sql", "error", "message"),
    [
        ("array(1), NULL", ValueError, "is NULL in 1 of 2 rows"),
        ("array(1, NULL, 3)", ValueError, "1 of the 3 entries in the column 'lists' are NULL"),
        ("array(array(1), NULL)", ValueError, "1 of the 2 entries"),
        ("array(array(1, NULL))", ValueError, "1 of the 2 entries"),
        ("array(array(1)), array(array(1, 2))", ValueError, "inner lists of 1 and of 2 entries"),
        ("array(18446744073709551615, -1)", ValueError, "no type of NumPy keeps apart"),
        ("array(18446744073709551616)", ValueError, "no type of NumPy keeps apart"),
        ("array(9007199254740993.5)", ValueError, "no type of NumPy keeps apart"),
        ("1", TypeError, "must hold arrays"),
        ("map(1, 2)", TypeError, "must hold arrays"),
        ("array(struct(1))", TypeError, "no plain array"),
    ],
)
def test_what_numpy_cannot_hold_is_refused(spark: SparkSession, sql: str, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        to_numpy(spark.sql(f"VALUES {sql} AS t(lists)"), "lists")


@pytest.mark.parametrize("kind", [pa.list_(pa.int32()), pa.large_list(pa.int32())])
def test_a_slice_of_an_arrow_batch_starts_at_zero(kind: pa.DataType) -> None:
    batch = pa.record_batch([pa.array([[None], None, [1, 2], [], [3], [4]], kind)], ["lists"]).slice(2, 3)
    for rows in (batch, pa.Table.from_batches([batch])):
        values, offsets = to_numpy(rows, "lists")
        assert (values.tolist(), offsets.tolist()) == ([1, 2, 3], [0, 2, 2, 3])
    with pytest.raises(ValueError, match="no column 'other'; the columns are lists"):
        to_numpy(batch, "other")
