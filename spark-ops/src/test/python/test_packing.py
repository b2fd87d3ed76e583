"""The Java class has its own tests. These check that each argument reaches it, and how errors arrive."""

from __future__ import annotations

import doctest
import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from pyspark.errors import IllegalArgumentException
from pyspark.sql import DataFrame, Row, SparkSession

from spark_ragged import _packing, pack_sequences

PAGE = Path(__file__).parents[4] / "docs" / "packing.md"


@pytest.fixture
def rows(spark: SparkSession) -> DataFrame:
    values = [("a", [1, 2, 3], [-1, -2, -3]), ("b", [4], [-4]), ("c", None, [])]
    return spark.createDataFrame(values, "document string, input_ids array<int>, labels array<bigint>").coalesce(1)


def packs(rows: DataFrame, *arguments: Any, **options: Any) -> list[tuple[Any, ...]]:
    return list(map(tuple, pack_sequences(rows, *arguments, **options).collect()))


def test_the_examples(spark: SparkSession, rows: DataFrame) -> None:
    results = doctest.testmod(_packing, extraglobs={"spark": spark})
    assert (results.attempted, results.failed) == (2, 0)

    [program] = re.findall(r"```python\n([^`]*)```", PAGE.read_text())
    names: dict[str, Any] = {"documents": rows}
    exec(program, names)  # noqa: S102
    [pack] = names["packs"].collect()
    assert sorted(pack.labels) == [-100, -100, -4, -3, -2, -1]
    assert dict(zip(pack.document, pack.lengths)) == {"a": 4, "b": 2}


def test_each_option(spark: SparkSession, rows: DataFrame) -> None:
    assert packs(rows, "input_ids", np.int64(2), overflow="split", keep="document") == [
        ([1, 2], [2], ["a"]),
        ([3, 4], [1, 1], ["a", "b"]),
    ]
    assert packs(rows, "input_ids", 2, overflow="Truncate") == [([1, 2], [2]), ([4], [1])]
    assert packs(rows, ("input_ids", "labels"), 5, "concat", separator=0) == [
        ([1, 2, 3, 0, 4], [-1, -2, -3, 0, -4], [4, 1]),
        ([0], [0], [1]),
    ]
    assert packs(rows, "input_ids", 9, separator=[None]) == [([1, 2, 3, None, 4, None], [4, 2])]
    structs = spark.sql("SELECT array(named_struct('a', 1, 'b', 'x')) AS s")
    assert packs(structs, "s", 2, separator=Row(a=0, b="")) == [([Row(a=1, b="x"), Row(a=0, b="")], [2])]

    numbers = spark.range(0, 50, 1, 1).selectExpr("array(id) AS ids")
    assert packs(numbers, "ids", 5, seed=0) == packs(numbers, "ids", 5, seed=0) != packs(numbers, "ids", 5, seed=2**40)


def test_errors(rows: DataFrame) -> None:
    with pytest.raises(ValueError, match="pack_sequences: strategy is 'first' but must be one of 'best_fit', 'concat'"):
        pack_sequences(rows, "input_ids", 4, strategy="first")
    with pytest.raises(IllegalArgumentException, match="^pack_sequences: "):
        packs(rows, "input_ids", 2)
    with pytest.raises(TypeError, match="pack_sequences: length must be a whole number"):
        pack_sequences(rows, "input_ids", 4.5)
    with pytest.raises(IllegalArgumentException, match="pack_sequences: the separator .*end.* does not fit"):
        pack_sequences(rows, "input_ids", 4, separator="end")
