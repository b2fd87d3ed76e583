from __future__ import annotations

import collections
import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pytest
from pyspark.sql import Row, SparkSession
from pyspark.sql import functions as F

from spark_ragged import functions as R

Point = collections.namedtuple("Point", "x y")
DAY = datetime.date(2024, 2, 29)
NOON = datetime.datetime.fromisoformat("2024-02-29T12:00:00.000001")

LITERALS = [
    (True, "boolean", True),
    (2**40, "bigint", 2**40),
    (2**70, "decimal", Decimal(2**70)),
    (Decimal("1.50"), "decimal", Decimal("1.50")),
    (b"\0\xff", "binary", b"\0\xff"),
    (DAY, "date", DAY),
    (NOON, "timestamp", NOON),
    (datetime.timedelta(hours=1), "interval day to second", datetime.timedelta(hours=1)),
    ([-(2**63), 2**63 - 1], "array<bigint>", [-(2**63), 2**63 - 1]),
    ([0.1, 5e-324, -1.7976931348623157e308, float("-inf"), float("nan"), -0.0], "array<double>", None),
    ([[1], [], None, [None]], "array<array<int>>", None),
    ([True, False], "array<boolean>", None),
    (["id", "it's \\ ${x}"], "array<string>", None),
    ((1, 2), "array<int>", [1, 2]),
    (range(3), "array<int>", [0, 1, 2]),
    ({"a": [1]}, "map<string,array<int>>", None),
    (Row(a=1, b="id"), "struct<a:int,b:string>", None),
    (Point(1, 2), "struct<x:int,y:int>", Row(x=1, y=2)),
    (np.bool_(True), "boolean", True),
    (np.int8(-3), "tinyint", -3),
    (np.uint8(255), "smallint", 255),
    (np.uint64(7), "bigint", 7),
    (np.float16(0.5), "float", 0.5),
    (np.float32(0.1), "float", float(np.float32(0.1))),
    (np.float64(0.1), "double", 0.1),
    (np.datetime64("2024-02-29"), "date", DAY),
    (np.datetime64(NOON, "ns"), "timestamp", NOON),
    (np.array(4), "bigint", 4),
    (np.array([], np.float32), "array<float>", []),
    (np.arange(4, dtype=np.int16).reshape(2, 2).T, "array<array<smallint>>", [[0, 2], [1, 3]]),
    (np.array(["id", "b"]), "array<string>", ["id", "b"]),
    (np.array(["2024-02-29", "NaT"], "datetime64[D]"), "array<date>", [DAY, None]),
    (np.ma.array([1, 2], mask=[False, True]), "array<bigint>", [1, None]),
    ([np.float32(1), np.float32(2)], "array<float>", [1.0, 2.0]),
]


@pytest.mark.parametrize(("value", "sql_type", "expected"), LITERALS, ids=repr)
def test_a_plain_value_is_a_literal(spark: SparkSession, value: Any, sql_type: str, expected: Any) -> None:
    copy = spark.range(1).select(R.lengths_tile(value, 1)[0])
    assert copy.dtypes[0][1].split("(")[0] == sql_type
    actual = copy.collect()[0][0]
    # As text, so that NaN and the sign of zero count.
    assert str(bytes(actual) if sql_type == "binary" else actual) == str(value if expected is None else expected)


def test_a_list_may_hold_columns(spark: SparkSession) -> None:
    assert spark.range(5, 6).select(R.reverse_sequence([F.col("id"), 1], 2)).collect()[0][0] == [1, 5]


def test_several_names_are_columns_to_collect_or_to_order_by(spark: SparkSession) -> None:
    events = spark.createDataFrame([("a", "x", 10), ("b", "x", 9), ("c", "w", 11)], "item string, day string, n int")
    keys = [("day", "n"), ["day", F.col("n")], [F.col("day"), F.col("n")], np.array(["day", "n"])]
    for key in keys:
        assert events.select(R.collect_sequence("item", key)).collect()[0][0] == ["c", "b", "a"]
    assert events.select(R.collect_sequence(("item", "n"), "n", 1)).collect()[0][0] == [Row(item="c", n=11)]


def test_a_large_array_is_a_literal(spark: SparkSession) -> None:
    table = np.arange(20_000, dtype=np.float32).reshape(-1, 4)
    assert spark.range(1).select(R.ragged_gather(table, [4_999])).collect()[0][0] == table[-1:].tolist()


def test_numpy_values_serve_as_shapes_and_options(spark: SparkSession) -> None:
    results = spark.range(1).select(
        R.slices_to_dense(R.slices_from_sparse([[1]], [5], np.array([2]))),
        R.reverse_sequence([[1, 2]], np.int64(2), seq_axis=np.int64(2)),
    )
    assert tuple(results.collect()[0]) == ([0, 5], [[2, 1]])


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        ({1, 2}, TypeError, "a set is neither"),
        ([1j], TypeError, "a complex is neither"),
        (np.complex64(1), TypeError, "Spark has no type for NumPy's complex64"),
        (np.array([2**63], np.uint64), ValueError, "9223372036854775808 is above"),
        ([[2**53 + 1], [0.5]], ValueError, "9007199254740993 would be rounded"),
        ({"a": np.uint64(2**53 + 1), "b": np.float32(1)}, ValueError, "9007199254740993 would be rounded"),
        (pd.Timestamp(1), ValueError, ".* does not fit whole microseconds"),
        (pd.Timedelta(1), ValueError, ".* does not fit whole microseconds"),
        (np.datetime64(1, "ns"), ValueError, ".* does not fit whole microseconds"),
        (np.datetime64("12000-01-01"), ValueError, ".* in the years 1 to 9999"),
    ],
)
@pytest.mark.usefixtures("spark")
def test_a_value_without_a_literal_is_refused(value: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=f"fill_empty_rows: default: {message}"):
        R.fill_empty_rows("items", value)
