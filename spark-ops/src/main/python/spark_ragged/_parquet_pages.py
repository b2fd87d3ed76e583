"""Lets pyarrow start in the middle of a row group.

pyarrow decodes a column from its first page on, and does not use the offset index that Spark and our writer add. So it
is given a view of the file in which the wanted page follows the dictionary::

    file    dictionary | page 0 | page 1 | page 2 | page 3
    view    dictionary | page 2 | page 3

The numbers of the fields are those of parquet.thrift.
"""

from __future__ import annotations

import io
from bisect import bisect_right
from typing import Any


class FromPages(io.RawIOBase):
    def __init__(self, source: Any) -> None:
        self._source = source
        self._position = 0
        # For each column that skips pages: where it starts, where its first page does, the bytes skipped, and its end.
        self._chunks: list[tuple[int, int, int, int]] = []

    def skip_to(self, row: int, chunk: Any, index_offset: int, index_length: int) -> int:
        """Hides a column's pages before the one with this row, and returns the row with which that one starts."""
        pages = _Thrift(self._source.read_at(index_length, index_offset)).struct()[1]
        page = pages[bisect_right([page[3] for page in pages], row) - 1]
        first, end = pages[0][1], pages[-1][1] + pages[-1][2]
        self._chunks.append((end - chunk.total_compressed_size, first, page[1] - first, end))
        return int(page[3])

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = offset + (0, self._position, self._source.size())[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        start = self._position
        ranges = [(start, start + size)]
        for begin, first, skipped, end in self._chunks:
            if begin <= start < end:
                ranges = [
                    (start, min(start + size, first)),
                    (max(start, first) + skipped, min(start + size + skipped, end)),
                ]
        data = b"".join(self._source.read_at(high - low, low) for low, high in ranges if low < high)
        self._position += len(data)
        return data


def index_locations(source: Any) -> list[list[tuple[int, int]]]:
    """The offset and length of each column's offset index, for each row group."""
    length = int.from_bytes(source.read_at(4, source.size() - 8), "little")
    footer = _Thrift(source.read_at(length, source.size() - 8 - length)).struct()
    return [[(chunk.get(4, 0), chunk.get(5, 0)) for chunk in group[1]] for group in footer[4]]


class _Thrift:
    """Reads Thrift's compact protocol. Only whole numbers, lists and structs are kept."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 0

    def struct(self) -> dict[int, Any]:
        fields = {}
        number = 0
        while header := self._byte():
            number = number + (header >> 4) if header >> 4 else self._value(4)
            # A field that is true or false has that in its header.
            if header & 15 > 2:
                fields[number] = self._value(header & 15)
        return fields

    def _value(self, kind: int) -> Any:
        if kind in (4, 5, 6):
            zigzag = self._varint()
            return (zigzag >> 1) ^ -(zigzag & 1)
        if kind == 12:
            return self.struct()
        if kind in (9, 10):
            header = self._byte()
            return [self._value(header & 15) for _ in range(self._varint() if header >> 4 == 15 else header >> 4)]
        length = self._varint() if kind == 8 else {1: 1, 2: 1, 3: 1, 7: 8}[kind]
        self._position += length
        return None

    def _varint(self) -> int:
        value = shift = 0
        while (byte := self._byte()) & 128:
            value |= (byte & 127) << shift
            shift += 7
        return value | byte << shift

    def _byte(self) -> int:
        self._position += 1
        return self._data[self._position - 1]
