"""Compares the jobs with plain Python and DuckDB, on a shop's purchases and on Parquet's own test files."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import ROOT
from jvm import Jobs

type Row = dict[str, Any]
type RowsOf = Callable[..., list[Row]]

DATA = ROOT / os.environ.get("RAGGED_DATA_DIR", "../shared/data")
PURCHASES = DATA / "online_retail.parquet"
PARQUET_FILES = sorted(DATA.glob("parquet-testing/**/*.parquet"))

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="RAGGED_DATA_DIR names no folder of real data sets.")


@pytest.fixture
def rows_of(jobs: Jobs, tmp_path: Path) -> RowsOf:
    """The rows that a job makes of a source, with a new column for each SQL expression."""

    def run(call: list[str], source: Path, columns: dict[str, str], settings: dict[str, str] | None = None) -> Any:
        added = [word for name, sql in columns.items() for word in ("--with", f"{name}={sql}")]
        jobs.run(*call, "--input", source, "--output", tmp_path / "out", *added, settings=settings)
        return pq.read_table(tmp_path / "out").to_pylist()

    return run


def assert_customers(actual: list[Row], expected: Iterable[Row]) -> None:
    for row, wanted in zip(sorted(actual, key=lambda row: row["customer"]), expected, strict=True):
        assert row == wanted


def histories() -> list[Row]:
    """What each customer bought and returned, in order. A negative quantity is a return."""
    found: dict[int, Row] = {}
    table = pq.read_table(PURCHASES, columns=["line", "customer", "item", "qty"])
    for purchase in table.drop_null().sort_by("line").to_pylist():
        customer = purchase["customer"]
        history = found.setdefault(customer, {"customer": customer, "items": [], "quantities": [], "returned": []})
        if purchase["qty"] < 0:
            history["returned"].append(purchase["item"])
        else:
            history["items"].append(purchase["item"])
            history["quantities"].append(purchase["qty"])
    return [found[customer] for customer in sorted(found)]


def test_the_kernels_on_purchases(rows_of: RowsOf, tmp_path: Path) -> None:
    columns = {
        "reversed": "reverse_sequence(items, least(size(items), 50))",
        "returned_or_none": "fill_empty_rows(returned, 'none')",
        "units": "lengths_tile(items, quantities)",
        "all_three": "reverse_sequence(fill_empty_rows(lengths_tile(items, quantities), 'none'), greatest(size(units), 1))",
    }

    def with_columns(history: Row) -> Row:
        items = history["items"]
        units = [item for item, quantity in zip(items, history["quantities"], strict=True) for _ in range(quantity)]
        return history | {
            "reversed": items[:50][::-1] + items[50:],
            "returned_or_none": history["returned"] or ["none"],
            "units": units,
            "all_three": units[::-1] or ["none"],
        }

    given = histories()
    pq.write_table(pa.Table.from_pylist(given), tmp_path / "histories.parquet")
    assert_customers(rows_of(["transform"], tmp_path / "histories.parquet", columns), map(with_columns, given))


SEQUENCES = ["sequences", "--key", "customer", "--order-by", "ts", "--collect", "item,qty", "--max-length", "50"]
PADDED = {"mask": "sequence_mask(size(item), 50)", "item": "pad_sequence(item, 50, '')"}
MANY_TASKS = {"spark.sql.files.maxPartitionBytes": "300k", "spark.sql.shuffle.partitions": "7"}


def last_purchases(ties: str) -> Any:
    """Nearly all purchases tie on customer and time. The column `line` is the row's number in the log."""
    query = f"""
        WITH lists AS (
            SELECT customer, list(item ORDER BY ts, {ties})[-50:] AS items, list(qty ORDER BY ts, {ties})[-50:] AS qty
            FROM read_parquet(?) WHERE customer IS NOT NULL GROUP BY customer)
        SELECT customer, list_resize(items, 50, '') AS item, qty, [i < len(items) FOR i IN range(50)] AS mask
        FROM lists ORDER BY customer"""
    return duckdb.execute(query, [str(PURCHASES)]).to_arrow_table().to_pylist()


def test_sequences_of_one_file(rows_of: RowsOf) -> None:
    assert_customers(rows_of(SEQUENCES, PURCHASES, PADDED), last_purchases("line"))


