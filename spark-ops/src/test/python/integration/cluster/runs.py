"""Submits a job to the cluster, and checks how it ended."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from commands import BUNDLE

from cluster import pauses
from cluster.event_log import EventLog
from cluster.jobs import INPUT, Input, Job
from cluster.pauses import Pause, Paused
from cluster.standalone import PATIENCE_SECONDS, QUICK_START, Cluster, Process, spark_process

SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
    "spark.unsafe.exceptionOnMemoryLeak": "true",
    # Both executors take part from the start, and each stage has more tasks than there are executors.
    "spark.cores.max": "2",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.scheduler.maxRegisteredResourcesWaitingTime": f"{PATIENCE_SECONDS}s",
    "spark.locality.wait": "0",
    "spark.sql.files.openCostInBytes": "128m",
    "spark.sql.shuffle.partitions": "4",
    "spark.sql.adaptive.coalescePartitions.enabled": "false",
    # Spark would ask a dead executor for its blocks for 15 s.
    "spark.shuffle.io.maxRetries": "0",
}


@dataclass(frozen=True)
class Mode:
    serializer: str
    off_heap: bool

    def __str__(self) -> str:
        return f"{self.serializer.lower()}-{'off' if self.off_heap else 'on'}-heap"

    def settings(self) -> dict[str, str]:
        return {
            "spark.serializer": f"org.apache.spark.serializer.{self.serializer}Serializer",
            "spark.memory.offHeap.enabled": str(self.off_heap).lower(),
            "spark.memory.offHeap.size": "256m",
        }


@dataclass(frozen=True)
class Run:
    driver: Process
    folder: Path

    def wait_until_paused(self) -> Paused:
        return self.driver.wait_for("the pause", lambda: pauses.paused(self.folder))

    def finish(self, status: int) -> list[str]:
        """The lines of standard error."""
        actual = self.driver.handle.wait(PATIENCE_SECONDS)
        errors = self.driver.errors.read_text()
        assert actual == status, errors[-4000:]
        return errors.splitlines()

    def event_log(self) -> EventLog:
        return EventLog(self.folder)


@dataclass(frozen=True)
class Bench:
    """What a test runs its jobs with. The logs of each run go to the folder."""

    cluster: Cluster
    input: Input
    folder: Path

    @contextmanager
    def submit(self, job: Job, mode: Mode, output: Path, *options: str, pause: Pause | None = None) -> Iterator[Run]:
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=self.folder))
        settings, java_options = pauses.arm(pause, folder) if pause else ({}, [])
        settings |= SETTINGS | mode.settings() | {"spark.eventLog.dir": str(folder)}
        for role in "driver", "executor":
            settings[f"spark.{role}.extraJavaOptions"] = " ".join(QUICK_START + java_options)
        command = ["spark-submit", "--master", self.cluster.url]
        command += [word for name, value in settings.items() for word in ("--conf", f"{name}={value}")]
        arguments = [str(self.input.folder) if word == INPUT else word for word in job.arguments]
        command += [str(BUNDLE), *arguments, "--input", str(self.input.folder), *options]
        if job.output_format:
            command += ["--output", str(output), "--output-format", job.output_format]
        with spark_process(command, folder, self.cluster.classes) as driver:
            yield Run(driver, folder)

    def assert_success(self, run: Run, job: Job, output: Path) -> list[str]:
        remarks = run.finish(0)
        self.input.assert_result(job, output, run.driver.output.read_text(), remarks)
        return remarks
