"""Writes random tables with ragged-parquet, and reads them back with pyarrow and DuckDB."""

import math
import random
from collections.abc import Callable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import DataFrame, SparkSession

ROWS = 3000
SPECIAL = [0.0, -0.0, math.nan, math.inf, -math.inf]
PIECES = ["", "a", "b", "é", "\ufffd", "😀", "a shared prefix "]

# Each type's value for a number.
SCALARS: dict[pa.DataType, Callable[[int], object]] = {
    pa.bool_(): lambda n: n % 3 == 0,
    pa.int8(): lambda n: n % 256 - 128,
    pa.int16(): lambda n: n % 65536 - 32768,
    pa.int32(): lambda n: n - 500,
    pa.int64(): lambda n: n - 500,
    pa.float32(): lambda n: SPECIAL[n // 97 % 5] if n % 97 == 0 else n / 4 - 9,
    pa.float64(): lambda n: SPECIAL[n // 97 % 5] if n % 97 == 0 else n / 3 - 9,
    pa.decimal128(9, 2): lambda n: Decimal(n - 500) / 100,
    pa.string(): lambda n: "".join(PIECES[int(digit) % 7] for digit in str(n)),
    pa.binary(): lambda n: n.to_bytes(3, "little").rstrip(b"\0"),
    pa.struct({"a": pa.int32()}): lambda n: {"a": n},
}

# One table is written for each of these.
SMALL = {"parquet.page.size": 2000, "parquet.page.row.count.limit": 129, "parquet.block.size": 200000}
OPTIONS: list[dict[str, Any]] = [
    {},
    {"parquet.enable.dictionary": False},
    SMALL,
    SMALL | {"compression": "zstd", "parquet.dictionary.page.size": 1000},
    SMALL | {"compression": "gzip", "parquet.page.size.row.check.min": 1},
    SMALL | {"compression": "lz4_raw"},
    SMALL | {"compression": "none"},
]


def random_column(source: random.Random, scalar: pa.DataType, depth: int) -> pa.Array:
    nulls = source.choice([0, 0, 0.05, 0.6])
    distinct = source.choice([1, 5, 300, 1000000])
    drift = source.choice([0, 1])

    def cell(row: int, lists: int) -> object:
        if source.random() < nulls:
            return None
        if lists == 0:
            return SCALARS[scalar](source.randrange(distinct) + drift * row)
        length = source.choice([64, 65, 150]) if lists == 1 and source.random() < 0.03 else source.randrange(4)
        return [cell(row, lists - 1) for _ in range(length)]

    kind = scalar
    for _ in range(depth):
        kind = pa.list_(kind)
    return pa.array([cell(row, depth) for row in range(ROWS)], kind)


def random_table(source: random.Random) -> pa.Table:
    columns = {"id": pa.array(range(ROWS))}
    for number, scalar in enumerate(SCALARS):
        columns[f"flat{number}"] = random_column(source, scalar, 0)
        columns[f"list{number}"] = random_column(source, scalar, source.randint(1, 3))
    # Large pages of ids take the writer's own Snappy encoder.
    columns["ids"] = pa.array([[source.randrange(1000000) for _ in range(20)] for _ in range(ROWS)])
    return pa.table(columns)


def write(frame: DataFrame, folder: Path, options: Mapping[str, Any]) -> Path:
    frame.write.format("ragged-parquet").options(**options).save(str(folder))
    (file,) = folder.glob("*.parquet")
    return file


def differing_columns(actual: pa.Table, expected: pa.Table) -> list[str]:
    """Compares the text of the values, in which NaN equals itself and -0.0 differs from 0.0."""
    return [
        name for name in expected.column_names if repr(actual[name].to_pylist()) != repr(expected[name].to_pylist())
    ]


def assert_filters_find_their_rows(file: Path, field: pa.Field, values: list[Any], source: random.Random) -> None:
    # Readers disagree on how NaN compares, so no filter depends on that.
    present = [value for value in values if value is not None and repr(value) != "nan"]
    for wanted in [min(present), source.choice(present), max(present)] if present else []:
        expected = [row for row, value in enumerate(values) if value == wanted]
        equals = [(field.name, "=", pa.scalar(wanted, field.type))]
        assert pq.read_table(file, columns=["id"], filters=equals)["id"].to_pylist() == expected, equals
        query = f"SELECT id FROM read_parquet(?) WHERE {field.name} = ? ORDER BY id"
        assert [row for (row,) in duckdb.execute(query, [str(file), wanted]).fetchall()] == expected, equals


@pytest.mark.parametrize("seed", range(len(OPTIONS)))
def test_a_random_table(spark: SparkSession, tmp_path: Path, seed: int) -> None:
    table = random_table(random.Random(seed))
    pq.write_table(table, tmp_path / "in.parquet")
    file = write(spark.read.parquet(str(tmp_path / "in.parquet")), tmp_path / "out", OPTIONS[seed])
    assert "BIT_PACKED" not in pq.read_metadata(file).row_group(0).column(0).encodings, "Spark's writer was used"
    assert differing_columns(pq.read_table(file, page_checksum_verification=True), table) == []
    assert differing_columns(duckdb.execute("FROM read_parquet(?)", [str(file)]).to_arrow_table(), table) == []
    source = random.Random(seed)
    for field in table.schema:
        if not pa.types.is_nested(field.type):
            assert_filters_find_their_rows(file, field, table[field.name].to_pylist(), source)


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("codec", ["none", "uncompressed", "snappy", "gzip", "zstd", "lz4", "lz4_raw"])
def test_a_codec_on_pages_of_the_default_size(spark: SparkSession, tmp_path: Path, codec: str, version: str) -> None:
    """Version 2 goes to Spark's writer."""
    ids = range(100_000)
    frame = spark.range(0, len(ids), 1, 1).selectExpr("array(id, -id) AS ids", "struct(id) AS other")
    table = pq.read_table(write(frame, tmp_path / "out", {"compression": codec, "parquet.writer.version": version}))
    expected = pa.table({"ids": [[n, -n] for n in ids], "other": [{"id": n} for n in ids]})
    assert differing_columns(table, expected) == []
