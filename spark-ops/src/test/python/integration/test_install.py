"""Installs the last commit in each way that the manual gives, and builds the files of a release."""

import email
import importlib.metadata
import os
import shutil
import tarfile
import venv
import zipfile
from collections.abc import Iterator
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any
from xml.etree import ElementTree

import pytest
from commands import BUNDLE, EXAMPLES, ROOT, code_blocks, install_beside_tools, run

MANUAL = ROOT / "docs/install.md"
FROM_GIT, JOB, WHEEL, DEPLOY, PACKAGES = code_blocks(MANUAL, "sh")
PACKAGE = "spark-ops/src/main/python"
# pip reads the second as the value of the option without its "no".
NO_INDEX: dict[str, Any] = {"PIP_NO_INDEX": 1, "PIP_NO_BUILD_ISOLATION": 0, "PIP_NO_CACHE_DIR": 1}
OWNER = {"RELEASE_URL": "https://example.org/ragged", "RELEASE_DEVELOPER": "Tester", "RELEASE_EMAIL": "t@example.org"}

pytestmark = pytest.mark.usefixtures("working_folder")


def shell(script: str, **options: Any) -> CompletedProcess[str]:
    return run("bash", "-ec", script, **options)


def require_the_manuals_rows(command: str, **variables: Any) -> None:
    shutil.copy(EXAMPLES / "events.jsonl", ".")
    shown = shell(command, last_line="Showed 3 rows in * s.", **variables).stdout
    (table,) = code_blocks(MANUAL, "text")
    # Ivy writes a line of its own before the rows.
    assert shown[shown.index("+") :].strip() == table.strip()


def names(archive: Path) -> list[str]:
    with zipfile.ZipFile(archive) as files:
        return files.namelist()


@pytest.fixture
def clone(tmp_path: Path) -> Path:
    run("git", "clone", "-q", ROOT.as_uri(), tmp_path / "clone")
    return tmp_path / "clone"


@pytest.fixture
def fresh(tmp_path: Path) -> dict[str, Any]:
    """The variables of a new environment, which sees the tools' PySpark, pip and setuptools."""
    venv.create(tmp_path / "fresh", system_site_packages=True, symlinks=True)
    return {"PATH": f"{tmp_path}/fresh/bin:{os.environ['PATH']}", "PYTHONPATH": "", **NO_INDEX}


@pytest.fixture
def isolated(fresh: dict[str, Any], tmp_path: Path) -> dict[str, Any]:
    """With these pip isolates the build, as it does by default. Its index is a wheel of the tools' setuptools."""
    tools = importlib.metadata.distribution("setuptools")
    facts = f"setuptools-{tools.version}.dist-info"
    (tmp_path / "index").mkdir()
    with zipfile.ZipFile(tmp_path / f"index/setuptools-{tools.version}-py3-none-any.whl", "w") as wheel:
        packages = Path(str(tools.locate_file("")))
        for file in (
            *packages.glob("setuptools/**/*"),
            *packages.glob("*distutils*/*"),
            *packages.glob("distutils*.pth"),
        ):
            if file.suffix != ".pyc":
                wheel.write(file, file.relative_to(packages))
        wheel.writestr(f"{facts}/METADATA", f"Metadata-Version: 2.1\nName: setuptools\nVersion: {tools.version}\n")
        wheel.writestr(f"{facts}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{facts}/entry_points.txt", tools.read_text("entry_points.txt") or "")
        wheel.writestr(f"{facts}/RECORD", "")
    return fresh | {"PIP_NO_BUILD_ISOLATION": 1, "PIP_FIND_LINKS": tmp_path / "index"}


def test_the_wheel_runs_a_job_without_the_checkout(clone: Path, fresh: dict[str, Any], tmp_path: Path) -> None:
    (clone / "spark-ops/target").mkdir()
    shutil.copy(BUNDLE, clone / "spark-ops/target")
    shell(WHEEL, cwd=clone, WHEELS=tmp_path, **fresh)
    assert run("git", "status", "--porcelain", cwd=clone).stdout == ""
    shutil.rmtree(clone)

    require_the_manuals_rows(JOB, **fresh)
    shell("spark-ragged sequences", status=2, **fresh)
    shell(JOB, status=1, last_line="SPARK_HOME is *, which has no bin/spark-submit*", SPARK_HOME=tmp_path, **fresh)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as files:
        facts = next(folder for folder in zipfile.Path(files).iterdir() if folder.name.endswith(".dist-info"))
        for name in "LICENSE", "NOTICE":
            assert (facts / "licenses" / name).read_text() == (ROOT / name).read_text()
        requirements = email.message_from_string((facts / "METADATA").read_text()).get_all("Requires-Dist", [])
    assert {"extra ==" in requirement for requirement in requirements} == {True}


def test_git_installs_without_java(isolated: dict[str, Any], tmp_path: Path) -> None:
    shell(FROM_GIT, REPOSITORY=ROOT.as_uri(), JAVA_HOME=tmp_path / "none", **isolated)

    shell(JOB, status=1, last_line="spark_ragged has no bundle for Spark 4.1 *", **isolated)


def test_a_trainer_needs_no_spark(clone: Path, tmp_path: Path) -> None:
    run("pip", "wheel", clone / PACKAGE, cwd=tmp_path, JAVA_HOME=tmp_path / "none", **NO_INDEX)
    venv.create("bare", symlinks=True)
    run("pip", "--python", "bare/bin/python", "install", *tmp_path.glob("*.whl"), **NO_INDEX)

    run("bare/bin/spark-ragged", status=1, last_line="The jobs need Spark; *", PYTHONPATH="")


