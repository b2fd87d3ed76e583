"""Passes each limit of docs/limits.md in a JVM too small to try first, and expects the error that the page quotes."""

import gzip
import re
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import small_jvm
from pyspark.sql import SparkSession
from small_jvm import failure_of, require_nothing_held, require_words
from submit import require_equal, submit

PAGE = Path(__file__).resolve().parent.parent / "docs" / "limits.md"
OFF_HEAP = {
    "spark.memory.offHeap.enabled": "true",
    "spark.memory.offHeap.size": "128m",
    "spark.executor.memoryOverhead": "64m",
}
# Passes a limit, and returns the error.
Action = Callable[[], str]


def documented_errors() -> dict[str, list[str]]:
    """The words of each limit's error, between the numbers that the page leaves out."""
    rows = re.findall(r"^\| ([^|]+) \|.*\| `([^`]+)` \|$", PAGE.read_text(), re.MULTILINE)
    return {limit: error.split("…") for limit, error in rows}


def tfrecord_header(length: int) -> bytes:
    packed = struct.pack("<Q", length)
    checksum = 0xFFFFFFFF
    for byte in packed:
        checksum ^= byte
        for _ in range(8):
            checksum = checksum >> 1 ^ (0x82F63B78 if checksum & 1 else 0)
    checksum ^= 0xFFFFFFFF
    return packed + struct.pack("<I", ((checksum >> 15 | checksum << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def file_cases(spark: SparkSession, folder: Path) -> dict[str, list[Action]]:
    def reading(source: str, name: str) -> list[Action]:
        return [lambda: failure_of(lambda: spark.read.format(source).load(str(folder / name)).collect())]

    def write_arrow(name: str, column: pa.Array) -> None:
        table = pa.table({"column": column})
        with pa.ipc.new_stream(folder / name, table.schema) as writer:
            if len(table) > 0:
                writer.write_table(table)

    (folder / "long.tfrecord.gz").write_bytes(gzip.compress(tfrecord_header(2_000_000_000) + bytes(1000)))
    with (folder / "long.tfrecord").open("wb") as sparse:
        sparse.write(tfrecord_header(3_000_000_000))
        sparse.truncate(3_000_000_016)
    nested = pa.int64()
    for _ in range(70):
        nested = pa.list_(nested)
    write_arrow("deep.arrows", pa.array([], nested))
    nulls = pa.Array.from_buffers(pa.null(), 2_000_000_000, [None])
    write_arrow("nulls.arrows", pa.ListArray.from_arrays([0, len(nulls)], nulls))
    return {
        "a gzipped TFRecord record": reading("ragged-tfrecord", "long.tfrecord.gz"),
        "any TFRecord record": reading("ragged-tfrecord", "long.tfrecord"),
        "nesting in an Arrow file": reading("ragged-arrow", "deep.arrows"),
        "elements of the null type in an Arrow record batch": reading("ragged-arrow", "nulls.arrows"),
    }


def text_cases(folder: Path) -> dict[str, list[Action]]:
    def endless(name: str, start: bytes) -> Action:
        (folder / name).write_bytes(gzip.compress(start) + gzip.compress(b"1234567," * 4_000_000) * 40)

        def run() -> str:
            try:
                return submit("describe", "--input", str(folder / name), settings=["spark.driver.memory=1g"])
            except subprocess.CalledProcessError as failure:
                return str(failure.stderr)

        return run

    rows = b"id,a\n" + b"1,2\n" * 300
    return {"a CSV or JSON record in a job": [endless("long.csv.gz", rows), endless("long.jsonl.gz", b'{}\n{"a":[')]}


def function_cases(spark: SparkSession) -> dict[str, list[Action]]:
    def calling(*calls: str) -> list[Action]:
        def run(call: str) -> Action:
            query = f"SELECT {call} FROM (SELECT id + 2000000000 AS n FROM range(1))"
            return lambda: failure_of(lambda: spark.sql(query).collect())

        return [run(call) for call in calls]

    return {
        "elements of a result in one row, at any one depth": calling(
            "lengths_tile(n, n)",
            "lengths_tile(array(1), array(n))",
            "lengths_tile(sequence(1, 100000), n DIV 100000)",
            "pad_sequence(array(1), n, 0)",
            "sequence_mask(1, n)",
            "sliding_windows(sequence(1, 1000000), n DIV 4000)",
            "segment_sum(array(1.0), array(n))",
            "segment_sum(array(1.0), array(0), n)",
            "from_value_rowids(array(1), array(0), n)",
            "ragged_fill_empty_rows(array(0), array(1), n, 0)",
            "sparse_fill_empty_rows(array(array(0, 0)), array(1), array(n, 1), 0)",
            "slices_to_dense(indexed_slices(array(0), array(1.0), array(n)))",
            "if(n > 0, lengths_tile(n, n), NULL)",
        ),
        "bytes of a result in one row": calling("lengths_tile(repeat('x', 100000), n DIV 10000)"),
        "axes of a dense shape": calling("slices_from_sparse(array(array(0)), array(1.0), array(n), rank => 33)"),
        "Arrow's memory in a JVM": calling("size(lengths_tile(n, 90000000))"),
        "Arrow's memory in a container": calling("size(lengths_tile(n, 30000000))"),
    }


def main() -> None:
    spark = small_jvm.start(OFF_HEAP)
    errors = documented_errors()
    with tempfile.TemporaryDirectory() as scratch:
        cases = function_cases(spark) | file_cases(spark, Path(scratch)) | text_cases(Path(scratch))
        require_equal("the limits on the page", sorted(errors), sorted(cases))
        for limit, actions in cases.items():
            started = time.monotonic()
            for action in actions:
                require_words(action(), errors[limit])
            print(f"{limit}: {len(actions)} refused in {time.monotonic() - started:.1f} s", flush=True)
    # 128 MB is past the overhead, but Spark's off-heap memory covers it.
    within = spark.sql("SELECT size(lengths_tile(id, 16000000)) FROM range(1)").collect()[0][0]
    require_equal("a row within the limits", within, 16_000_000)
    require_nothing_held(spark)
    spark.stop()


if __name__ == "__main__":
    main()
