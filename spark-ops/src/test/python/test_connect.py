from __future__ import annotations

import gc
from pathlib import Path

import pytest
from processes import connect_server, run
from pyspark import SparkContext
from pyspark.sql import SparkSession

from spark_ragged import IndexedSlices, Vocabulary

pytestmark = pytest.mark.connect


def test_the_client_has_no_jvm(spark: SparkSession) -> None:
    assert Vocabulary.fit(spark.range(1), "id").values() == [0]
    assert SparkContext._gateway is None


def test_a_vocabulary_moves_to_another_session(spark: SparkSession) -> None:
    vocabulary = Vocabulary.from_values(spark, [0])
    other = SparkSession.builder.remote(f"sc://{spark.client._builder.endpoint}").create()

    assert [vocabulary.encode(each.range(1), "id", "id").first().id for each in (other, spark)] == [2, 2]


def test_the_server_drops_what_the_client_is_done_with(spark: SparkSession) -> None:
    slices = IndexedSlices.of(spark.range(1), "id", "id", [1])
    name = slices.rows()._plan.ragged_result.name

    gc.collect()
    slices.norm()

    with pytest.raises(Exception, match="does not have a result"):
        spark.sql(f"SELECT index FROM ragged_result('{name}')").collect()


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
