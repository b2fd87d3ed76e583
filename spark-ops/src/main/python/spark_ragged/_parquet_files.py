"""Reads rows of a Parquet file, a few pages at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow.parquet as pq

from spark_ragged._columns import Column, leaves
from spark_ragged._files import OBJECT_BYTES, STEP_BYTES, Convert, DataFile, Group, Span
from spark_ragged._parquet_pages import FromPages, index_locations
from spark_ragged._rows import Cursor, Rows

_WIDTHS = {"BOOLEAN": 1, "INT32": 4, "FLOAT": 4, "BYTE_ARRAY": OBJECT_BYTES}
# A page and a dictionary, as writers make them by default.
_COLUMN_DECODER_BYTES = 2 << 20


class ParquetFile(DataFile):
    def __init__(self, system: Any, path: str, source: Any) -> None:
        super().__init__(system, path, source.size())
        reader = _reader(source, None)
        self.schema = reader.schema_arrow
        self.groups = []
        self.decoder_bytes = STEP_BYTES
        self._indexes: list[list[tuple[int, int]]] = []
        for number in range(reader.num_row_groups):
            group = reader.metadata.row_group(number)
            chunks = [group.column(column) for column in range(group.num_columns)]
            indexed = all(chunk.has_offset_index for chunk in chunks)
            self.groups.append(Group(group.num_rows, sum(map(_decoded_bytes, chunks)), indexed))
            held = sum(min(chunk.total_uncompressed_size, _COLUMN_DECODER_BYTES) for chunk in chunks)
            self.decoder_bytes = max(self.decoder_bytes, STEP_BYTES + held)

    def read(self, spans: Iterable[Span], columns: Sequence[Column], convert: Convert, steps: int) -> Iterator[Rows]:
        numbers = {path: number for number, (path, _, _) in enumerate(leaves(self.schema))}
        with self.open() as source:
            whole = _reader(source, None)
            for run in self.passes(spans):
                group = self.groups[run[0].group]
                reader, first_rows = whole, {numbers[column.path]: 0 for column in columns}
                if group.can_seek and run[0].start > group.step:
                    self._indexes = self._indexes or index_locations(source)
                    chunks = whole.metadata.row_group(run[0].group)
                    pages = FromPages(source)
                    for number in first_rows:
                        index = self._indexes[run[0].group][number]
                        first_rows[number] = pages.skip_to(run[0].start, chunks.column(number), *index)
                    reader = _reader(pages, whole.metadata)

                # Each column's pages end at rows of their own, so columns can be decoded together only if those agree.
                together = defaultdict(list)
                for column in columns:
                    together[first_rows[numbers[column.path]]].append(column)
                # Pieces of one size, so that the last does not run far past the rows that are wanted.
                reach = run[-1].stop - min(together)
                size = -(-reach // -(-reach // (steps * group.step)))
                streams = []
                for first_row, some in together.items():
                    indices = [numbers[column.path] for column in some]
                    batches = reader.reader.iter_batches(size, [run[0].group], indices, use_threads=False)
                    streams.append(_converted(_within(batches, first_row, run), some, convert))
                yield from _side_by_side(streams, sum(span.rows for span in run), size)


def _reader(source: Any, metadata: Any) -> Any:
    """Without a buffer size, pyarrow would read each column of a row group whole."""
    return pq.ParquetFile(
        source, metadata=metadata, buffer_size=64 << 10, pre_buffer=False, coerce_int96_timestamp_unit="us"
    )


def _decoded_bytes(chunk: Any) -> int:
    width = _WIDTHS.get(chunk.physical_type, 8)
    # The footer does not say how long the strings of a dictionary are, but it has two of them.
    if chunk.physical_type == "BYTE_ARRAY" and chunk.is_stats_set and chunk.statistics.has_min_max:
        width += (len(chunk.statistics.min_raw) + len(chunk.statistics.max_raw)) // 2
    return int(max(chunk.total_uncompressed_size, chunk.num_values * width))


def _within(batches: Iterator[Any], first_row: int, spans: list[Span]) -> Iterator[Any]:
    batch: Any = ()
    for span in spans:
        row = span.start
        while row < span.stop:
            while row >= first_row + len(batch):
                first_row += len(batch)
                batch = next(batches, None)
                if batch is None:
                    raise OSError("it has fewer rows than its footer says")
            part = batch.slice(row - first_row, span.stop - row)
            row += len(part)
            yield part


def _converted(batches: Iterator[Any], columns: Sequence[Column], convert: Convert) -> Iterator[Rows]:
    return (convert(batch, columns) for batch in batches)


def _side_by_side(streams: list[Iterator[Rows]], rows: int, step: int) -> Iterator[Rows]:
    if len(streams) == 1:
        yield from streams[0]
        return
    cursors = [Cursor(stream) for stream in streams]
    for start in range(0, rows, step):
        count = min(step, rows - start)
        yield Rows({name: values for cursor in cursors for name, values in cursor.take(count).columns.items()}, count)
