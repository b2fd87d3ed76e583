"""Finds the data files of a path, and refuses a folder whose files are not its rows."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import fs

_LOGS = {"_delta_log": "a Delta table", ".hoodie": "a Hudi table", "_spark_metadata": "the output of a stream"}
_UNFINISHED = re.compile(r"_temporary|__magic.*|\.spark-staging-.*|_ragged_held_marker")
_NOTES = re.compile(r"(README|LICENSE)(\.(md|txt))?", re.IGNORECASE)


class Listing(NamedTuple):
    system: Any
    paths: list[str]
    # For each partition column, its value for each path.
    partitions: dict[str, Any]


def list_files(path: str | os.PathLike[str]) -> Listing:
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(f"read_batches: path must be a string or a Path, not a {type(path).__name__}")
    text = os.fspath(path)
    if re.match(r"\w+://|file:/", text):
        system, root = fs.FileSystem.from_uri(re.sub("^s3a:", "s3:", text))
    else:
        system, root = fs.LocalFileSystem(), os.path.abspath(os.path.expanduser(text)).replace(os.sep, "/")
    root = root.rstrip("/")
    kind = system.get_file_info(root).type
    if kind == fs.FileType.File:
        return Listing(system, [root], {})
    if kind != fs.FileType.Directory:
        raise FileNotFoundError(f"read_batches: there is no file or folder '{text}'")

    entries = sorted(system.get_file_info(fs.FileSelector(root, recursive=True)), key=lambda entry: entry.path)
    names = [entry.path[len(root) + 1 :].split("/") for entry in entries]
    _refuse_tables(system, root, names)
    finished = ["_SUCCESS"] in names
    if not finished:
        _refuse_unfinished(system, root, names)
    found = {
        entry.path: _partition(root, name)
        for entry, name in zip(entries, names)
        if entry.is_file and entry.size and not any(map(_is_hidden, name)) and not _NOTES.fullmatch(name[-1])
    }
    if not found and not finished:
        raise FileNotFoundError(f"read_batches: the folder '{text}' has no data files")
    keys = {tuple(partition): file for file, partition in found.items()}
    if len(keys) > 1:
        raise ValueError(f"read_batches: these files lie in different kinds of partitions: {', '.join(keys.values())}")
    columns = {key: _typed([partition[key] for partition in found.values()]) for key in next(iter(keys), ())}
    return Listing(system, list(found), columns)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def _refuse_tables(system: Any, root: str, names: list[list[str]]) -> None:
    """Looks for a table's log in the folder, and in those around it."""
    seen = [name for name in names if not any(map(_is_hidden, name[:-1]))]
    folder = root
    while (parent := posixpath.dirname(folder)) not in (folder, ""):
        folder = parent
        # A reader may have the right to its own folder alone.
        with contextlib.suppress(OSError):
            for entry in system.get_file_info([posixpath.join(folder, log) for log in [*_LOGS, "metadata"]]):
                if entry.type == fs.FileType.Directory:
                    seen.append([entry.base_name])
                    if entry.base_name == "metadata":
                        seen += [
                            ["metadata", file.base_name] for file in system.get_file_info(fs.FileSelector(entry.path))
                        ]
    for name in seen:
        iceberg = name[-2:-1] == ["metadata"] and ".metadata.json" in name[-1]
        if table := "an Iceberg table" if iceberg else _LOGS.get(name[-1]):
            raise ValueError(
                f"read_batches: '{root}' is, holds or lies in {table}, whose files include old or unfinished rows;"
                " write it to a plain folder first, as the transform job does"
            )


def _refuse_unfinished(system: Any, root: str, names: list[list[str]]) -> None:
    signs = [name[0] for name in names if _UNFINISHED.fullmatch(name[0])]
    parent, own = posixpath.split(root)
    with contextlib.suppress(OSError):
        beside = (entry.base_name for entry in system.get_file_info(fs.FileSelector(parent)))
        signs += [f"../{name}" for name in beside if name.startswith(f".{own}.ragged-swap-")]
    if signs:
        raise ValueError(
            f"read_batches: '{root}' is half written, since it has {signs[0]} and no _SUCCESS;"
            " wait for the job that writes it, or run that again"
        )


def _partition(root: str, name: list[str]) -> dict[str, str | None]:
    values: dict[str, str | None] = {}
    for folder in name[:-1]:
        key, equals, value = folder.partition("=")
        if not equals:
            raise ValueError(
                f"read_batches: '{root}' has files in the subfolder '{folder}', which is no partition such as day=1;"
                " give the folder that holds the files to read"
            )
        values[unquote(key)] = None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
    return values


def _typed(texts: Sequence[str | None]) -> Any:
    """Whole numbers, fractions or dates, if all the names are such, and no two of them become one."""
    values = pa.array(texts, pa.string())
    for kind, pattern in (
        (pa.int64(), r"-?\d+"),
        (pa.float64(), r"-?\d+\.\d+(E-?\d+)?"),
        (pa.date32(), r"\d{4}-\d\d-\d\d"),
    ):
        if all(text is None or re.fullmatch(pattern, text) for text in texts):
            with contextlib.suppress(pa.ArrowInvalid):
                typed = values.cast(kind)
                if len(typed.unique()) == len(values.unique()):
                    return typed
    return values
