"""The input, a call of each job, and the result that DuckDB expects of it."""

import json
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from cluster.outputs import assert_rows

# Among a job's arguments, this stands for the folder of the input.
INPUT = "INPUT"
FILES = 6
ROWS_IN_A_FILE = 20_000
# Every key occurs in several files. Sums of sixty-fourths are exact in any order.
EVENTS = f"""
    SELECT id,
           if(id % 97 = 0, NULL, hash(id, 1) % 20000)::BIGINT AS user,
           (hash(id, 2) % 50)::BIGINT AS time,
           (hash(id, 3) % 1000000)::BIGINT AS item,
           if(id % 89 = 0, NULL, [(hash(id * 31 + i) % 1000000)::BIGINT FOR i IN range(id % 13)]) AS items,
           (hash(id, 4) % 20000)::BIGINT AS slot,
           [((hash(id * 37 + i) % 20000)::BIGINT / 64 - 150)::FLOAT FOR i IN range(8)] AS gradient
    FROM range({FILES * ROWS_IN_A_FILE}) AS ids(id)"""


@dataclass(frozen=True)
class Job:
    arguments: tuple[str, ...]
    expected: str
    output_format: str | None = "parquet"
    aggregates: bool = False


def transform(output_format: str) -> Job:
    return Job(
        (
            *("transform", "--select", "id,items"),
            *("--with", "items=fill_empty_rows(items, 7)", "--with", "items=reverse_sequence(items, size(items))"),
            # Small row groups and batches reach the file while the task still has rows to write.
            *("--write-option", "parquet.block.row.count.limit=2000", "--write-option", "batchRows=2000"),
        ),
        "SELECT id, if(len(items) > 0, list_reverse(items), [7]) AS items FROM events",
        output_format,
    )


# The ids ascend with the files and their rows, which is the order of events that tie.
SEQUENCES = Job(
    ("sequences", "--key", "user", "--order-by", "time", "--collect", "item,id", "--max-length", "8"),
    """SELECT user, list(item ORDER BY time, id)[-8:] AS item, list(id ORDER BY time, id)[-8:] AS id
       FROM events WHERE user IS NOT NULL GROUP BY user""",
    aggregates=True,
)
HISTORY = Job(
    (
        *("history", "--rows", INPUT, "--key", "user", "--order-by", "time", "--at", "time"),
        *("--collect", "item", "--max-length", "3", "--select", "id,history_item"),
    ),
    """SELECT asking.id, coalesce(list(event.item ORDER BY event.time, event.id) FILTER (event.id >= 0), [])[-3:]
              AS history_item
       FROM events AS asking LEFT JOIN events AS event ON event.user = asking.user AND event.time < asking.time
       GROUP BY asking.id""",
)
GRADIENTS = Job(
    ("aggregate-gradients", "--indices", "slot", "--values", "gradient"),
    f"""SELECT slot AS index, [{", ".join(f"sum(gradient[{i + 1}])::FLOAT" for i in range(8))}] AS value
        FROM events GROUP BY slot""",
    aggregates=True,
)
DESCRIBE = Job(
    ("describe", "--json"),
    """SELECT name, count(*) - count(n) AS null_rows, count(*) FILTER (n = 0) AS empty_rows,
              sum(n)::BIGINT AS entries, min(n) AS min, max(n) AS max
       FROM (SELECT 'items' AS name, len(items) AS n FROM events
             UNION ALL SELECT 'gradient', len(gradient) FROM events)
       GROUP BY name ORDER BY name DESC""",
    output_format=None,
)


class Input:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._database = duckdb.connect()
        self._database.sql(f"CREATE TABLE events AS {EVENTS}")
        events = self.query("FROM events")
        folder.mkdir()
        for number in range(FILES):
            rows = events.slice(number * ROWS_IN_A_FILE, ROWS_IN_A_FILE)
            pq.write_table(rows, folder / f"events-{number}.parquet", row_group_size=2000)

    def query(self, sql: str) -> pa.Table:
        return self._database.sql(sql).to_arrow_table()

    def assert_result(self, job: Job, output: Path, printed: str, remarks: list[str]) -> None:
        """Checks the rows of a run, and the counts that it gave."""
        expected = self.query(job.expected)
        if job.output_format is None:
            columns = json.loads(printed)["columns"]
            figures = [{name: column[name] for name in expected.column_names} for column in columns]
            assert figures == expected.to_pylist()
            summary = f"Described 2 list columns of {FILES * ROWS_IN_A_FILE:,} rows"
        else:
            assert_rows(output, job.output_format, expected)
            summary = f"Wrote {len(expected):,} rows to {output} as {job.output_format}"
        assert remarks[-1].rpartition(" in ")[0] == summary
        if job is SEQUENCES:
            null_keys = len(self.query("FROM events WHERE user IS NULL"))
            counts = [remark.partition(";")[0] for remark in remarks if "NULL key" in remark]
            assert counts == [f"Left out {null_keys} rows with a NULL key"]
