"""Best-fit-decreasing in Python, inside mapInArrow. Python plans on the lengths, and Arrow moves the tokens."""

import bisect
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from arrow_udf_peer import start_spark
from pyspark.sql import SparkSession
from worker import Spelling, Spellings, Task, serve

# The length of Packs.java.
LENGTH = 512


def best_fit(lengths: list[int]) -> list[list[int]]:
    packs: list[list[int]] = []
    rooms: list[int] = []
    packs_by_room: dict[int, list[list[int]]] = {}
    for row in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        place = bisect.bisect_left(rooms, lengths[row])
        if place == len(rooms):
            room = LENGTH
            pack: list[int] = []
            packs.append(pack)
        else:
            room = rooms[place]
            pack = packs_by_room[room].pop()
            if not packs_by_room[room]:
                del rooms[place], packs_by_room[room]
        pack.append(row)
        room -= lengths[row]
        if room in packs_by_room:
            packs_by_room[room].append(pack)
        elif room > 0:
            bisect.insort(rooms, room)
            packs_by_room[room] = [pack]
    return packs


def pack_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Packs each of Spark's batches of 10,000 rows on its own, so that Python and the JVM work at the same time."""
    for batch in batches:
        documents = batch.column(0)
        lengths = np.diff(documents.offsets.to_numpy())
        packs = best_fit(lengths.tolist())
        order = np.array([row for pack in packs for row in pack])
        ends = np.cumsum([0, *map(len, packs)], dtype=np.int32)
        moved = documents.take(order)
        tokens = pa.ListArray.from_arrays(moved.offsets.take(ends), moved.values)
        yield pa.record_batch({"input_ids": tokens, "lengths": pa.ListArray.from_arrays(ends, lengths[order])})


def query(spark: SparkSession, task: Task, timed_format: str) -> Spellings:
    def write(source: str) -> None:
        packs = spark.read.parquet(task.input).mapInArrow(pack_batches, "input_ids array<int>, lengths array<int>")
        packs.write.format(source).mode("append").save(task.output)

    def write_for_digest(_: None) -> str:
        if timed_format != "parquet":
            write("parquet")
        return ""

    return {"bisect and take": Spelling(lambda: write(timed_format), write_for_digest)}


def main() -> None:
    spark = start_spark()
    serve(
        f"of Spark {spark.version}",
        {
            "pack": lambda task: query(spark, task, "parquet"),
            "pack and discard": lambda task: query(spark, task, "noop"),
        },
    )


if __name__ == "__main__":
    main()
