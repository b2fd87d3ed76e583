"""Runs the bundle's transform job through spark-submit."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

Row = dict[str, Any]


def transform(source: Path, columns: Mapping[str, str]) -> list[Row]:
    """The rows of source, with a new column for each SQL expression."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out")
        command = ["spark-submit", "--master", "local[2]", os.environ["RAGGED_BUNDLE"]]
        command += ["transform", "--input", str(source), "--output", str(output)]
        for name, expression in columns.items():
            command += ["--with", f"{name}={expression}"]
        subprocess.run(command, check=True)
        rows: list[Row] = pq.read_table(output).to_pylist()
        return rows


def require_equal(what: str, actual: object, expected: object) -> None:
    """Ends the program with a failure unless the two are equal."""
    if actual != expected:
        raise SystemExit(f"{what}: the job gave {actual!r} instead of {expected!r}")
