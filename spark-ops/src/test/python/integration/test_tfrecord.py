"""Has TensorFlow load the TFRecords that the bundle writes, and the bundle read TensorFlow's."""

import pickle
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from commands import install_beside_tools, run
from jvm import Jobs

type Row = dict[str, Any]

SOURCE = "ragged-tfrecord"
EXAMPLE_COLUMNS = ["id", "items", "weights", "tags", "nothing"]
SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "items": pa.list_(pa.int64()),
        "weights": pa.list_(pa.float64()),
        "tags": pa.list_(pa.binary()),
        "nothing": pa.list_(pa.float32()),
        "visits": pa.list_(pa.list_(pa.int64())),
        "words": pa.list_(pa.list_(pa.binary())),
    }
)


def random_rows(count: int) -> list[Row]:
    draw = random.Random(5)

    def several(make: Callable[[], object]) -> list[object]:
        return [make() for _ in range(draw.choice([0, 1, 2, 30]))]

    def or_null(make: Callable[[], object]) -> list[object] | None:
        return None if draw.random() < 0.3 else several(make)

    def integer() -> int:
        return draw.randrange(-(2**63), 2**63) >> draw.randrange(64)

    def binary() -> bytes:
        return draw.randbytes(draw.randrange(9))

    return [
        {
            "id": index,
            "items": or_null(integer),
            "weights": or_null(lambda: draw.randrange(-9999, 9999) / 64),
            "tags": or_null(binary),
            "nothing": [],
            "visits": or_null(lambda: several(integer)),
            "words": or_null(lambda: several(binary)),
        }
        for index in range(count)
    ]


def assert_rows(actual: list[Row], expected: list[Row]) -> None:
    for row, wanted in zip(sorted(actual, key=lambda row: row["id"]), expected, strict=True):
        assert row == wanted


def test_records_go_to_tensorflow_and_come_from_it(jobs: Jobs, tmp_path: Path) -> None:
    """Both directions are in one test because TensorFlow is slow to start."""

    def convert(source: str, target: str, *options: str) -> str:
        return jobs.run("transform", "--input", tmp_path / source, "--output", tmp_path / target, *options)

    rows = random_rows(500)
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA), tmp_path / "rows.parquet")
    remarks = convert("rows.parquet", "examples", "--output-format", SOURCE, "--select", ",".join(EXAMPLE_COLUMNS))
    assert remarks.count("'weights' lose precision") == 1
    convert("rows.parquet", "sequences", "--output-format", SOURCE, "--write-option", "compression=gzip")

    events = "array(named_struct('item', id, 'page', 'a'), named_struct('item', 7L, 'page', 'b'))"
    convert(
        "rows.parquet",
        "structs",
        *["--with", f"examples=next_item_examples(concat({events}, {events}), 2)"],
        *["--select", "id,examples", "--output-format", SOURCE],
    )

    exchange = tmp_path / "rows.pickle"
    exchange.write_bytes(pickle.dumps(rows))
    python = install_beside_tools("tensorflow", "tensorflow-cpu", "2.19.1", "pyarrow") / "python"
    run(python, Path(__file__).with_name("tensorflow_records.py"), tmp_path)
    examples, sequences, structs = pickle.loads(exchange.read_bytes())
    assert_rows(examples, [{name: row[name] for name in EXAMPLE_COLUMNS} for row in rows])
    assert_rows(sequences, rows)
    parallel = [
        {
            "id": user,
            "examples.target.item": [7, user, 7],
            "examples.target.page": [b"b", b"a", b"b"],
            "examples.history.item": [[user], [user, 7], [7, user]],
        }
        for user in range(len(rows))
    ]
    assert_rows(structs, parallel)

    convert("theirs", "back", "--input-format", SOURCE)
    assert_rows(pq.read_table(tmp_path / "back").to_pylist(), rows)
