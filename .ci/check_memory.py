"""Runs work that is larger than the JVM's memory, and checks that all memory comes back.

Usage: check_memory.py [--quick]
"""

import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import small_jvm
from pyspark.sql import SparkSession
from small_jvm import failure_of, held_bytes, live_heap_bytes, require_nothing_held, require_words, wait_until
from submit import require_equal

QUICK = "--quick" in sys.argv

# Spark's execution memory in a 1 GB heap, and the 300 MB that it sets aside for everything else.
MOST_LIVE_HEAP_BYTES = (434 + 300) << 20

# One row, on which the calls would take most of an hour. Their buffers are small enough to be kept between calls.
ENDLESS_ROW = "SELECT exists(sequence(1, 9000000), i -> lengths_tile(id + i, 200000)[7] < 0) FROM range(0, 1, 1, 1)"
ENDLESS_BATCHES = "SELECT sum(lengths_tile(id, 100000)[7]) FROM range(1000000000)"
ENDLESS_AGGREGATE = "SELECT id % 1000, segment_agg(lengths_tile(id, 64), 'max') FROM range(100000000000) GROUP BY 1"


def row_of(spark: SparkSession, query: str) -> tuple[object, ...]:
    return tuple(spark.sql(query).collect()[0])


def sums_larger_than_the_heap(spark: SparkSession) -> None:
    """Each id occurs in both tasks. At 3M ids, their sums take 1.5 GB."""
    ids = 1_000_000 if QUICK else 3_000_000
    query = f"""
        SELECT count(*), count_if(total = array_repeat(float(2 * (key % 1000)), 64)) FROM (
          SELECT id % {ids} AS key, segment_agg(lengths_tile(float(id % 1000), 64), 'sum') AS total
          FROM range(0, {2 * ids}, 1, 2) GROUP BY 1)"""
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(row_of, spark, query)
        most = 0
        while wait([outcome], timeout=0.5).not_done:
            most = max(most, live_heap_bytes(spark))
    require_equal("ids, and those with the right sum", outcome.result(), (ids, ids))
    # Whether a heap that is nearly full runs out is luck, so the room that is left is checked.
    print(f"At most {most >> 20} MB of the heap were live.")
    if most > MOST_LIVE_HEAP_BYTES:
        raise SystemExit(f"The aggregation may keep only {MOST_LIVE_HEAP_BYTES >> 20} MB live.")


def a_batch_that_tiles_to_gigabytes(spark: SparkSession) -> None:
    query = """
        SELECT sum(size(tiled)), count_if(tiled[0] = id AND tiled[99999] = id) FROM (
          SELECT id, lengths_tile(array(id), array(100000)) AS tiled FROM range(0, 4096, 1, 1))"""
    spark.conf.set("spark.ragged.batchRows", "4096")
    require_equal("elements, and right rows", row_of(spark, query), (409_600_000, 4096))
    spark.conf.unset("spark.ragged.batchRows")


def a_long_row_among_short_ones(spark: SparkSession) -> None:
    query = """
        SELECT sum(size(result)), count_if(result[0] = n AND result[n - 1] = 1) FROM (
          SELECT n, reverse_sequence(fill_empty_rows(lengths_tile(items, array_repeat(1, n)), 0), n) AS result
          FROM (SELECT n, sequence(1L, n) AS items
                FROM (SELECT /*+ REPARTITION(2) */ if(id = 5000, 5000000, 3) AS n FROM range(10000))))"""
    require_equal("elements, and right rows", row_of(spark, query), (5_029_997, 10_000))


def cancel(spark: SparkSession, query: str) -> None:
    """Cancels a query once its kernel runs. The wait is far shorter than the query."""

    def run() -> None:
        spark.sparkContext.setJobGroup("cancelled", "", interruptOnCancel=False)
        spark.sql(query).collect()

    require_nothing_held(spark)
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(failure_of, run)
        wait_until("the query runs", 60, lambda: outcome.done() or held_bytes(spark)[0] > 0)
        spark.sparkContext.cancelJobGroup("cancelled")
        require_words(outcome.result(), ["cancelled"])
    require_nothing_held(spark, seconds=10)


def cancelling_stops_a_kernel(spark: SparkSession) -> None:
    for query in ENDLESS_ROW, ENDLESS_BATCHES, ENDLESS_AGGREGATE:
        cancel(spark, query)


def many_queries(spark: SparkSession) -> None:
    def gives(query: str, rows: int) -> None:
        require_equal(query, len(spark.sql(query).collect()), rows)

    def fails(query: str, word: str) -> None:
        require_words(failure_of(spark.sql(query).collect), [word])

    tiled = "lengths_tile(id, 9)"
    grouped = "FROM range(5000) GROUP BY id % 7"
    kinds: list[Callable[[], None]] = [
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
    for number in range(45 if QUICK else 1000):
        if number % len(kinds) == 0:
            order.shuffle(kinds)
        kinds[number % len(kinds)]()


def main() -> None:
    spark = small_jvm.start({})
    for check in (
        a_batch_that_tiles_to_gigabytes,
        a_long_row_among_short_ones,
        sums_larger_than_the_heap,
        cancelling_stops_a_kernel,
        many_queries,
    ):
        started = time.monotonic()
        check(spark)
        require_nothing_held(spark)
        print(f"{check.__name__}: passed in {time.monotonic() - started:.0f} s", flush=True)
    spark.stop()


if __name__ == "__main__":
    main()
