"""Reads a job's output without Spark."""

import json
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq


def varint(data: bytes, position: int) -> tuple[int, int]:
    """A protocol buffer's number, and the position after it."""
    value = shift = 0
    while data[position] & 0x80:
        value |= (data[position] & 0x7F) << shift
        position, shift = position + 1, shift + 7
    return value | data[position] << shift, position + 1


def fields(message: bytes) -> Iterator[bytes]:
    """Every field of an Example has a tag of one byte, and a length."""
    position = 0
    while position < len(message):
        length, start = varint(message, position + 1)
        position = start + length
        yield message[start:position]


def integers(feature: bytes) -> Iterator[int]:
    (int64_list,) = fields(feature)
    packed, position = b"".join(fields(int64_list)), 0
    while position < len(packed):
        value, position = varint(packed, position)
        yield value


def read_tfrecord(file: Path) -> pa.Table:
    data, position, rows = file.read_bytes(), 0, []
    while position < len(data):
        (length,) = struct.unpack_from("<Q", data, position)
        (features,) = fields(data[position + 12 : position + 12 + length])
        row = {name.decode(): list(integers(feature)) for name, feature in map(fields, fields(features))}
        rows.append({"id": row["id"][0], "items": row["items"]})
        position += length + 16
    assert len(data) == position
    return pa.Table.from_pylist(rows)


def read_csv(file: Path) -> pa.Table:
    table = pyarrow.csv.read_csv(file)
    return pa.table({"id": table["id"], "items": [json.loads(cell) for cell in table["items"].to_pylist()]})


READERS: dict[str, Callable[[Path], pa.Table]] = {
    "parquet": pq.read_table,
    "arrow": lambda file: pa.ipc.open_file(file).read_all(),
    "tfrecord": read_tfrecord,
    "json": pyarrow.json.read_json,
    "csv": read_csv,
}


def assert_rows(folder: Path, file_format: str, expected: pa.Table) -> None:
    """The folder is a finished output with just these rows, each as often."""
    others = [entry.name for entry in folder.iterdir() if not entry.name.startswith("part-") and entry.suffix != ".crc"]
    assert others == ["_SUCCESS"]
    actual = pa.concat_tables(map(READERS[file_format], folder.glob("part-*")))
    assert actual.column_names == expected.column_names
    with duckdb.connect() as database:
        database.register("actual", actual)
        database.register("expected", expected)
        assert database.sql("FROM expected EXCEPT ALL FROM actual LIMIT 3").fetchall() == [], "rows lost"
        assert database.sql("FROM actual EXCEPT ALL FROM expected LIMIT 3").fetchall() == [], "rows too many"
