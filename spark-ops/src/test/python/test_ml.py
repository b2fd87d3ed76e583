"""The stages for Spark ML, and its vectors as slices."""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Any

import pytest
from processes import run
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.evaluation import RegressionEvaluator
from pyspark.ml.feature import SQLTransformer, Tokenizer
from pyspark.ml.linalg import Vectors
from pyspark.ml.tuning import CrossValidator, CrossValidatorModel, ParamGridBuilder
from pyspark.sql import DataFrame, SparkSession

from spark_ragged import Vocabulary
from spark_ragged import functions as R
from spark_ragged.ml import VocabularyIndexer, VocabularyIndexerModel

SAMPLE = Path(__file__).parent.parent / "resources" / "ml" / "version-1"
TEXTS = "VALUES 'tea jam tea', 'egg jam tea' AS t(text)"


def pipeline() -> Pipeline:
    indexer = VocabularyIndexer(inputCol="items", outputCol="ids", minCount=2, reserved=["[MASK]"])
    return Pipeline(stages=[Tokenizer(inputCol="text", outputCol="items"), indexer])


def test_a_pipeline_saves_before_and_after_its_fit(spark: SparkSession, tmp_path: Path) -> None:
    texts, path = spark.sql(TEXTS), str(tmp_path / "saved")
    pipeline().save(path)
    Pipeline.load(path).fit(texts).write().overwrite().save(path)
    model = PipelineModel.load(path)

    assert [row.ids for row in model.transform(texts).collect()] == [[3, 4, 3], [1, 4, 3]]
    assert model.stages[1].vocabulary.counts() == [0, 3, 2]
    assert model.stages[1].getMinCount() == 2


@pytest.mark.classic
def test_a_fresh_process_loads_a_pipeline(spark: SparkSession, tmp_path: Path) -> None:
    pipeline().fit(spark.sql(TEXTS)).save(str(tmp_path / "saved"))
    program = """
import spark_ragged
from pyspark.ml import PipelineModel
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
print(PipelineModel.load("saved").transform(spark.sql("SELECT 'jam ham' AS text")).first().ids)
"""
    assert run(tmp_path, program).strip() == "[4, 1]"


def test_a_cross_validator_tunes_it(spark: SparkSession, tmp_path: Path) -> None:
    rows = spark.range(0, 20, 1, 1).selectExpr("7 AS item", "3D AS label")
    indexer = VocabularyIndexer(inputCol="item", outputCol="id")
    predictor = SQLTransformer(statement="SELECT label, double(id) AS prediction FROM __THIS__")
    validator = CrossValidator(
        estimator=Pipeline(stages=[indexer, predictor]),
        estimatorParamMaps=ParamGridBuilder()
        .baseOn({indexer.minCount: 2})
        .addGrid(indexer.reserved, [[], [-1]])
        .build(),
        evaluator=RegressionEvaluator(),
        numFolds=2,
        seed=1,
    )
    validator.fit(rows).save(str(tmp_path / "tuned"))
    tuned = CrossValidatorModel.load(str(tmp_path / "tuned"))

    assert tuned.avgMetrics == [1.0, 0.0]
    assert tuned.bestModel.stages[0].vocabulary.values() == [-1, 7]
    assert tuned.getEstimatorParamMaps() == validator.getEstimatorParamMaps()
    assert not indexer.isSet("reserved")


def test_a_model_is_made_of_a_vocabulary_and_overwritten_only_when_asked(spark: SparkSession, tmp_path: Path) -> None:
    path = str(tmp_path / "saved")
    VocabularyIndexerModel(Vocabulary.from_values(spark, [1])).save(path)
    model = VocabularyIndexerModel(Vocabulary.from_values(spark, [5, 0]), inputCol="id")
    with pytest.raises(Exception, match="already exists"):
        model.save(path)
    model.write().overwrite().save(path)
    VocabularyIndexerModel.load(path).write().overwrite().save(path)

    loaded = VocabularyIndexerModel.load(path)
    assert loaded.transform(spark.range(1)).first().asDict() == {"id": 0, f"{model.uid}__output": 3}
    assert loaded.transform(spark.range(1), {model.outputCol: "id"}).first().asDict() == {"id": 3}


