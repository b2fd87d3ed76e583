"""The Java classes have their own tests. These check that each method reaches the right one, and how errors arrive."""

from __future__ import annotations

import gc
import pickle
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pytest
from pyspark.errors import IllegalArgumentException, QueryExecutionException
from pyspark.sql import DataFrame, SparkSession

from spark_ragged import EmbeddingTable, EventLog, IndexedSlices, Vocabulary


@pytest.fixture
def sent(spark: SparkSession) -> DataFrame:
    return spark.sql("VALUES (1, array(1D, 0D)), (1, array(2D, 4D)) AS t(id, g)")


@pytest.fixture
def slices(sent: DataFrame) -> IndexedSlices:
    return IndexedSlices.of(sent, "id", "g", np.array([2, 2]))


@pytest.fixture
def table(spark: SparkSession) -> EmbeddingTable:
    return EmbeddingTable.of(spark.sql("VALUES (0, array(1D, 0D)), (1, array(0D, 1D)) AS t(id, v)"), "id", "v", 2, 2)


def rows_of(rows: DataFrame) -> list[tuple[Any, ...]]:
    return sorted(map(tuple, rows.collect()))


def test_indexed_slices(spark: SparkSession, slices: IndexedSlices) -> None:
    assert slices.dense_shape() == (2, 2)
    assert rows_of(slices.scale(2).rows()) == [(1, [2, 0]), (1, [4, 8])]
    assert rows_of(slices.add(slices).rows()) == [(1, [6, 8])]
    assert rows_of(slices.average(np.int32(2)).rows()) == [(1, [1.5, 2])]
    assert rows_of(slices.clip_by_norm(2.5).rows()) == [(1, [1.5, 2])]
    assert rows_of(slices.to_dense()) == [(0, [0, 0]), (1, [3, 4])]
    assert rows_of(slices.to_sparse()) == [([1, 0], 3), ([1, 1], 4)]
    cells = spark.sql("VALUES (array(5000000000, 1), 7) AS t(at, number)")
    assert rows_of(IndexedSlices.from_sparse(cells, "at", "number", (2**40, 2)).rows()) == [(5_000_000_000, [0, 7])]


def test_embedding_table(spark: SparkSession, table: EmbeddingTable, slices: IndexedSlices) -> None:
    batch = spark.sql("VALUES (array(1, 0), array(3D, 1D), array(4D, 8D)) AS t(ids, w, g)")
    assert rows_of(table.lookup(batch, "ids", "out").select("out")) == [([[0, 1], [1, 0]],)]
    assert rows_of(table.bag(batch, "ids", "MEAN", "out", weights="w").select("out")) == [([0.25, 0.75],)]
    both = table.bag(batch, ["ids", "ids"], "sum", ("a", "b"), weights=["w", "g"])
    assert rows_of(both.select("a", "b")) == [([1, 3], [8, 4])]
    assert rows_of(table.bag_gradient(batch, "ids", "mean", "g", weights="w").rows()) == [(0, [1, 2]), (1, [3, 6])]
    assert rows_of(table.sgd(slices, 1).rows()) == [(0, [1, 0]), (1, [-3, -3])]
    stepped = table.adagrad(slices, 2, accumulator="a", initial_accumulator=9, epsilon=3).rows()
    assert rows_of(stepped.selectExpr("id", "v[1]", "a")) == [(0, 0, None), (1, 0, [18, 25])]


def test_padded_ids(spark: SparkSession, table: EmbeddingTable) -> None:
    batch = spark.sql("VALUES (array(1, 0, 7), array(true, true, false), array(4D, 8D), 0) AS t(ids, mask, g, one)")
    looked_up = table.lookup(batch, "ids", "out", padding_id=0, missing="skip")
    assert rows_of(looked_up.select("out")) == [([[0, 1], [0, 0], [0, 0]],)]
    assert rows_of(table.lookup_gradient(looked_up, "ids", "out", padding_id=0, missing="skip").rows()) == [(1, [0, 1])]
    assert rows_of(table.lookup(batch, "one", "out").select("out")) == [([1, 0],)]
    assert rows_of(table.bag(batch, "ids", "mean", "out", weights="mask", padding_id=0).select("out")) == [([0, 1],)]
    assert rows_of(table.bag_gradient(batch, "ids", "mean", "g", padding_id=0, missing="skip").rows()) == [(1, [4, 8])]


def test_event_log(spark: SparkSession) -> None:
    events = spark.sql("VALUES (1, 2, 'b', 20), (1, 1, 'a', 10), (NULL, 1, 'c', 30) AS t(user, time, item, price)")
    log = EventLog.of(events, key="user", order_by=("time", "price"))
    assert rows_of(log.sequences(["item", "price"])) == [(1, ["a", "b"], [10, 20])]
    assert rows_of(log.keeping_null_keys().sequences("item", max_length=1).select("item")) == [(["b"],), (["c"],)]


