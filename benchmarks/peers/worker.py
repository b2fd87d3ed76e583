"""Answers the requests of Worker.java: lines of JSON on standard input and output."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

THREADS = int(os.environ["BENCHMARK_THREADS"])

# What a library or a child process prints must not be taken for an answer.
ANSWERS = os.fdopen(os.dup(sys.stdout.fileno()), "w")
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


@dataclass(frozen=True)
class Task:
    """What to compute; Worker.Task describes the fields."""

    workload: str
    input: str
    output: str
    seconds: float


@dataclass(frozen=True)
class Spelling:
    """One way to compute a result.

    Only `run` is timed. `digest` is given what it returns, and is not needed where Java reads the written files.
    """

    run: Callable[[], Any]
    digest: Callable[[Any], str] = str


Spellings = dict[str, Spelling]


def mean_milliseconds(run: Callable[[], Any], seconds: float) -> float:
    if seconds > 0:
        run()  # The other contenders have had the caches.
    calls = 0
    start = time.perf_counter()
    while calls == 0 or time.perf_counter() - start < seconds:
        run()
        calls += 1
    return (time.perf_counter() - start) * 1000 / calls


def serve(version: str, workloads: Mapping[str, Callable[[Task], Spellings]]) -> None:
    spellings: Spellings = {}
    seconds = 0.0
    for line in sys.stdin:
        action, argument = json.loads(line)
        answer: object
        if action == "version":
            answer = version
        elif action == "open":
            task = Task(**argument)
            seconds = task.seconds
            spellings = workloads[task.workload](task) if task.workload in workloads else {}
            answer = list(spellings)
        elif action == "digest":
            answer = spellings[argument].digest(spellings[argument].run())
        else:
            answer = mean_milliseconds(spellings[argument].run, seconds)
        print(json.dumps(answer), file=ANSWERS, flush=True)
