"""read_batches on files that pyarrow writes. No test here starts Spark."""

from __future__ import annotations

import gc
import os
import pickle
import random
import threading
import warnings
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from processes import run

from spark_ragged import RaggedArrays, _files, _parquet_files, _shards, read_batches, to_numpy

# Once is enough.
pytestmark = pytest.mark.classic

# Each takes a table, a path and the rows of a group.
WRITERS: dict[str, Callable[[Any, Path, int], object]] = {
    "parquet": lambda table, path, rows: pq.write_table(table, path, row_group_size=rows),
    "indexed": lambda table, path, rows: pq.write_table(
        table, path, row_group_size=rows, write_page_index=True, data_page_size=200, write_batch_size=7
    ),
    "arrow": lambda table, path, rows: write_arrow(table, path, rows, None),
    "lz4": lambda table, path, rows: write_arrow(table, path, rows, "lz4"),
}
every_writer = pytest.mark.parametrize("writer", WRITERS)


@pytest.fixture
def small_buffers(monkeypatch: pytest.MonkeyPatch) -> None:
    """Makes a few hundred rows take the paths of large data."""
    monkeypatch.setattr(_shards, "WINDOW_BYTES", 20_000)
    monkeypatch.setattr(_shards, "_PICK_BYTES", 5000)
    monkeypatch.setattr(_files, "STEP_BYTES", 3000)


