"""Reads rows of an Arrow IPC file."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyarrow import fs

from spark_ragged._columns import Column, leaves
from spark_ragged._files import OBJECT_BYTES, STEP_BYTES, Convert, DataFile, Group, Span
from spark_ragged._rows import Rows


class ArrowFile(DataFile):
    def __init__(self, system: Any, path: str, source: Any) -> None:
        super().__init__(system, path, source.size())
        self.schema = pa.ipc.open_file(source).schema
        self.groups = []
        self.decoder_bytes = STEP_BYTES
        # Text grows when it becomes objects, and so does what a dictionary encodes.
        has_text = any(not pa.types.is_primitive(kind) for _, _, kind in leaves(self.schema))
        for rows, most_values, body, compressed in _headers(source):
            size = max(body * (4 if compressed else 1), most_values * (OBJECT_BYTES // 4 if has_text else 1))
            mapped = isinstance(system, fs.LocalFileSystem) and not compressed
            self.groups.append(Group(rows, size, mapped))
            self.decoder_bytes = max(self.decoder_bytes, 0 if mapped else size)

    def read(self, spans: Iterable[Span], columns: Sequence[Column], convert: Convert, steps: int) -> Iterator[Rows]:
        fields = sorted({self.schema.get_field_index(column.path[0]) for column in columns})
        options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
        # malloc often takes new pages for a large piece, and Arrow's allocator holds on to a shuffle's many small ones.
        pool = pa.default_memory_pool() if steps > 1 else pa.system_memory_pool()
        with self.open() as source:
            reader = pa.ipc.open_file(source, options=options)
            for run in self.passes(spans):
                group = self.groups[run[0].group]
                whole = None if group.can_seek and group.rows > group.step else reader.get_batch(run[0].group)
                for span in run:
                    for start in range(span.start, span.stop, steps * group.step):
                        rows = min(steps * group.step, span.stop - start)
                        if whole is None:
                            yield convert(self._copy(span.group, start, rows, fields, pool), columns)
                        else:
                            yield convert(whole.slice(start, rows), columns)

    def _copy(self, group: int, start: int, rows: int, fields: list[int], pool: Any) -> Any:
        """A page counts as the process's memory while it is mapped, so the rows are copied out."""
        with self.unchanged(pa.memory_map(self.path)) as source:
            batch = pa.ipc.open_file(source).get_batch(group).select(fields).slice(start, rows)
        copies = [pa.concat_arrays([array], pool) for array in batch.columns]
        return pa.RecordBatch.from_arrays(copies, schema=batch.schema)


def _headers(source: Any) -> Iterator[tuple[int, int, int, bool]]:
    """The rows, the longest array, the bytes and the compression of each record batch.

    pyarrow tells these only of a batch that it has read. The numbers of the fields are those of Arrow's File.fbs and
    Message.fbs.
    """
    (length,) = struct.unpack("<i", source.read_at(4, source.size() - 10))
    footer = source.read_at(length, source.size() - 10 - length)
    for offset, header_length, body in _structs(footer, _field(footer, _follow(footer, 0), 3), "<qi4xq"):
        header = source.read_at(header_length, offset)
        message = header[8:] if header.startswith(b"\xff" * 4) else header[4:]
        batch = _follow(message, _field(message, _follow(message, 0), 2))
        rows = _field(message, batch, 0)
        lengths = [length for length, _ in _structs(message, _field(message, batch, 1), "<qq")]
        compressed = bool(_field(message, batch, 3))
        yield rows and struct.unpack_from("<q", message, rows)[0], max(lengths, default=0), body, compressed


def _follow(data: bytes, position: int) -> int:
    return position + int(struct.unpack_from("<I", data, position)[0])


def _field(data: bytes, table: int, number: int) -> int:
    """Where a field of a FlatBuffers table is, or 0 if it is left out."""
    slots = table - struct.unpack_from("<i", data, table)[0]
    slot = 4 + 2 * number
    offset = struct.unpack_from("<H", data, slots + slot)[0] if slot < struct.unpack_from("<H", data, slots)[0] else 0
    return offset and table + offset


def _structs(data: bytes, field: int, layout: str) -> Iterable[tuple[Any, ...]]:
    if not field:
        return []
    start = _follow(data, field)
    (count,) = struct.unpack_from("<I", data, start)
    return struct.iter_unpack(layout, data[start + 4 : start + 4 + count * struct.calcsize(layout)])
