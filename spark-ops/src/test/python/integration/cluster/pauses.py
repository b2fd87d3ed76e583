"""Holds a job at an exact point, through a file system and a codec that Spark is told to use."""

from dataclasses import dataclass
from pathlib import Path

from commands import SPARK_HOME, run


@dataclass(frozen=True)
class Pause:
    """The first event that matches the pattern, on a thread whose stack holds the frame."""

    event: str
    frame: str = ""
    after_bytes: int = 100_000


@dataclass(frozen=True)
class Paused:
    process: int
    task: int


def compile_into(classes: Path) -> Path:
    sources = Path(__file__).with_name("java").glob("*.java")
    run("javac", "-proc:none", "-cp", SPARK_HOME / "jars/*", "-d", classes, *sources)
    return classes


def arm(pause: Pause, folder: Path) -> tuple[dict[str, str], list[str]]:
    """The Spark settings and JVM options that make a job pause and report to the folder."""
    (folder / "event").write_text(pause.event)
    (folder / "frame").write_text(pause.frame)
    settings = {
        "spark.hadoop.fs.file.impl": "PausingFileSystem",
        "spark.io.compression.codec": "PausingCodec",
    }
    return settings, [f"-Dpause.folder={folder}", f"-Dpause.bytes={pause.after_bytes}"]


def paused(folder: Path) -> Paused | None:
    report = folder / "paused"
    return Paused(*map(int, report.read_text().split())) if report.exists() else None
