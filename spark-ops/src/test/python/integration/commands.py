"""Runs programs as a user would, and checks how they end."""

import fcntl
import os
import re
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import pyspark
import pytest

if "RAGGED_BUNDLE" not in os.environ:
    pytest.exit("Build the bundle, and run '. .ci/tools.sh' in this shell.")

BUNDLE = Path(os.environ["RAGGED_BUNDLE"])
ROOT = Path(__file__).resolve().parents[5]
EXAMPLES = ROOT / "examples"
SPARK_HOME = Path(pyspark.__file__).parent
SUBMIT = ["spark-submit", "--master", "local[2]"]


def run(
    *command: object,
    status: int = 0,
    last_line: str = "*",
    cwd: str | Path | None = None,
    timeout: float | None = None,
    **variables: object,
) -> subprocess.CompletedProcess[str]:
    """Requires an exit status, and a last line of standard error in which * stands for any text."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    process = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, timeout=timeout, capture_output=True, text=True, check=False
    )
    # pytest shows this if the test fails, here or later.
    print("$", *command, f"\n{process.stdout[-8000:]}{process.stderr[-8000:]}")
    assert process.returncode == status
    assert fnmatchcase(process.stderr.removesuffix("\n").rpartition("\n")[2], last_line)
    return process


def assert_no_log(process: subprocess.CompletedProcess[str]) -> None:
    assert not re.search(r" (INFO|ERROR) |^[ \t]+at ", process.stderr, re.MULTILINE), "Spark's log is on"


def code_blocks(page: Path, languages: str) -> list[str]:
    return re.findall(rf"^```(?:{languages})\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def run_readme_example(**options: Any) -> None:
    """Runs the README's first command, and requires the table that the README shows."""
    readme = ROOT / "README.md"
    process = run("bash", "-c", code_blocks(readme, "sh")[0], last_line="Showed 3 rows in * s.", **options)
    assert process.stdout.rstrip("\n") == code_blocks(readme, "text")[0].rstrip("\n")
    assert_no_log(process)


def local_cluster_variables(folder: Path) -> dict[str, Any]:
    """What the master local-cluster needs. Its worker writes into SPARK_HOME, so that is a folder of links."""
    home = folder / "spark"
    home.mkdir()
    for name in "bin", "jars":
        (home / name).symlink_to(SPARK_HOME / name)
    (home / "RELEASE").touch()
    return {"SPARK_HOME": home, "SPARK_SCALA_VERSION": "2.13"}


def install_beside_tools(name: str, package: str, version: str, *others: str) -> Path:
    """The programs of a package whose pinned libraries must not bind the tools. It is installed once."""
    folder = Path(f"{sys.prefix}-{name}")
    with open(f"{folder}.lock", "w") as lock:
        # Tests in two processes may ask for the same folder.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not all(any(folder.glob(f"conda-meta/{prefix}-*")) for prefix in (f"{package}-{version}", *others)):
            action = "install" if (folder / "conda-meta").exists() else "create"
            packages = ["python=3.11", f"{package}={version}", *others]
            run("micromamba", action, "-y", "-q", "-p", folder, "-c", "conda-forge", *packages)
    return folder / "bin"
