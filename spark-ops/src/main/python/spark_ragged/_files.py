"""What a Parquet file and an Arrow file have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from spark_ragged._columns import Column
from spark_ragged._rows import Rows

# A reader decodes one step of about this size at a time, or a few.
STEP_BYTES = 1 << 20
# What a short string takes as a Python object.
OBJECT_BYTES = 64

# Turns these columns of a record batch into NumPy's.
Convert = Callable[[Any, Sequence[Column]], Rows]


class Group(NamedTuple):
    """A row group or a record batch."""

    rows: int
    # An estimate of its bytes once it is decoded.
    size: int
    # Whether a row can be reached without decoding all before it.
    can_seek: bool

    @property
    def step(self) -> int:
        return max(1, STEP_BYTES * self.rows // max(1, self.size))


class Span(NamedTuple):
    """Rows of one group."""

    file: int
    group: int
    start: int
    stop: int

    @property
    def rows(self) -> int:
        return self.stop - self.start


class DataFile(ABC):
    """Keeps only a summary of its footer, since there may be many files."""

    schema: Any
    groups: list[Group]
    # An estimate of what is held while the file is being read.
    decoder_bytes: int

    def __init__(self, system: Any, path: str, size: int) -> None:
        self.system = system
        self.path = path
        self._size = size

    @abstractmethod
    def read(
        self, spans: Iterable[Span], columns: Sequence[Column], convert: Convert, steps: int
    ) -> Iterator[Rows]: ...

    def open(self) -> Any:
        return self.unchanged(self.system.open_input_file(self.path))

    def unchanged(self, source: Any) -> Any:
        if source.size() != self._size:
            source.close()
            raise OSError("it has changed since read_batches was called")
        return source

    def passes(self, spans: Iterable[Span]) -> Iterator[list[Span]]:
        """Puts together the spans that are best reached by decoding on from the one before."""
        run: list[Span] = []
        for span in spans:
            if run:
                group, gap = self.groups[span.group], span.start - run[-1].stop
                if span.group != run[-1].group or gap < 0 or (group.can_seek and gap > group.step):
                    yield run
                    run = []
            run.append(span)
        if run:
            yield run
