from __future__ import annotations

import inspect
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from spark_ragged import functions as R

OPTIONS = {"seq_axis", "batch_axis", "side", "keep", "op", "rank", "max_length"}


def split_arguments(sql: str) -> list[str]:
    arguments, depth = [""], 0
    for character in sql:
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += character
    return arguments


@pytest.mark.parametrize("name", R.__all__)
def test_a_call_by_keywords_and_column_names_equals_its_sql(spark: SparkSession, name: str) -> None:
    description = "\n".join(row[0] for row in spark.sql(f"DESCRIBE FUNCTION EXTENDED {name}").collect())
    usage = re.search(rf"Usage: {name}\((.*?)\) - ", description)
    example = re.search(rf"> SELECT {name}\((.*?)\)(?: FROM (.*))?;", description)
    assert usage and example
    parameters = re.findall(r"(?:^|, )(\w+)", usage[1])
    assert list(inspect.signature(getattr(R, name)).parameters) == parameters

    given = dict(zip(parameters, split_arguments(example[1])))
    rows = spark.sql(example[2] or "VALUES 0").selectExpr(*(f"{sql} AS `{key}`" for key, sql in given.items()))
    arguments = {
        key: F.expr(sql) if key in OPTIONS else F.col(key) if key in ("default", "pad", "mask") else key
        for key, sql in given.items()
    }
    in_sql = ", ".join(sql if key in OPTIONS else f"`{key}`" for key, sql in given.items())
    both = rows.select(getattr(R, name)(**arguments).alias("python"), F.expr(f"{name}({in_sql})").alias("sql"))

    assert both.schema["python"].dataType == both.schema["sql"].dataType
    [(python, sql)] = both.collect()
    assert python == sql
    assert python is not None


def test_a_string_is_a_column_but_text_as_a_fill_value_or_an_option(spark: SparkSession) -> None:
    rows = spark.sql("SELECT array('a') AS items, 2 AS n, 'column' AS pad, 'right' AS left")
    padded = rows.select(R.pad_sequence("items", "n", "pad", side="left"), R.pad_sequence("items", 2, F.col("pad")))
    assert tuple(padded.collect()[0]) == (["pad", "a"], ["a", "column"])


def test_none_is_null_but_leaves_out_an_optional_argument(spark: SparkSession) -> None:
    results = spark.range(1).select(
        R.pad_sequence([1], 2, None), R.reverse_sequence([1], None), R.segment_sum([1], [1], num_segments=None)
    )
    assert tuple(results.collect()[0]) == ([1, None], None, [0, 1])


def test_optional_arguments_reach_their_places(spark: SparkSession) -> None:
    results = spark.range(1).select(
        R.pad_sequence([1, 2, 3], 2, 0, keep="last"),
        R.segment_reduce([1], [0], "SUM", 3),
        R.reverse_sequence(tensor=[[1, 2], [3, 4]], lengths=[2, 1], seq_axis=0, batch_axis=1),
    )
    assert tuple(results.collect()[0]) == ([2, 3], [1, 0, 0], [[3, 2], [1, 4]])


def test_an_argument_can_follow_one_that_is_left_out(spark: SparkSession) -> None:
    rows = spark.sql("SELECT array(7, 8, 9) AS items, CAST(NULL AS int) AS missing")
    examples = R.next_item_examples("items", 1, last=1)
    masked = R.random_mask("items", 0.1, 0, 1, skip=[7, 8], keep_rate=1.0)
    assert tuple(rows.select(examples["target"], masked["labels"]).collect()[0]) == ([9], [9])
    assert rows.select(R.collect_sequence("missing", "items", ignore_nulls=True)).collect()[0][0] == []
    assert rows.select(R.hash_bucket("items", 5)).columns == ["hash_bucket(items, 5)"]


def test_two_names_of_one_parameter_are_refused() -> None:
    with pytest.raises(TypeError, match="lengths is another name for length"):
        R.reverse_sequence("items", length=1, lengths=[1])


def test_a_wrong_constant_fails_at_analysis(spark: SparkSession) -> None:
    with pytest.raises(AnalysisException, match="pad_sequence: .*middle"):
        spark.range(1).select(R.pad_sequence([1], 2, 0, side="middle")).collect()


def test_bad_data_fails_the_query_but_not_the_twin(spark: SparkSession) -> None:
    rows = spark.range(2, 4, numPartitions=1)
    assert [row[0] for row in rows.select(R.try_reverse_sequence([1, 2], "id")).collect()] == [[2, 1], None]
    with pytest.raises(Exception, match="reverse_sequence: .*3"):
        rows.select(R.reverse_sequence([1, 2], "id")).collect()


def test_calls_run_in_batches_and_not_in_python(spark: SparkSession, capsys: pytest.CaptureFixture[str]) -> None:
    spark.range(9).select(R.lengths_tile("id", "id")).explain()
    plan = capsys.readouterr().out
    assert "RaggedProject" in plan
    assert "Python" not in plan


def test_another_thread_can_call(spark: SparkSession) -> None:
    with ThreadPoolExecutor(1) as pool:
        rows = pool.submit(lambda: spark.range(1).select(R.lengths_tile("id", 2)).collect()).result()
    assert rows[0][0] == [0, 0]
