"""Calls the Java classes of the DataFrame operations, on classic Spark and over Spark Connect alike."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from pyspark.errors import IllegalArgumentException
from pyspark.sql import DataFrame, SparkSession

from spark_ragged._arguments import Arguments
from spark_ragged._requests import Term, encode, is_frame, is_session
from spark_ragged._session import register
from spark_ragged._transport import transport_of

_ERRORS: dict[str, Callable[[str], Exception]] = {
    "argument": IllegalArgumentException,
    "no file": FileNotFoundError,
    "file exists": FileExistsError,
    "file": OSError,
    "failure": RuntimeError,
}
# Their plans may hold a table's checkpoint, which must not wait until the driver lacks memory.
_PINNING_CLASSES = ("EmbeddingTable", "IndexedSlices")


class Java(Arguments):
    """One Java class in one session."""

    def __init__(self, class_name: str, spark: SparkSession, python_name: str | None = None) -> None:
        super().__init__(python_name or class_name)
        if not is_session(spark):
            raise TypeError(f"{self._class_name}: spark must be a SparkSession, not a {type(spark).__name__}")
        register(spark)
        self.statics = Term("class", class_name)
        self._transport = transport_of(spark)

    @classmethod
    def for_rows(cls, class_name: str, rows: DataFrame, python_name: str | None = None) -> Java:
        return cls(class_name, Arguments(python_name or class_name).rows(rows).sparkSession, python_name)

    def knows(self, instance: Term) -> bool:
        return self._transport.knows(instance.content)

    def value(self, call: Term) -> Any:
        return self._run(call)[0]

    def instance(self, call: Term) -> Term:
        return Term("object", self._run(call)[1])

    def data_frame(self, call: Term, like: DataFrame | None = None) -> DataFrame:
        transport = self._transport if like is None else transport_of(like.sparkSession)
        return transport.data_frame(self._run(call)[1], self._class_name in _PINNING_CLASSES)

    def _run(self, call: Term) -> tuple[Any, Any]:
        objects: list[Any] = []
        request = json.dumps(encode(call, objects))
        for rows in filter(is_frame, objects):
            register(rows.sparkSession)
        text, result = self._transport.send(request, objects)
        reply = json.loads(text)
        if "error" not in reply:
            return reply.get("value"), result
        error = reply["error"]
        trace = Exception(error["trace"]) if error["kind"] == "failure" else None
        raise _ERRORS[error["kind"]](error["message"]) from trace
