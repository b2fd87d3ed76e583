"""Runs JUnit tests on other Sparks and with Comet, and starts the bundles on the wrong Spark.

Every test that builds in this checkout is in this file, so that no two of them run at once.
"""

import os
import re
import uuid
from pathlib import Path

import pytest
from commands import BUNDLE, EXAMPLES, ROOT, install_beside_tools, run, run_readme_example

POM = (ROOT / "pom.xml").read_text()
DEFAULT_LINE = "4.1"
LINES = re.findall(r"<id>spark-(.*)</id>", POM)
OTHER_LINES = [line for line in LINES if line != DEFAULT_LINE]
PATCHED_LINES = [line for line in LINES if f"<spark.version>{line}.0<" not in POM]

PLAN_TESTS = ["RewritesTest", "AlignedSequencesTest", "StoredStateTest", "CallSourceTest"]
SLOW_PLAN_TESTS = ["PlanShapesTest", "GuardsTest"]
SLOW_TESTS = [
    *("StreamingTest", "ManualExamplesTest", "TextFilesTest", "ArrowReadingTest"),
    *("UdfCallsTest", "BadRowsTest", "BadRecordsTest", "WhereTest", "CatalogTablesTest"),
    *("OtherWritersTest", "PreviousTest", "VocabularyIndexerTest"),
]

OLD, NEW = "Spark 3.5 with Scala 2.12", "Spark 4.1 with Scala 2.13"
JOB = ("transform", "--input", EXAMPLES / "baskets.jsonl", "--with", "units=lengths_tile(items, counts)")
PROGRAM = Path(__file__).with_name("wrong_bundle.py")


def slow_except(quick: list[str], lines: list[str]) -> list[object]:
    return [line if line in quick else pytest.param(line, marks=pytest.mark.slow) for line in lines]


def maven(*arguments: str) -> None:
    run("./mvnw", "-B", "-q", *arguments, cwd=ROOT)


def run_junit(classes: list[str], *arguments: str) -> None:
    """Most modules have none of the classes, so Maven cannot be asked to fail for one that was renamed."""
    suffix = uuid.uuid4().hex
    chosen = [f"-Dtest={','.join(classes)}", "-Dsurefire.failIfNoSpecifiedTests=false"]
    maven("-pl", "spark-ops", "-am", *chosen, f"-Dsurefire.reportNameSuffix={suffix}", *arguments)
    reports = list(ROOT.glob(f"*/target/**/surefire-reports/*-{suffix}.*"))
    ran = [report.name for report in reports if re.search("Tests run: [1-9]", report.read_text())]
    assert [name for name in classes if not any(f".{name}-{suffix}.txt" in report for report in ran)] == []
    for report in reports:
        report.unlink()


def assert_same_classes(module: str, build: str, other_build: str) -> None:
    run("diff", "-rq", f"{build}/classes/io", f"{other_build}/classes/io", cwd=ROOT / module)


@pytest.mark.slow
def test_the_default_line() -> None:
    """./mvnw verify runs all the other classes on it."""
    run_junit(["SmokeCheck"], "test")


@pytest.mark.parametrize("line", slow_except(["3.5", "4.3"], OTHER_LINES))
def test_the_newest_release(line: str, full_size: bool) -> None:
    more = SLOW_TESTS + PLAN_TESTS + SLOW_PLAN_TESTS if full_size else []
    run_junit(["ConformanceTest", "SmokeCheck", "CollectSequenceTest", *more], f"-Pspark-{line}", "package")
    # arrow-kernels is one artifact for all lines, so it must compile alike against each line's Arrow.
    assert_same_classes("arrow-kernels", "target", f"target/spark-{line}")


