"""Has TensorFlow load the TFRecords that the bundle writes, and the bundle read TensorFlow's."""

import os
import pickle
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from submit import Row, require_equal, submit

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

    def several(make: Callable[[], Any]) -> list[Any]:
        return [make() for _ in range(draw.choice([0, 1, 2, 30]))]

    def or_null(make: Callable[[], Any]) -> list[Any] | None:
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


def convert(source: Path, target: Path, *options: str) -> str:
    return submit("transform", "--input", str(source), "--output", str(target), *options)


def require_rows(what: str, actual: list[Row], expected: list[Row]) -> None:
    require_equal(f"{what}, the number of rows", len(actual), len(expected))
    for row, wanted in zip(sorted(actual, key=lambda row: row["id"]), expected):
        require_equal(what, row, wanted)
    print(f"{what}: {len(actual)} rows agree.")


def main(folder: Path) -> None:
    rows = random_rows(500)
    table = folder / "rows.parquet"
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA), table)
    remarks = convert(table, folder / "examples", "--output-format", SOURCE, "--select", ",".join(EXAMPLE_COLUMNS))
    require_equal("Warnings about the doubles", remarks.count("'weights' lose precision"), 1)
    convert(table, folder / "sequences", "--output-format", SOURCE, "--write-option", "compression=gzip")

    exchange = folder / "rows.pickle"
    exchange.write_bytes(pickle.dumps(rows))
    script = Path(__file__).with_name("tensorflow_records.py")
    subprocess.run([os.environ["RAGGED_TENSORFLOW"], script, folder], check=True)
    examples, sequences = pickle.loads(exchange.read_bytes())
    require_rows("Our Examples", examples, [{name: row[name] for name in EXAMPLE_COLUMNS} for row in rows])
    require_rows("Our SequenceExamples", sequences, rows)

    convert(folder / "theirs", folder / "back", "--input-format", SOURCE)
    require_rows("TensorFlow's records", pq.read_table(folder / "back").to_pylist(), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
