"""Compares the sequences job with DuckDB, on each customer's last purchases at a real shop."""

import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from submit import Row, require_equal, run_job

LENGTH = 50
CALL = ["sequences", "--key", "customer", "--order-by", "ts", "--collect", "item,qty", "--max-length", str(LENGTH)]
COLUMNS = {"mask": f"sequence_mask(size(item), {LENGTH})", "item": f"pad_sequence(item, {LENGTH}, '')"}


def expected(log: Path, ties: str) -> list[Row]:
    """Nearly all purchases tie on customer and time."""
    query = f"""
        WITH lists AS (
            SELECT customer, list(item ORDER BY ts, {ties})[-{LENGTH}:] AS items,
                   list(qty ORDER BY ts, {ties})[-{LENGTH}:] AS qty
            FROM read_parquet(?) WHERE customer IS NOT NULL GROUP BY customer)
        SELECT customer, list_resize(items, {LENGTH}, '') AS item, qty, [i < len(items) FOR i IN range({LENGTH})] AS mask
        FROM lists ORDER BY customer"""
    rows: list[Row] = duckdb.execute(query, [str(log)]).to_arrow_table().to_pylist()
    return rows


def main(log: Path) -> None:
    """The column `line` is the row's number in the log."""
    table = pq.read_table(log)
    by_line, by_value = expected(log, "line"), expected(log, "item, qty")
    with tempfile.TemporaryDirectory() as scratch:
        pieces, scattered = Path(scratch, "pieces"), Path(scratch, "scattered.parquet")
        pieces.mkdir()
        # Each file is larger than the one before, and Spark starts with the largest.
        for number, (start, end) in enumerate(pairwise([0, 50_001, 200_003, len(table)])):
            pq.write_table(table[start:end], pieces / f"{number}.parquet", row_group_size=10_007)
        pq.write_table(table.sort_by("price"), scattered, row_group_size=30_000)
        many_tasks = ["spark.sql.files.maxPartitionBytes=300k", "spark.sql.shuffle.partitions=7"]
        for source, options, settings, wanted in (
            (log, [], [], by_line),
            (pieces, [], many_tasks, by_line),
            (scattered, ["--ties", "value"], many_tasks, by_value),
        ):
            rows = sorted(run_job(CALL + options, source, COLUMNS, settings), key=lambda row: int(row["customer"]))
            require_equal("customers", len(rows), len(wanted))
            for row, other in zip(rows, wanted, strict=True):
                require_equal(f"customer {other['customer']} of {source.name}", row, other)
    print(f"{len(by_line)} customers agree under two partitionings, and with ties by value.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
