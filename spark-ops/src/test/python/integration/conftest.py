"""These tests try the built bundle from outside. Before them, build it and source .ci/tools.sh."""

import os
import signal
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

pytest.register_assert_rewrite("cluster", "commands", "jvm")

from jvm import Jobs, spark_session

LONGEST_FILES = ["test_spark_lines.py", "test_cluster.py", "test_fresh_clone.py", "test_memory.py"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--all", action="store_true", help="add the slow tests, and give the others their full size")
    parser.addoption("--store-outputs", action="store_true", help="store the new outputs in the notebooks")


def pytest_sessionstart() -> None:
    # PySpark hands out instants in the local time zone.
    os.environ["TZ"] = "UTC"
    time.tzset()
    # A cluster is in process groups of its own, so it stops only if the fixtures are torn down.
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if not config.getoption("all"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    # Parallel processes end together if the short files come last.
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Lists the seconds of each file, under the name by which .ci/run runs it alone."""
    seconds: defaultdict[str, float] = defaultdict(float)
    failed = set()
    for report in chain.from_iterable(terminalreporter.stats.values()):
        if isinstance(report, pytest.TestReport):
            name = Path(report.fspath).stem.removeprefix("test_")
            seconds[name] += report.duration
            if report.failed:
                failed.add(name)
    terminalreporter.section("seconds of each file")
    for name in sorted(seconds):
        terminalreporter.line(f"{'FAILED' if name in failed else 'passed'} {seconds[name]:5.0f} s  {name}")


@pytest.fixture(scope="session")
def full_size(pytestconfig: pytest.Config) -> bool:
    return bool(pytestconfig.getoption("all"))


@pytest.fixture
def working_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty folder with a space in its name, in which the test's commands run."""
    folder = tmp_path / "working folder"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    with spark_session(tmp_path_factory.mktemp("spark")) as session:
        yield session


@pytest.fixture(scope="module")
def jobs(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Jobs]:
    with closing(Jobs(tmp_path_factory.mktemp("jobs"))) as runner:
        yield runner
