"""The jobs and the functions on tables of Hive's catalog, of Delta and of Iceberg."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from commands import BUNDLE, EXAMPLES, ROOT, SUBMIT, code_blocks, run
from jvm import spark_session
from pyspark.sql import DataFrame, SparkSession

LIBRARIES = [
    "io.delta:delta-spark_4.1_2.13:4.1.0",
    "io.delta:delta-storage:4.1.0",
    "org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0",
]
EXTENSIONS = [
    "io.delta.sql.DeltaSparkSessionExtension",
    "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "io.sparkragged.RaggedExtensions",
]
EVENTS = EXAMPLES / "events.jsonl"
LISTS = ("--key", "user", "--order-by", "time", "--collect", "item,time")
HISTORIES = {"ada": [11, 12, 13], "bo": [31], "cy": [21, 22]}
CATALOGS = {"delta": "spark_catalog.default", "iceberg": "lake.shop"}

each_format = pytest.mark.parametrize("source", CATALOGS)


@pytest.fixture(scope="module")
def lake(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    folder = tmp_path_factory.mktemp("lake")
    for library in LIBRARIES:
        copy = ("dependency:copy", f"-Dartifact={library}", f"-DoutputDirectory={folder / 'jars'}")
        run("./mvnw", "-B", "-q", "-N", *copy, cwd=ROOT)
    settings = {
        "spark.jars": ",".join(map(str, [BUNDLE, *folder.glob("jars/*")])),
        "spark.sql.extensions": ",".join(EXTENSIONS),
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type": "hadoop",
        "spark.sql.catalog.lake.warehouse": str(folder / "iceberg"),
        "spark.sql.shuffle.partitions": "2",
        "spark.databricks.delta.snapshotPartitions": "1",
    }
    with spark_session(folder, settings) as spark:
        yield spark


def job(spark: SparkSession, *arguments: object, status: int = 0) -> str:
    """Runs a job on the session's own Spark, and returns its last line."""
    gateway: Any = spark.sparkContext._gateway
    jvm = gateway.jvm
    words = gateway.new_array(jvm.String, len(arguments))
    for position, argument in enumerate(arguments):
        words[position] = str(argument)
    # The job takes an object that gives it its Spark, which Python could implement only with a callback server.
    invoke, jobs = jvm.java.lang.invoke, jvm.io.sparkragged.internal.job
    anything = jvm.Object._java_lang_class
    session = invoke.MethodHandles.dropArguments(
        invoke.MethodHandles.constant(anything, spark._jsparkSession), 0, [anything]
    )
    starter = invoke.MethodHandleProxies.asInterfaceInstance(jobs.SparkStarter._java_lang_class, session)
    outcome = jobs.Main.run(words, starter, jvm.System.out, jvm.System.err)
    assert outcome.status() == status, outcome.lastLine()
    return str(outcome.lastLine())


def histories(rows: DataFrame) -> dict[str, list[int]]:
    return {row.user: row.item for row in rows.collect()}


@each_format
def test_a_daily_run_by_name(lake: SparkSession, source: str) -> None:
    events, latest = f"{CATALOGS[source]}.events", f"{CATALOGS[source]}.latest"
    written = job(lake, "transform", "--input", EVENTS, "--output-table", events, "--output-format", source)
    day = ("sequences", "--input-table", events, *LISTS, "--output-table", latest)

    job(lake, *day, "--where", "time < '2026-03-02'", "--output-format", source)
    job(lake, *day, "--where", "time >= '2026-03-02'", "--previous-table", latest, "--overwrite")

    in_place = ("transform", "--input-table", latest, "--output-table", latest, "--overwrite")
    assert "--where" in job(lake, *in_place, "--where", "user = 'bo'", status=2)
    assert "holds the input" in job(lake, *day[:-1], events, "--previous-table", latest, "--overwrite", status=2)
    assert written.startswith("Wrote 6 rows")
    assert histories(lake.table(latest)) == HISTORIES
    assert lake.sql(f"DESCRIBE EXTENDED {latest}").where(f"data_type = '{source}'").count() == 1


@each_format
def test_a_table_by_path_is_replaced_by_a_version(lake: SparkSession, source: str, tmp_path: Path) -> None:
    table, bad = tmp_path / "table", tmp_path / "bad"
    job(lake, "transform", "--input", EVENTS, "--output", table, "--output-format", source, "--partition-by", "user")
    in_place = ("--input", table, "--output", table, "--overwrite")
    failing = ("--with", "pair=reverse_sequence(array(1, 2), quantity)")

    assert "--where" in job(lake, "transform", *in_place, "--where", "user = 'bo'", status=2)
    assert "reverse_sequence" in job(lake, "transform", *in_place, *failing, status=1)
    assert "5 good, 1 bad" in job(lake, "transform", *in_place, *failing, "--bad-rows", bad)
    job(lake, "sequences", *in_place, *LISTS)

    assert histories(lake.read.format(source).load(str(table))) == HISTORIES | {"cy": [22]}
    assert [row.item for row in lake.read.parquet(str(bad)).collect()] == [21]


@each_format
def test_update_and_merge_call_the_functions(lake: SparkSession, source: str) -> None:
    table = f"{CATALOGS[source]}.baskets"
    baskets = "SELECT * FROM VALUES ('ada', array(1, 2, 3)), ('bo', array(4)) AS baskets(user, item)"
    lake.sql(f"CREATE TABLE {table} USING {source} AS {baskets}")

    # The call would fail on the row that the condition leaves out.
    lake.sql(f"UPDATE {table} SET item = reverse_sequence(item, 2) WHERE size(item) > 1")
    lake.sql(
        f"""MERGE INTO {table} old
        USING (SELECT user, collect_sequence(item, time) item
               FROM VALUES ('ada', 8, 2), ('ada', 7, 1), ('cy', 9, 1) AS events(user, item, time) GROUP BY user) new
        ON old.user = new.user
        WHEN MATCHED THEN UPDATE SET item = slice_sequence(concat(old.item, new.item), -4)
        WHEN NOT MATCHED THEN INSERT (user, item) VALUES (new.user, pad_sequence(new.item, 2, 0))"""
    )

    assert histories(lake.table(table)) == {"ada": [1, 3, 7, 8], "bo": [4], "cy": [9, 0]}


def test_the_manuals_command_uses_the_catalog_of_spark_sql(working_folder: Path) -> None:
    setup = f"""CREATE DATABASE shop;
        CREATE TABLE shop.events USING parquet PARTITIONED BY (day) AS SELECT *, date(time) day FROM json.`{EVENTS}`;
        CREATE TABLE shop.histories (user string) USING parquet"""
    run("spark-sql", "--master", "local[2]", "-e", setup)
    _, _, *words = shlex.split(code_blocks(ROOT / "docs/tables.md", "sh")[0].replace("\\\n", ""))

    run(*SUBMIT, BUNDLE, *words, "--overwrite", last_line="Wrote 3 rows to the table shop.histories in * s.")

    rows = run("spark-sql", "--master", "local[2]", "-e", "SELECT * FROM shop.histories ORDER BY user").stdout
    assert rows.split() == ["ada", "[11,12]", "bo", "[31]", "cy", "[22]"]
