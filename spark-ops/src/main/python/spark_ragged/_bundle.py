"""Finds the jar that suits a Spark."""

from __future__ import annotations

import os
import re
from pathlib import Path

_PACKAGE = Path(__file__).absolute().parent
_BUNDLE_NAME = re.compile(r"spark-ragged-(\d+\.\d+)_(\d+\.\d+)-.+-bundle\.jar")
_SPARK_CORE_NAME = re.compile(r"spark-core_(\d+\.\d+)-(\d.*)\.jar")


class BundleError(RuntimeError):
    """The library's jar is not where Spark needs it, and the package cannot put it there."""


def bundle_path(spark_version: str | None = None) -> str:
    """Returns the path of the bundle for a Spark, to give to ``--jars`` or to copy to a Connect server.

    Parameters
    ----------
    spark_version
        Such as ``"4.1"`` or ``"4.1.2"``. By default it is the Spark in ``SPARK_HOME``, else PySpark's own.

    Raises
    ------
    BundleError
        If the package has no bundle for that Spark.
    """
    return str(find(spark_version, None) if spark_version else find(*_installed_versions()))


def find(spark_version: str, scala_version: str | None) -> Path:
    """A package that is imported from inside a bundle, as after ``--py-files``, has only that one."""
    inside_bundle = _PACKAGE.parent.is_file() and _PACKAGE.parent.suffix == ".jar"
    line = _major_and_minor(spark_version)
    scala = _major_and_minor(scala_version) if scala_version else None
    others = []
    for jar in [_PACKAGE.parent] if inside_bundle else sorted(_PACKAGE.glob("jars/*.jar")):
        name = _BUNDLE_NAME.fullmatch(jar.name)
        # A bundle that was renamed checks Spark's version itself, once it is loaded.
        if not name or (name[1] == line and scala in (None, name[2])):
            return jar
        others.append(_describe(name[1], name[2]))
    raise BundleError(
        f"spark_ragged has no bundle for {_describe(line, scala)}; this copy has "
        + (f"only those for {', '.join(others)}" if others else "none at all")
        + f". If spark-ragged supports that Spark, build its bundle with ./mvnw -Pspark-{line} -DskipTests package,"
        " and give it to --jars or build the wheel again."
    )


def _installed_versions() -> tuple[str, str | None]:
    home = os.environ.get("SPARK_HOME")
    if home:
        if versions := _versions_in(Path(home)):
            return versions
        raise BundleError(f"SPARK_HOME is {home}, which has no jars/spark-core_*.jar; correct or unset it.")
    try:
        import pyspark
    except ImportError:
        raise BundleError("There is neither PySpark nor a SPARK_HOME; give Spark's version, such as 4.1.") from None
    return _versions_in(Path(pyspark.__file__).parent) or (pyspark.__version__, None)


def _versions_in(home: Path) -> tuple[str, str] | None:
    for jar in home.glob("jars/spark-core_*.jar"):
        if name := _SPARK_CORE_NAME.fullmatch(jar.name):
            return name[2], name[1]
    return None


def _major_and_minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


def _describe(line: str, scala: str | None) -> str:
    return f"Spark {line}" + (f" with Scala {scala}" if scala else "")
