"""Proves from Spark's event log that a run went as a scenario meant it to."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Event = dict[str, Any]


class EventLog:
    def __init__(self, folder: Path) -> None:
        (file,) = folder.glob("app-*")
        self._events: list[Event] = [json.loads(line) for line in file.read_text().splitlines()]

    def assert_settings(self, settings: Mapping[str, str]) -> None:
        used = self._all("EnvironmentUpdate")[0]["Spark Properties"]
        assert {name: used.get(name) for name in settings} == settings

    def assert_clean_run_on_two_executors(self) -> None:
        tasks = self._all("TaskEnd")
        assert {reason(task) for task in tasks} == {"Success"}
        assert len({executor(task) for task in tasks}) == 2

    def assert_memory_mode(self, operator: str, off_heap: bool) -> None:
        tasks = [task for task in self._all("TaskEnd") if operator in self._operators(task) and succeeded(task)]
        peak = f"Peak {'Off' if off_heap else 'On'} Heap Execution Memory"
        assert {task["Task Metrics"][peak] > 0 for task in tasks} == {True}

    def assert_lost_and_redone(self, task_id: int, operator: str) -> None:
        """The task ran the operator, died with an executor that had finished another, and ran again."""
        tasks = self._all("TaskEnd")
        (lost,) = (task for task in tasks if task["Task Info"]["Task ID"] == task_id)
        assert reason(lost) == "ExecutorLostFailure"
        assert operator in self._operators(lost)
        done = [task for task in tasks if task["Stage ID"] == lost["Stage ID"] and succeeded(task)]
        assert executor(lost) in map(executor, done), "the executor had finished a task"
        later = [task for task in tasks if task["Task Info"]["Task ID"] > task_id and succeeded(task)]
        redone = [partition(task) for task in later if operator in self._operators(task)]
        assert partition(lost) in redone, "the lost task ran again"

    def _operators(self, task: Event) -> set[str]:
        stages = (event["Stage Info"] for event in self._all("StageSubmitted"))
        stage = next(stage for stage in stages if stage["Stage ID"] == task["Stage ID"])
        return {json.loads(rdd["Scope"])["name"].strip() for rdd in stage["RDD Info"] if "Scope" in rdd}

    def _all(self, kind: str) -> list[Event]:
        return [event for event in self._events if event["Event"] == f"SparkListener{kind}"]


def reason(task: Event) -> str:
    return str(task["Task End Reason"]["Reason"])


def succeeded(task: Event) -> bool:
    return reason(task) == "Success"


def executor(task: Event) -> str:
    return str(task["Task Info"]["Executor ID"])


def partition(task: Event) -> int:
    return int(task["Task Info"]["Partition ID"])
