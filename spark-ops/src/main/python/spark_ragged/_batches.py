"""Feeds a trainer with batches. What needs NumPy and pyarrow is imported late, since a cluster may have neither."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spark_ragged._arrays import whole_number


def read_batches(
    path: str | os.PathLike[str],
    batch_size: int = 256,
    columns: Sequence[str] | None = None,
    shuffle: bool = False,
    seed: int = 0,
    shard: tuple[int, int] = (0, 1),
    drop_last: bool = False,
    start: int = 0,
    *,
    fill_nulls: Mapping[str, object] | None = None,
    ragged: Sequence[str] = (),
) -> Batches:
    """Reads Parquet or Arrow files as batches, each a ``dict`` of NumPy arrays and, for lists, ``RaggedArrays``.

    It needs NumPy and pyarrow, and neither PySpark nor Java. The call checks the arguments and the files' footers. The
    result has a ``len``, and each loop over it gives the same batches.

    Parameters
    ----------
    path
        A file or a folder, or its URI on a file system that pyarrow knows.
    columns
        All by default. Each field of a struct is a column with a dotted name, and the struct's name stands for all.
    shuffle
        Mixes the rows in bounded memory, in an order that ``seed`` decides. Give each epoch its own.
    shard
        ``(index, count)``. The shards of one seed hold every row once between them, and give equally many batches.
    drop_last
        Gives only full batches.
    start
        Skips that many batches, to resume an epoch.
    fill_nulls
        For each column that may hold NULL, the value to take its place. A NULL list of such a column becomes empty.
        In any other column, a NULL is a ``ValueError``.
    ragged
        Lists of lists whose inner lists differ in length, although they do not in the first rows.
    """
    from spark_ragged._dataset import Dataset
    from spark_ragged._shards import plan

    if not isinstance(shard, (tuple, list)) or len(shard) != 2:
        raise TypeError(f"read_batches: shard must be a pair (index, count), not {shard!r}")
    count = whole_number("read_batches: the count of shard", shard[1], 1)
    index = whole_number("read_batches: the index of shard", shard[0], 0)
    if index >= count:
        raise ValueError(f"read_batches: shard is (index, count), with an index below the count, but it is {shard}")
    for name, flag in ("shuffle", shuffle), ("drop_last", drop_last):
        if flag not in (True, False):
            raise TypeError(f"read_batches: {name} must be True or False, not {flag!r}")
    batch_size = whole_number("read_batches: batch_size", batch_size, 1)
    start = whole_number("read_batches: start", start, 0)
    seed = whole_number("read_batches: seed", seed, None)

    dataset = Dataset(path, columns, {} if fill_nulls is None else fill_nulls, ragged)
    share = plan(dataset.files, index, count, seed if shuffle else None)
    total = dataset.rows // (count * batch_size) if drop_last else -(-dataset.rows // (count * batch_size))
    if share.rows < total:
        warnings.warn(
            f"read_batches: the last batch of shard {index} is empty, since {dataset.rows} rows are too few for"
            f" {count} shards of {total} batches; drop_last=True avoids that",
            stacklevel=2,
        )
    return Batches(dataset, share, batch_size, total, start)


class Batches:
    """What ``read_batches`` returns. It holds no open file, and can be pickled."""

    def __init__(self, dataset: Any, share: Any, batch_size: int, total: int, start: int) -> None:
        self._dataset = dataset
        self._share = share
        self._batch_size = batch_size
        self._numbers = range(start, total)

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        from spark_ragged._rows import Cursor

        if not self._numbers:
            return
        cursor = Cursor(self._share.read(self._dataset, self._first_row(self._numbers[0])))
        for number in self._numbers:
            size = self._first_row(number + 1) - self._first_row(number)
            yield (cursor.take(size) if size else self._dataset.no_rows()).columns

    def _first_row(self, number: int) -> int:
        rows: int = self._share.rows
        total = self._numbers.stop
        # A shard that is a row short of the others may have none left for its last batch, so the one before spares one.
        if number == total - 1 and rows >= total:
            rows -= 1
        return min(number * self._batch_size, rows)
