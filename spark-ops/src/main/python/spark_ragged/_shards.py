"""Decides which rows a shard gets, and in which order.

A shuffled shard reads several *lanes* side by side, each from its own stretch of the data. A *window* takes the same
fraction of every lane, and is shuffled whole::

    data    aaaaaaaa bbbbbbbb cccccccc
    lanes   aaaa     bbbb     cccc        this shard's blocks of each stretch
    windows bacabc   cbaacb

All of it follows from the footers and the seed, so any row can be found without reading those before it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain

import numpy as np

from spark_ragged._dataset import Dataset
from spark_ragged._files import DataFile, Span
from spark_ragged._read_ahead import next_of_both, read_ahead
from spark_ragged._rows import Cursor, Rows, join

WINDOW_BYTES = 32 << 20
_WINDOW_ROWS = 1 << 19
# What the decoders of all lanes may hold, unless that leaves too few lanes to mix.
_LANES_BYTES = 64 << 20
_MOST_LANES = 32
# A lane that starts inside a group without an index decodes all before it, so there are no more than this of those.
_FEWEST_LANES = 4
# Picking this many bytes at a time keeps the positions in the processor's cache.
_PICK_BYTES = 1 << 20
# The steps that all lanes together decode at a time. Each piece takes the GIL from the caller a few times.
_STEPS = 4


class InOrder:
    def __init__(self, spans: list[Span]) -> None:
        self._spans = spans
        self.rows = _rows(spans)

    def read(self, dataset: Dataset, first: int) -> Iterator[Rows]:
        spans = _between(self._spans, first, self.rows)
        step = min((dataset.files[span.file].groups[span.group].step for span in spans), default=1)
        return chain.from_iterable(read_ahead(_portions(dataset.read(spans, _STEPS), step * _STEPS // 2), iter))


class Shuffled:
    def __init__(self, lanes: list[list[Span]], row_bytes: float, seed: tuple[int, ...]) -> None:
        self._lanes = lanes
        self._lane_rows = [_rows(lane) for lane in lanes]
        self._seed = seed
        self.rows = sum(self._lane_rows)
        self._windows = max(1, -(-self.rows // _window_rows(row_bytes)))
        self._pick_rows = max(1, int(_PICK_BYTES / row_bytes))

    def read(self, dataset: Dataset, first: int) -> Iterator[Rows]:
        if first >= self.rows:
            return
        begin = first * self._windows // self.rows
        while sum(self._starts(begin + 1)) <= first:
            begin += 1
        numbers = [number for number in range(begin, self._windows) if self._starts(number) != self._starts(number + 1)]
        windows = read_ahead(self._read_windows(dataset, numbers), join)
        for number in numbers:
            window = next(windows)
            # Of NumPy's generators, only this one promises the same numbers in every version.
            order = np.random.RandomState(list(_draw(*self._seed, number))).permutation(window.count)
            for row in range(max(0, first - sum(self._starts(number))), window.count, self._pick_rows):
                yield window.pick(order[row : row + self._pick_rows])
            del window

    def _read_windows(self, dataset: Dataset, numbers: list[int]) -> Iterator[list[Rows]]:
        steps = max(1, _STEPS // len(self._lanes))
        # An error in one lane would else keep the files of the others open for as long as its traceback lives.
        with ExitStack() as stack:
            cursors = [
                Cursor(stack.enter_context(closing(dataset.read(_between(lane, row, self.rows), steps))))
                for lane, row in zip(self._lanes, self._starts(numbers[0]))
            ]

            def shares(lanes: range) -> Iterator[list[Rows]]:
                for number in numbers:
                    starts, stops = self._starts(number), self._starts(number + 1)
                    yield [view for lane in lanes for view in cursors[lane].views(stops[lane] - starts[lane])]

            middle = len(cursors) // 2
            halves = shares(range(middle)), shares(range(middle, len(cursors)))
            for _ in numbers:
                yield next_of_both(*halves)

    def _starts(self, window: int) -> list[int]:
        return [rows * window // self._windows for rows in self._lane_rows]


def plan(files: Sequence[DataFile], index: int, count: int, seed: int | None) -> InOrder | Shuffled:
    """Shards differ by at most a row. The plan does not depend on the columns that are read, nor on the batch size."""
    groups = [
        Span(number, position, 0, group.rows)
        for number, file in enumerate(files)
        for position, group in enumerate(file.groups)
        if group.rows
    ]
    total = _rows(groups)
    start, stop = (total // count * shard + min(shard, total % count) for shard in (index, index + 1))
    if seed is None or start == stop:
        return InOrder(_between(groups, start, stop))

    def can_seek(span: Span) -> bool:
        return files[span.file].groups[span.group].can_seek

    def entry(span: Span) -> tuple[int, int, int]:
        """Where a decoder has to start. Spans that share that are read in one pass."""
        return span.file, span.group, span.start if can_seek(span) else 0

    row_bytes = _row_bytes(files)
    window = _window_rows(row_bytes)
    lanes = min(_MOST_LANES, max(_FEWEST_LANES, _LANES_BYTES // max(file.decoder_bytes for file in files)))
    # Groups without an index stay whole, unless shards have to share them anyway, or reading all of them costs little.
    cut_all = len(groups) < count or total <= window // 2
    size = min(window, -(-total // (count * lanes)))
    blocks = [block for span in groups for block in (_split(span, size) if cut_all or can_seek(span) else [span])]
    mine = sorted(_between(_deal(blocks, count, seed), start, stop))
    if stop - start <= window:
        return Shuffled([mine], row_bytes, (seed, index))

    lanes = min(lanes, max(_FEWEST_LANES, len(set(map(entry, mine)))))
    if len(mine) < _FEWEST_LANES:
        mine = [block for span in mine for block in _split(span, -(-(stop - start) // _FEWEST_LANES))]
    stretches: list[list[Span]] = [[] for _ in range(lanes)]
    before = 0
    for span in mine:
        stretches[(before + span.rows // 2) * lanes // (stop - start)].append(span)
        before += span.rows
    for stretch in stretches:
        stretch.sort(key=lambda span: (_draw(seed, span.file), _draw(seed, *entry(span)), span.start))
    return Shuffled(stretches, row_bytes, (seed, index))


def _portions(pieces: Iterator[Rows], rows: int) -> Iterator[list[Rows]]:
    """Gathers the pieces of small groups until they have that many rows, since each is not worth a thread."""
    for piece in pieces:
        portion, count = [piece], piece.count
        while count < rows and (following := next(pieces, None)):
            portion.append(following)
            count += following.count
        yield portion


def _deal(blocks: list[Span], count: int, seed: int) -> list[Span]:
    """Deals neighbouring blocks to different hands, and joins the hands, so that each is a sample of all the data."""
    hands: list[list[Span]] = [[] for _ in range(count)]
    for first in range(0, len(blocks), count):
        for hand, block in zip(
            sorted(range(count), key=lambda hand: _draw(seed, first, hand)), blocks[first : first + count]
        ):
            hands[hand].append(block)
    return [block for hand in hands for block in sorted(hand, key=lambda span: _draw(seed, *span))]


def _row_bytes(files: Sequence[DataFile]) -> float:
    """The average, or that of a large group with larger rows."""
    groups = [group for file in files for group in file.groups if group.rows]
    average = sum(group.size for group in groups) / sum(group.rows for group in groups)
    return max([1, average, *(group.size / group.rows for group in groups if group.size > WINDOW_BYTES)])


def _window_rows(row_bytes: float) -> int:
    return max(1, min(_WINDOW_ROWS, int(WINDOW_BYTES / row_bytes)))


def _draw(*seed: int) -> bytes:
    return hashlib.sha256(repr(seed).encode()).digest()


def _rows(spans: Iterable[Span]) -> int:
    return sum(span.rows for span in spans)


def _split(span: Span, size: int) -> list[Span]:
    count = -(-span.rows // size)
    bounds = [span.start + span.rows * part // count for part in range(count + 1)]
    return [span._replace(start=start, stop=stop) for start, stop in zip(bounds, bounds[1:])]


def _between(spans: list[Span], start: int, stop: int) -> list[Span]:
    """Rows ``start`` to ``stop`` of the joined spans."""
    kept = []
    before = 0
    for span in spans:
        low, high = max(start - before, 0), min(stop - before, span.rows)
        if low < high:
            kept.append(span._replace(start=span.start + low, stop=span.start + high))
        before += span.rows
    return kept