@pytest.mark.parametrize("line", slow_except([DEFAULT_LINE], PATCHED_LINES))
def test_the_first_release(line: str, full_size: bool) -> None:
    """Patch releases mend the optimizer and the operators, so a plan can be wrong on the first alone."""
    first, newest = f"target/spark-{line}.0", "target" if line == DEFAULT_LINE else f"target/spark-{line}"
    classes = ["SmokeCheck", *PLAN_TESTS, *(SLOW_PLAN_TESTS if full_size else [])]
    # Only Spark 4.0.0 has other constructors of Param, so the Spark ML stages need 4.0.1.
    versions = [f"-Dspark.version={line}.0", *(["-Dmllib.version=4.0.1"] if line == "4.0" else [])]
    run_junit(classes, f"-Pspark-{line}", "test", *versions, f"-Dbuild.folder={first}")
    if line != DEFAULT_LINE:
        # After the test of the newest release, this finds nothing to do.
        maven(f"-Pspark-{line}", "-pl", "spark-ops", "-am", "compile")
    # Equal class files show that no signature or constant that we use has changed within the line.
    for module in "spark-bridge", "udf", "formats", "spark-ops":
        assert_same_classes(module, newest, first)


@pytest.mark.slow
def test_comet_gives_the_same_results(tmp_path: Path) -> None:
    """RAGGED_COMET_TESTS names other classes to run with Comet's scans, operators and shuffles in the plan."""
    comet = "comet-spark-spark4.1_2.13"
    artifact = [f"-Dartifact=org.apache.datafusion:{comet}:1.2.0", "-Dmdep.stripVersion"]
    maven("--non-recursive", "dependency:copy", *artifact, f"-DoutputDirectory={tmp_path}")
    run_junit(
        os.environ.get("RAGGED_COMET_TESTS", "CometCheck").split(),
        "test",
        f"-Dmaven.test.additionalClasspath={tmp_path / comet}.jar",
        "-Dspark.plugins=org.apache.spark.CometPlugin",
        "-Dspark.shuffle.manager=org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
        "-Dspark.memory.offHeap.enabled=true",
        "-Dspark.memory.offHeap.size=2g",
    )


@pytest.fixture(scope="module")
def old_path() -> str:
    return f"{install_beside_tools('spark-3.5', 'pyspark', '3.5.5')}:{os.environ['PATH']}"


@pytest.fixture(scope="module")
def old_bundle(old_path: str) -> Path:
    """The launcher builds it, unless it is up to date."""
    run(ROOT / "bin/spark-ragged", "--version", PATH=old_path)
    return BUNDLE.with_name(BUNDLE.name.replace("-4.1_2.13-", "-3.5_2.12-"))


@pytest.mark.slow
def test_the_launcher_picks_the_bundle_for_the_spark_that_it_finds() -> None:
    run_readme_example(cwd=ROOT)


@pytest.mark.slow
def test_the_launcher_sees_behind_a_wrapper_script(old_path: str, tmp_path: Path) -> None:
    wrapper = tmp_path / "spark-submit"
    wrapper.write_text('#!/bin/sh\nPATH=$OLD_PATH exec spark-submit "$@"\n')
    wrapper.chmod(0o755)
    run_readme_example(cwd=ROOT, OLD_PATH=old_path, PATH=f"{tmp_path}:{os.environ['PATH']}")


@pytest.mark.slow
@pytest.mark.usefixtures("working_folder")
def test_the_new_bundle_refuses_the_old_spark(old_path: str, old_bundle: Path) -> None:
    sentence = f"This spark-ragged jar is for {NEW}, but runs on {OLD}; use {old_bundle.name}."
    run("spark-submit", BUNDLE, *JOB, status=2, last_line=sentence, PATH=old_path)
    extensions = ["--conf", "spark.sql.extensions=io.sparkragged.RaggedExtensions"]
    run("spark-submit", "--driver-class-path", BUNDLE, *extensions, PROGRAM, sentence, PATH=old_path)


@pytest.mark.slow
@pytest.mark.usefixtures("working_folder")
def test_the_old_bundle_refuses_the_new_spark(old_bundle: Path) -> None:
    sentence = f"This spark-ragged jar is for {OLD}, but runs on {NEW}; use {BUNDLE.name}."
    run("spark-submit", old_bundle, *JOB, status=2, last_line=sentence)
    run("spark-submit", "--jars", old_bundle, PROGRAM, sentence)
