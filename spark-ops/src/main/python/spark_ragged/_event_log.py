"""Wraps ``io.sparkragged.EventLog``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame

from spark_ragged._java import Java


class EventLog:
    """Events, with the columns that tell whose they are and that put them in order.

    Make one with :meth:`of`. Where a column's name is taken, a list of names is too. It needs a classic SparkSession.

    Examples
    --------
    >>> events = spark.createDataFrame([("ada", 2, "jam"), ("ada", 1, "tea")], ["user", "time", "item"])
    >>> EventLog.of(events, key="user", order_by="time").sequences("item", max_length=50).collect()
    [Row(user='ada', item=['tea', 'jam'])]
    """

    def __init__(self, java: Java, log: Any) -> None:
        self._java = java
        self._log = log

    @classmethod
    def of(cls, events: DataFrame, key: str | Sequence[str], order_by: str | Sequence[str]) -> EventLog:
        """Events are in ascending order of ``order_by``, with NULL first."""
        java = Java.for_rows("EventLog", events)
        return cls(java, java.statics.of(java.rows(events), java.names("key", key), java.names("order_by", order_by)))

    def keeping_null_keys(self) -> EventLog:
        """Treats NULL as a key like any other. By default, an event with a NULL in its key is left out."""
        return EventLog(self._java, self._log.keepingNullKeys())

    def sequences(self, collect: str | Sequence[str], max_length: int | None = None) -> DataFrame:
        """One row for each key, with a list of its last ``max_length`` events for each collected column.

        The lists line up. Events that tie go by the collected values.
        """
        java = self._java
        limit = [] if max_length is None else [java.integer("max_length", max_length, bits=32)]
        return java.data_frame(self._log.sequences(java.names("collect", collect), *limit))
