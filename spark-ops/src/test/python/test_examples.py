"""Runs the examples of the docstrings and of the manual."""

from __future__ import annotations

import doctest
import importlib
import re
from pathlib import Path

import pytest
from processes import run
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from spark_ragged import functions as R

MANUAL = Path(__file__).parents[4] / "docs" / "python.md"
EXAMPLES = re.findall(r"```python\n([^`]*)```\n\n```text\n([^`]*)```", MANUAL.read_text())


@pytest.mark.parametrize(
    "module",
    [
        *("", "._indexed_slices", "._embedding_table", "._event_log", "._vocabulary", ".ml"),
        *(pytest.param(name, marks=pytest.mark.classic) for name in (".functions", "._arrays")),
    ],
)
def test_docstrings(spark: SparkSession, module: str) -> None:
    results = doctest.testmod(
        importlib.import_module("spark_ragged" + module),
        extraglobs={"spark": spark, "R": R, "F": F},
        optionflags=doctest.NORMALIZE_WHITESPACE,
    )
    assert results.attempted > 0
    assert results.failed == 0


def test_every_function_has_an_example() -> None:
    assert [name for name in R.__all__ if f">>> result = R.{name}(" not in getattr(R, name).__doc__] == []


@pytest.mark.classic
def test_the_quick_start_runs_on_its_own(tmp_path: Path) -> None:
    program, shown = EXAMPLES[0]
    assert run(tmp_path, program).strip() == shown.strip()


@pytest.mark.classic
@pytest.mark.usefixtures("spark")
def test_the_manual_prints_what_it_shows(capsys: pytest.CaptureFixture[str]) -> None:
    assert len(EXAMPLES) == MANUAL.read_text().count("```python")
    names: dict[str, object] = {}
    for program, shown in EXAMPLES:
        exec(program, names)  # noqa: S102
        assert capsys.readouterr().out.strip() == shown.strip()
