"""What NumPy has no single function for, on a list column's offsets and flat values."""

from typing import Any

import numpy as np


def reverse(offsets: Any, values: Any, length: Any) -> Any:
    """Gathers only the leading entries, over a copy of the rest."""
    starts = offsets[:-1].astype(np.int64)
    earlier = np.cumsum(length) - length
    steps = np.arange(length.sum())
    targets = np.repeat(starts - earlier, length) + steps
    sources = np.repeat(starts + length - 1 + earlier, length) - steps
    result = values.copy()
    result[targets] = values.take(sources)
    return result


def fill(offsets: Any, values: Any) -> Any:
    starts = offsets[:-1]
    return np.insert(values, starts[starts == offsets[1:]], 0)
