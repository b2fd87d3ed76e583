"""Reads several files as one table: chooses its columns, and settles their types."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import fs

from spark_ragged._arrow_files import ArrowFile
from spark_ragged._columns import Column, Shape, leaves, number_type
from spark_ragged._files import DataFile, Span
from spark_ragged._folders import list_files
from spark_ragged._parquet_files import ParquetFile
from spark_ragged._rows import Rows, join

_SAMPLE_ROWS = 1000


class Dataset:
    def __init__(
        self,
        path: str | os.PathLike[str],
        names: Sequence[str] | None,
        fills: Mapping[str, object],
        ragged: Sequence[str],
    ) -> None:
        if not isinstance(fills, Mapping):
            raise TypeError(f"read_batches: fill_nulls must be a dict from columns to values, not {fills!r}")
        system, paths, partitions = list_files(path)
        if isinstance(system, fs.LocalFileSystem):
            self.files = [_open(system, path) for path in paths]
        else:
            with ThreadPoolExecutor(16) as threads:
                self.files = list(threads.map(lambda path: _open(system, path), paths))
        self.rows = sum(group.rows for file in self.files for group in file.groups)
        self._partitions = {(key,): values for key, values in partitions.items()}
        self._columns: list[Column] = []
        if not self.files:
            return

        # For each column, the forms that it has, and a file with each.
        forms: dict[tuple[str, ...], dict[tuple[Shape, Any], str]] = {}
        for previous, file in zip([None, *self.files], self.files):
            if previous and previous.schema.equals(file.schema):
                file.schema = previous.schema
                continue
            found = list(leaves(file.schema))
            if len({route for route, _, _ in found}) < len(found):
                raise ValueError(f"read_batches: '{file.path}' has two columns of one name")
            for route, shape, kind in found:
                forms.setdefault(route, {}).setdefault((shape, kind), file.path)
        # A struct that is always None has the null type, and no fields.
        for parent in {route[:end] for route in forms for end in range(1, len(route))} & forms.keys():
            if all(pa.types.is_null(kind) for _, kind in forms[parent]):
                del forms[parent]
        for route, values in self._partitions.items():
            forms.setdefault(route, {((), values.type): paths[0]})

        chosen = list(forms) if names is None else _select("columns", names, forms)
        if not chosen:
            raise ValueError("read_batches: there is no column to read")
        columns = {route: _unify(route, forms[route]) for route in chosen}
        if len({column.name for column in columns.values()}) < len(columns):
            raise ValueError(f"read_batches: two of the columns have one dotted name: {_listed(columns)}")
        # A field's own value overrides that of its struct.
        for name in sorted(fills, key=lambda name: len(str(name))):
            for route in columns.keys() & _select("fill_nulls", [name], forms):
                columns[route].fill = _fill(columns[route], fills[name])
        uneven = _select("ragged", ragged, forms)
        for column in columns.values():
            column.shape = (None,) * len(column.shape) if column.path in uneven else self._settled_shape(column)
        self._columns = list(columns.values())

    def no_rows(self) -> Rows:
        return join([Rows({column.name: column.nulls(0) for column in self._columns}, 0)])

    def read(self, spans: Iterable[Span], steps: int) -> Generator[Rows, None, None]:
        for number, some in groupby(spans, lambda span: span.file):
            file = self.files[number]
            routes = [route for route, _, _ in leaves(file.schema)]
            stored = [column for column in self._columns if column.path in routes]
            with _naming(file.path):
                for rows in file.read(some, stored, _convert, steps) if stored else _without_columns(file, some):
                    columns = {
                        column.name: rows.columns[column.name]
                        if column.name in rows.columns
                        else self._absent(column, number, rows.count)
                        for column in self._columns
                    }
                    yield Rows(columns, rows.count)

    def _absent(self, column: Column, file: int, rows: int) -> Any:
        if column.path in self._partitions:
            return np.repeat(column.from_array(self._partitions[column.path].slice(file, 1)), rows)
        return column.nulls(rows)

    def _settled_shape(self, column: Column) -> Shape:
        """Inner lists become axes if the first rows have them all of one length, since Spark has no type for that."""
        shape = list(column.shape)
        if None in shape[1:]:
            sample = self._first_lengths(column)
            shape[1:] = [
                next(iter(lengths)) or None if length is None and len(lengths) == 1 else length
                for length, lengths in zip(shape[1:], sample[1:])
            ]
        # An axis cannot hold lists that differ.
        last = max((level for level, length in enumerate(shape) if length is None), default=-1)
        return (None,) * (last + 1) + tuple(shape[last + 1 :])

    def _first_lengths(self, column: Column) -> list[set[int]]:
        lengths: list[set[int]] = [set() for _ in column.shape]
        lenient = replace(column, fill=True)

        def look(batch: Any, _: Sequence[Column]) -> Rows:
            for seen, level in zip(lengths, lenient.unnest(batch.column(column.path[0]))[0]):
                seen.update(np.unique(level).tolist())
            return Rows({}, len(batch))

        wanted = _SAMPLE_ROWS
        for number, file in enumerate(self.files):
            if wanted and any(route == column.path for route, _, _ in leaves(file.schema)):
                spans = []
                for position, group in enumerate(file.groups):
                    if rows := min(wanted, group.rows):
                        spans.append(Span(number, position, 0, rows))
                        wanted -= rows
                with _naming(file.path):
                    list(file.read(spans, [column], look, 1))
        return lengths


@contextlib.contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise type(error)(f"read_batches: cannot read '{path}': {error}") from error
    except (ValueError, pa.ArrowNotImplementedError) as error:
        raise ValueError(f"read_batches: in '{path}', {error}") from error


def _open(system: Any, path: str) -> DataFile:
    with _naming(path), system.open_input_file(path) as source:
        first = source.read_at(6, 0)
        for magic, kind in (b"PAR1", ParquetFile), (b"ARROW1", ArrowFile):
            if first.startswith(magic):
                if source.read_at(len(magic), source.size() - len(magic)) != magic:
                    raise ValueError("the footer is missing, so the file is cut off or still being written")
                return kind(system, path, source)
        raise ValueError(
            "the first bytes are not those of a Parquet or an Arrow file; the transform job converts others"
        )


def _convert(batch: Any, columns: Sequence[Column]) -> Rows:
    return Rows({column.name: column.from_batch(batch) for column in columns}, len(batch))


def _without_columns(file: DataFile, spans: Iterable[Span]) -> Iterator[Rows]:
    for span in spans:
        step = file.groups[span.group].step
        yield from (Rows({}, min(step, span.stop - start)) for start in range(span.start, span.stop, step))


def _select(argument: str, names: Sequence[str], routes: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    if isinstance(names, str):
        names = [names]
    if not isinstance(names, Iterable):
        raise TypeError(f"read_batches: {argument} must be a list of names, not {names!r}")
    chosen = []
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"read_batches: {argument} must hold names, but it has {name!r}")
        found = [route for route in routes if any(".".join(route[: end + 1]) == name for end in range(len(route)))]
        if not found:
            raise ValueError(f"read_batches: {argument} names '{name}', but the columns are {_listed(routes)}")
        chosen += found
    return chosen


def _listed(routes: Iterable[tuple[str, ...]]) -> str:
    return ", ".join(map(".".join, routes))


def _unify(route: tuple[str, ...], forms: dict[tuple[Shape, Any], str]) -> Column:
    """The widest of the files' types. pandas gives the null type to a column of only None or only empty lists."""
    name = ".".join(route)
    depth = max(len(shape) for shape, _ in forms)
    shapes = {shape for shape, kind in forms if len(shape) == depth or not pa.types.is_null(kind)}
    kind = None
    if all(len(shape) == depth for shape in shapes):
        with contextlib.suppress(pa.ArrowInvalid, pa.ArrowTypeError):
            schemas = [pa.schema({name: kind}) for _, kind in forms]
            kind = (pa.unify_schemas(schemas, promote_options="permissive") if schemas[1:] else schemas[0]).types[0]
    if kind is None:
        types = (f"{'list of ' * len(shape)}{kind} in '{file}'" for (shape, kind), file in forms.items())
        raise TypeError(f"read_batches: the column '{name}' is {', but '.join(types)}")
    if pa.types.is_nested(kind) or pa.types.is_interval(kind):
        raise TypeError(f"read_batches: the column '{name}' holds {kind}, for which NumPy has no plain array")
    shape = tuple(lengths[0] if len(set(lengths)) == 1 else None for lengths in zip(*shapes))
    return Column(route, shape, pa.int32() if pa.types.is_null(kind) else kind)


def _fill(column: Column, value: object) -> Any:
    kind = number_type(column.kind)
    with contextlib.suppress(pa.ArrowException, TypeError, OverflowError):
        fill = pa.scalar(value, kind)
        # pyarrow would cut a fraction off.
        if fill.is_valid and (not pa.types.is_integer(kind) or fill.as_py() == value):
            return fill
    raise ValueError(f"read_batches: fill_nulls has {value!r} for the column '{column.name}', which holds {kind}")
