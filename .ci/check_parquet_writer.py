"""Writes random tables with ragged-parquet, and reads them back with pyarrow and DuckDB."""

import itertools
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 3000
SPECIAL = [0.0, -0.0, math.nan, math.inf, -math.inf]
PIECES = ["", "a", "b", "é", "\ufffd", "😀", "a shared prefix "]

# Each type's value for a number. Structs go through Spark's encoders, beside the other columns.
SCALARS: dict[Any, Callable[[int], Any]] = {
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

# Each is written with pages of the default size, by this writer and, for version 2, by Spark's.
CODECS = ["none", "uncompressed", "snappy", "gzip", "zstd", "lz4", "lz4_raw"]
VERSIONS = ["v1", "v2"]
LARGE_ROWS = 100_000


def random_column(source: random.Random, scalar: Any, depth: int) -> Any:
    nulls = source.choice([0, 0, 0.05, 0.6])
    distinct = source.choice([1, 5, 300, 1000000])
    drift = source.choice([0, 1])

    def cell(row: int, lists: int) -> Any:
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


def random_table(source: random.Random) -> Any:
    columns = {"id": pa.array(range(ROWS))}
    for number, scalar in enumerate(SCALARS):
        columns[f"flat{number}"] = random_column(source, scalar, 0)
        columns[f"list{number}"] = random_column(source, scalar, source.randint(1, 3))
    # Large pages of ids take the writer's own Snappy encoder.
    columns["ids"] = pa.array([[source.randrange(1000000) for _ in range(20)] for _ in range(ROWS)])
    return pa.table(columns)


def require_same(what: str, actual: Any, expected: Any) -> None:
    """Compares the text of the values, in which NaN equals itself and -0.0 differs from 0.0."""
    for name in expected.column_names:
        if repr(actual[name].to_pylist()) != repr(expected[name].to_pylist()):
            raise SystemExit(f"{what}: column {name} differs from what was written.")


def check(file: Path, table: Any, source: random.Random) -> None:
    if "BIT_PACKED" in pq.read_metadata(file).row_group(0).column(0).encodings:
        raise SystemExit(f"{file} came from Spark's writer.")
    require_same(f"pyarrow, {file}", pq.read_table(file, page_checksum_verification=True), table)
    everything = duckdb.execute("FROM read_parquet(?)", [str(file)]).to_arrow_table()
    require_same(f"DuckDB, {file}", everything, table)
    for field in table.schema:
        if pa.types.is_nested(field.type):
            continue
        values = table[field.name].to_pylist()
        # Readers disagree on how NaN compares, so no filter depends on that.
        present = [value for value in values if value is not None and repr(value) != "nan"]
        for wanted in [min(present), source.choice(present), max(present)] if present else []:
            expected = [row for row, value in enumerate(values) if value == wanted]
            equals = [(field.name, "=", pa.scalar(wanted, field.type))]
            query = f"SELECT id FROM read_parquet(?) WHERE {field.name} = ? ORDER BY id"
            found = {
                "pyarrow": pq.read_table(file, columns=["id"], filters=equals)["id"].to_pylist(),
                "DuckDB": [row for (row,) in duckdb.execute(query, [str(file), wanted]).fetchall()],
            }
            for reader, rows in found.items():
                if rows != expected:
                    raise SystemExit(f"{reader}, {file}: {field.name} = {wanted!r} finds other rows.")


def rewrite(folder: Path) -> None:
    """Runs inside spark-submit."""
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    for seed, options in enumerate(OPTIONS):
        rows = spark.read.parquet(str(folder / f"{seed}.parquet"))
        rows.write.format("ragged-parquet").options(**options).save(str(folder / str(seed)))
    large = spark.range(0, LARGE_ROWS, 1, 1).selectExpr("array(id, -id) AS ids", "struct(id) AS other")
    for codec, version in itertools.product(CODECS, VERSIONS):
        writer = large.write.format("ragged-parquet").option("parquet.writer.version", version)
        writer.option("compression", codec).save(str(folder / f"{codec}-{version}"))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tables = [random_table(random.Random(seed)) for seed in range(len(OPTIONS))]
        for seed, table in enumerate(tables):
            pq.write_table(table, folder / f"{seed}.parquet")
        command = ["spark-submit", "--master", "local[2]", "--conf", "spark.log.level=WARN"]
        subprocess.run([*command, "--jars", os.environ["RAGGED_BUNDLE"], __file__, scratch], check=True)
        for seed, table in enumerate(tables):
            (file,) = (folder / str(seed)).glob("*.parquet")
            check(file, table, random.Random(seed))
        ids = range(LARGE_ROWS)
        large = pa.table({"ids": [[n, -n] for n in ids], "other": [{"id": n} for n in ids]})
        for codec, version in itertools.product(CODECS, VERSIONS):
            (file,) = (folder / f"{codec}-{version}").glob("*.parquet")
            require_same(f"pyarrow, {file}", pq.read_table(file), large)
    print(f"pyarrow and DuckDB read {len(tables)} random tables back, and pyarrow every codec.")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        rewrite(Path(sys.argv[1]))
    else:
        main()
