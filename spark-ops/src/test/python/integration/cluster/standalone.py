"""A standalone master with two workers on the loopback address, and the processes around it."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from commands import SPARK_HOME

# These JVMs are many and short-lived, so all start as quickly as spark-submit, and none collects in parallel.
QUICK_START = [*os.environ["SPARK_SUBMIT_OPTS"].split(), "-XX:+UseSerialGC"]
PATIENCE_SECONDS = 180


@dataclass(frozen=True)
class Process:
    handle: subprocess.Popen[bytes]
    output: Path
    errors: Path

    def wait_for[T](self, what: str, find: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (found := find()) is None:
            waiting = self.handle.poll() is None and time.monotonic() < deadline
            assert waiting, f"Gave up waiting for {what}:\n{self.errors.read_text()[-4000:]}"
            time.sleep(0.05)
        return found

    def wait_for_log(self, pattern: str) -> re.Match[str]:
        return self.wait_for(f"'{pattern}'", lambda: re.search(pattern, self.errors.read_text()))


@contextmanager
def spark_process(command: Sequence[str], folder: Path, classes: Path) -> Iterator[Process]:
    """Runs a program of Spark's in a process group of its own, which ends with the block."""
    scratch = folder / "scratch"
    scratch.mkdir(parents=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SPARK_")} | {
        "SPARK_HOME": str(SPARK_HOME),
        # These go last on the class path, since the archive of classes serves only if it starts with Spark's jars.
        "SPARK_DIST_CLASSPATH": str(classes),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(scratch),
        "SPARK_DAEMON_JAVA_OPTS": " ".join([*QUICK_START, "-Dspark.master.rest.enabled=false"]),
    }
    output, errors = folder / "stdout", folder / "stderr"
    with output.open("w") as stdout, errors.open("w") as stderr:
        handle = subprocess.Popen(
            [SPARK_HOME / "bin" / command[0], *command[1:]],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            cwd=folder,
            env=environment,
            process_group=0,
        )
    try:
        yield Process(handle, output, errors)
    finally:
        # The id of a process that has been waited for may be another's by now.
        if handle.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(handle.pid, signal.SIGKILL)
            handle.wait()


@dataclass(frozen=True)
class Cluster:
    url: str
    workers: Sequence[Process]
    classes: Path

    def kill_executor(self, process: int) -> None:
        assert os.getpgid(process) in [worker.handle.pid for worker in self.workers], "not an executor of ours"
        os.kill(process, signal.SIGKILL)


@contextmanager
def start(folder: Path, classes: Path) -> Iterator[Cluster]:
    """Every JVM of the cluster gets the folder of classes."""
    with ExitStack() as running:

        def daemon(name: str, main_class: str, *arguments: str) -> Process:
            free_ports = ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0"]
            command = ["spark-class", f"org.apache.spark.deploy.{main_class}", *free_ports, *arguments]
            return running.enter_context(spark_process(command, folder / name, classes))

        url = daemon("master", "master.Master").wait_for_log(r"master at (spark://\S+)\n")[1]
        workers = [
            daemon(name, "worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", "work", url)
            for name in ("worker-1", "worker-2")
        ]
        for worker in workers:
            worker.wait_for_log("Successfully registered")
        yield Cluster(url, workers, classes)
