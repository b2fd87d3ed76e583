"""Carries a request to the Java class ``Calls``: through Py4J, or as a query over Spark Connect."""

from __future__ import annotations

import json
import uuid
import weakref
from collections import deque
from typing import Any, Protocol, cast

from pyspark.sql import DataFrame, SparkSession

from spark_ragged._requests import is_frame
from spark_ragged._session import is_connect

_SOURCE = "io.sparkragged.internal.remote.CallSource"


class Transport(Protocol):
    def send(self, request: str, objects: list[Any]) -> tuple[str, Any]:
        """Takes DataFrames, texts and earlier results. Returns the reply, and the result if that is an object."""

    def data_frame(self, result: Any, pins_storage: bool) -> DataFrame:
        """Returns a result that is a DataFrame as one of PySpark's."""

    def knows(self, result: Any) -> bool:
        """Tells whether a result of some session can be used in this one."""


def transport_of(spark: SparkSession) -> Transport:
    return _Connect(spark) if is_connect(spark) else _Classic(spark)


class _Classic:
    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark
        self._jvm = cast(Any, spark._jvm)

    def send(self, request: str, objects: list[Any]) -> tuple[str, Any]:
        given = [each._jdf if isinstance(each, DataFrame) else each for each in objects]
        reply = self._jvm.io.sparkragged.internal.remote.Calls.call(self._spark._jsparkSession, request, given)
        return reply.json(), reply.object()

    def data_frame(self, result: Any, pins_storage: bool) -> DataFrame:
        return DataFrame(result, self._spark)

    def knows(self, result: Any) -> bool:
        return getattr(result, "_gateway_client", None) is self._jvm._gateway_client


class _Result:
    """Something that the server keeps under a name, for as long as this object lives."""

    def __init__(self, done: _Done) -> None:
        self.name = uuid.uuid4().hex
        self.done = done
        self.queue = done.drop

    def __del__(self) -> None:
        self.queue.append(self.name)


class _Done:
    """A session's results that are garbage. A finalizer must not wait for the server, so the next request tells it."""

    def __init__(self) -> None:
        self.drop: deque[str] = deque()
        self.release: deque[str] = deque()


_done: weakref.WeakKeyDictionary[SparkSession, _Done] = weakref.WeakKeyDictionary()


class _Connect:
    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark
        self._done = _done.setdefault(spark, _Done())

    def send(self, request: str, objects: list[Any]) -> tuple[str, Any]:
        self._check(objects)
        result = _Result(self._done)
        options = {"request": request, "result": result.name}
        references = []
        for position, each in enumerate(objects):
            name = f"ragged_{result.name}_{position}"
            if isinstance(each, _Result):
                references.append({"result": each.name})
            elif isinstance(each, str):
                options[name] = each
                references.append({"option": name})
            else:
                each.createTempView(name)
                references.append({"view": name})
        drop, release = _drain(self._done.drop), _drain(self._done.release)
        options.update(objects=json.dumps(references), drop=json.dumps(drop), release=json.dumps(release))
        try:
            pieces = self._spark.read.load(format=_SOURCE, **cast(Any, options)).collect()
        except BaseException:
            # The server may not have seen them, and does not mind seeing them twice.
            self._done.drop.extend(drop)
            self._done.release.extend(release)
            raise
        return "".join(row.piece for row in pieces), result

    def data_frame(self, result: Any, pins_storage: bool) -> DataFrame:
        if not pins_storage:
            result.queue = self._done.release
        rows = self._spark.sql(f"SELECT * FROM ragged_result('{result.name}')")
        # Every DataFrame that is made from this one holds its plan, but not the DataFrame itself.
        cast(Any, rows)._plan.ragged_result = result
        return rows

    def knows(self, result: Any) -> bool:
        return isinstance(result, _Result) and result.done is self._done

    def _check(self, objects: list[Any]) -> None:
        spark: Any = self._spark
        if spark.is_stopped:
            raise RuntimeError(
                "The Spark Connect session has stopped, and what spark_ragged kept in it is gone. To keep a"
                " Vocabulary, save or pickle it before its session ends."
            )
        for each in objects:
            if is_frame(each):
                is_ours = is_connect(each) and each.sparkSession.session_id == spark.session_id
            else:
                is_ours = isinstance(each, str) or self.knows(each)
            if not is_ours:
                raise ValueError(
                    "An argument belongs to another session. Over Spark Connect, only a Vocabulary can be used outside"
                    " the session that made it."
                )


def _drain(names: deque[str]) -> list[str]:
    taken = []
    try:
        while True:
            taken.append(names.popleft())
    except IndexError:
        return taken
