"""Runs work that is larger than the JVM's memory, and checks that all memory comes back."""

import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from commands import BUNDLE, SUBMIT, run
from jvm import SMALL_JVM, assert_nothing_held, failure_of, held_bytes, spark_session, wait_until
from pyspark.sql import SparkSession

# Spark's execution memory in a 1 GB heap, and the 300 MB that it sets aside for everything else.
MOST_LIVE_HEAP_BYTES = (434 + 300) << 20

# One row, on which the calls would take most of an hour. Their buffers are small enough to be kept between calls.
ENDLESS_ROW = "SELECT exists(sequence(1, 9000000), i -> lengths_tile(id + i, 200000)[7] < 0) FROM range(0, 1, 1, 1)"
ENDLESS_BATCHES = "SELECT sum(lengths_tile(id, 100000)[7]) FROM range(1000000000)"
ENDLESS_AGGREGATE = "SELECT id % 1000, segment_agg(lengths_tile(id, 64), 'max') FROM range(100000000000) GROUP BY 1"


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    with spark_session(tmp_path_factory.mktemp("spark"), SMALL_JVM) as session:
        yield session


@pytest.fixture(autouse=True)
def all_memory_comes_back(spark: SparkSession) -> Iterator[None]:
    yield
    assert_nothing_held(spark)


def live_heap_bytes(spark: SparkSession) -> int:
    """The heap in use after a full collection, with the space that large arrays waste."""
    jvm: Any = spark._jvm
    jvm.System.gc()
    pools = jvm.java.lang.management.ManagementFactory.getMemoryPoolMXBeans()
    return sum(pool.getCollectionUsage().getUsed() for pool in pools if pool.getType().name() == "HEAP")


def row_of(spark: SparkSession, query: str) -> tuple[object, ...]:
    return tuple(spark.sql(query).collect()[0])


def test_a_vocabulary_of_five_million_strings(spark: SparkSession, tmp_path: Path) -> None:
    spark.range(5_000_000).selectExpr("id", "lpad(id, 16, '0') AS item").write.parquet(str(tmp_path / "in"))
    options = "--input", tmp_path / "in", "--fit-vocabulary", f"item={tmp_path / 'items.json'}"
    run(*SUBMIT, "--driver-memory", "1g", BUNDLE, "transform", *options, "--output", tmp_path / "out")
    assert spark.read.parquet(str(tmp_path / "out")).where("item = id + 2").count() == 5_000_000

    spark.range(4_900_000, 5_100_000).selectExpr("id", "lpad(id, 16, '0') AS item").write.parquet(str(tmp_path / "new"))
    options = "--input", tmp_path / "new", "--extend-vocabulary", f"item={tmp_path / 'items.json'},{tmp_path / 'more'}"
    run(*SUBMIT, "--driver-memory", "1g", BUNDLE, "transform", *options, "--output", tmp_path / "extended")
    assert spark.read.parquet(str(tmp_path / "extended")).where("item = id + 2").count() == 200_000


def test_a_batch_that_tiles_to_gigabytes(spark: SparkSession) -> None:
    query = """
        SELECT sum(size(tiled)), count_if(tiled[0] = id AND tiled[99999] = id) FROM (
          SELECT id, lengths_tile(array(id), array(100000)) AS tiled FROM range(0, 4096, 1, 1))"""
    spark.conf.set("spark.ragged.batchRows", "4096")
    assert row_of(spark, query) == (409_600_000, 4096)
    spark.conf.unset("spark.ragged.batchRows")


def test_a_long_row_among_short_ones(spark: SparkSession) -> None:
    query = """
        SELECT sum(size(result)), count_if(result[0] = n AND result[n - 1] = 1) FROM (
          SELECT n, reverse_sequence(fill_empty_rows(lengths_tile(items, array_repeat(1, n)), 0), n) AS result
          FROM (SELECT n, sequence(1L, n) AS items
                FROM (SELECT /*+ REPARTITION(2) */ if(id = 5000, 5000000, 3) AS n FROM range(10000))))"""
    assert row_of(spark, query) == (5_029_997, 10_000)


def test_sums_larger_than_the_heap(spark: SparkSession, full_size: bool) -> None:
    """Each id occurs in both tasks. At 3M ids, their sums take 1.5 GB."""
    ids = 3_000_000 if full_size else 1_000_000
    query = f"""
        SELECT count(*), count_if(total = array_repeat(float(2 * (key % 1000)), 64)) FROM (
          SELECT id % {ids} AS key, segment_agg(lengths_tile(float(id % 1000), 64), 'sum') AS total
          FROM range(0, {2 * ids}, 1, 2) GROUP BY 1)"""
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(row_of, spark, query)
        most = 0
        while wait([outcome], timeout=0.5).not_done:
            most = max(most, live_heap_bytes(spark))
    assert outcome.result() == (ids, ids)
    # Whether a heap that is nearly full runs out is luck, so the room that is left is checked.
    assert most <= MOST_LIVE_HEAP_BYTES