def test_history_and_future(spark: SparkSession) -> None:
    events = spark.sql("SELECT 1 AS user, id AS n, timestamp_seconds(id) AS time FROM range(5)")
    rows = events.where("n = 2")
    by_number, by_time = EventLog.of(events, "user", "n"), EventLog.of(events, "user", "time")
    results = [
        by_number.history(rows, at="n", collect="n"),
        by_number.history(rows, "n", ["n"], 9, within=1, inclusive=True, prefix="last_").select("last_n"),
        by_number.future(rows, "n", "n", 9, within=1.5),
        by_number.future(rows, "n", "n", 9, within=2**70),
        by_time.history(rows, "time", "n", 9, within=timedelta(seconds=2, microseconds=-1)),
    ]
    assert [result.first()[-1] for result in results] == [[0, 1], [1, 2], [2, 3], [2, 3, 4], [1]]
    with pytest.raises(TypeError, match="within must be a number or a timedelta"):
        by_time.history(rows, "time", "n", 9, within="7 days")


def test_vocabulary(spark: SparkSession, tmp_path: Path) -> None:
    words = spark.sql("VALUES array('é😀', 'b', 'é😀', 'c') AS t(words)")
    vocabulary = Vocabulary.fit(words, "words", max_size=4)
    assert (vocabulary.values(), vocabulary.size()) == (["é😀", "b"], 4)
    assert Vocabulary.fit(spark.range(2**62, 2**62 + 1), "id").values() == [2**62]
    decoded = vocabulary.decode(vocabulary.encode(words, "words", "ids"), "ids", "words")
    assert rows_of(decoded) == [(["é😀", "b", "é😀", None], [2, 3, 2, Vocabulary.UNKNOWN_ID])]
    both = vocabulary.encode(spark.sql("SELECT 'b' AS x, array('c') AS y"), ["x", "y"], ["x", "ids"])
    assert rows_of(both) == [(3, ["c"], [Vocabulary.UNKNOWN_ID])]
    with pytest.raises(ValueError, match="one output for each"):
        vocabulary.encode(words, ["words", "words"], "ids")
    assert vocabulary.decode(spark.range(1), "id", "word").first() == (Vocabulary.PADDING_ID, None)

    path = tmp_path / "a vocabulary.json"
    with pytest.raises(FileNotFoundError, match="a vocabulary.json"):
        Vocabulary.load(spark, path)
    path.write_text("{")
    with pytest.raises(OSError, match="is not a vocabulary, or is corrupt"):
        Vocabulary.load(spark, path)
    with pytest.raises(FileExistsError, match="already exists"):
        vocabulary.save(spark, path)
    vocabulary.save(spark, path, overwrite=True)
    assert {Vocabulary.load(spark, str(path))} == {vocabulary}
    assert vocabulary != Vocabulary.fit(words, "words")


def test_a_growing_vocabulary(spark: SparkSession) -> None:
    rows = spark.sql(
        "VALUES (array(struct('a' AS item), struct('b' AS item)), 'b', 'é😀', 3) AS t(events, target, new, n)"
    )
    first = Vocabulary.fit(rows, ["events.item", "target"], reserved=["[MASK]"])
    vocabulary = first.extend(rows, ["new", "target"], max_size=9)
    assert dict(zip(vocabulary.values(), vocabulary.counts())) == {"[MASK]": 0, "b": 3, "a": 1, "é😀": 1}
    assert [vocabulary.id_of(value) for value in ("[MASK]", "é😀", "z")] == [2, 5, Vocabulary.UNKNOWN_ID]
    assert Vocabulary.from_values(spark, vocabulary.values()) == vocabulary
    assert Vocabulary.from_values(spark, np.array([7, 2**62])).id_of(2**62) == 3
    assert Vocabulary.from_values(spark, np.array([7.0, 17850.0])).values() == [7, 17850]

    vocabulary.register(spark, "word_id")
    assert rows_of(rows.selectExpr("word_id(events.item)")) == [([4, 3],)]
    drawn = vocabulary.sample_negatives(rows, "n", 2, "n", "out", power=1).select("out.*").collect()[0]
    assert dict(zip(drawn.ids, drawn.probabilities)) == pytest.approx({4: 0.2, 5: 0.2})
    assert vocabulary.sample_negatives(rows, ["n"], 2, rows.n, "out", power=1).select("out.*").collect() == [drawn]


def test_a_pickled_vocabulary(spark: SparkSession) -> None:
    words = spark.range(100_000).selectExpr("concat('é😀', id) AS word")
    vocabulary = Vocabulary.fit(words, "word", reserved=["[MASK]"])
    pickled = pickle.dumps(vocabulary)

    program = "import pickle, sys; v = pickle.load(sys.stdin.buffer); print(v, v.id_of('[MASK]'), sum(v.counts()))"
    assert subprocess.check_output([sys.executable, "-c", program], input=pickled).split() == (
        f"{vocabulary} 2 100000".encode().split()
    )
    copy = pickle.loads(pickled)
    copy.register(spark, "copied_id")
    both = vocabulary.encode(words, "word", "id").selectExpr("count_if(id = copied_id(word) AND id > 2)")
    assert (copy, both.first()[0]) == (vocabulary, 100_000)
    with pytest.raises(IllegalArgumentException, match="type string"):
        copy.id_of(7)


