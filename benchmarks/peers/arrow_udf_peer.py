"""PySpark's arrow_udf with NumPy inside, in a Spark of its own."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import list_arithmetic
import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.pandas.functions import arrow_udf
from worker import THREADS, Spelling, Spellings, Task, serve

# The digest of Digests.java.
DIGEST = "concat(count(*), ' ', bit_xor(xxhash64(size(result), *)))"


def parts(lists: Any) -> tuple[Any, Any]:
    offsets = lists.offsets.to_numpy()
    return offsets - offsets[0], lists.flatten().to_numpy()


def running_total(numbers: Any) -> Any:
    totals = np.zeros(len(numbers) + 1, np.int32)
    np.cumsum(numbers, out=totals[1:])
    return totals


def reverse(items: pa.Array, length: pa.Array) -> pa.Array:
    offsets, values = parts(items)
    return pa.ListArray.from_arrays(offsets, list_arithmetic.reverse(offsets, values, length.to_numpy()))


def fill(items: pa.Array) -> pa.Array:
    offsets, values = parts(items)
    sizes = np.maximum(np.diff(offsets), 1)
    return pa.ListArray.from_arrays(running_total(sizes), list_arithmetic.fill(offsets, values))


def tile(items: pa.Array, counts: pa.Array) -> pa.Array:
    offsets, values = parts(items)
    _, repeats = parts(counts)
    return pa.ListArray.from_arrays(running_total(repeats)[offsets], np.repeat(values, repeats))


def query(spark: SparkSession, task: Task, function: Callable[..., Any], *columns: str) -> Spellings:
    # The stubs lack the form that infers the kind of UDF from the annotations.
    result = arrow_udf(function, "array<bigint>")(*columns)  # type: ignore[call-overload]
    table = spark.read.parquet(task.input).select("id", result.alias("result"))
    return {
        "NumPy on offsets and values": Spelling(
            lambda: table.drop("id").write.format("noop").mode("overwrite").save(),
            lambda _: str(table.selectExpr(DIGEST).collect()[0][0]),
        )
    }


def start_spark() -> SparkSession:
    os.environ.pop("SPARK_HOME", None)
    os.environ.pop("CLASSPATH", None)
    os.environ.update(PYSPARK_PYTHON=sys.executable, PYTHONPATH=str(Path(__file__).resolve().parent))
    return (
        SparkSession.builder.master(f"local[{THREADS},4]")
        .config("spark.driver.memory", "4g")
        .config("spark.ui.enabled", False)
        # A Python worker can stall with its last batch unsent; the task is then tried again.
        .config("spark.python.worker.idleTimeoutSeconds", 15)
        .config("spark.python.worker.killOnIdleTimeout", True)
        .getOrCreate()
    )


def main() -> None:
    spark = start_spark()
    serve(
        f"of Spark {spark.version}",
        {
            "reverse": lambda task: query(spark, task, reverse, "items", "length"),
            "fill": lambda task: query(spark, task, fill, "items"),
            "tile": lambda task: query(spark, task, tile, "items", "counts"),
        },
    )


if __name__ == "__main__":
    main()
