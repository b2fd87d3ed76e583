"""DuckDB, from Parquet."""

import os
import re
import zlib

import duckdb  # type: ignore[import-not-found, unused-ignore]
from kernel_input import WIDTH
from worker import THREADS, Spelling, Spellings, Task, serve

# Spark keeps no order across files either, and DuckDB is faster without.
DATABASE = duckdb.connect(config={"threads": THREADS, "preserve_insertion_order": False})


def open_input(task: Task) -> None:
    DATABASE.read_parquet(f"{task.input}/*.parquet").create_view("input")


def write(query: str, task: Task) -> None:
    DATABASE.execute(f"COPY ({query}) TO ? (FORMAT parquet, COMPRESSION snappy, PER_THREAD_OUTPUT)", [task.output])


def job(task: Task, expression: str) -> Spellings:
    open_input(task)
    return {expression: Spelling(lambda: write(f"SELECT id, {expression} AS result FROM input", task))}


def table(task: Task, query: str) -> Spellings:
    """Reverses each column that the query marks as REVERSED."""
    open_input(task)
    spelled = re.sub(r"(\w+) REVERSED", r"list_reverse(\1[1:length]) || \1[length + 1:]", query)
    return {"list_reverse(x[1:length]) || x[length + 1:]": Spelling(lambda: write(spelled, task))}


def sequences(task: Task) -> Spellings:
    open_input(task)
    query = """
        SELECT id, list_reverse(max_by(item, time, 50)) AS result, list_reverse(max_by(price, time, 50)) AS prices
        FROM input GROUP BY id"""
    return {"max_by": Spelling(lambda: write(query, task))}


def history(task: Task) -> Spellings:
    for name, folder in zip(("events", "asking"), task.input.split(os.pathsep), strict=True):
        DATABASE.read_parquet(f"{folder}/*.parquet").create_view(name)
    by_join = """
        SELECT asking.id, "user", "at", coalesce(list_reverse(max_by(item, time, 50)), []) AS result,
          coalesce(list_reverse(max_by(price, time, 50)), []) AS prices
        FROM asking LEFT JOIN events ON events.id = "user" AND time < "at" GROUP BY ALL"""
    by_lists = """
        SELECT id, "user", "at", coalesce(items[greatest(1, n - 49):n], []) AS result,
          coalesce(prices[greatest(1, n - 49):n], []) AS prices
        FROM (
          SELECT *, len(list_filter(times, lambda time: time < "at")) AS n FROM asking LEFT JOIN (
            SELECT "user", [e.time FOR e IN events] AS times, [e.item FOR e IN events] AS items,
              [e.price FOR e IN events] AS prices
            FROM (SELECT id AS "user", list_sort(list({time: time, item: item, price: price})) AS events
              FROM events GROUP BY id)) USING ("user"))"""
    return {
        "range join, max_by": Spelling(lambda: write(by_join, task)),
        "join to sorted lists": Spelling(lambda: write(by_lists, task)),
    }


def gradients(task: Task) -> Spellings:
    open_input(task)
    sums = ", ".join(f"sum(gradient[{index + 1}])::FLOAT" for index in range(WIDTH))
    query = f"CREATE OR REPLACE TEMPORARY TABLE sums AS SELECT id, [{sums}] AS result FROM input GROUP BY id"

    def write_sums(_: object) -> str:
        write("FROM sums", task)
        return task.output

    return {"[sum(gradient[1])::FLOAT, ...]": Spelling(lambda: DATABASE.execute(query), write_sums)}


def bag(task: Task) -> Spellings:
    for name in ("bags", "vectors"):
        DATABASE.read_parquet(f"{task.input}/{name}/*.parquet").create_view(name)
    entries = "(SELECT id, unnest(ids) AS item FROM bags) AS entries"
    means = ", ".join(f"avg(x{index})::FLOAT" for index in range(32))
    columns = ", ".join(f"vector[{index + 1}] AS x{index}" for index in range(32))
    query = (
        f"SELECT id, [{means}] AS result FROM {entries}"
        f" JOIN (SELECT id AS item, {columns} FROM vectors) USING (item) GROUP BY id"
    )
    return {"unnest, join to 32 columns, avg": Spelling(lambda: write(query, task))}


def vocabulary(task: Task) -> Spellings:
    open_input(task)
    query = (
        "CREATE OR REPLACE TEMPORARY TABLE vocabulary AS SELECT list(item ORDER BY n DESC, item)"
        " FROM (SELECT item, count(*) AS n FROM (SELECT unnest(items) AS item FROM input) GROUP BY item)"
    )

    def digest(_: object) -> str:
        values = DATABASE.execute("FROM vocabulary").fetchall()[0][0]
        return str(zlib.crc32("".join(f"{value}\n" for value in values).encode()))

    return {"unnest, count, order": Spelling(lambda: DATABASE.execute(query), digest)}


if __name__ == "__main__":
    serve(
        duckdb.__version__,
        {
            "reverse job": lambda task: job(task, "list_reverse(items[1:length]) || items[length + 1:]"),
            "fill job": lambda task: job(task, "if(len(items) > 0, items, [0])"),
            "tile job": lambda task: job(
                task, "flatten(list_transform(list_zip(items, counts), lambda p: repeat([p[1]], p[2])))"
            ),
            "table, filter": lambda task: table(
                task,
                "SELECT id, country, score, seen, items REVERSED AS result, prices REVERSED AS prices,"
                " times REVERSED AS times FROM input WHERE score < 0.8",
            ),
            "table, all columns": lambda task: table(task, "SELECT *, items REVERSED AS result FROM input"),
            "table, structs": lambda task: table(
                task, "SELECT id, country, score, seen, events REVERSED AS result FROM input"
            ),
            "sequences": sequences,
            "history": history,
            "gradients": gradients,
            "bag": bag,
            "vocabulary": vocabulary,
        },
    )
