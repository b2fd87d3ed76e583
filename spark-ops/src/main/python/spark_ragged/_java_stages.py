"""Stands for the Java package ``io.sparkragged.ml``: PySpark loads a saved stage by importing its class's name."""

from typing import Any


def __getattr__(name: str) -> Any:
    if not name.startswith("VocabularyIndexer"):
        raise AttributeError(name)
    # Only a user of the stages has to have what pyspark.ml needs.
    from spark_ragged import ml

    return getattr(ml, name)
