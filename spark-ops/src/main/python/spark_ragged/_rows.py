"""Cuts, joins and reorders rows whose columns are NumPy arrays or RaggedArrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spark_ragged._arrays import RaggedArrays, offsets_of, positions

# Lists of this many bytes on average are picked faster whole than value by value.
_LONG_LIST_BYTES = 64


class Rows:
    def __init__(self, columns: dict[str, Any], count: int) -> None:
        self.columns = columns
        self.count = count

    def pick(self, rows: NDArray[Any]) -> Rows:
        return Rows({name: _pick(column, rows) for name, column in self.columns.items()}, len(rows))


class Cursor:
    """Hands out a stream of rows in other portions than it comes in."""

    def __init__(self, stream: Iterator[Rows]) -> None:
        self._stream = stream
        self._current = Rows({}, 0)
        self._used = 0

    def take(self, count: int) -> Rows:
        """The arrays are new, so a caller may write to them, and keeps nothing else alive with them."""
        if self._used + count > self._current.count:
            return join(self.views(count))
        return self._advance(count, True)

    def views(self, count: int) -> list[Rows]:
        views = []
        while count:
            if self._used == self._current.count:
                following = next(self._stream, None)
                if following is None:
                    raise OSError("read_batches: a file has fewer rows than its footer says")
                self._current, self._used = following, 0
            views.append(self._advance(min(count, self._current.count - self._used), False))
            count -= views[-1].count
        return views

    def _advance(self, count: int, copy: bool) -> Rows:
        start = self._used
        self._used = stop = start + count
        return Rows({name: _cut(whole, start, stop, copy) for name, whole in self._current.columns.items()}, count)


def join(parts: Sequence[Rows]) -> Rows:
    """Takes the columns out of the parts, so that each is freed as soon as it is copied."""
    columns = {name: _join([part.columns.pop(name) for part in parts]) for name in list(parts[0].columns)}
    return Rows(columns, sum(part.count for part in parts))


def _cut(column: Any, start: int, stop: int, copy: bool) -> Any:
    if not isinstance(column, RaggedArrays):
        return column[start:stop].copy() if copy else column[start:stop]
    offsets = column.offsets[start : stop + 1]
    first = offsets[0]
    return RaggedArrays(_cut(column.values, first, offsets[-1], copy), offsets - first)


def _join(columns: list[Any]) -> Any:
    if not isinstance(columns[0], RaggedArrays):
        return columns[0].copy() if len(columns) == 1 else np.concatenate(columns)
    values = _join([column.values for column in columns])
    if len(columns) == 1:
        return RaggedArrays(values, columns[0].offsets)
    return RaggedArrays(values, offsets_of(np.concatenate([np.diff(column.offsets) for column in columns])))


def _pick(column: Any, rows: NDArray[Any]) -> Any:
    if not isinstance(column, RaggedArrays):
        return column.take(rows, axis=0)
    values, offsets = column
    starts = offsets.take(rows)
    lengths = offsets[1:].take(rows) - starts
    picked = offsets_of(lengths)
    if isinstance(values, RaggedArrays) or values.dtype.hasobject or values.nbytes < _LONG_LIST_BYTES * len(offsets):
        return RaggedArrays(_pick(values, positions(starts, lengths)), picked)
    # Arrow copies a binary value in one go, so each list passes for one.
    entry = values[:1]
    buffers = [None, pa.py_buffer(offsets * entry.nbytes), pa.py_buffer(values.reshape(-1).view(np.uint8))]
    lists = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
    numbers = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype(np.int64))])
    data = np.frombuffer(lists.take(numbers).buffers()[2], values.dtype, picked[-1] * entry.size)
    return RaggedArrays(data.reshape(-1, *values.shape[1:]), picked)
