"""Under spark-submit with another Spark's bundle: each way in must fail with the given sentence."""

import sys
from collections.abc import Callable
from typing import Any

from pyspark.sql import SparkSession


def main(sentence: str) -> None:
    spark: Any = SparkSession.builder.getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    ways: dict[str, Callable[[], object]] = {
        "SQL": lambda: spark.sql("SELECT lengths_tile(1, 2)").collect(),
        "register": lambda: spark._jvm.io.sparkragged.Ragged.register(spark._jsparkSession),
        "ragged-arrow": lambda: spark.read.format("ragged-arrow").load(__file__),
        "ragged-tfrecord": lambda: spark.read.format("ragged-tfrecord").load(__file__),
        "ragged-parquet": lambda: spark.read.format("ragged-parquet").schema("a array<int>").load(__file__).collect(),
    }
    for name, way in ways.items():
        try:
            way()
        except Exception as failure:
            if sentence not in str(failure):
                raise
        else:
            sys.exit(f"{name} did not fail.")


if __name__ == "__main__":
    main(sys.argv[1])