def test_a_failed_build_fails_pip(clone: Path, fresh: dict[str, Any], tmp_path: Path) -> None:
    (clone / "spark-ops/pom.xml").write_text("broken")

    assert "Maven could not build the bundle" in shell(WHEEL, status=1, cwd=clone, WHEELS=tmp_path, **fresh).stderr
    shell(WHEEL, cwd=clone, WHEELS=tmp_path, SPARK_RAGGED_LINES="none", **fresh)


@pytest.mark.slow
def test_git_builds_the_bundle_with_java(isolated: dict[str, Any]) -> None:
    shell(FROM_GIT, REPOSITORY=ROOT.as_uri(), **isolated)

    require_the_manuals_rows(JOB, **isolated)


@pytest.mark.slow
def test_packages_gives_the_jobs_sql_and_python(clone: Path, tmp_path: Path) -> None:
    folder, settings = tmp_path / "repository", tmp_path / "settings"
    shell(DEPLOY, cwd=clone, FOLDER=folder)
    shutil.rmtree(clone)
    Path("ivysettings.xml").write_text(code_blocks(MANUAL, "xml")[0])
    settings.mkdir()
    (settings / "spark-defaults.conf").write_text(f"spark.jars.ivy {tmp_path}/ivy")
    Path("program.py").write_text(
        "from pyspark.sql import SparkSession\n"
        "print(SparkSession.builder.getOrCreate().sql('SELECT lengths_tile(array(7), array(2))').first()[0])\n"
        "from spark_ragged import functions\n"
    )
    variables: dict[str, Any] = {"FOLDER": folder, "SPARK_CONF_DIR": settings, "PYTHONPATH": ""}

    require_the_manuals_rows(PACKAGES, **variables)
    assert "[7, 7]" in shell(PACKAGES.partition("--class")[0] + "program.py", **variables).stdout
    (jar,) = tmp_path.glob("ivy/jars/*")
    assert {name.startswith("io/sparkragged/") for name in names(jar) if name.endswith(".class")} == {True}
    assert ["${" in pom.read_text() for pom in folder.rglob("*.pom")] == [False] * 6


@pytest.fixture
def keys(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """A GnuPG folder with one key. Its name is short, since a socket lies in it."""
    folder = tmp_path_factory.mktemp("g")
    run("gpg", "--batch", "--passphrase", "", "--quick-generate-key", "Tester", "ed25519", GNUPGHOME=folder)
    yield folder
    run("gpgconf", "--kill", "gpg-agent", GNUPGHOME=folder)


@pytest.mark.slow
def test_a_release_has_what_the_registries_ask_for(
    clone: Path, fresh: dict[str, Any], keys: Path, tmp_path: Path
) -> None:
    assert "-Drelease.url=" in run("./mvnw", "-B", "-N", "-Prelease", "verify", status=1, cwd=clone).stdout
    programs = install_beside_tools("twine", "twine", "6.2.0")
    install_beside_tools("twine", "python-build", "1.6.1")
    script = code_blocks(ROOT / "CONTRIBUTING.md", "sh")[-1]
    script = script.replace("pyproject-build", "pyproject-build --no-isolation")
    folder = tmp_path / "release"
    variables: dict[str, Any] = OWNER | {"PATH": f"{programs}:{os.environ['PATH']}", "GNUPGHOME": keys}

    shell(script, cwd=clone, FOLDER=folder, SPARK_LINES="3.5 4.1", **variables)

    packed = names(folder / "central.zip")
    poms = list(folder.glob("maven/io/sparkragged/*/*/*.pom"))
    assert len(poms) == 11
    for pom in poms:
        project = ElementTree.parse(pom)
        assert "${" not in pom.read_text()
        assert project.findtext("{*}url") == project.findtext("{*}scm/{*}url") == OWNER["RELEASE_URL"]
        for element in "name", "description", "licenses//{*}url", "developers//{*}email", "scm/{*}connection":
            assert project.findtext("{*}" + element), (pom, element)
        for file in pom, *(pom.with_name(pom.stem + ending) for ending in (".jar", "-sources.jar", "-javadoc.jar")):
            assert {f"{file.relative_to(folder / 'maven')}.{kind}" for kind in ("asc", "md5", "sha1")} <= set(packed)
            run("gpg", "--verify", f"{file}.asc", file, GNUPGHOME=keys)
            if file != pom:
                assert ("index.html" if "javadoc" in file.name else "META-INF/NOTICE") in names(file), file
    (sources,) = folder.glob("maven/io/sparkragged/spark-ragged-4*/*/*-sources.jar")
    assert {"io/sparkragged/Ragged.java", "io/sparkragged/udf/ArrowUdf.java"} <= set(names(sources))
    assert not any("/internal/" in name for name in names(Path(str(sources).replace("-sources.jar", "-javadoc.jar"))))

    (wheel,), (sdist,) = folder.glob("python/*.whl"), folder.glob("python/*.tar.gz")
    assert [name.split("-")[2] for name in names(wheel) if name.endswith(".jar")] == ["3.5_2.12", "4.1_2.13"]
    with tarfile.open(sdist) as files:
        files.extractall("sdist", filter="data")
    (unpacked,) = Path("sdist").iterdir()
    assert (unpacked / "NOTICE").read_text() == (ROOT / "NOTICE").read_text()
    assert all(value in (unpacked / "PKG-INFO").read_text() for value in OWNER.values())
    shutil.rmtree(clone)
    shell(f"python -m pip install {sdist}", JAVA_HOME=tmp_path / "none", **fresh)
    require_the_manuals_rows(JOB, **fresh)
