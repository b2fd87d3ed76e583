"""Arrow files of every type that pyarrow and Polars write.

Run with a folder, it writes the small files that the Java tests read and corrupt:

    python spark-ops/src/test/python/integration/arrow_samples.py formats/src/test/resources/arrow
"""

import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

TEXTS = ["", None, "twelve bytes", "thirteen byté", "a text that no view can hold inline"]
BYTES = [None if text is None else text.encode() for text in TEXTS]
LISTS = [[1, 2, 3], None, [], [None, -(2**63)], [2**63 - 1]]
INSTANTS = [
    text and datetime.fromisoformat(text)
    for text in ("2024-02-29 01:02:03", None, "1969-12-31 23:59:59", "1970-01-01", None)
]
DAYS = [date(2024, 2, 29), None, date(1969, 12, 31), date(1970, 1, 1), date(1500, 1, 1)]
AMOUNTS = [Decimal("1.25"), None, Decimal("-9999999.99"), Decimal("0.00"), Decimal("0.01")]
WORDS = pa.dictionary(pa.int8(), pa.string())


def columns() -> dict[str, tuple[str, Any]]:
    """For each column, the type that Spark must give it, and five values."""
    found = {
        "nothing": ("void", pa.nulls(5)),
        "nothings": ("array<void>", pa.array([[None], None, [], [None, None], []], pa.list_(pa.null()))),
        "flag": ("boolean", pa.array([True, None, False, True, False])),
        "half": ("float", pa.array([1.5, None, -65504.0, 2.0**-24, float("inf")], pa.float16())),
        "single": ("float", pa.array([1.5, None, -0.0, 2.0**-149, float("-inf")], pa.float32())),
        "double": ("double", pa.array([0.1, None, -0.0, 1e308, 5e-324])),
        "fixed_binary": ("binary", pa.array([b"ab", None, b"\0\0", b"cd", b"\xff\xfe"], pa.binary(2))),
        "date32": ("date", pa.array(DAYS, pa.date32())),
        "date64": ("date", pa.array(DAYS, pa.date64())),
        "list": ("array<bigint>", pa.array(LISTS, pa.list_(pa.int64()))),
        "large_list": ("array<bigint>", pa.array(LISTS, pa.large_list(pa.int64()))),
        "fixed_list": ("array<int>", pa.array([[1, 2], None, [3, None], [5, 6], [7, 8]], pa.list_(pa.int32(), 2))),
        "deep": ("array<array<array<bigint>>>", pa.array([[LISTS, None, []], None, [], [[[4]]], [[]]])),
        "word": ("string", pa.array(["b", None, "a", "b", "c"], WORDS)),
        "words": ("array<string>", pa.array([["x", "y", "x"], None, [], [None], ["z"]], pa.large_list(WORDS))),
        "coded_list": ("array<bigint>", pa.DictionaryArray.from_arrays([4, None, 1, 0, 0], pa.array(LISTS))),
        "struct": (
            "struct<n:bigint,texts:array<string>>",
            pa.array([{"n": 1, "texts": TEXTS}, None, {"n": None, "texts": None}, {"n": 4, "texts": []}, None]),
        ),
        "map": (
            "map<string,array<bigint>>",
            pa.array([{"a": [1], "b": None}, None, {}, {"c": []}, {}], pa.map_(pa.string(), pa.list_(pa.int64()))),
        ),
    }
    integers = {8: "tinyint", 16: "smallint", 32: "int", 64: "bigint", 128: "decimal(20,0)"}
    for bits in (8, 16, 32, 64):
        most = 2 ** (bits - 1)
        found[f"int{bits}"] = (integers[bits], pa.array([-most, None, 0, 1, most - 1], f"int{bits}"))
        found[f"uint{bits}"] = (integers[2 * bits], pa.array([most, None, 0, 1, 2 * most - 1], f"uint{bits}"))
    for kind in (pa.string(), pa.large_string(), pa.string_view()):
        found[str(kind)] = ("string", pa.array(TEXTS, kind))
    for kind in (pa.binary(), pa.large_binary(), pa.binary_view()):
        found[str(kind)] = ("binary", pa.array(BYTES, kind))
    for bits, precision in ((32, 9), (64, 18), (128, 30), (256, 38)):
        kind = getattr(pa, f"decimal{bits}")(precision, 2)
        found[f"decimal{bits}"] = (f"decimal({precision},2)", pa.array(AMOUNTS, kind))
    spans = [timedelta(seconds=-1), None, timedelta(days=9), timedelta(0), timedelta(hours=1)]
    clock = [time(0), None, time(23, 59, 59), time(1, 2, 3), time(12)]
    for unit in ("s", "ms", "us", "ns"):
        found[f"local_{unit}"] = ("timestamp_ntz", pa.array(INSTANTS, pa.timestamp(unit)))
        found[f"instant_{unit}"] = ("timestamp", pa.array(INSTANTS, pa.timestamp(unit, "UTC")))
        found[f"span_{unit}"] = ("interval day to second", pa.array(spans, pa.duration(unit)))
        kind = pa.time32(unit) if unit in ("s", "ms") else pa.time64(unit)
        found[f"clock_{unit}"] = ("interval day to second", pa.array(clock, kind))
    return found


