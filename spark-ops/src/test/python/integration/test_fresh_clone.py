"""Tries the last commit from outside: the README, the bundle alone, a user's project, and a release built twice."""

import os
import re
import shutil
import zipfile
from hashlib import sha256
from pathlib import Path
from typing import Any

import pytest
from commands import ROOT, SUBMIT, code_blocks, local_cluster_variables, run, run_readme_example

pytestmark = pytest.mark.usefixtures("working_folder")


@pytest.fixture(scope="module")
def clone(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A clone in which the README's first command has built the bundle."""
    folder = tmp_path_factory.mktemp("clone") / "with a space"
    run("git", "clone", "-q", ROOT.as_uri(), folder)
    run_readme_example(cwd=folder, SPARK_RAGGED_LOCAL=1)
    return folder


def only(folder: Path, pattern: str) -> Path:
    (file,) = folder.glob(pattern)
    return file


def entries(jar: str | Path, pattern: str) -> list[str]:
    with zipfile.ZipFile(jar) as archive:
        return [name for name in archive.namelist() if re.fullmatch(pattern, name)]


def without_space(text: str) -> str:
    return "".join(text.split())


def test_the_readme_example_leaves_only_ignored_files(clone: Path) -> None:
    assert run("git", "status", "--porcelain", cwd=clone).stdout == ""


def test_the_bundle_runs_alone(clone: Path) -> None:
    shutil.copy(only(clone, "spark-ops/target/*-bundle.jar"), "bundle.jar")
    shutil.copy(clone / "examples/baskets.jsonl", ".")
    assert entries("bundle.jar", "META-INF/LICENSE")
    assert entries("bundle.jar", r"(?!io/sparkragged/).*\.class") == []
    job = ["transform", "--input", "baskets.jsonl", "--with", "units=lengths_tile(items, counts)", "--output", "out"]
    away = clone.rename(clone.with_name("away"))
    try:
        run(*SUBMIT, "bundle.jar", *job, last_line="Wrote 4 rows to out as parquet in * s.")
    finally:
        away.rename(clone)


def test_the_manual_quotes_the_udf_project() -> None:
    project = ROOT / "examples/udf-project"
    files = [project / "pom.xml", *(file for file in (project / "src").rglob("*") if file.is_file())]
    sources = without_space("".join(file.read_text() for file in files))
    blocks = code_blocks(ROOT / "docs/udfs.md", "java|xml") + code_blocks(ROOT / "docs/testing.md", "java|xml|text")
    assert blocks
    assert [block for block in blocks if without_space(block) not in sources] == []


def test_the_udf_project_builds_on_installed_artifacts_and_runs_on_a_cluster(clone: Path, tmp_path: Path) -> None:
    # What is installed goes to a scratch repository. The user's own is only read.
    repository, users = tmp_path / "repository", Path(os.environ.get("MAVEN_USER_HOME", Path.home() / ".m2"))
    maven = [clone / "mvnw", "-B", f"-Dmaven.repo.local={repository}", f"-Dmaven.repo.local.tail={users}/repository"]
    run(*maven, "-Dmaven.test.skip", "-pl", "spark-ops", "-am", "install", cwd=clone)
    # Spark's --packages takes the main jar, and all that its POM names.
    bundle = only(repository, "io/sparkragged/*/*/*-bundle.jar")
    assert entries(str(bundle).replace("-bundle.jar", ".jar"), ".*") == entries(bundle, ".*")
    assert "<dependency>" not in only(bundle.parent, "*.pom").read_text()
    shutil.copytree(clone / "examples/udf-project", ".", dirs_exist_ok=True)
    assert "Tests run: 3, Failures: 0, Errors: 0, Skipped: 0" in run(*maven, "package").stdout

    # The executor is a process of its own, and finds the UDF only in the user's jar.
    application = run(
        *("spark-submit", "--master", "local-cluster[1,1,1024]", "--conf", "spark.ui.enabled=false"),
        *("--conf", "spark.serializer=org.apache.spark.serializer.KryoSerializer"),
        *("--jars", bundle),
        *("--class", "com.example.Spending", "target/udf-project-1.0.jar"),
        timeout=120,
        **local_cluster_variables(tmp_path),
    )
    (shown,) = code_blocks(clone / "docs/udfs.md", "text")
    assert without_space(application.stdout) == without_space(shown)


def build_release(folder: Path, **variables: Any) -> dict[Path, str]:
    """Returns the digest of each jar, but not of the copy that an earlier install's shading has left."""
    run(
        "./mvnw",
        "-B",
        "-q",
        "-Prelease",
        "-Dmaven.test.skip=true",
        "-pl",
        "!benchmarks",
        "package",
        cwd=folder,
        **variables,
    )
    jars = [jar for jar in folder.glob("*/target/*.jar") if not jar.name.startswith("original-")]
    return {jar.relative_to(folder): sha256(jar.read_bytes()).hexdigest() for jar in jars}


@pytest.fixture(scope="module")
def release(clone: Path) -> dict[Path, str]:
    return build_release(clone)


@pytest.mark.slow
def test_two_builds_of_a_release_give_the_same_bytes(release: dict[Path, str], working_folder: Path) -> None:
    run("git", "clone", "-q", ROOT.as_uri(), working_folder)
    assert build_release(working_folder, TZ="Asia/Tokyo") == release
