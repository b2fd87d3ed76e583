"""The command ``spark-ragged``, which runs a job on the installed Spark with the package's bundle."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from spark_ragged._bundle import BundleError, bundle_path


def main() -> None:
    home = _spark_home()
    try:
        bundle = bundle_path()
    except BundleError as error:
        raise SystemExit(str(error)) from None
    variables = dict(os.environ, SPARK_HOME=str(home))
    # Arrow needs this flag, which Spark passes only from 4.0 on.
    variables["SPARK_SUBMIT_OPTS"] = "-Dio.netty.tryReflectionSetAccessible=true " + os.getenv("SPARK_SUBMIT_OPTS", "")
    # In the plain C locale, Java turns non-ASCII letters in arguments and file names into "?".
    if (os.getenv("LC_ALL") or os.getenv("LC_CTYPE") or os.getenv("LANG") or "C") in ("C", "POSIX"):
        variables["LC_ALL"] = "C.UTF-8"
    memory = os.getenv("SPARK_RAGGED_MEMORY")
    submit = str(home / "bin" / "spark-submit")
    os.execve(submit, [submit, *(["--driver-memory", memory] if memory else []), bundle, *sys.argv[1:]], variables)


def _spark_home() -> Path:
    """The Spark that ``bundle_path`` picks a bundle for, which the first spark-submit on the PATH need not be."""
    if home := os.getenv("SPARK_HOME"):
        if not Path(home, "bin", "spark-submit").is_file():
            raise SystemExit(f"SPARK_HOME is {home}, which has no bin/spark-submit; correct or unset it.")
        return Path(home)
    pyspark = find_spec("pyspark")
    if pyspark and pyspark.origin and Path(pyspark.origin).with_name("jars").is_dir():
        return Path(pyspark.origin).parent
    raise SystemExit("The jobs need Spark; run pip install 'spark-ragged[spark]', or set SPARK_HOME.")