def table() -> Any:
    return pa.table({name: values for name, (_, values) in columns().items()})


def polars_frame() -> pl.DataFrame:
    return pl.DataFrame(
        [
            pl.Series("text", TEXTS),
            pl.Series("bytes", BYTES),
            pl.Series("list", LISTS),
            pl.Series("texts", [TEXTS, None, [], TEXTS[::-1], [""]]),
            pl.Series("array", [[1.5, 2], None, [3, None], [5, 6], [7, 8]], pl.Array(pl.Float32, 2)),
            pl.Series("count", [2**32 - 1, None, 0, 1, 2], pl.UInt32),
            pl.Series("huge", [10**38 - 1, None, 0, -1, -(2**64)], pl.Int128),
            pl.Series("category", TEXTS, pl.Categorical),
            pl.Series("levels", [["low"], None, [], ["high", None], ["low"]], pl.List(pl.Enum(["low", "high"]))),
            pl.Series("instant", INSTANTS, pl.Datetime("ns")).dt.replace_time_zone("Asia/Tokyo"),
            pl.Series("day", DAYS),
            pl.Series("amount", AMOUNTS, pl.Decimal(12, 2)),
            pl.Series("struct", [{"text": text, "n": 1} for text in TEXTS[:4]] + [None]),
            pl.Series("nothing", [None] * 5),
        ]
    )


def plain(value: Any) -> Any:
    """A value of pyarrow, Polars or PySpark in one spelling, with times in UTC."""
    if hasattr(value, "asDict"):
        return plain(value.asDict())
    if isinstance(value, dict):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [plain(entry) for entry in value]
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    if isinstance(value, time):
        return timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    return value


def write(path: Path, rows: Any, *, stream: bool = False, batch_rows: int | None = 3, **options: Any) -> Path:
    new = pa.ipc.new_stream if stream else pa.ipc.new_file
    with new(str(path), rows.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(rows, max_chunksize=batch_rows)
    return path


def changing_dictionaries() -> Any:
    """Batches whose dictionary first grows and is then replaced."""
    parts = [([0, 1], ["a", "b"]), ([2, 0], ["a", "b", "c"]), ([0, 0], ["z"])]
    return pa.table({"word": pa.chunked_array([pa.DictionaryArray.from_arrays(*part) for part in parts])})


def awkward() -> Any:
    """Columns that Spark cannot take as they are, before one that it can."""
    return pa.table(
        {
            "union": pa.UnionArray.from_dense(
                pa.array([0, 1], pa.int8()), pa.array([0, 0], pa.int32()), [pa.array([1]), pa.array(["a"])]
            ),
            "list_view": pa.array([[1], []], pa.list_view(pa.int32())),
            "runs": pa.RunEndEncodedArray.from_arrays([2], [7]),
            "nanos": pa.array([-1, 1001], pa.timestamp("ns", "UTC")),
            "far": pa.array([0, 2**62], pa.timestamp("s", "UTC")),
            "wide": pa.array([Decimal(1), Decimal(10**40)], pa.decimal256(50, 0)),
            "id": pa.array([1, 2]),
        }
    )


def write_fixtures(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "pyarrow.arrow", table(), batch_rows=None)
    write(folder / "pyarrow-lz4.arrows", table(), stream=True, compression="lz4")
    write(folder / "dictionaries.arrows", changing_dictionaries(), stream=True, emit_dictionary_deltas=True)
    write(folder / "awkward.arrow", awkward())
    union, ids = awkward()["union"], awkward()["id"]
    legacy = pa.table([union, ids, ids, ids], names=["union", "twice", "twice", "id"])
    for name, stream in [("legacy.arrow", False), ("legacy.arrows", True)]:
        write(folder / name, legacy, stream=stream, use_legacy_format=True, metadata_version=pa.ipc.MetadataVersion.V4)
    polars_frame().write_ipc(folder / "polars-zstd.arrow", compression="zstd")


if __name__ == "__main__":
    write_fixtures(Path(sys.argv[1]))
