"""The tests run on the installed wheel: on classic Spark, or with --connect against a server that they start."""

from __future__ import annotations

from collections.abc import Iterator

import pytest
from processes import SETTINGS, connect_server
from pyspark.sql import SparkSession

import spark_ragged


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--connect", action="store_true", help="run against a Spark Connect server on loopback")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    other_mode = "classic" if config.getoption("connect") else "connect"
    items[:] = [item for item in items if not item.get_closest_marker(other_mode)]


@pytest.fixture(scope="session")
def spark(request: pytest.FixtureRequest) -> Iterator[SparkSession]:
    if request.config.getoption("connect"):
        with connect_server("--jars", spark_ragged.bundle_path()) as url:
            session = SparkSession.builder.remote(url).getOrCreate()
            yield session
            session.stop()
    else:
        session = SparkSession.builder.master("local[2]").config(map=SETTINGS).getOrCreate()
        yield session
        session.stop()
