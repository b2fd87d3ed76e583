"""Turns a column of Arrow into one of a batch. Its form is fixed beforehand, so it is the same in every batch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Optional

import numpy as np
import pyarrow as pa

from spark_ragged._arrays import RaggedArrays, from_decimals, offsets_of

# For each level of lists, the length of all of them, or None if they may differ.
Shape = tuple[Optional[int], ...]


def leaves(fields: Iterable[Any]) -> Iterator[tuple[tuple[str, ...], Shape, Any]]:
    """The names that lead to each plain value, the lists around it, and its type. Parquet has them in this order."""
    for field in fields:
        for path, shape, kind in _leaves(field.type):
            yield (field.name, *path), shape, kind


def _leaves(kind: Any) -> Iterable[tuple[tuple[str, ...], Shape, Any]]:
    if isinstance(kind, pa.BaseExtensionType):
        return _leaves(kind.storage_type)
    if pa.types.is_dictionary(kind):
        return _leaves(kind.value_type)
    if pa.types.is_struct(kind):
        return leaves(kind)
    if pa.types.is_map(kind):
        return _leaves(pa.list_(pa.struct({"key": kind.key_type, "value": kind.item_type})))
    if hasattr(kind, "value_type") and hasattr(kind, "value_field"):
        length = getattr(kind, "list_size", None)
        return [(path, (length, *shape), leaf) for path, shape, leaf in _leaves(kind.value_type)]
    return [((), (), {"string_view": pa.large_string(), "binary_view": pa.large_binary()}.get(str(kind), kind))]


@dataclass
class Column:
    path: tuple[str, ...]
    shape: Shape
    kind: Any
    # An Arrow scalar for NULLs to become, if they are allowed.
    fill: Any = None

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def from_batch(self, batch: Any) -> Any:
        return self.from_array(batch.column(self.path[0]))

    def from_array(self, array: Any) -> Any:
        levels, values = self.unnest(array)
        column = self._plain(values)
        for lengths, length in zip(reversed(levels), reversed(self.shape)):
            if length is None:
                column = RaggedArrays(column, offsets_of(lengths))
            elif (lengths != length).any():
                raise ValueError(
                    f"the column '{self.name}' has a list of {lengths[lengths != length][0]} entries, but its type or"
                    f" its first rows promise {length}; give ragged=['{self.name}']"
                )
            else:
                column = column.reshape(len(lengths), length, *column.shape[1:])
        return column

    def nulls(self, rows: int) -> Any:
        kind = self.kind
        for _ in self.shape:
            kind = pa.list_(kind)
        return self.from_array(pa.nulls(rows, kind))

    def unnest(self, array: Any) -> tuple[list[Any], Any]:
        """The lengths of the lists of each level, and the values in the last."""
        levels: list[Any] = []
        names = list(self.path[1:])
        while True:
            kind = array.type
            if isinstance(kind, pa.BaseExtensionType):
                array = array.storage
            elif pa.types.is_dictionary(kind):
                array = array.dictionary.cast(_plain_type(kind.value_type)).take(array.indices)
            elif pa.types.is_struct(kind):
                array = array.flatten()[kind.get_field_index(names.pop(0))]
            elif pa.types.is_map(kind):
                array = array.cast(pa.list_(pa.struct([kind.key_field, kind.item_field])))
                names[0] = (kind.key_field if names[0] == "key" else kind.item_field).name
            elif len(levels) < len(self.shape):
                if pa.types.is_null(kind):
                    array = pa.nulls(len(array), pa.list_(kind))
                lengths = array.value_lengths()
                if array.null_count:
                    self._require_fill("list")
                    lengths = lengths.fill_null(0)
                levels.append(_to_numpy(lengths))
                array = array.flatten()
            else:
                return levels, array

    def _plain(self, values: Any) -> Any:
        if values.type != self.kind:
            values = values.cast(self.kind)
        if values.null_count:
            self._require_fill("value")
        if pa.types.is_decimal(self.kind):
            values = from_decimals(values, f"the column '{self.name}'", number_type(self.kind))
        if values.null_count:
            values = values.fill_null(self.fill)
        return _to_numpy(values)

    def _require_fill(self, what: str) -> None:
        if self.fill is None:
            raise ValueError(
                f"the column '{self.name}' has a NULL {what}; say what stands for it, as in"
                f" fill_nulls={{'{self.name}': ...}}, or leave the column out"
            )


def _to_numpy(values: Any) -> Any:
    """pyarrow's own method imports pandas, which costs each new worker time and memory. Numbers do without it."""
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        letter = "f" if pa.types.is_floating(values.type) else "i" if pa.types.is_signed_integer(values.type) else "u"
        size = values.type.bit_width // 8
        data = values.buffers()[1].slice(values.offset * size, len(values) * size) if len(values) else b""
        return np.frombuffer(data, f"{letter}{size}")
    return values.to_numpy(zero_copy_only=False)


def _plain_type(kind: Any) -> Any:
    return kind if pa.types.is_nested(kind) else next(iter(_leaves(kind)))[2]


def number_type(kind: Any) -> Any:
    """What a decimal becomes. Spark reads uint64 as decimal(20, 0)."""
    if not pa.types.is_decimal(kind):
        return kind
    return pa.float64() if kind.scale > 0 else pa.uint64() if kind.precision == 20 else pa.int64()
