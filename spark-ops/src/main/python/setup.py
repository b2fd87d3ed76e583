"""Gives the wheel what Maven knows: the version, and the bundles that have been built."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

from setuptools import setup
from setuptools.command.build_py import build_py

MODULE = Path(__file__).resolve().parents[3]
SCRATCH = MODULE / "target" / "python"
MAVEN_VERSION = ElementTree.parse(MODULE.parent / "pom.xml").findtext("{*}version", "")


class BuildWithBundles(build_py):  # type: ignore[misc]
    def run(self) -> None:
        bundles = sorted((MODULE / "target").glob(f"spark-ragged-*-{MAVEN_VERSION}-bundle.jar"))
        if not bundles:
            raise SystemExit("spark-ops/target has no bundle; build one with ./mvnw -q -DskipTests package.")
        # The wheel takes all that it finds here, also what an earlier build left.
        shutil.rmtree(self.build_lib, ignore_errors=True)
        super().run()
        jars = Path(self.build_lib, "spark_ragged", "jars")
        jars.mkdir()
        for bundle in bundles:
            shutil.copy(bundle, jars)


SCRATCH.mkdir(parents=True, exist_ok=True)
setup(
    version=MAVEN_VERSION.replace("-SNAPSHOT", ".dev0"),
    cmdclass={"build_py": BuildWithBundles},
    options={"build": {"build_base": str(SCRATCH)}, "egg_info": {"egg_base": str(SCRATCH)}},
)
