"""Starts Spark in other processes."""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pyspark

SPARK_SUBMIT = str(Path(os.environ.get("SPARK_HOME") or Path(pyspark.__file__).parent, "bin", "spark-submit"))
LOOPBACK = "127.0.0.1"
SETTINGS = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.sql.shuffle.partitions": "2"}
OPTIONS = [word for key, value in SETTINGS.items() for word in ("--conf", f"{key}={value}")]


def environment(**changes: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name != "SPARK_CONNECT_MODE_ENABLED"}
    return {**inherited, "SPARK_LOCAL_IP": LOOPBACK, "PYSPARK_PYTHON": sys.executable, **changes}


def run(folder: Path, program: str, *command: str, **variables: str) -> str:
    """Runs a program's text, by default with plain Python, and returns what it printed."""
    script = folder / "program.py"
    script.write_text(program)
    process = subprocess.run(
        [*(command or [sys.executable]), str(script)],
        cwd=folder,
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=180,
        check=False,
    )
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-6000:]
    return process.stdout


@contextlib.contextmanager
def connect_server(*options: str) -> Iterator[str]:
    """Yields the URL of a server that listens on loopback only."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        *(SPARK_SUBMIT, "--master", "local[2]", *OPTIONS, *options),
        *("--conf", f"spark.connect.grpc.binding.address={LOOPBACK}"),
        *("--conf", f"spark.connect.grpc.binding.port={port}"),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
    ]
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "log"), "w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment(), stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 120
            while not _is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, Path(log.name).read_text()
                time.sleep(0.2)
            yield f"sc://{LOOPBACK}:{port}"
        finally:
            server.terminate()
            server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((LOOPBACK, port)) == 0
