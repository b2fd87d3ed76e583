from __future__ import annotations

import gc
import pickle
from pathlib import Path

import pytest
from processes import connect_server, run
from pyspark.sql import SparkSession

from spark_ragged import EventLog, IndexedSlices, Vocabulary

pytestmark = pytest.mark.connect


@pytest.fixture
def other(spark: SparkSession) -> SparkSession:
    return SparkSession.builder.remote(f"sc://{spark.client._builder.endpoint}").create()


def test_only_a_vocabulary_moves_to_another_session(spark: SparkSession, other: SparkSession) -> None:
    vocabulary = Vocabulary.from_values(spark, [0])
    here, there = (IndexedSlices.of(each.range(1), "id", "id", [1]) for each in (spark, other))

    assert [vocabulary.encode(each.range(1), "id", "id").first().id for each in (other, spark)] == [2, 2]
    with pytest.raises(ValueError, match="belongs to another session"):
        here.add(there)
    with pytest.raises(ValueError, match="belongs to another session"):
        EventLog.of(spark.range(1), "id", "id").history(other.range(1), "id", "id")


def test_only_a_pickled_vocabulary_outlives_its_session(spark: SparkSession, other: SparkSession) -> None:
    lost, pickled = Vocabulary.from_values(other, [0]), pickle.dumps(Vocabulary.from_values(other, [0]))
    other.stop()

    assert pickle.loads(pickled).encode(spark.range(1), "id", "id").first().id == 2
    with pytest.raises(RuntimeError, match="pickle it before its session ends"):
        pickle.dumps(lost)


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