@pytest.mark.parametrize("key", ["id % {keys}", "if(id % 2 = 0, 0, id % {keys})"], ids=["even", "hot"])
def test_sequences_larger_than_the_heap(spark: SparkSession, full_size: bool, key: str) -> None:
    keys = 2_000_001 if full_size else 400_001
    lists = f"""
        SELECT collect_sequence(id, -id, 50) AS ids FROM range(0, {40 * keys}, 1, 4) GROUP BY {key.format(keys=keys)}"""
    expected_sizes = 40 * keys if key.startswith("id") else 20 * (keys - 1) + 50
    query = f"SELECT count(*), sum(size(ids)), count_if(ids = sort_array(ids, false)) FROM ({lists})"
    assert row_of(spark, query) == (keys, expected_sizes, keys)


def test_a_sequence_that_cannot_fit_names_its_key(spark: SparkSession) -> None:
    query = "SELECT collect_sequence(id, id) FROM range(0, 30000000, 1, 2) GROUP BY if(id % 100 = 0, id, 77)"
    with pytest.raises(Exception, match=r"--max-length.*for the key 77"):
        spark.sql(query).write.format("noop").mode("append").save()


def test_histories_of_one_key_larger_than_the_heap(spark: SparkSession, full_size: bool, tmp_path: Path) -> None:
    count = 20_000_000 if full_size else 8_000_000
    # The multiplier has no factor in common with the count, so each time occurs once.
    events = spark.range(count).selectExpr(
        "7 AS user", f"id * 7919 % {count} AS time", f"-(id * 7919 % {count}) AS item"
    )
    events.write.parquet(str(tmp_path / "events"))
    events.where("time % 4 = 0").write.parquet(str(tmp_path / "rows"))
    inputs = "--input", tmp_path / "events", "--rows", tmp_path / "rows", "--output", tmp_path / "out"
    call = "history", "--key", "user", "--order-by", "time", "--at", "time", "--collect", "item", "--max-length", "3"
    run(*SUBMIT, "--driver-memory", "1g", BUNDLE, *call, *inputs)
    spark.read.parquet(str(tmp_path / "out")).createOrReplaceTempView("histories")
    query = "SELECT count(*), count_if(history_item = array(item + 3, item + 2, item + 1)) FROM histories"
    assert row_of(spark, query) == (count // 4, count // 4 - 1)


def cancel(spark: SparkSession, query: str) -> None:
    """Cancels a query once its kernel runs. The wait is far shorter than the query."""

    def run() -> None:
        spark.sparkContext.setJobGroup("cancelled", "", interruptOnCancel=False)
        spark.sql(query).collect()

    assert_nothing_held(spark)
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(failure_of, run)
        wait_until("the query runs", 60, lambda: outcome.done() or held_bytes(spark)[0] > 0)
        spark.sparkContext.cancelJobGroup("cancelled")
        assert "cancelled" in outcome.result()
    assert_nothing_held(spark, seconds=10)


@pytest.mark.parametrize(
    "query", [ENDLESS_ROW, ENDLESS_BATCHES, ENDLESS_AGGREGATE], ids=["row", "batches", "aggregate"]
)
def test_cancelling_stops_a_kernel(spark: SparkSession, query: str) -> None:
    cancel(spark, query)


def test_many_queries(spark: SparkSession, full_size: bool) -> None:
    def gives(query: str, rows: int) -> None:
        assert len(spark.sql(query).collect()) == rows

    def fails(query: str, word: str) -> None:
        assert word in failure_of(spark.sql(query).collect)

    tiled = "lengths_tile(id, 9)"
    grouped = "FROM range(5000) GROUP BY id % 7"
    kinds = [
        partial(gives, f"SELECT {tiled} FROM range(50)", 50),
        partial(gives, f"SELECT if(id > 9, {tiled}, NULL) FROM range(50)", 50),
        partial(gives, f"SELECT segment_agg({tiled}, 'sum'), collect_sequence(id, id, 3) {grouped}", 7),
        partial(gives, f"SELECT {tiled} FROM range(100000) LIMIT 3", 3),
        partial(gives, f"SELECT segment_agg({tiled}, 'sum') {grouped} LIMIT 1", 1),
        partial(fails, "SELECT lengths_tile(id, if(id = 3333, -1, 9)) FROM range(5000)", "lengths_tile"),
        partial(fails, f"SELECT {tiled}, if(id = 3333, raise_error('Spark'), 0) FROM range(5000)", "Spark"),
        partial(fails, f"SELECT segment_agg(lengths_tile(id, id % 2 + 1), 'sum') {grouped}", "segment_agg"),
        partial(cancel, spark, ENDLESS_BATCHES),
    ]
    order = random.Random(1)
    for number in range(1000 if full_size else 45):
        if number % len(kinds) == 0:
            order.shuffle(kinds)
        kinds[number % len(kinds)]()