def test_sequences_of_many_files_and_tasks(rows_of: RowsOf, tmp_path: Path) -> None:
    table, pieces = pq.read_table(PURCHASES), tmp_path / "pieces"
    pieces.mkdir()
    # Each file is larger than the one before, and Spark starts with the largest.
    for number, (start, end) in enumerate(pairwise([0, 50_001, 200_003, len(table)])):
        pq.write_table(table[start:end], pieces / f"{number}.parquet", row_group_size=10_007)
    assert_customers(rows_of(SEQUENCES, pieces, PADDED, MANY_TASKS), last_purchases("line"))


def test_sequences_with_ties_by_value(rows_of: RowsOf, tmp_path: Path) -> None:
    scattered = tmp_path / "scattered.parquet"
    pq.write_table(pq.read_table(PURCHASES).sort_by("price"), scattered, row_group_size=30_000)
    rows = rows_of([*SEQUENCES, "--ties", "value"], scattered, PADDED, MANY_TASKS)
    assert_customers(rows, last_purchases("item, qty"))


def test_the_history_of_every_purchase(jobs: Jobs, tmp_path: Path) -> None:
    call = "history", "--key", "customer", "--order-by", "ts", "--at", "ts", "--collect", "item", "--max-length", "20"
    paths = "--input", PURCHASES, "--rows", PURCHASES, "--output", tmp_path / "out"
    jobs.run(*call, "--within", "60 days", *paths, settings=MANY_TASKS)
    query = """
        WITH log AS (SELECT line, customer, epoch(ts) AS time, item FROM read_parquet(?)),
        lists AS (
            SELECT visit.customer, visit.time, list(item ORDER BY log.time, line)[-20:] AS items
            FROM (SELECT DISTINCT customer, time FROM log) AS visit JOIN log USING (customer)
            WHERE log.time < visit.time AND log.time >= visit.time - 60 * 86400 GROUP BY ALL)
        SELECT count(*), count_if(history_item = coalesce(items, []))
        FROM log LEFT JOIN lists USING (customer, time) JOIN read_parquet(?) USING (line)"""
    assert duckdb.execute(query, [str(PURCHASES), f"{tmp_path}/out/*.parquet"]).fetchall() == [(541_909, 541_909)]


# Each kernel's SQL, and what it must give for one row's list.
KERNELS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "reverse": ("reverse_sequence({0}, size({0}))", lambda values: values and values[::-1]),
    "fill": ("fill_empty_rows({0}, NULL)", lambda values: values or [None]),
    "tile": (
        "lengths_tile({0}, transform({0}, (entry, position) -> position + 1))",
        lambda values: values and [entry for count, entry in enumerate(values, 1) for _ in range(count)],
    ),
}


def lists_in(fields: Iterable[pa.Field], rows: list[Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Each list at the top or inside structs: its name in SQL, and its value in each row."""
    for field in fields:
        name = prefix + "`" + field.name.replace("`", "``") + "`"
        values = [row and row[field.name] for row in rows]
        if pa.types.is_list(field.type):
            yield name, values
        elif pa.types.is_struct(field.type):
            yield from lists_in(field.type, values, name + ".")


def test_there_are_parquet_files() -> None:
    assert PARQUET_FILES


@pytest.mark.parametrize("file", PARQUET_FILES, ids=lambda file: file.name)
def test_every_file_is_read_as_pyarrow_reads_it(jobs: Jobs, tmp_path: Path, file: Path) -> None:
    expected = pq.read_table(file, coerce_int96_timestamp_unit="us")
    jobs.run("transform", "--input", file, "--output", tmp_path / "out")
    written = pq.read_table(tmp_path / "out")
    # As text, a NaN equals itself.
    assert repr(written.to_pylist()) == repr(expected.cast(written.schema).to_pylist())


@pytest.mark.parametrize("file", PARQUET_FILES, ids=lambda file: file.name)
def test_the_kernels_on_every_list(rows_of: RowsOf, file: Path) -> None:
    table, columns, expected = pq.read_table(file), {}, {}
    for number, (name, values) in enumerate(lists_in(table.schema, table.to_pylist())):
        for kernel, (sql, reference) in KERNELS.items():
            columns[f"{kernel}_{number}"] = sql.format(name)
            expected[f"{kernel}_{number}"] = [reference(each) for each in values]
    if not columns:
        pytest.skip("The file has no list.")
    # One small file is one task, which keeps the order of the rows.
    rows = rows_of(["transform"], file, columns)
    assert {column: [row[column] for row in rows] for column in columns} == expected
