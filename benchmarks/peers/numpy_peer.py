"""NumPy, which is asked for the flat values alone."""

from typing import Any

import list_arithmetic
import numpy as np
from kernel_input import KernelInput
from worker import Spelling, Spellings, Task, serve


def reverse(task: Task) -> Spellings:
    data = KernelInput(task)
    return {
        "np.take of computed positions": Spelling(
            lambda: list_arithmetic.reverse(data.offsets, data.items, data.length), data.digest_reversed
        )
    }


def fill(task: Task) -> Spellings:
    data = KernelInput(task)
    return {"np.insert": Spelling(lambda: list_arithmetic.fill(data.offsets, data.items), data.digest_filled)}


def tile(task: Task) -> Spellings:
    data = KernelInput(task)
    counts = data.counts.astype(np.intp)
    return {"np.repeat": Spelling(lambda: np.repeat(data.items, counts), data.digest_tiled)}


def segment_sum(task: Task) -> Spellings:
    data = KernelInput(task)
    width = data.slices.shape[1]

    def add_at() -> Any:
        # np.add.at has a fast path for one dimension only.
        cells = data.segment_ids[:, None] * np.intp(width) + np.arange(width)
        sums = np.zeros(data.segment_count * width, np.float32)
        np.add.at(sums, cells.ravel(), data.slices.ravel())
        return sums

    return {"np.add.at, flattened": Spelling(add_at, data.digest_sums)}


if __name__ == "__main__":
    serve(np.__version__, {"reverse": reverse, "fill": fill, "tile": tile, "segment sum": segment_sum})
