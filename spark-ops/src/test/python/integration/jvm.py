"""JVMs that have the bundle, each shared by the tests of one file, and what they can be asked."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from commands import BUNDLE
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

SETTINGS = {
    "spark.master": "local[2]",
    "spark.jars": str(BUNDLE),
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}
# A heap of 1 GB and 384 MB of direct memory. The work here is long enough for the optimizing compiler.
SMALL_JVM = {
    "spark.driver.memory": "1g",
    "spark.driver.extraJavaOptions": "-XX:MaxDirectMemorySize=384m -XX:+ExitOnOutOfMemoryError -XX:TieredStopAtLevel=4",
    "spark.log.level": "OFF",
    "spark.unsafe.exceptionOnMemoryLeak": "true",
    "spark.sql.shuffle.partitions": "2",
}

# pytest would show the log of each call to the JVM, and of each error that a test expects.
logging.disable(logging.ERROR)


def end(gateway: Any) -> None:
    """The JVM exits when its input ends."""
    gateway.shutdown()
    gateway.proc.stdin.close()
    gateway.proc.wait()


@contextlib.contextmanager
def spark_session(folder: Path, settings: dict[str, str] | None = None) -> Iterator[SparkSession]:
    """A session in a new JVM. It and Python both work in the folder."""
    with contextlib.chdir(folder):
        spark = SparkSession.builder.config(map={**SETTINGS, **(settings or {})}).getOrCreate()
        try:
            yield spark
        finally:
            spark.stop()
            end(SparkContext._gateway)
            # Otherwise PySpark would start the next session in the JVM that has ended.
            SparkContext._gateway = SparkContext._jvm = None


class Jobs:
    """Calls the bundle's main method for one job after another, which saves starting a JVM for each."""

    def __init__(self, folder: Path) -> None:
        self._errors = folder / "stderr"
        self._gateway: Any = None

    def run(self, *arguments: str | Path, settings: dict[str, str] | None = None) -> str:
        """Returns what the job wrote to standard error."""
        self._gateway = self._gateway or launch_gateway(SparkConf(loadDefaults=False).setAll([*SETTINGS.items()]))
        jvm = self._gateway.jvm
        words = self._gateway.new_array(jvm.String, len(arguments))
        for position, argument in enumerate(arguments):
            words[position] = str(argument)
        before = jvm.System.getProperties().clone()
        jvm.System.getProperties().putAll(settings or {})
        jvm.System.setErr(jvm.java.io.PrintStream(str(self._errors)))
        try:
            jvm.io.sparkragged.internal.job.Main.main(words)
        except Py4JError:
            # A job that fails exits the JVM, so the next one needs another.
            self.close()
            pytest.fail(f"The job failed: {self._errors.read_text()}")
        jvm.System.setProperties(before)
        return self._errors.read_text()

    def close(self) -> None:
        if self._gateway:
            end(self._gateway)
            self._gateway = None


def wait_until(what: str, seconds: float, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"Waited {seconds} s until {what}."
        time.sleep(0.005)


def held_bytes(spark: SparkSession) -> tuple[int, int, int]:
    """Arrow's bytes, its open allocators, and the bytes that Spark has granted to tasks."""
    jvm: Any = spark._jvm
    root = jvm.org.apache.spark.sql.util.ArrowUtils.rootAllocator()
    granted = jvm.org.apache.spark.SparkEnv.get().memoryManager().executionMemoryUsed()
    return root.getAllocatedMemory(), root.getChildAllocators().size(), granted


def assert_nothing_held(spark: SparkSession, seconds: float = 20) -> None:
    """A failed or cancelled query returns while its other tasks are still being stopped."""
    wait_until("all memory is given back", seconds, lambda: held_bytes(spark) == (0, 0, 0))


def failure_of(action: Callable[[], object]) -> str:
    """The messages of the JVM's exception and of its causes."""
    with pytest.raises(Exception) as raised:
        action()
    # PySpark wraps the exceptions that it knows, and passes on the others as py4j gave them.
    cause = getattr(raised.value, "_origin", None) or getattr(raised.value, "java_exception", None)
    if cause is None:
        raise raised.value
    messages = []
    while cause is not None:
        messages.append(str(cause.getMessage()))
        cause = cause.getCause()
    return "\n".join(messages)
