"""Runs the bundle's jobs through spark-submit."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

Row = dict[str, Any]


def submit(*arguments: str, settings: Sequence[str] = ()) -> str:
    """Runs a job, and returns what it wrote to standard error."""
    options = [word for setting in settings for word in ("--conf", setting)]
    command = ["spark-submit", "--master", "local[2]", *options, os.environ["RAGGED_BUNDLE"], *arguments]
    job = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(job.stderr)
    job.check_returncode()
    return job.stderr


def transform(source: Path, columns: Mapping[str, str]) -> list[Row]:
    return run_job(["transform"], source, columns)


def run_job(call: Sequence[str], source: Path, columns: Mapping[str, str], settings: Sequence[str] = ()) -> list[Row]:
    """The rows that a job makes of source, with a new column for each SQL expression."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out")
        command = [*call, "--input", str(source), "--output", str(output)]
        for name, expression in columns.items():
            command += ["--with", f"{name}={expression}"]
        submit(*command, settings=settings)
        rows: list[Row] = pq.read_table(output).to_pylist()
        return rows


def require_equal(what: str, actual: object, expected: object) -> None:
    """Ends the program with a failure unless the two are equal."""
    if actual != expected:
        raise SystemExit(f"{what}: the job gave {actual!r} instead of {expected!r}")
