# mypy: disable-error-code="import-not-found, import-untyped"
"""Polars, on columns in memory."""

from typing import Any

import polars as pl
import pyarrow as pa
from kernel_input import KernelInput, digest
from worker import Spelling, Spellings, Task, serve

ITEMS, LENGTH, COUNTS = pl.col("items"), pl.col("length"), pl.col("counts")
REVERSE = {
    "list.head, reverse, concat": ITEMS.list.head(LENGTH).list.reverse().list.concat(ITEMS.list.slice(LENGTH)),
}
FILL = {
    "when, then, otherwise": pl.when(ITEMS.list.len() > 0).then(ITEMS).otherwise(pl.lit([0], pl.List(pl.Int64))),
}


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


if __name__ == "__main__":
    serve(
        pl.__version__,
        {"reverse": lambda task: kernels(task, REVERSE), "fill": lambda task: kernels(task, FILL), "tile": tile},
    )
