"""Compares read_batches with pyarrow's to_pylist and with Hugging Face datasets, and measures its memory.

Every contender gives batches of 256 rows in which each list is padded, with a mask. Run it with the package on
PYTHONPATH, in an environment that has datasets.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spark_ragged import RaggedArrays, read_batches

BATCH = 256
Batch = dict[str, Any]
Contender = Callable[[], Iterable[Batch]]
PEAK = """
import sys
from spark_ragged import read_batches
for batch in read_batches(sys.argv[1], shuffle=sys.argv[2] == "True"):
    pass
print(next(int(line.split()[1]) // 1024 for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def make(name: str, scale: float) -> Any:
    draw = np.random.default_rng(1)
    rows = int(scale * {"clicks": 500_000, "histories": 250_000, "tokens": 50_000}[name])

    def lists(lengths: Any, values: Any) -> Any:
        return pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)).astype(np.int32), values)

    def ids(lengths: Any, most: int, dtype: Any) -> Any:
        return lists(lengths, (most ** draw.random(lengths.sum())).astype(dtype))

    columns = {"id": np.arange(rows), "label": draw.integers(0, 2, rows, np.int32)}
    if name == "clicks":
        columns |= {f"number_{number}": draw.random(rows, np.float32) for number in range(6)}
        columns |= {f"ids_{number}": ids(draw.integers(0, 6, rows), 10_000, np.int64) for number in range(3)}
    elif name == "histories":
        lengths = np.minimum(draw.lognormal(3, 1, rows).astype(int), 100)
        prices = lists(lengths, draw.integers(1, 5000, lengths.sum()).astype(np.float32) / 100)
        columns |= {"items": ids(lengths, 100_000, np.int64), "prices": prices}
    else:
        columns["input_ids"] = ids(np.minimum(draw.lognormal(6, 0.7, rows).astype(int), 1024), 50_000, np.int32)
    return pa.table(columns)


def write_arrow(table: Any, path: Path) -> None:
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table, 16_384)


def ours(path: Path, shuffle: bool) -> Iterator[Batch]:
    for batch in read_batches(path, BATCH, shuffle=shuffle):
        yield {name: data.padded(0) if isinstance(data, RaggedArrays) else data for name, data in batch.items()}


def row_by_row(batches: Iterable[Batch], schema: Any) -> Iterator[Batch]:
    def convert(rows: Any, kind: Any) -> Any:
        if not pa.types.is_list(kind):
            return np.asarray(rows, kind.to_pandas_dtype())
        lengths = np.fromiter(map(len, rows), int)
        width = lengths.max()
        dense = np.zeros((len(rows), width), kind.value_type.to_pandas_dtype())
        for target, row in zip(dense, rows, strict=True):
            target[width - len(row) :] = row
        return dense, np.arange(width)[::-1] < lengths[:, None]

    return ({field.name: convert(batch[field.name], field.type) for field in schema} for batch in batches)


def from_buffers(tables: Iterable[Any]) -> Iterator[Batch]:
    """Pads Arrow's buffers with our own code, so that only the reading differs."""

    def convert(column: Any) -> Any:
        array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        if not pa.types.is_list(array.type):
            return array.to_numpy()
        return RaggedArrays(array.values.to_numpy(), array.offsets.to_numpy()).padded(0)

    return (dict(zip(table.column_names, map(convert, table.columns), strict=True)) for table in tables)


def python_lists(path: Path, shuffle: bool) -> Iterator[Batch]:
    for large in pq.ParquetFile(path).iter_batches(BATCH * 256):
        rows = large.take(np.random.default_rng(0).permutation(len(large))) if shuffle else large
        for start in range(0, len(rows), BATCH):
            yield {name: rows[name].slice(start, BATCH).to_pylist() for name in rows.column_names}


