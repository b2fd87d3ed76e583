"""Exchanges Arrow files with pyarrow and Polars."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import arrow_samples as samples
import polars as pl
import pyarrow as pa
import pytest
from arrow_samples import plain
from commands import ROOT, code_blocks
from pyspark.sql import DataFrame, SparkSession

FORMAT = "ragged-arrow"
TABLE = samples.table()


def read(spark: SparkSession, path: Path) -> DataFrame:
    return spark.read.format(FORMAT).load(str(path))


def rows_of(table: pa.Table) -> Any:
    return table.to_pylist(maps_as_pydicts="strict")


def assert_rows(actual: list[Any], expected: list[Any]) -> None:
    """The order of the columns counts too."""
    assert [list(row.items()) for row in plain(actual)] == [list(row.items()) for row in plain(expected)]


def load_with_pyarrow(folder: Path) -> pa.Table:
    (part,) = folder.glob("*.arrow")
    table = pa.ipc.open_file(part).read_all()
    table.validate(full=True)
    return table


@pytest.mark.parametrize(("compression", "stream"), [(None, False), ("lz4", False), ("zstd", True)])
def test_reads_pyarrow(spark: SparkSession, tmp_path: Path, compression: str, stream: bool) -> None:
    frame = read(spark, samples.write(tmp_path / "in", TABLE, stream=stream, compression=compression))
    assert frame.dtypes == [(name, kind) for name, (kind, _) in samples.columns().items()]
    assert_rows(frame.collect(), rows_of(TABLE))


POLARS_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    "plain": lambda frame, path: frame.write_ipc(path),
    "oldest-lz4": lambda frame, path: frame.write_ipc(path, compression="lz4", compat_level=pl.CompatLevel.oldest()),
    "stream-zstd": lambda frame, path: frame.write_ipc_stream(path, compression="zstd"),
    "sink": lambda frame, path: frame.lazy().sink_ipc(path),
}


@pytest.mark.parametrize("writer", POLARS_WRITERS)
def test_reads_polars(spark: SparkSession, tmp_path: Path, writer: str) -> None:
    frame = samples.polars_frame()
    POLARS_WRITERS[writer](frame, tmp_path / "in")
    assert_rows(read(spark, tmp_path / "in").collect(), frame.to_dicts())


LARGE_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    "polars": lambda frame, path: frame.write_ipc(path),
    "polars-lz4": lambda frame, path: frame.write_ipc(path, compression="lz4"),
    "pyarrow-lz4": lambda frame, path: samples.write(path, frame.to_arrow(), batch_rows=None, compression="lz4"),
}


@pytest.mark.parametrize("writer", LARGE_WRITERS)
def test_feeds_large_batches_to_kernels(spark: SparkSession, tmp_path: Path, writer: str) -> None:
    """Buffers that span many LZ4 blocks and reading windows, and views that point all over theirs."""
    source = random.Random(5)
    lists = [[source.randrange(1000) for _ in range(source.randrange(20))] for _ in range(20_000)]
    texts = [f"the text of row {row}" for row in range(len(lists))]
    frame = pl.DataFrame({"items": lists, "text": texts}).sample(fraction=1, shuffle=True, seed=5)
    LARGE_WRITERS[writer](frame, tmp_path / "in")
    result = read(spark, tmp_path / "in").selectExpr("reverse_sequence(items, size(items))", "text")
    for row, (items, text) in zip(result.collect(), frame.rows(), strict=True):
        assert tuple(row) == (items[::-1], text)
    plan = result._jdf.queryExecution().executedPlan().toString()
    assert "RaggedProject" in plan and "ColumnarToRow" not in plan


@pytest.mark.parametrize("compression", ["none", "lz4", "zstd"])
def test_writes_for_both(spark: SparkSession, tmp_path: Path, compression: str) -> None:
    frame, output = read(spark, samples.write(tmp_path / "in", TABLE)), tmp_path / "out"
    # With a row in each batch, some batches hold no element of the lists nested three deep.
    frame.write.format(FORMAT).save(str(output), compression=compression, batchRows=1)
    assert_rows(rows_of(load_with_pyarrow(output)), rows_of(TABLE))
    assert_rows(pl.read_ipc(output / "*.arrow").drop("map").to_dicts(), rows_of(TABLE.drop_columns("map")))


def test_writes_the_columns_of_no_rows(spark: SparkSession, tmp_path: Path) -> None:
    read(spark, samples.write(tmp_path / "in", TABLE)).limit(0).write.format(FORMAT).save(str(tmp_path / "out"))
    assert load_with_pyarrow(tmp_path / "out").column_names == TABLE.column_names


def test_writes_fixed_size_lists(spark: SparkSession, tmp_path: Path) -> None:
    grids = pa.table({"grid": [[[1, 2, 3], None], None, [[4, None, 6], [7, 8, 9]]]})
    frame, output = read(spark, samples.write(tmp_path / "in", grids)), tmp_path / "out"
    frame.write.format(FORMAT).option("fixedSize.grid", "2x3").save(str(output))
    table = load_with_pyarrow(output)
    assert table["grid"].type == pa.list_(pa.list_(pa.int64(), 3), 2)
    assert_rows(rows_of(table), rows_of(grids))
    assert_rows(pl.read_ipc(output / "*.arrow").to_dicts(), rows_of(grids))


def test_the_manual(spark: SparkSession) -> None:
    (example,) = code_blocks(ROOT / "docs/arrow.md", "python")
    exec(example, {"spark": spark})  # noqa: S102
    assert len(list(Path("padded").glob("*.arrow"))) == 1