def test_the_sample_that_java_saved_loads(spark: SparkSession, tmp_path: Path) -> None:
    model = VocabularyIndexerModel.load(str(SAMPLE))
    assert model.transform(spark.sql("SELECT array('jam', 'egg') AS items")).first().ids == [4, 1]
    assert (model.uid, model.getMinCount(), model.getReserved()) == ("items", 2, ["[MASK]"])

    with pytest.raises(OSError, match="not a VocabularyIndexer$"):
        VocabularyIndexer.load(str(SAMPLE))
    part = shutil.copytree(SAMPLE, tmp_path / "newer") / "metadata" / "part-00000"
    part.write_text(part.read_text().replace('"formatVersion":1', '"formatVersion":2'))
    with pytest.raises(OSError, match="upgrade spark-ragged"):
        VocabularyIndexerModel.load(str(tmp_path / "newer"))


@pytest.mark.classic
def test_stages_cross_between_the_languages(spark: SparkSession, tmp_path: Path) -> None:
    indexer = VocabularyIndexer(inputCol="id", maxSize=4, reserved=[-1])
    indexer.fit(spark.range(3)).save(str(tmp_path / "model"))
    indexer.save(str(tmp_path / "indexer"))
    java: Any = spark._jvm.io.sparkragged.ml

    model = java.VocabularyIndexerModel.load(str(tmp_path / "model"))
    assert (list(model.vocabulary().values()), model.getOutputCol()) == ([-1, 0], indexer.getOutputCol())
    java.VocabularyIndexer.load(str(tmp_path / "indexer")).save(str(tmp_path / "again"))
    assert VocabularyIndexer.load(str(tmp_path / "again")).extractParamMap() == indexer.extractParamMap()


@pytest.mark.classic
def test_pipelines_cross_between_the_languages(spark: SparkSession, tmp_path: Path) -> None:
    texts, java, original = spark.sql(TEXTS), spark._jvm.org.apache.spark.ml, pipeline()
    original.save(str(tmp_path / "unfitted"))
    java.Pipeline.load(str(tmp_path / "unfitted")).fit(texts._jdf).save(str(tmp_path / "fitted in Java"))
    model = PipelineModel.load(str(tmp_path / "fitted in Java"))
    model.save(str(tmp_path / "saved in Python"))
    twin = java.PipelineModel.load(str(tmp_path / "saved in Python"))

    assert DataFrame(twin.transform(texts._jdf), spark).first().ids == [3, 4, 3]
    # PySpark 3.5 loads a pipeline in the second way.
    for each in model, PipelineModel._from_java(twin):
        assert each.transform(texts).first().ids == [3, 4, 3]
        assert each.stages[1].extractParamMap() == original.getStages()[1].extractParamMap()


def test_a_pipeline_that_java_saved_loads(spark: SparkSession, tmp_path: Path) -> None:
    shutil.copytree(SAMPLE, tmp_path / "stages" / "0_items")
    facts = {"class": "org.apache.spark.ml.PipelineModel", "sparkVersion": "3.5.0", "timestamp": 0, "uid": "all"}
    (tmp_path / "metadata").write_text(
        json.dumps({**facts, "paramMap": {"stageUids": ["items"]}, "defaultParamMap": {}})
    )

    assert PipelineModel.load(str(tmp_path)).transform(spark.sql("SELECT 'jam' AS items")).first().ids == 4


def test_wrong_parameters_are_named(spark: SparkSession) -> None:
    with pytest.raises(ValueError, match="inputCol is not set"):
        VocabularyIndexer().fit(spark.range(1))
    for reserved in ("[MASK]", ["a", 1], [0.5]):
        with pytest.raises(TypeError, match="reserved"):
            VocabularyIndexer(reserved=reserved)


def test_vectors_are_slices(spark: SparkSession) -> None:
    rows = spark.createDataFrame([(Vectors.dense(1, 2),), (Vectors.sparse(2, {1: 5}),)], ["v"])
    assert rows.select(R.segment_agg("v", "sum")).first()[0] == [1.0, 7.0]
