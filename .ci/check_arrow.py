"""Exchanges Arrow files with pyarrow and Polars, in one Spark session on the bundle."""

import contextlib
import os
import random
import re
import shlex
import tempfile
import time
from pathlib import Path
from typing import Any

import arrow_samples as samples
import polars as pl
import pyarrow as pa
from arrow_samples import plain
from pyspark.sql import DataFrame, SparkSession
from submit import require_equal

FORMAT = "ragged-arrow"
MANUAL = Path(__file__).resolve().parent.parent / "docs" / "arrow.md"


def read(spark: SparkSession, path: Path) -> DataFrame:
    return spark.read.format(FORMAT).load(str(path))


def rows_of(table: Any) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = table.to_pylist(maps_as_pydicts="strict")
    return rows


def require_rows(what: str, actual: list[Any], expected: list[dict[str, Any]]) -> None:
    require_equal(f"{what}, rows", len(actual), len(expected))
    for number, (found, wanted) in enumerate(zip(plain(actual), plain(expected), strict=True)):
        require_equal(f"{what}, columns", list(found), list(wanted))
        for name in wanted:
            require_equal(f"{what}, row {number} of {name}", found[name], wanted[name])


def load_with_pyarrow(folder: Path) -> Any:
    (part,) = folder.glob("*.arrow")
    table = pa.ipc.open_file(part).read_all()
    table.validate(full=True)
    return table


def reads_pyarrow(spark: SparkSession, folder: Path) -> None:
    table = samples.table()
    types = [(name, kind) for name, (kind, _) in samples.columns().items()]
    for compression, stream in ((None, False), ("lz4", False), ("zstd", True)):
        path = samples.write(folder / f"pyarrow-{compression}", table, stream=stream, compression=compression)
        require_equal(path.name, read(spark, path).dtypes, types)
        require_rows(path.name, read(spark, path).collect(), rows_of(table))


def reads_polars(spark: SparkSession, folder: Path) -> None:
    frame = samples.polars_frame()
    frame.write_ipc(folder / "polars")
    frame.write_ipc(folder / "polars-lz4", compression="lz4", compat_level=pl.CompatLevel.oldest())
    frame.write_ipc_stream(folder / "polars-stream", compression="zstd")
    frame.lazy().sink_ipc(folder / "polars-sink")
    for path in sorted(folder.glob("polars*")):
        require_rows(path.name, read(spark, path).collect(), frame.to_dicts())


def feeds_large_batches_to_kernels(spark: SparkSession, folder: Path) -> None:
    """Buffers that span many LZ4 blocks and reading windows, and views that point all over theirs."""
    source = random.Random(5)
    lists = [[source.randrange(1000) for _ in range(source.randrange(20))] for _ in range(20_000)]
    texts = [f"the text of row {row}" for row in range(len(lists))]
    frame = pl.DataFrame({"items": lists, "text": texts}).sample(fraction=1, shuffle=True, seed=5)
    frame.write_ipc(folder / "large")
    frame.write_ipc(folder / "large-polars-lz4", compression="lz4")
    samples.write(folder / "large-lz4", frame.to_arrow(), batch_rows=None, compression="lz4")
    expected = [(items[::-1], text) for items, text in frame.rows()]
    for path in sorted(folder.glob("large*")):
        result = read(spark, path).selectExpr("reverse_sequence(items, size(items))", "text")
        require_equal(f"{path.name} is reversed", [tuple(row) for row in result.collect()] == expected, True)
        plan = result._jdf.queryExecution().executedPlan().toString()
        require_equal(f"batches in {plan}", "RaggedProject" in plan and "ColumnarToRow" not in plan, True)


def writes_for_both(spark: SparkSession, folder: Path) -> None:
    table = samples.table()
    frame = read(spark, samples.write(folder / "source", table))
    for compression in ("none", "lz4", "zstd"):
        output = folder / f"ours-{compression}"
        # With a row in each batch, some batches hold no element of the lists nested three deep.
        frame.write.format(FORMAT).save(str(output), compression=compression, batchRows=1)
        require_rows(f"{output.name} in pyarrow", rows_of(load_with_pyarrow(output)), rows_of(table))
        require_rows(
            f"{output.name} in Polars",
            pl.read_ipc(output / "*.arrow").drop("map").to_dicts(),
            rows_of(table.drop_columns("map")),
        )
    frame.limit(0).write.format(FORMAT).save(str(folder / "empty"))
    require_equal("columns of no rows", load_with_pyarrow(folder / "empty").column_names, table.column_names)


def writes_fixed_size_lists(spark: SparkSession, folder: Path) -> None:
    grids = pa.table({"grid": [[[1, 2, 3], None], None, [[4, None, 6], [7, 8, 9]]]})
    output = folder / "fixed"
    frame = read(spark, samples.write(folder / "grids", grids))
    frame.write.format(FORMAT).option("fixedSize.grid", "2x3").save(str(output))
    table = load_with_pyarrow(output)
    require_equal("type of fixed lists", table["grid"].type, pa.list_(pa.list_(pa.int64(), 3), 2))
    require_rows("fixed lists in pyarrow", rows_of(table), rows_of(grids))
    require_rows("fixed lists in Polars", pl.read_ipc(output / "*.arrow").to_dicts(), rows_of(grids))


def runs_the_manual(spark: SparkSession, folder: Path) -> None:
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    require_equal("examples in the manual", len(examples), 1)
    exec(examples[0], {"spark": spark})  # noqa: S102
    require_equal("the manual's output", len(list(folder.glob("padded/*.arrow"))), 1)


def main() -> None:
    # PySpark hands out instants in the local time zone.
    os.environ["TZ"] = "UTC"
    time.tzset()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["PYSPARK_SUBMIT_ARGS"] = shlex.join(["--jars", os.environ["RAGGED_BUNDLE"], "pyspark-shell"])
        spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
        try:
            for check in (
                reads_pyarrow,
                reads_polars,
                feeds_large_batches_to_kernels,
                writes_for_both,
                writes_fixed_size_lists,
                runs_the_manual,
            ):
                check(spark, Path(scratch))
        finally:
            spark.stop()
    print("pyarrow and Polars agree with ragged-arrow.")


if __name__ == "__main__":
    main()