def test_a_result_lives_as_long_as_what_is_made_of_it(spark: SparkSession, table: EmbeddingTable) -> None:
    batch = spark.sql("SELECT array(1) AS ids").cache()
    derived = table.bag(batch, "ids", "sum", "out").select(batch.ids, "out")
    queried = spark.sql("SELECT * FROM {rows}", rows=Vocabulary.fit(batch, "ids").encode(batch, "ids", "ids"))

    gc.collect()
    table.rows()

    assert (rows_of(derived), rows_of(queried)) == ([([1], [0, 1])], [([2],)])
    assert batch.storageLevel.useMemory
    assert [view.name for view in spark.catalog.listTables() if "ragged" in view.name] == []


def test_bad_data_in_any_query_is_the_first_line(spark: SparkSession, table: EmbeddingTable) -> None:
    ids = spark.range(7, 8).selectExpr("array(id) AS ids")
    with pytest.raises(IllegalArgumentException, match=r"^reverse_sequence: length is 5"):
        ids.selectExpr("reverse_sequence(ids, 5)").collect()
    with pytest.raises(IllegalArgumentException, match=r"^EmbeddingTable: [^\n]*7"):
        table.bag(ids, "ids", "sum", "out").collect()


@pytest.mark.parametrize("source", ["ragged-arrow", "ragged-tfrecord", "ragged-parquet"])
def test_a_damaged_file_is_the_first_line(spark: SparkSession, tmp_path: Path, source: str) -> None:
    spark.range(0, 100, 1, 2).write.format(source).mode("overwrite").save(str(tmp_path))
    damaged = min(tmp_path.glob("part-*"))
    damaged.write_bytes(damaged.read_bytes()[:30])
    damaged.with_name(f".{damaged.name}.crc").unlink()
    first_line = rf"^(?!\[FAILED)[^\n]*{damaged.name}"

    with pytest.raises(IllegalArgumentException, match=first_line):
        spark.read.load(str(tmp_path), source, mergeSchema=True).collect()
    with pytest.raises(QueryExecutionException, match=first_line):
        spark.read.load(str(tmp_path), source, "id bigint").collect()
    with pytest.raises(RuntimeError, match=first_line):
        Vocabulary.fit(spark.read.load(str(tmp_path), source, "id bigint"), "id")


def test_javas_refusals_arrive_as_one_sentence(sent: DataFrame) -> None:
    with pytest.raises(
        IllegalArgumentException, match=r"^IndexedSlices: there is no column 'x'; the columns are id, g"
    ):
        IndexedSlices.of(sent, "x", "g", [2, 2])
    with pytest.raises(Exception, match=r"^[^\n]*IndexedSlices: index 1 is outside \[0, 1\)"):
        IndexedSlices.of(sent, "id", "g", [1, 2]).norm()
    with pytest.raises(RuntimeError, match=r"^[^\n]*NULL[^\n]*$"):
        IndexedSlices.of(sent.selectExpr("id", "array(1D, NULL) AS g"), "id", "g", [2, 2]).norm()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda rows, _: IndexedSlices.of([], "id", "g", [2]), TypeError, "rows must be a DataFrame, not a list"),
        (lambda rows, _: IndexedSlices.of(rows, rows.id, "g", [2]), TypeError, "indices must be the name of a column"),
        (lambda rows, _: IndexedSlices.of(rows, "id", "g", 2), TypeError, "dense_shape must be a list"),
        (lambda rows, _: IndexedSlices.of(rows, "id", "g", [1e9]), TypeError, r"dense_shape\[0\] must be a whole"),
        (lambda rows, _: EmbeddingTable.of(rows, "id", "g", 2, 2**31), ValueError, "width is 2147483648"),
        (lambda rows, table: table.bag(rows, "id", "median", "out"), ValueError, "combiner is 'median'"),
        (lambda rows, table: table.sgd(rows, 0.1), TypeError, "gradient must be IndexedSlices, not a DataFrame"),
        (lambda rows, table: table.lookup(rows, "id", "out", missing="drop"), ValueError, "missing is 'drop'"),
        (lambda rows, _: Vocabulary.fit(rows, "id", reserved="[MASK]"), TypeError, "reserved must be a list"),
        (lambda rows, _: Vocabulary.from_values(rows.sparkSession, [0.5]), TypeError, "each of values must be"),
        (lambda rows, _: Vocabulary.load("path", rows), TypeError, "spark must be a SparkSession"),
    ],
)
def test_wrong_arguments_are_named(
    sent: DataFrame, table: EmbeddingTable, call: Callable[..., object], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        call(sent, table)
