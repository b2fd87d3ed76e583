"""Cuts, joins and reorders rows whose columns are NumPy arrays or RaggedArrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spark_ragged._arrays import RaggedArrays, offsets_of, positions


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
        return join(self.views(count))

    def views(self, count: int) -> list[Rows]:
        views = []
        while count:
            if self._used == self._current.count:
                following = next(self._stream, None)
                if following is None:
                    raise OSError("read_batches: a file has fewer rows than its footer says")
                self._current, self._used = following, 0
            start, stop = self._used, min(self._used + count, self._current.count)
            views.append(
                Rows({name: _cut(whole, start, stop) for name, whole in self._current.columns.items()}, stop - start)
            )
            self._used = stop
            count -= stop - start
        return views


def join(parts: Sequence[Rows]) -> Rows:
    """Takes the columns out of the parts, so that each is freed as soon as it is copied."""
    columns = {name: _join([part.columns.pop(name) for part in parts]) for name in list(parts[0].columns)}
    return Rows(columns, sum(part.count for part in parts))


def _cut(column: Any, start: int, stop: int) -> Any:
    if not isinstance(column, RaggedArrays):
        return column[start:stop]
    offsets = column.offsets[start : stop + 1]
    return RaggedArrays(_cut(column.values, offsets[0], offsets[-1]), offsets - offsets[0])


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
    starts = column.offsets.take(rows)
    lengths = column.offsets[1:].take(rows) - starts
    return RaggedArrays(_pick(column.values, positions(starts, lengths)), offsets_of(lengths))