def write_arrow(table: Any, path: Path, rows: int, compression: str | None) -> None:
    with pa.ipc.new_file(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write_table(table, rows)


def pairwise(bounds: list[int]) -> Iterable[tuple[int, int]]:
    return zip(bounds, bounds[1:])


def write(folder: Path, table: Any, writer: str = "parquet", files: Iterable[int] = (), group: int = 10**9) -> Path:
    """``files`` are the rows at which a new file starts."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, (start, stop) in enumerate(pairwise([0, *files, len(table)])):
        WRITERS[writer](table[start:stop], folder / f"part-{number:03}", group)
    return folder


def plain(column: Any) -> list[Any]:
    if isinstance(column, RaggedArrays):
        values, offsets = plain(column.values), plain(column.offsets)
        assert (column.offsets.dtype, offsets[0], offsets[-1]) == (np.int64, 0, len(values))
        return [values[start:stop] for start, stop in pairwise(offsets)]
    assert column.flags.writeable and column.flags.c_contiguous
    return list(column.tolist())


def rows_of(batch: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(batch, row)) for row in zip(*map(plain, batch.values()))]


def read(*arguments: Any, **options: Any) -> list[dict[str, Any]]:
    return [row for batch in read_batches(*arguments, **options) for row in rows_of(batch)]


def nested_rows(count: int) -> tuple[Any, list[dict[str, Any]]]:
    """A table, and its rows as batches give them."""
    rows = [
        {
            "id": row,
            "items": [row * 7 % 50 + entry for entry in range(row % 6)],
            "visits": [{"page": f"p{(row + visit) % 9}", "ids": [row] * visit} for visit in range((row + 2) % 3 + 1)],
            "tags": [(f"k{row}", row)] * (row % 2),
        }
        for row in range(count)
    ]
    visit = pa.struct({"page": pa.string(), "ids": pa.list_(pa.int64())})
    kinds = {"id": pa.int64(), "items": pa.list_(pa.int32()), "visits": pa.list_(visit)}
    table = pa.Table.from_pylist(rows, pa.schema({**kinds, "tags": pa.map_(pa.string(), pa.int64())}))
    return table, [
        {
            "id": row["id"],
            "items": row["items"],
            **{f"visits.{field}": [visit[field] for visit in row["visits"]] for field in ("page", "ids")},
            "tags.key": [key for key, _ in row["tags"]],
            "tags.value": [value for _, value in row["tags"]],
        }
        for row in rows
    ]


@every_writer
@pytest.mark.usefixtures("small_buffers")
@pytest.mark.parametrize("seed", range(6))
def test_shards_hold_every_row_once_and_resume(tmp_path: Path, writer: str, seed: int) -> None:
    draw = random.Random(f"{writer}{seed}")
    table, expected = nested_rows(draw.randrange(300, 700))
    files = sorted(draw.choices(range(len(table)), k=draw.choice([0, 1, 5])))
    write(tmp_path, table, writer, files, draw.choice([23, 150, 1000]))
    count, size, shuffle = draw.choice([1, 2, 3]), draw.choice([5, 32]), seed > 0
    found, lengths = [], set()
    for index in range(count):
        options: Any = {"shuffle": shuffle, "seed": seed, "shard": (index, count)}
        batches = list(map(rows_of, read_batches(tmp_path, size, **options)))
        lengths.add(len(batches))
        found += [row for batch in batches for row in batch]
        for start in draw.randrange(len(batches)), len(batches) - 1, len(batches), 10**9:
            tail = read_batches(tmp_path, size, start=start, **options)
            assert (list(map(rows_of, tail)), len(tail)) == (batches[start:], len(batches[start:]))
        assert read(tmp_path, 9, ["id"], **options) == [{"id": row["id"]} for batch in batches for row in batch]
    assert len(lengths) == 1
    assert (found != expected) == shuffle
    assert sorted(found, key=lambda row: row["id"]) == expected


@pytest.mark.parametrize("rows", [0, 1, 2, 7, 8, 9, 12, 13])
def test_shards_give_equally_many_batches(tmp_path: Path, rows: int) -> None:
    write(tmp_path, nested_rows(rows)[0].select(["id", "items"]))
    for count, size, drop_last, shuffle in product([1, 3, 4], [1, 2, 4], [False, True], [False, True]):
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            shards = [
                read_batches(tmp_path, size, None, shuffle, 1, (index, count), drop_last) for index in range(count)
            ]
        total = rows // (count * size) if drop_last else -(-rows // (count * size))
        batches = [list(map(rows_of, shard)) for shard in shards]
        assert {len(shard) for shard in [*shards, *batches]} == {total}
        sizes = [len(batch) for shard in batches for batch in shard]
        ids = [row["id"] for shard in batches for batch in shard for row in batch]
        assert len(ids) == len(set(ids)) == (total * count * size if drop_last else rows)
        assert max(sizes, default=0) <= size
        assert sizes.count(0) == len(warned) == max(0, total * count - rows)


@every_writer
@pytest.mark.parametrize(("files", "group", "count"), [(1, 10**9, 1), (1, 10**9, 3), (2, 10**9, 1), (8, 500, 4)])
def test_sorted_labels_are_mixed(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, writer: str, files: int, group: int, count: int
) -> None:
    monkeypatch.setattr(_shards, "WINDOW_BYTES", 16_000)
    ids = np.arange(32_000)
    write(tmp_path, pa.table({"id": ids}), writer, range(32_000 // files, 32_000, 32_000 // files), group)
    for index in range(count):
        for batch in read_batches(tmp_path, 400, shuffle=True, shard=(index, count), drop_last=True):
            assert np.bincount(batch["id"] // 8000, minlength=4).min() > 20
            assert (np.diff(batch["id"]) == 1).sum() < 10


def test_the_seed_alone_decides_the_order_and_pyspark_is_not_needed(tmp_path: Path) -> None:
    folder = write(tmp_path / "data", nested_rows(100)[0], files=[40])
    batches = read_batches(folder, 100, shuffle=True, seed=-5)
    (order,) = (batch["id"].tolist() for batch in batches)
    assert [batch["id"].tolist() for batch in [*batches, *pickle.loads(pickle.dumps(batches))]] == [order, order]
    assert [row["id"] for row in read(folder, shuffle=True, seed=5)] != order
    program = """
import sys
class Without:
    def find_spec(self, name, path, target=None):
        if name in ("pyspark", "py4j", "pandas"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Without())
from spark_ragged import *
assert "numpy" not in sys.modules
print(*(batch["id"].tolist() for batch in read_batches("data", 100, shuffle=True, seed=-5)))
try:
    from spark_ragged import EventLog
except ImportError as error:
    print(error)
"""
    assert run(tmp_path, program).startswith(f"{order}\nspark_ragged.EventLog needs PySpark")


def test_a_shard_and_a_resumed_epoch_decode_about_their_rows(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_shards, "WINDOW_BYTES", 80_000)
    monkeypatch.setattr(_files, "STEP_BYTES", 800)
    table = pa.table({"id": np.arange(200_000)})
    pq.write_table(table, tmp_path / "part", write_page_index=True, data_page_size=100, write_batch_size=200)
    decoded = []
    within = _parquet_files._within

    def counted(batches: Any, *others: Any) -> Any:
        return within((decoded.append(len(batch)) or batch for batch in batches), *others)

    monkeypatch.setattr(_parquet_files, "_within", counted)
    for shuffle, options in product([False, True], [{"shard": (7, 8)}, {"start": 175}]):
        decoded.clear()
        assert sum(len(batch["id"]) for batch in read_batches(tmp_path, 1000, shuffle=shuffle, **options)) == 25_000
        assert 25_000 <= sum(decoded) < 45_000


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="it reads the memory as Linux tells it")
@pytest.mark.parametrize("writer", ["parquet", "arrow"])
def test_one_huge_group_is_not_held(tmp_path: Path, writer: str) -> None:
    """The group has 320 MB."""
    lists = pa.ListArray.from_arrays(np.arange(400_001, dtype=np.int32) * 100, np.arange(40_000_000))
    if writer == "parquet":
        pq.write_table(pa.table({"ids": lists}), tmp_path / "part-000", use_dictionary=False, compression="none")
    else:
        write(tmp_path, pa.table({"ids": lists}), writer)
    program = """
from spark_ragged import read_batches
def kilobytes(name):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(name))
batches = read_batches("part-000", shuffle=True)
before = kilobytes("VmRSS")
print(sum(int(batch["ids"].values.sum()) for batch in batches), (kilobytes("VmHWM") - before) // 1024)
"""
    total, megabytes = map(int, run(tmp_path, program).split())
    assert total == 40_000_000 * 39_999_999 // 2
    assert megabytes < 180


@every_writer
@pytest.mark.usefixtures("small_buffers")
@pytest.mark.parametrize("shuffle", [False, True])
def test_long_lists_are_whole_and_share_no_memory(tmp_path: Path, writer: str, shuffle: bool) -> None:
    lengths = [(row % 3 == 0) * (row % 50 + 80) for row in range(200)]
    table = pa.table(
        {
            "id": range(200),
            "tokens": [list(range(row, row + length)) for row, length in enumerate(lengths)],
            "days": [[date(2000 + row, 1, 1)] * length for row, length in enumerate(lengths)],
            "vectors": [[[row, 0.5]] * length for row, length in enumerate(lengths)],
            "flags": [[row % 2 == 0] * 3 * length for row, length in enumerate(lengths)],
            "nested": [[[row] * length, []] for row, length in enumerate(lengths)],
        }
    )
    found = []
    for batch in list(read_batches(write(tmp_path, table, writer, group=90), 3, shuffle=shuffle)):
        found += rows_of(batch)
        for column in batch.values():
            while isinstance(column, RaggedArrays):
                assert column.offsets.flags.owndata
                column = column.values
            assert column.flags.owndata
    assert sorted(found, key=lambda row: row["id"]) == table.to_pylist()


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="it lists the open files as Linux tells them")
@every_writer
@pytest.mark.usefixtures("small_buffers")
@pytest.mark.parametrize("shuffle", [False, True])
def test_an_abandoned_or_failed_loop_leaves_nothing_behind(tmp_path: Path, writer: str, shuffle: bool) -> None:
    def held() -> tuple[int, int]:
        return threading.active_count(), len(os.listdir("/proc/self/fd"))

    write(tmp_path, pa.table({"id": [*range(20_000), None]}), writer, [5000], 3000)
    gc.collect()
    before = held()
    for _ in read_batches(tmp_path, shuffle=shuffle, fill_nulls={"id": 0}):
        assert held() != before
        break
    assert held() == before
    with pytest.raises(ValueError, match="part-001', the column 'id' has a NULL"):
        list(read_batches(tmp_path, shuffle=shuffle))
    assert held() == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_loop_goes_on_after_a_fork_and_after_the_main_thread(tmp_path: Path) -> None:
    write(tmp_path / "data", pa.table({"id": np.arange(1_500_000)}), group=400_000)
    program = """
import os, signal, threading
from spark_ragged import read_batches
def total(batches):
    return sum(int(batch["id"].sum()) for batch in batches)
for shuffle in False, True:
    batches = iter(read_batches("data", 10_000, shuffle=shuffle))
    first = total([next(batches)])
    child = os.fork()
    signal.alarm(60)
    os.write(1, b"%d " % (first + total(batches)))
    if not child:
        os._exit(0)
    os.wait()
late = read_batches("data", 10_000)
threading.Thread(target=lambda: (threading.main_thread().join(), print(total(late)))).start()
abandoned = iter(late)
next(abandoned)
"""
    assert run(tmp_path, program).split() == [str(1_500_000 * 1_499_999 // 2)] * 5


NOON = datetime(2024, 5, 1, 12, tzinfo=timezone.utc)
TYPES: list[tuple[Any, list[Any], str, list[Any] | None]] = [
    (pa.bool_(), [True, False], "bool", None),
    (pa.int8(), [-1, 2], "int8", None),
    (pa.uint64(), [2**64 - 1, 0], "uint64", None),
    (pa.float32(), [0.5, float("inf")], "float32", None),
    (pa.string(), ["é", ""], "object", None),
    (pa.string_view(), ["a", "b" * 20], "object", None),
    (pa.binary(), [b"\0", b""], "object", None),
    (pa.dictionary(pa.int8(), pa.string()), ["x", "y"], "object", None),
    (pa.date32(), [date(1, 1, 1), date(9999, 12, 31)], "datetime64[D]", None),
    (pa.timestamp("us", "Asia/Tokyo"), [NOON, NOON], "datetime64[us]", [NOON.replace(tzinfo=None)] * 2),
    (pa.duration("us"), [timedelta(1), timedelta(0)], "timedelta64[us]", None),
    (pa.decimal128(5, 2), [Decimal("0.10"), Decimal("-2.30")], "float64", [0.1, -2.3]),
    (pa.decimal128(38, 0), [Decimal(2**53 + 1), Decimal(-1)], "int64", None),
    (pa.decimal128(20, 0), [Decimal(2**64 - 1), Decimal(1)], "uint64", None),
]


@pytest.mark.parametrize("writer", ["parquet", "arrow"])
@pytest.mark.parametrize(("kind", "values", "dtype", "expected"), TYPES, ids=[str(case[0]) for case in TYPES])
def test_types_and_their_nulls(
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    writer: str,
    kind: Any,
    values: list[Any],
    dtype: str,
    expected: list[Any] | None,
) -> None:
    monkeypatch.setattr(_files, "STEP_BYTES", 1)
    first, second = expected or values
    lists = pa.array([values, [], None, [None]], pa.large_list(kind))
    write(tmp_path, pa.table({"a.b `c": pa.array([*values, None, None], kind), "lists": lists}), writer)
    for column, what in ("a.b `c", "value"), ("lists", "list"):
        with pytest.raises(ValueError, match=f"part-000', the column '{column}' has a NULL {what}"):
            read(tmp_path, columns=[column])
    fill = first if pa.types.is_decimal(kind) else values[0]
    batches = list(read_batches(tmp_path, 1, fill_nulls={"a.b `c": fill, "lists": fill}))
    assert {str(array.dtype) for batch in batches for array in (batch["a.b `c"], batch["lists"].values)} == {dtype}
    assert [tuple(row.values()) for batch in batches for row in rows_of(batch)] == [
        (first, [first, second]),
        (second, []),
        (first, []),
        (first, [first]),
    ]


@every_writer
def test_a_null_struct_hides_its_fields(tmp_path: Path, writer: str) -> None:
    structs = pa.StructArray.from_arrays([pa.array([1, 2]), pa.array([[3], [4]])], "ab", mask=pa.array([False, True]))
    write(tmp_path, pa.table({"s": structs}), writer)
    with pytest.raises(ValueError, match="'s.a' has a NULL value"):
        read(tmp_path)
    assert read(tmp_path, fill_nulls={"s.a": -1, "s": 0}) == [{"s.a": 1, "s.b": [3]}, {"s.a": -1, "s.b": []}]


@every_writer
def test_lists_of_one_length_become_axes(tmp_path: Path, writer: str) -> None:
    grid = pa.array([[[1, 2], [3, 4]]] * 1001, pa.list_(pa.list_(pa.int64(), 2), 2))
    table = {
        "grid": grid,
        "vectors": [[[1.0, 2.0]] * (row % 3) for row in range(1001)],
        "late": [[[1]]] * 1000 + [[[]]],
    }
    write(tmp_path, pa.table(table), writer)
    with pytest.raises(ValueError, match=r"a list of 0 entries, .* promise 1; give ragged=\['late'\]"):
        read(tmp_path)
    batches = list(read_batches(tmp_path, 1, ragged=["late"], start=999))
    assert [batch["grid"].shape for batch in batches] == [(1, 2, 2)] * 2
    assert [batch["vectors"].values.shape for batch in batches] == [(0, 2), (1, 2)]
    assert [plain(batch["late"].values) for batch in batches] == [[[1]], [[]]]
    assert batches[1]["vectors"].padded(0, length=2)[0].tolist() == [[[0, 0], [1, 2]]]
    with pytest.warns(match="the last batch of shard 1001 is empty"):
        (empty,) = read_batches(tmp_path, shard=(1001, 1002))
    assert (empty["grid"].shape, empty["vectors"].values.shape) == ((0, 2, 2), (0, 2))


@pytest.mark.parametrize(("side", "keep"), list(product(["left", "right"], [None, "first", "last"])))
def test_padding_agrees_with_a_loop(side: str, keep: str | None) -> None:
    def pad(entries: list[Any], length: int, fill: Any) -> list[Any]:
        last = keep == "last" or (keep is None and side == "left")
        kept = entries[max(0, len(entries) - length) :] if last else entries[:length]
        padding = [fill] * (length - len(kept))
        return padding + kept if side == "left" else kept + padding

    lists = [[1, 2, 3], [], [4], [5, 6]]
    ragged = to_numpy(pa.table({"lists": lists}), "lists")
    for length in None, 0, 2, 5:
        dense, mask = ragged.padded(-1, side, length, keep)
        assert plain(dense) == [pad(entries, 3 if length is None else length, -1) for entries in lists]
        assert plain(mask) == plain(dense != -1)
    dense, mask = RaggedArrays(ragged, np.array([0, 3, 3, 4])).padded(-1, side, [2, 2], keep)
    inner = [pad(entries, 2, -1) for entries in lists]
    assert plain(dense) == [pad(entries, 2, [-1, -1]) for entries in (inner[:3], [], inner[3:])]
    assert plain(mask) == plain(dense != -1)


@pytest.mark.parametrize(
    "options",
    [{"fill": fill} for fill in (0.5, -1, 256, None, "1", float("nan"))]
    + [{"side": "up"}, {"keep": "all"}, {"length": -1}, {"length": [1, 1]}],
    ids=str,
)
def test_padding_refuses(options: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match=f"padded: .*{next(iter(options))}"):
        RaggedArrays(np.array([1], np.uint8), np.array([0, 1])).padded(**options)


def test_a_folder_gives_its_partitions_and_the_columns_of_all_files(tmp_path: Path) -> None:
    write(tmp_path / "shop=a%2Fb/_day=07", pa.table({"n": pa.array([1], pa.int32()), "ids": [[]], "s": [None]}))
    write(tmp_path / "shop=c/_day=8", pa.table({"ids": [[2]], "n": [2**40], "s": [{"x": 0.5}]}), "arrow", files=[0])
    write(tmp_path / "shop=__HIVE_DEFAULT_PARTITION__/_day=9", pa.table({"n": [3]}))
    for name in "_SUCCESS", ".part.crc", "README.md", "_hidden/part":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    (tmp_path / "shop=c/_day=8/empty").touch()
    assert read(tmp_path.as_uri(), fill_nulls={"shop": "?", "ids": 0, "s": -1}) == [
        {"n": 3, "ids": [], "s.x": -1, "shop": "?", "_day": 9},
        {"n": 1, "ids": [], "s.x": -1, "shop": "a/b", "_day": 7},
        {"n": 2**40, "ids": [2], "s.x": 0.5, "shop": "c", "_day": 8},
    ]
    assert read(tmp_path, columns=["_day"]) == [{"_day": day} for day in (9, 7, 8)]
    assert read(tmp_path / "shop=a%2Fb/_day=07/part-000", columns="n") == [{"n": 1}]
    with pytest.raises(ValueError, match="'ids' has a NULL list"):
        read(tmp_path, columns=["ids"])
    write(tmp_path / "shop=d/_day=1", pa.table({"n": ["text"]}))
    with pytest.raises(TypeError, match="'n' is int64 in .*, but string in .*shop=d"):
        read_batches(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("_delta_log/0.json", b"{}", "a Delta table"),
        ("../_delta_log/0.json", b"{}", "a Delta table"),
        ("metadata/v1.metadata.json", b"{}", "an Iceberg table"),
        ("../metadata/v1.metadata.json", b"{}", "an Iceberg table"),
        ("_spark_metadata/0", b"v1", "the output of a stream"),
        ("_temporary/0/part", b"PAR1", "half written"),
        ("../.data.ragged-swap-1", b"", "half written"),
        ("part-001", b"PAR1 and no more", "part-001', the footer is missing"),
        ("part-001", b"a,b", "not those of a Parquet or an Arrow file"),
        ("test/part", b"PAR1", "the subfolder 'test'"),
        ("day=1/part", b"PAR1", "different kinds of partitions"),
    ],
)
def test_a_folder_is_refused(tmp_path: Path, name: str, content: bytes, message: str) -> None:
    folder = write(tmp_path / "data", pa.table({"id": [1]}))
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_batches(folder)


def test_no_data_and_changed_data(tmp_path: Path) -> None:
    for path in tmp_path, tmp_path / "missing":
        with pytest.raises(FileNotFoundError):
            read_batches(path)
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path, columns=["id"], shuffle=True) == []
    batches = read_batches(write(tmp_path, pa.table({"id": [1]})))
    write(tmp_path, pa.table({"id": [2, 3]}))
    with pytest.raises(OSError, match="has changed since"):
        list(batches)


@pytest.mark.parametrize(
    ("error", "name", "values"),
    [
        (ValueError, "batch_size", [0]),
        (TypeError, "batch_size", [1.5, True, None]),
        (ValueError, "columns", [[], ["other"]]),
        (TypeError, "columns", [5, [0]]),
        (ValueError, "shard", [(2, 2), (-1, 2), (0, 0)]),
        (TypeError, "shard", [1, (0, 1, 2), ("0", 1)]),
        (TypeError, "shuffle", ["no"]),
        (TypeError, "seed", [None, 0.5]),
        (ValueError, "start", [-1]),
        (ValueError, "fill_nulls", [{"other": 0}, {"id": 0.5}, {"id": "a"}, {"id": None}, {"id": 2**64}]),
        (TypeError, "fill_nulls", [0]),
        (ValueError, "ragged", [["other"]]),
    ],
)
def test_wrong_arguments_fail_at_the_call(tmp_path: Path, error: type[Exception], name: str, values: list[Any]) -> None:
    write(tmp_path, pa.table({"id": [1]}))
    for value in values:
        with pytest.raises(error, match=f"read_batches: .*{name.removesuffix('s')}"):
            read_batches(tmp_path, **{name: value})
