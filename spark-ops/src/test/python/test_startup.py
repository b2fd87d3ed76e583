"""How the bundle reaches Spark. Executors run in JVMs of their own where that can make a difference."""

from __future__ import annotations

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pyspark
import pytest
from processes import OPTIONS, SETTINGS, SPARK_SUBMIT, environment, run

import spark_ragged

pytestmark = pytest.mark.classic

BUILDER = f"from pyspark.sql import SparkSession\nbuilder = SparkSession.builder.config(map={SETTINGS})\n"
TILE = "print(spark.range(2, 3).selectExpr('lengths_tile(id, id)').collect()[0][0])\n"


@pytest.fixture
def cluster(tmp_path: Path) -> dict[str, str]:
    """The environment of a local cluster, whose worker writes into SPARK_HOME."""
    home = tmp_path / "spark"
    home.mkdir()
    for folder in ("bin", "jars", "python"):
        (home / folder).symlink_to(Path(SPARK_SUBMIT).parents[1] / folder)
    return {"SPARK_HOME": str(home), "SPARK_SCALA_VERSION": "2.12" if pyspark.__version__ < "4" else "2.13"}


def test_import_first_keeps_the_users_jars_and_extensions(tmp_path: Path, cluster: dict[str, str]) -> None:
    zipfile.ZipFile(tmp_path / "mine.jar", "w").close()
    program = f"""import spark_ragged
{BUILDER}
builder.config("spark.jars", "mine.jar").config("spark.sql.extensions", "my.Extensions")
spark = builder.master("local-cluster[1,1,1024]").getOrCreate()
{TILE}
settings = spark.sparkContext.getConf()
print(*sorted(row[0].split("/")[-1] for row in spark.sql("LIST JARS").collect()))
print(settings.get("spark.sql.extensions"), hasattr(type(spark.sparkContext)._initialize_context, "__wrapped__"))
"""
    assert run(tmp_path, program, **cluster).splitlines() == [
        "[2, 2]",
        f"mine.jar {Path(spark_ragged.bundle_path()).name}",
        "my.Extensions False",
    ]


def test_session_first(tmp_path: Path, cluster: dict[str, str]) -> None:
    program = f"""{BUILDER}
spark = builder.master("local-cluster[1,1,1024]").getOrCreate()
spark.range(1).collect()
from spark_ragged import functions as R
{TILE}
print(spark.range(3).agg(R.segment_agg(R.pad_sequence(R.lengths_tile("id", 1), 2, 1), "sum")).collect()[0][0])
spark = spark.newSession()
{TILE}
spark.stop()
spark = builder.master("local[1]").getOrCreate()
{TILE}
"""
    assert run(tmp_path, program, **cluster) == "[2, 2]\n[3, 3]\n[2, 2]\n[2, 2]\n"


@pytest.mark.parametrize("options", [["--py-files"], ["--py-files", "--jars"]], ids=" ".join)
def test_the_bundle_alone_serves_spark_submit(tmp_path: Path, options: list[str]) -> None:
    bundle = shutil.copy(spark_ragged.bundle_path(), tmp_path / "renamed.jar")
    program = """from pyspark.sql import SparkSession
from spark_ragged import functions as R
spark = SparkSession.builder.getOrCreate()
print("renamed.jar" in R.__file__, spark.range(2, 3).select(R.lengths_tile("id", "id")).collect()[0][0])
"""
    given = [word for option in options for word in (option, str(bundle))]
    assert "True [2, 2]" in run(tmp_path, program, SPARK_SUBMIT, *OPTIONS, *given).splitlines()


def test_without_a_bundle_only_a_call_fails(tmp_path: Path) -> None:
    package = Path(spark_ragged.__file__).parent
    shutil.copytree(package, tmp_path / package.name, ignore=shutil.ignore_patterns("jars"))
    program = f"""from spark_ragged import BundleError, functions as R
{BUILDER}
spark = builder.getOrCreate()
try:
    R.row_lengths("lists")
except BundleError as error:
    print(error)
"""
    assert run(tmp_path, program).startswith(f"spark_ragged has no bundle for Spark {pyspark.__version__[:3]} with")


def test_spark_home_picks_the_bundle(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    with pytest.raises(spark_ragged.BundleError, match="SPARK_HOME is .* correct or unset it"):
        spark_ragged.bundle_path()
    (tmp_path / "jars").mkdir()
    (tmp_path / "jars" / "spark-core_2.13-3.5.1-vendor.jar").touch()
    with pytest.raises(spark_ragged.BundleError, match=r"no bundle for Spark 3.5 with Scala 2.13; .* only those for"):
        spark_ragged.bundle_path()


def test_the_module_prints_the_path() -> None:
    command = [sys.executable, "-m", "spark_ragged", pyspark.__version__]
    assert subprocess.check_output(command, env=environment(), text=True) == spark_ragged.bundle_path() + "\n"
