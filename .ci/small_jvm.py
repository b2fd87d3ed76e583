"""A Spark session on the bundle, with a 1 GB heap and 384 MB of direct memory."""

import logging
import os
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyspark.sql import SparkSession


def start(settings: Mapping[str, str]) -> SparkSession:
    # PySpark would log each error that a check expects.
    logging.disable(logging.ERROR)
    builder = (
        SparkSession.builder.master("local[2]")
        .config("spark.jars", os.environ["RAGGED_BUNDLE"])
        .config("spark.driver.memory", "1g")
        .config("spark.driver.extraJavaOptions", "-XX:MaxDirectMemorySize=384m -XX:+ExitOnOutOfMemoryError")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.log.level", "OFF")
        .config("spark.unsafe.exceptionOnMemoryLeak", "true")
        .config("spark.sql.shuffle.partitions", "2")
    )
    return builder.config(map=dict(settings)).getOrCreate()


def wait_until(what: str, seconds: float, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Waited {seconds} s in vain until {what}.")
        time.sleep(0.005)


def held_bytes(spark: SparkSession) -> tuple[int, int, int]:
    """Arrow's bytes, its open allocators, and the bytes that Spark has granted to tasks."""
    jvm: Any = spark._jvm
    root = jvm.org.apache.spark.sql.util.ArrowUtils.rootAllocator()
    granted = jvm.org.apache.spark.SparkEnv.get().memoryManager().executionMemoryUsed()
    return root.getAllocatedMemory(), root.getChildAllocators().size(), granted


def live_heap_bytes(spark: SparkSession) -> int:
    """The heap in use after a full collection, with the space that large arrays waste."""
    jvm: Any = spark._jvm
    jvm.System.gc()
    pools = jvm.java.lang.management.ManagementFactory.getMemoryPoolMXBeans()
    return sum(pool.getCollectionUsage().getUsed() for pool in pools if pool.getType().name() == "HEAP")


def require_nothing_held(spark: SparkSession, seconds: float = 20) -> None:
    """A failed or cancelled query returns while its other tasks are still being stopped."""
    wait_until("all memory is given back", seconds, lambda: held_bytes(spark) == (0, 0, 0))


def failure_of(action: Callable[[], object]) -> str:
    """The messages of the JVM's exception and of its causes."""
    try:
        action()
    except Exception as failure:
        # PySpark wraps the exceptions that it knows, and passes on the others as py4j gave them.
        cause = getattr(failure, "_origin", None) or getattr(failure, "java_exception", None)
        if cause is None:
            raise
        messages = []
        while cause is not None:
            messages.append(str(cause.getMessage()))
            cause = cause.getCause()
        return "\n".join(messages)
    raise SystemExit("A query that must fail did not.")


def require_words(message: str, words: Sequence[str]) -> None:
    if not all(word in message for word in words):
        raise SystemExit(f"Expected {list(words)} in: {message[:2000]}")
