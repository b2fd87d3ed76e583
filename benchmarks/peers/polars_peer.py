"""Polars, on columns in memory and from Parquet to Parquet."""

from typing import Any

import polars as pl  # type: ignore[import-not-found, unused-ignore]
import pyarrow as pa
from kernel_input import KernelInput, digest
from worker import Spelling, Spellings, Task, serve

ITEMS, LENGTH, COUNTS = pl.col("items"), pl.col("length"), pl.col("counts")
REVERSE = {
    # list.eval of a reversal takes half the time of list.reverse.
    "list.head, eval(reverse), concat": ITEMS.list.head(LENGTH)
    .list.eval(pl.element().reverse())
    .list.concat(ITEMS.list.slice(LENGTH)),
}
FILL = {
    "when, then, otherwise": pl.when(ITEMS.list.len() > 0).then(ITEMS).otherwise(pl.lit([0], pl.List(pl.Int64))),
}
POSITIONS = pl.int_range(pl.len()).repeat_by(pl.element()).explode(empty_as_null=False)
TILE = {"list.gather of repeated positions": ITEMS.list.gather(COUNTS.list.eval(POSITIONS))}


def digest_lists(frame: Any) -> str:
    lists = frame.to_series().rechunk().to_arrow()
    return digest(lists.value_lengths().to_numpy(), lists.flatten().to_numpy())


def kernels(task: Task, expressions: dict[str, Any]) -> Spellings:
    data = KernelInput(task)
    frame = pl.DataFrame({"items": pa.LargeListArray.from_arrays(data.offsets, data.items), "length": data.length})

    def select(expression: Any) -> Spelling:
        return Spelling(lambda: frame.select(expression), digest_lists)

    return {name: select(expression) for name, expression in expressions.items()}


def tile(task: Task) -> Spellings:
    data = KernelInput(task)
    flat = pl.DataFrame({"items": data.items, "counts": data.counts})
    return {
        "repeat_by, on flat columns": Spelling(
            lambda: flat.select(ITEMS.repeat_by(COUNTS)),
            lambda frame: data.digest_tiled(frame.to_series().to_arrow().flatten().to_numpy()),
        )
    }


def sink(query: Any, task: Task) -> Spelling:
    return Spelling(lambda: query.sink_parquet(f"{task.output}/0.parquet", compression="snappy", maintain_order=False))


def jobs(task: Task, expressions: dict[str, Any]) -> Spellings:
    rows = pl.scan_parquet(f"{task.input}/*.parquet")
    return {name: sink(rows.select("id", result=expression), task) for name, expression in expressions.items()}


def sequences(task: Task) -> Spellings:
    events = pl.scan_parquet(f"{task.input}/*.parquet")
    lists = {"result": pl.col("item"), "prices": pl.col("price")}
    each_sorted = {name: column.sort_by("time").tail(50) for name, column in lists.items()}
    last = {name: column.tail(50) for name, column in lists.items()}
    return {
        "group_by, sort_by, tail": sink(events.group_by("id").agg(**each_sorted), task),
        "sort, group_by, tail": sink(events.sort("time").group_by("id").agg(**last), task),
    }


if __name__ == "__main__":
    serve(
        pl.__version__,
        {
            "reverse": lambda task: kernels(task, REVERSE),
            "fill": lambda task: kernels(task, FILL),
            "tile": tile,
            "reverse job": lambda task: jobs(task, REVERSE),
            "fill job": lambda task: jobs(task, FILL),
            "tile job": lambda task: jobs(task, TILE),
            "sequences": sequences,
        },
    )
