"""Compares the three kernels with plain Python, on each customer's purchases at a real shop."""

import sys
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from submit import Row, require_equal, transform

COLUMNS = {
    "reversed": "reverse_sequence(items, least(size(items), 50))",
    "returned_or_none": "fill_empty_rows(returned, 'none')",
    "units": "lengths_tile(items, quantities)",
    "all_three": "reverse_sequence(fill_empty_rows(lengths_tile(items, quantities), 'none'), greatest(size(units), 1))",
}


def expected(history: Row) -> Row:
    """The history with COLUMNS added, without Spark."""
    items = history["items"]
    units = [item for item, quantity in zip(items, history["quantities"], strict=True) for _ in range(quantity)]
    return history | {
        "reversed": items[:50][::-1] + items[50:],
        "returned_or_none": history["returned"] or ["none"],
        "units": units,
        "all_three": units[::-1] or ["none"],
    }


def histories(purchases: Path) -> dict[int, Row]:
    """What each customer bought and returned, in order. A negative quantity is a return."""
    by_customer: dict[int, Row] = {}
    table = pq.read_table(purchases, columns=["line", "customer", "item", "qty"])
    for purchase in table.drop_null().sort_by("line").to_pylist():
        customer = purchase["customer"]
        history = by_customer.setdefault(
            customer, {"customer": customer, "items": [], "quantities": [], "returned": []}
        )
        if purchase["qty"] < 0:
            history["returned"].append(purchase["item"])
        else:
            history["items"].append(purchase["item"])
            history["quantities"].append(purchase["qty"])
    return by_customer


def main(purchases: Path) -> None:
    by_customer = histories(purchases)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "histories.parquet")
        pq.write_table(pa.Table.from_pylist(list(by_customer.values())), source)
        rows = transform(source, COLUMNS)
    require_equal("customers", sorted(row["customer"] for row in rows), sorted(by_customer))
    for row in rows:
        for name, value in expected(by_customer[row["customer"]]).items():
            require_equal(f"{name} of customer {row['customer']}", row[name], value)
    print(f"{len(rows)} customers agree.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
