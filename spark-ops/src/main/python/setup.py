"""Gives the wheel and the sdist what Maven knows: the version, the owner and the bundles."""

from __future__ import annotations

import email
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
ROOT = (HERE / "../../../..").resolve()
TARGET = ROOT / "spark-ops" / "target"
LINES = "SPARK_RAGGED_LINES"
POM = {"": "http://maven.apache.org/POM/4.0.0"}


def from_pom(path: str) -> list[str]:
    return [element.text or "" for element in ElementTree.parse(ROOT / "pom.xml").findall(path, POM)]


def supported_lines() -> list[str]:
    return [name.removeprefix("spark-") for name in from_pom("profiles/profile/id") if name.startswith("spark-")]


def installed_line() -> str:
    """That of SPARK_HOME or PySpark, else Maven's default. An isolated build cannot import PySpark."""
    home = Path(os.environ.get("SPARK_HOME") or Path(sysconfig.get_path("purelib"), "pyspark"))
    for line in supported_lines():
        if any(home.glob(f"jars/spark-core_*-{line}.*.jar")):
            return line
    return from_pom("properties/spark.line")[0]


def has_java() -> bool:
    """It is run, since macOS has a program of that name even without Java."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=os.path.join(home, "bin") if home else None)
    return java is not None and subprocess.run([java, "-version"], capture_output=True, check=False).returncode == 0


def built_bundles(line: str = "*") -> list[Path]:
    return sorted(TARGET.glob(f"spark-ragged-{line}_*-{from_pom('version')[0]}-bundle.jar"))


def build_bundle(line: str) -> Path:
    if line not in supported_lines():
        raise SystemExit(f"{LINES} names {line}; give none, or some of {','.join(supported_lines())}.")
    maven = ROOT / ("mvnw.cmd" if os.name == "nt" else "mvnw")
    options = ["-B", "-q", f"-Pspark-{line}", "-Dmaven.test.skip=true", "-pl", "spark-ops", "-am"]
    if subprocess.call([str(maven), *options, "package"], cwd=ROOT, stdin=subprocess.DEVNULL) != 0:
        raise SystemExit(
            f"Maven could not build the bundle for Spark {line}; its messages above say why. It needs a JDK, 17 or"
            f" later. To install only what works without Spark, set {LINES}=none."
        )
    return built_bundles(line)[0]


def bundles() -> list[Path]:
    wanted = re.findall(r"[^,\s]+", os.environ.get(LINES, ""))
    if wanted == ["none"]:
        return []
    if wanted:
        return [build_bundle(line) for line in wanted]
    if built := built_bundles():
        return built
    if has_java():
        return [build_bundle(installed_line())]
    print("There is no Java here, so the package gets no bundle, and cannot start one in Spark.", file=sys.stderr)
    return []


def add_bundles(folder: str) -> None:
    jars = Path(folder, "spark_ragged", "jars")
    for bundle in bundles():
        jars.mkdir(parents=True, exist_ok=True)
        shutil.copy(bundle, jars)


class BuildWithBundles(build_py):  # type: ignore[misc]
    def run(self) -> None:
        # The wheel takes all that it finds here, also what an earlier build left.
        shutil.rmtree(self.build_lib, ignore_errors=True)
        super().run()
        add_bundles(self.build_lib)


class SdistWithBundles(sdist):  # type: ignore[misc]
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        links = [name for name in files if os.path.islink(name)]
        super().make_release_tree(base_dir, [name for name in files if name not in links and not os.path.isabs(name)])
        for name in links:
            shutil.copy(name, base_dir)
        add_bundles(base_dir)


def checkout_settings() -> dict[str, Any]:
    scratch = TARGET / "python"
    scratch.mkdir(parents=True, exist_ok=True)
    url = os.environ.get("RELEASE_URL")
    return {
        "version": from_pom("version")[0].replace("-SNAPSHOT", ".dev0"),
        "project_urls": {"Source": url} if url else {},
        "author": os.environ.get("RELEASE_DEVELOPER", ""),
        "author_email": os.environ.get("RELEASE_EMAIL"),
        "cmdclass": {"build_py": BuildWithBundles, "sdist": SdistWithBundles},
        "options": {"build": {"build_base": str(scratch)}, "egg_info": {"egg_base": str(scratch)}},
    }


def sdist_settings() -> dict[str, Any]:
    """An sdist has no Java sources. It holds its bundles, and the values that it was built with."""
    facts = email.message_from_string((HERE / "PKG-INFO").read_text(encoding="utf-8"))
    return {
        "version": facts["Version"],
        "project_urls": dict(str(entry).split(", ", 1) for entry in facts.get_all("Project-URL", [])),
        "author": facts.get("Author", ""),
        "author_email": facts["Author-email"],
    }


setup(**(sdist_settings() if (HERE / "PKG-INFO").exists() else checkout_settings()))
