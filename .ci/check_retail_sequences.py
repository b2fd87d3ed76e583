"""Compares the sequences job with plain Python, on each customer's last purchases at a real shop."""

import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from submit import Row, require_equal, run_job

LENGTH = 50
CALL = ["sequences", "--key", "customer", "--order-by", "ts", "--collect", "item,qty", "--max-length", str(LENGTH)]
COLUMNS = {"mask": f"sequence_mask(size(item), {LENGTH})", "item": f"pad_sequence(item, {LENGTH}, '')"}


def expected(purchases: list[Row]) -> list[Row]:
    """Nearly all purchases tie on customer and time, and then go by what is collected."""
    by_customer: dict[int, list[Row]] = {}
    for purchase in purchases:
        if purchase["customer"] is not None:
            by_customer.setdefault(purchase["customer"], []).append(purchase)
    rows = []
    for customer, history in sorted(by_customer.items()):
        last = sorted(history, key=lambda each: (each["ts"], each["item"].encode(), each["qty"]))[-LENGTH:]
        padding = LENGTH - len(last)
        rows.append(
            {
                "customer": customer,
                "item": [each["item"] for each in last] + [""] * padding,
                "qty": [each["qty"] for each in last],
                "mask": [True] * len(last) + [False] * padding,
            }
        )
    return rows


def main(log: Path) -> None:
    table = pq.read_table(log)
    wanted = expected(table.to_pylist())
    with tempfile.TemporaryDirectory() as scratch:
        scattered = Path(scratch, "scattered.parquet")
        pq.write_table(table.sort_by("price"), scattered, row_group_size=30_000)
        many_tasks = ["spark.sql.files.maxPartitionBytes=300k", "spark.sql.shuffle.partitions=7"]
        for source, settings in ((log, []), (scattered, many_tasks)):
            rows = sorted(run_job(CALL, source, COLUMNS, settings), key=lambda row: int(row["customer"]))
            require_equal("customers", len(rows), len(wanted))
            for row, other in zip(rows, wanted, strict=True):
                require_equal(f"customer {other['customer']} of {source.name}", row, other)
    print(f"{len(wanted)} customers agree under two partitionings.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
