"""Compares the three kernels with plain Python, on every list in a folder of Parquet files."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from submit import Row, require_equal, transform

Values = list[Any] | None

# Each kernel's SQL, and what it must give for one row's list.
KERNELS: dict[str, tuple[str, Callable[[Values], Values]]] = {
    "reverse": (
        "reverse_sequence({0}, size({0}))",
        lambda values: None if values is None else values[::-1],
    ),
    "fill": ("fill_empty_rows({0}, NULL)", lambda values: values or [None]),
    "tile": (
        "lengths_tile({0}, transform({0}, (entry, position) -> position + 1))",
        lambda values: (
            None if values is None else [entry for count, entry in enumerate(values, 1) for _ in range(count)]
        ),
    ),
}


def list_paths(fields: Iterable[Any]) -> Iterator[tuple[str, ...]]:
    """The names that lead to each list, at the top or inside structs."""
    for field in fields:
        if pa.types.is_list(field.type):
            yield (field.name,)
        elif pa.types.is_struct(field.type):
            yield from ((field.name, *path) for path in list_paths(field.type))


def quoted(path: tuple[str, ...]) -> str:
    return ".".join("`" + name.replace("`", "``") + "`" for name in path)


def list_at(row: Row, path: tuple[str, ...]) -> Values:
    value: Any = row
    for name in path:
        value = None if value is None else value[name]
    return None if value is None else list(value)


def check(file: Path) -> None:
    table = pq.read_table(file)
    cases = {
        f"{kernel}_{number}": (path, sql, reference)
        for number, path in enumerate(list_paths(table.schema))
        for kernel, (sql, reference) in KERNELS.items()
    }
    if not cases:
        raise SystemExit(f"{file} has no list column.")
    rows = transform(file, {name: sql.format(quoted(path)) for name, (path, sql, _) in cases.items()})
    # One small file is one task, which keeps the order of the rows.
    for name, (path, _, reference) in cases.items():
        require_equal(
            f"{file.name}, {name} of {quoted(path)}",
            [row[name] for row in rows],
            [reference(list_at(row, path)) for row in table.to_pylist()],
        )
    print(f"{file.name}: {len(cases)} results agree.")


def main(folder: Path) -> None:
    files = sorted(folder.glob("*.parquet"))
    if not files:
        raise SystemExit(f"{folder} has no Parquet file.")
    for file in files:
        check(file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
