from __future__ import annotations

from pathlib import Path

import pytest
from processes import connect_server, run
from pyspark.sql import SparkSession

from spark_ragged import EmbeddingTable, IndexedSlices, Vocabulary

pytestmark = pytest.mark.connect


def test_the_dataframe_operations_say_that_they_need_classic_spark(spark: SparkSession) -> None:
    rows = spark.range(1)
    for call in (
        lambda: IndexedSlices.of(rows, "id", "id", [1]),
        lambda: EmbeddingTable.of(rows, "id", "id", 1, 1),
        lambda: Vocabulary.fit(rows, "id"),
        lambda: Vocabulary.load(spark, "vocabulary.json"),
    ):
        with pytest.raises(NotImplementedError, match="Spark Connect client cannot reach"):
            call()


def test_a_server_without_the_bundle_is_named_as_the_cause(tmp_path: Path) -> None:
    program = """
from pyspark.sql import SparkSession
from spark_ragged import BundleError, functions as R

spark = SparkSession.builder.getOrCreate()
try:
    R.row_lengths("lists")
except BundleError as error:
    print(error)
"""
    with connect_server() as url:
        assert "Start the server with --jars BUNDLE" in run(tmp_path, program, SPARK_REMOTE=url)
