"""Starts the bundle without Spark, without its JVM flags, and on a recent JDK."""

import os
from pathlib import Path

import pytest
from commands import BUNDLE, EXAMPLES, ROOT, local_cluster_variables, run, run_readme_example

JOB = ["transform", "--input", EXAMPLES / "baskets.jsonl", "--with", "units=lengths_tile(items, counts)"]
SPARK_JARS = BUNDLE.with_name("spark-4.1.classpath").read_text().strip()
# A program that starts Spark itself has only the flags that it was given.
PROGRAM = [
    "-Dio.netty.tryReflectionSetAccessible=true",
    *(
        f"--add-opens=java.base/{name}=ALL-UNNAMED"
        for name in ("java.lang.invoke", "java.util", "sun.nio.ch", "sun.util.calendar")
    ),
    *("-cp", f"{BUNDLE}:{SPARK_JARS}", "io.sparkragged.internal.job.Main", *JOB),
]
OPEN_BUFFERS = "--add-opens=java.base/java.nio=ALL-UNNAMED"
NEEDS_UNSAFE = "Arrow cannot run in this JVM without --sun-misc-unsafe-memory-access=allow; *"

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("working_folder")]


@pytest.fixture
def recent_jdk() -> Path:
    home = os.environ.get("RAGGED_RECENT_JDK") or min(Path("/usr/lib/jvm").glob("*-25-*"), default=None)
    return Path(home) if home else pytest.skip("/usr/lib/jvm has no JDK 25, and RAGGED_RECENT_JDK names none.")


def test_the_jar_says_that_it_needs_spark() -> None:
    run("java", "-jar", BUNDLE, *JOB, status=2, last_line="This spark-ragged jar needs Spark 4.1 with Scala 2.13; *")


def test_a_missing_flag_is_named() -> None:
    run("java", *PROGRAM, status=1, last_line=f"Arrow cannot run in this JVM without {OPEN_BUFFERS}; *")


def test_the_launcher_runs_on_a_recent_jdk(recent_jdk: Path) -> None:
    run_readme_example(cwd=ROOT, JAVA_HOME=recent_jdk, SPARK_RAGGED_LOCAL=1)


def test_the_flag_that_a_recent_jdk_needs_is_named(recent_jdk: Path) -> None:
    run(recent_jdk / "bin/java", OPEN_BUFFERS, *PROGRAM, status=1, last_line=NEEDS_UNSAFE)


def test_the_flag_that_only_an_executor_needs_is_named(recent_jdk: Path, tmp_path: Path) -> None:
    """The executor gets the build's Hadoop, since Spark's own does not run on that JDK."""
    hadoop = ":".join(jar for jar in SPARK_JARS.split(":") if "/hadoop-client-" in jar)
    submit = ["spark-submit", "--master", "local-cluster[1,1,1024]"]
    submit += [
        "--conf",
        f"spark.executorEnv.JAVA_HOME={recent_jdk}",
        "--conf",
        f"spark.executor.extraClassPath={hadoop}",
    ]
    run(*submit, BUNDLE, *JOB, status=1, last_line=NEEDS_UNSAFE, timeout=90, **local_cluster_variables(tmp_path))
