"""Passes each limit of docs/limits.md in a JVM too small to try first, and expects the error that the page quotes."""

import gzip
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest
from commands import BUNDLE, ROOT, SUBMIT, run
from jvm import SMALL_JVM, assert_nothing_held, failure_of, spark_session
from pyspark.sql import SparkSession

ERRORS = dict(re.findall(r"^\| ([^|]+) \|.*\| `([^`]+)` \|$", (ROOT / "docs/limits.md").read_text(), re.MULTILINE))
OFF_HEAP = {
    "spark.memory.offHeap.enabled": "true",
    "spark.memory.offHeap.size": "128m",
    "spark.executor.memoryOverhead": "64m",
}

# In these calls, n is two billion.
CALLS = {
    "elements of a result in one row, at any one depth": [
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
    ],
    "bytes of a result in one row": ["lengths_tile(repeat('x', 100000), n DIV 10000)"],
    "one key's events in `collect_sequence`, at about 40 bytes beside each event's own": [
        "(SELECT max(s) FROM (SELECT collect_sequence(id, id) s FROM range(0, 30000000, 1, 2) GROUP BY id < 0))"
    ],
    "axes of a dense shape": ["slices_from_sparse(array(array(0)), array(1.0), array(n), rank => 33)"],
    "Arrow's memory in a JVM": ["size(lengths_tile(n, 90000000))"],
    "Arrow's memory in a container": ["size(lengths_tile(n, 30000000))"],
}


def tfrecord_header(length: int) -> bytes:
    packed = struct.pack("<Q", length)
    checksum = 0xFFFFFFFF
    for byte in packed:
        checksum ^= byte
        for _ in range(8):
            checksum = checksum >> 1 ^ (0x82F63B78 if checksum & 1 else 0)
    checksum ^= 0xFFFFFFFF
    return packed + struct.pack("<I", ((checksum >> 15 | checksum << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def write_gzipped_tfrecord(path: Path) -> None:
    path.write_bytes(gzip.compress(tfrecord_header(2_000_000_000) + bytes(1000)))


def write_sparse_tfrecord(path: Path) -> None:
    with path.open("wb") as file:
        file.write(tfrecord_header(3_000_000_000))
        file.truncate(3_000_000_016)


def write_deep_arrow(path: Path) -> None:
    nested = pa.int64()
    for _ in range(70):
        nested = pa.list_(nested)
    pa.ipc.new_stream(path, pa.schema({"column": nested})).close()


def write_null_arrow(path: Path) -> None:
    nulls = pa.Array.from_buffers(pa.null(), 2_000_000_000, [None])
    table = pa.table({"column": pa.ListArray.from_arrays([0, len(nulls)], nulls)})
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table)


FILES = {
    "a gzipped TFRecord record": ("ragged-tfrecord", "long.tfrecord.gz", write_gzipped_tfrecord),
    "any TFRecord record": ("ragged-tfrecord", "long.tfrecord", write_sparse_tfrecord),
    "nesting in an Arrow file": ("ragged-arrow", "deep.arrows", write_deep_arrow),
    "elements of the null type in an Arrow record batch": ("ragged-arrow", "nulls.arrows", write_null_arrow),
}
TEXT_LIMIT = "a CSV or JSON record in a job"
VOCABULARY_LIMIT = "the [values that a vocabulary fits](vocabulary.md#memory)"
HISTORY_LIMIT = "the events that `history` or `future` gives one row, at about 50 bytes each"
TEXT_STARTS = {"long.csv.gz": b"id,a\n" + b"1,2\n" * 300, "long.jsonl.gz": b'{}\n{"a":['}


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    with spark_session(tmp_path_factory.mktemp("spark"), SMALL_JVM | OFF_HEAP) as session:
        yield session


def assert_documented(message: str, limit: str) -> None:
    """The page has "…" in place of the numbers."""
    for words in ERRORS[limit].split("…"):
        assert words in message


def test_every_limit_on_the_page_is_tried() -> None:
    assert sorted(ERRORS) == sorted([*CALLS, *FILES, TEXT_LIMIT, HISTORY_LIMIT, VOCABULARY_LIMIT])


@pytest.mark.parametrize(("limit", "call"), [(limit, call) for limit in CALLS for call in CALLS[limit]])
def test_a_call(spark: SparkSession, limit: str, call: str) -> None:
    query = f"SELECT {call} FROM (SELECT id + 2000000000 AS n FROM range(1))"
    assert_documented(failure_of(lambda: spark.sql(query).collect()), limit)
    assert_nothing_held(spark)


@pytest.mark.parametrize("limit", FILES)
def test_a_file(spark: SparkSession, tmp_path: Path, limit: str) -> None:
    source, name, write = FILES[limit]
    write(tmp_path / name)
    assert_documented(failure_of(lambda: spark.read.format(source).load(str(tmp_path / name)).collect()), limit)
    assert_nothing_held(spark)


@pytest.mark.parametrize("name", TEXT_STARTS)
def test_a_text_record(tmp_path: Path, name: str) -> None:
    (tmp_path / name).write_bytes(gzip.compress(TEXT_STARTS[name]) + gzip.compress(b"1234567," * 4_000_000) * 40)
    job = run(*SUBMIT, "--driver-memory", "1g", BUNDLE, "describe", "--input", tmp_path / name, status=1)
    assert_documented(job.stderr, TEXT_LIMIT)


def test_a_history(spark: SparkSession) -> None:
    jvm: Any = spark._jvm
    events = spark.range(8_000_000).selectExpr("0 AS user", "id")
    log = jvm.io.sparkragged.EventLog.of(events._jdf, "user", "id")
    futures = log.future(events.where("id = 0")._jdf, "id", ["id"], 2**31 - 1)
    assert_documented(failure_of(futures.collectAsList), HISTORY_LIMIT)
    assert_nothing_held(spark)


def test_a_vocabulary(spark: SparkSession, tmp_path: Path) -> None:
    spark.range(1_000_000).selectExpr("lpad(id, 1000, '0') AS item").write.parquet(str(tmp_path / "in"))
    options = "--input", tmp_path / "in", "--fit-vocabulary", f"item={tmp_path / 'items.json'}"
    job = run(*SUBMIT, "--driver-memory", "1g", BUNDLE, "transform", *options, status=2)
    assert_documented(job.stderr, VOCABULARY_LIMIT)


def test_off_heap_memory_covers_a_row_that_is_past_the_overhead(spark: SparkSession) -> None:
    assert spark.sql("SELECT size(lengths_tile(id, 16000000)) FROM range(1)").collect()[0][0] == 16_000_000
    assert_nothing_held(spark)
