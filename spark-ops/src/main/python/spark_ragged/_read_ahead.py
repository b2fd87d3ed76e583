"""Decodes the next rows on another thread while the caller works on these. pyarrow frees the GIL as it decodes.

Each portion has a thread of its own, which ends with it. So an iterator that rests has no thread, and one that a fork
copies goes on in both processes.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

from spark_ragged._rows import Rows

T = TypeVar("T")


def read_ahead(portions: Iterator[list[Rows]], prepare: Callable[[list[Rows]], T]) -> Iterator[T]:
    """``prepare`` runs before the next portion is begun, so that their memory does not add up."""
    coming = _Next(portions)
    coming.run()
    try:
        while portion := coming.result():
            ready = prepare(portion)
            coming = _Next(portions)
            coming.begin()
            yield ready
            del ready
    finally:
        # The garbage collector may close an abandoned iterator on a reading thread, or under a lock that one needs.
        if not isinstance(threading.current_thread(), _Next):
            coming.wait(seconds=1)


def next_of_both(first: Iterator[list[Rows]], second: Iterator[list[Rows]]) -> list[Rows]:
    """The next portion of each, decoded at the same time."""
    other = _Next(second)
    other.begin()
    try:
        return next(first) + other.result()
    finally:
        other.wait()


class _Next(threading.Thread):
    def __init__(self, portions: Iterator[list[Rows]]) -> None:
        # A daemon could still be inside pyarrow when the process exits.
        super().__init__(name="read_batches", daemon=False)
        self._portions = portions
        self._outcome: list[Rows] | BaseException = []

    def run(self) -> None:
        try:
            self._outcome = next(self._portions, [])
        except BaseException as error:  # noqa: BLE001  # result raises it.
            self._outcome = error

    def begin(self) -> None:
        try:
            self.start()
        except RuntimeError:
            # The process may start no more threads, as when its main thread has ended.
            self.run()

    def wait(self, seconds: float | None = None) -> None:
        if self.is_alive():
            self.join(seconds)

    def result(self) -> list[Rows]:
        self.wait()
        try:
            if isinstance(self._outcome, BaseException):
                raise self._outcome
            return self._outcome
        finally:
            # An error's traceback leads back here, so keeping the error would make a cycle.
            self._outcome = []


def _wait_for_all() -> None:
    """A child process would inherit the locks that a thread holds, but not the thread."""
    for thread in threading.enumerate():
        if isinstance(thread, _Next):
            thread.wait()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_wait_for_all)