def contenders(folder: Path, cached: Any, shuffle: bool) -> dict[str, Contender]:
    schema = pq.read_schema(folder / "indexed.parquet")

    def mapped(form: str) -> Any:
        return (cached.shuffle(0, keep_in_memory=True) if shuffle else cached).with_format(form).iter(BATCH)

    def streamed() -> Any:
        rows = datasets.IterableDataset.from_parquet(str(folder / "indexed.parquet"), cache_dir=str(folder / "cache"))
        return (rows.shuffle(0, buffer_size=10_000) if shuffle else rows).with_format("arrow").iter(BATCH)

    return {
        "ours, Parquet": lambda: ours(folder / "indexed.parquet", shuffle),
        "ours, Parquet without an index": lambda: ours(folder / "plain.parquet", shuffle),
        "ours, Arrow": lambda: ours(folder / "rows.arrow", shuffle),
        "to_pylist": lambda: row_by_row(python_lists(folder / "indexed.parquet", shuffle), schema),
        "datasets, its cache as Arrow": lambda: from_buffers(mapped("arrow")),
        "datasets, its cache as NumPy": lambda: row_by_row(mapped("numpy"), schema),
        "datasets, streaming Parquet": lambda: from_buffers(streamed()),
    }


def digest(batches: Iterable[Batch]) -> dict[str, int]:
    """Depends on each row's id and entries and on their order, but not on the order of the rows."""
    sums: dict[str, int] = {}
    for batch in batches:
        for name, column in batch.items():
            dense, mask = column if isinstance(column, tuple) else (column[:, None], True)
            entries = (dense * 1000.0).astype(np.int64) + mask
            rows = entries @ np.arange(dense.shape[1], 0, -1)
            sums[name] = (sums.get(name, 0) + int(rows @ (batch["id"] + 1))) % 2**64
    return sums


def rows_a_second(run: Contender, total: int) -> float:
    """A slow contender is stopped a second after its first batch, and taken to go on at that pace."""
    began = time.perf_counter()
    batches = iter(run())
    left = total - len(next(batches)["id"])
    first = time.perf_counter()
    rows = 0
    for batch in batches:
        rows += len(batch["id"])
        if time.perf_counter() - first > 1:
            break
    return total / (first - began + (time.perf_counter() - first) * left / rows)


def compare(name: str, folder: Path, options: argparse.Namespace) -> None:
    table = make(name, options.scale)
    pq.write_table(table, folder / "indexed.parquet", write_page_index=True, data_page_size=256 << 10)
    pq.write_table(table, folder / "plain.parquet")
    write_arrow(table, folder / "rows.arrow")
    began = time.perf_counter()
    cached = datasets.Dataset.from_parquet(str(folder / "indexed.parquet"), cache_dir=str(folder / "cache"))
    print(
        f"{name}: {len(table)} rows, {table.nbytes >> 20} MB; datasets cached them in {time.perf_counter() - began:.2f} s"
    )
    expected = digest(ours(folder / "rows.arrow", False))
    for shuffle in False, True:
        chosen = {
            who: run for who, run in contenders(folder, cached, shuffle).items() if re.search(options.against, who)
        }
        speeds: dict[str, list[float]] = {who: [] for who in chosen}
        for who, run in chosen.items():
            assert digest(run()) == expected, who
        for _ in range(options.rounds):
            for who, run in chosen.items():
                speeds[who].append(rows_a_second(run, len(table)))
        for who, rounds in speeds.items():
            speed = statistics.median(rounds) / 1000
            print(f"  {'shuffled' if shuffle else 'in order'}  {who:32}{speed:8.0f} thousand rows/s", flush=True)


def measure_memory(folder: Path, scale: float) -> None:
    for times in 1, 10:
        table = pa.concat_tables([make("histories", scale)] * times)
        pq.write_table(table, folder / "one group.parquet", row_group_size=len(table), write_page_index=True)
        write_arrow(table, folder / "rows.arrow")
        for file in "one group.parquet", "rows.arrow":
            for shuffle in "False", "True":
                peak = int(subprocess.check_output([sys.executable, "-c", PEAK, folder / file, shuffle]))
                print(
                    f"memory: {table.nbytes >> 20} MB in {file}, shuffle={shuffle}: {peak} MB at the peak", flush=True
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the workloads: clicks, histories, tokens, memory")
    parser.add_argument("--against", default="", help="a pattern for the contenders")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    options = parser.parse_args()
    datasets.disable_progress_bars()
    for name in filter(re.compile(options.only).search, ["clicks", "histories", "tokens", "memory"]):
        with tempfile.TemporaryDirectory() as folder:
            if name == "memory":
                measure_memory(Path(folder), options.scale)
            else:
                compare(name, Path(folder), options)


if __name__ == "__main__":
    main()
